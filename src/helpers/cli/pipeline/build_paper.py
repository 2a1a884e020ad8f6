"""`reasonbook paper`: the numbered notebooks in order, and only those that are out of date."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from helpers.cli.pipeline.build_inputs import Inputs, is_current
from helpers.cli.pipeline.digests import Digests
from helpers.cli.pipeline.missing_sources import any_is_back
from helpers.cli.pipeline.parameters import check_parameters
from helpers.cli.pipeline.schedule import Schedule
from helpers.cli.pipeline.stamps import Stamp, read_json, snapshot
from helpers.errors import UserError
from helpers.study import load_study
from helpers.study.run_context import begin_run
from helpers.workspace import Workspace, find_notebooks

WAITS_FOR = {"14": "12"}  # the published tables are set beside our retrieval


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
        with build.schedule:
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
        self.schedule = Schedule(len(notebooks))
        self.changed = False
        for part in (workspace.build / "parts").glob("*.json"):
            if part.stem not in {notebook.stem for notebook in notebooks}:
                Stamp(workspace, part, self.digests).clear()

    def score(self, strict: bool) -> None:
        for notebook in self.first[:1]:
            self._start(notebook, force=any_is_back(self._stock().get("unavailable", {}).values()))
            self.schedule.wait_for([notebook], or_until=self._has_handed_over)
            for note in self._stock().get("notes", []):
                print(note, flush=True)
            if strict and (missing := self._stock().get("unavailable")):
                raise UserError(
                    f"STRICT is set, and these benchmarks cannot be had: {', '.join(missing)}"
                )
        for notebook in self.first[1:]:
            self._start(notebook)

    def analyse(self, only: Sequence[str]) -> None:
        left_out = []
        for notebook in self.middle:
            if not only or notebook.name.startswith(tuple(only)):
                self._start(notebook)
            elif not self._holds(notebook) or self.inputs.in_doubt(notebook):
                self.stamps[notebook].clear()
                left_out.append(notebook.stem)
        for notebook in self.last:
            self._start(notebook)
        self.schedule.wait_for(self.stamps)
        if left_out:
            print(f"Left out of the report, as not up to date: {', '.join(left_out)}")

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

    def _start(self, notebook: Path, *, force: bool = False) -> None:
        """One of ours that must run anyway starts once those before it have handed over."""
        stamp, before = self.stamps[notebook], self._before(notebook)
        may_overlap = is_current(notebook) and notebook not in self.last
        must_run = may_overlap and not stamp.was_given(self.inputs.of(notebook))
        held = not must_run and self._holds(notebook)
        if held and not force and not self.inputs.in_doubt(notebook):
            return
        self.schedule.wait_for(before, or_until=self._has_handed_over)
        from helpers.cli.pipeline.launcher import warm_up  # slow to import, and often not needed

        warm_up()
        from helpers.cli.pipeline.execute import execute

        given, earlier = self.inputs.of(notebook), stamp.outputs
        stamp.clear()
        is_alone = not may_overlap and notebook not in self.middle
        files = snapshot(self.workspace) if is_alone else {}

        def run() -> None:
            parameters, started = self.inputs.parameters(notebook), time.monotonic()
            execute(notebook, self.study, self.workspace, stamp.declared, parameters)
            print(f"{notebook.stem:<28}{time.monotonic() - started:6.1f} s", flush=True)

        def record() -> None:
            now = snapshot(self.workspace) if is_alone else {}
            made = [path for path in now if now[path] != files.get(path)]
            stamp.write(given, self._made_before(notebook), made)
            self.changed |= not held or stamp.outputs != earlier

        self.schedule.start(notebook, run, record, after=before)

    def _has_handed_over(self, notebook: Path) -> bool:
        return self.stamps[notebook].has_handed_over() and is_current(notebook)

    def _holds(self, notebook: Path) -> bool:
        self.schedule.wait_for(self._before(notebook))
        return self.stamps[notebook].holds(self.inputs.of(notebook), self._made_before(notebook))

    def _before(self, notebook: Path) -> list[Path]:
        order = [*self.first, *self.middle, *self.last]
        before = order[: order.index(notebook)]
        if notebook in self.middle:
            awaited = WAITS_FOR.get(notebook.name[:2])
            return [other for other in before if other in self.first or other.name[:2] == awaited]
        return before

    def _made_before(self, notebook: Path) -> list[dict[str, Any]]:
        """The last notebooks gather all that was made. The others read only data."""
        stamps = [self.stamps[other] for other in self._before(notebook)]
        return [stamp.outputs if notebook in self.last else stamp.data() for stamp in stamps]

    def _stock(self) -> dict[str, Any]:
        return read_json(self.workspace.build / "data.json")
