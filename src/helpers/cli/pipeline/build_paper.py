"""`reasonbook paper`: the numbered notebooks in order, and only those that are out of date."""

import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from helpers.cli.pipeline.build_inputs import Inputs
from helpers.cli.pipeline.digests import Digests
from helpers.cli.pipeline.missing_sources import any_is_back
from helpers.cli.pipeline.parameters import check_parameters
from helpers.cli.pipeline.stamps import Stamp, read_json, snapshot
from helpers.errors import UserError
from helpers.study import load_study
from helpers.study.run_context import begin_run
from helpers.workspace import Workspace, find_notebooks

SIDE_BY_SIDE = min(4, os.cpu_count() or 1)
WAITS_FOR = {"14": "12"}  # the published tables are set beside our retrieval
STARTS_AS = {"05": "11"}  # 04 and 05 need the most memory, so they are kept apart


def make_paper(
    study: Path,
    workspace: Workspace,
    *,
    strict: bool = False,
    only: Sequence[str] = (),
    scores_only: bool = False,
) -> None:
    load_study(study)  # a faulty study is refused before anything is written
    begin_run(study)
    (workspace.build / "stamps").mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace.build / "paper.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run that is building in {workspace.root}", flush=True)
        lock.acquire()
    try:
        build = _Build(study, workspace)
        build.score(strict)
        if not scores_only:
            build.analyse(only)
        build.finish(announce=not scores_only)
    finally:
        lock.release()


class _Build:
    """Data, inference and scoring feed all other notebooks; those numbered 15 gather the rest."""

    def __init__(self, study: Path, workspace: Workspace) -> None:
        self.study, self.workspace = study, workspace
        self.digests = Digests(workspace.build / "stamps" / "digests.json")
        # Taken once, before anything runs, so that an edit made meanwhile counts next time.
        self.inputs = Inputs(study, workspace, self.digests)
        notebooks = sorted(find_notebooks(study, workspace).glob("[0-9][0-9]*.ipynb"))
        check_parameters(self.inputs.study.parameters, notebooks)
        self.stamps = {notebook: Stamp(workspace, notebook, self.digests) for notebook in notebooks}
        self.first = [notebook for notebook in notebooks if notebook.name < "04"]
        self.last = [notebook for notebook in notebooks if notebook.name.startswith("15")]
        self.last.sort(key=lambda notebook: notebook.stem == "15_report")
        self.middle = [notebook for notebook in notebooks if notebook not in self.first + self.last]
        self.changed = False
        for part in (workspace.build / "parts").glob("*.json"):
            if part.stem not in {notebook.stem for notebook in notebooks}:
                Stamp(workspace, part, self.digests).clear()

    def score(self, strict: bool) -> None:
        for notebook in self.first:
            missing = self._stock().get("unavailable", {}) if notebook is self.first[0] else {}
            self._run(notebook, force=any_is_back(missing.values()))
            for note in self._stock().get("notes", []) if notebook is self.first[0] else []:
                print(note, flush=True)
            if strict and (missing := self._stock().get("unavailable")):
                raise UserError(
                    f"STRICT is set, and these benchmarks cannot be had: {', '.join(missing)}"
                )

    def analyse(self, only: Sequence[str]) -> None:
        started: dict[str, Future[None]] = {}
        left_out = []

        def in_turn(notebook: Path) -> None:
            if earlier := started.get(WAITS_FOR.get(notebook.name[:2], "")):
                earlier.result()
            if not only or notebook.name.startswith(tuple(only)):
                self._run(notebook)
            elif not self._is_fresh(notebook, self._key(notebook)):
                self.stamps[notebook].clear()
                left_out.append(notebook.stem)

        pool, futures = ThreadPoolExecutor(SIDE_BY_SIDE), []
        for notebook in sorted(self.middle, key=lambda n: STARTS_AS.get(n.name[:2], n.name)):
            futures.append(pool.submit(in_turn, notebook))
            started[notebook.name[:2]] = futures[-1]
        try:
            for future in futures:
                future.result()
        except UserError:
            pool.shutdown(cancel_futures=True)
            raise
        for notebook in self.last:
            self._run(notebook)
        if left_out:
            print(f"Left out of the report, as not up to date: {', '.join(sorted(left_out))}")

    def finish(self, *, announce: bool) -> None:
        for stamp in self.stamps.values():
            stamp.accept_own_replies()
        self.digests.save()
        if self.changed and Inputs(self.study, self.workspace, self.digests) != self.inputs:
            print("Warning: the study or its files changed meanwhile. Run again.", file=sys.stderr)
        if not announce:
            return
        if kept := self._stock().get("kept"):
            print(f"Not rebuilt, for want of a source: {', '.join(kept)}")
        if not self.changed:
            print("Nothing has changed.")
        papers = [
            self.workspace.build / "paper.pdf",
            self.workspace.figures / "paper" / "paper.tex",
        ]
        for paper in [path for path in papers if path.is_file()][:1]:
            print(f"Paper: {paper}\nIts tables and figures: {papers[1].parent}")
        print(f"Report: {self.workspace.build / 'report.html'}")

    def _run(self, notebook: Path, *, force: bool = False) -> None:
        stamp, key = self.stamps[notebook], self._key(notebook)
        if not force and self._is_fresh(notebook, key):
            return
        from helpers.cli.pipeline.execute import execute  # slow to import, and often not needed

        held, earlier, started = stamp.holds(key), stamp.outputs, time.monotonic()
        stamp.clear()
        is_alone = notebook not in self.middle
        before = snapshot(self.workspace) if is_alone else {}
        execute(
            notebook, self.study, self.workspace, stamp.declared, self.inputs.parameters(notebook)
        )
        after = snapshot(self.workspace) if is_alone else {}
        stamp.write(key, [path for path in after if after[path] != before.get(path)])
        self.changed |= not held or stamp.outputs != earlier
        print(f"{notebook.stem:<28}{time.monotonic() - started:6.1f} s", flush=True)

    def _is_fresh(self, notebook: Path, key: str) -> bool:
        return not self.inputs.in_doubt(notebook) and self.stamps[notebook].holds(key)

    def _key(self, notebook: Path) -> str:
        order = [*self.first, *self.middle, *self.last]
        before = order[: order.index(notebook)]
        if notebook in self.middle:
            awaited = WAITS_FOR.get(notebook.name[:2])
            before = [other for other in before if other in self.first or other.name[:2] == awaited]
        stamps = [self.stamps[other] for other in before]
        return self.stamps[notebook].key(
            self.inputs.of(notebook), stamps, whole=notebook in self.last
        )

    def _stock(self) -> dict[str, Any]:
        return read_json(self.workspace.build / "data.json")
