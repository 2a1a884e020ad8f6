"""`reasonbook paper`: the numbered notebooks in order, and only those that are out of date."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from helpers.cli.pipeline.build_inputs import Inputs, is_current
from helpers.cli.pipeline.build_plan import NUMBERED, Plan
from helpers.cli.pipeline.digests import Digests
from helpers.cli.pipeline.missing_sources import any_is_back
from helpers.cli.pipeline.parameters import check_parameters
from helpers.cli.pipeline.schedule import Schedule
from helpers.cli.pipeline.stamps import Stamp, read_json, snapshot
from helpers.errors import UserError
from helpers.study import load_study
from helpers.study.run_context import begin_run
from helpers.workspace import Workspace, find_notebooks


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
    def __init__(self, study: Path, workspace: Workspace) -> None:
        self.study, self.workspace = study, workspace
        self.digests = Digests(workspace.build / "stamps" / "digests.json")
        # Taken once, before anything runs, so that an edit made meanwhile counts next time.
        self.inputs = Inputs(study, workspace, self.digests)
        notebooks = sorted(find_notebooks(study, workspace).glob(NUMBERED))
        check_parameters(self.inputs.study.parameters, notebooks)
        self.plan = Plan(notebooks, workspace, self.digests)
        self.schedule = Schedule(len(notebooks))
        self.changed = False
        for part in (workspace.build / "parts").glob("*.json"):
            if part.stem not in {notebook.stem for notebook in notebooks}:
                Stamp(workspace, part, self.digests).clear()

    def score(self, strict: bool) -> None:
        for notebook in self.plan.first[:1]:
            missing = self._stock().get("unavailable", {})
            self._update(notebook, force=any_is_back(missing.values()))
            self.schedule.wait_for([notebook], or_until=self._has_handed_over)
            for note in self._stock().get("notes", []):
                print(note, flush=True)
            if strict and (missing := self._stock().get("unavailable")):
                raise UserError(
                    f"STRICT is set, and these benchmarks cannot be had: {', '.join(missing)}"
                )
        for notebook in self.plan.first[1:]:
            self._update(notebook)

    def analyse(self, only: Sequence[str]) -> None:
        left_out = []
        for notebook in self.plan.middle:
            if not only or notebook.name.startswith(tuple(only)):
                self._update(notebook)
                continue
            self.schedule.wait_for(self.plan.before(notebook))
            held = self.plan.holds(notebook, self.inputs.of(notebook))
            if not held or self.inputs.in_doubt(notebook):
                self.plan.stamps[notebook].clear()
                left_out.append(notebook.stem)
        for notebook in self.plan.last:
            self._update(notebook)
        self.schedule.wait_for(self.plan.stamps)
        if left_out:
            print(f"Left out of the report, as not up to date: {', '.join(left_out)}")

    def finish(self, *, announce: bool) -> None:
        for stamp in self.plan.stamps.values():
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

    def _update(self, notebook: Path, *, force: bool = False) -> None:
        """One of ours that must run anyway starts once those before it have handed over."""
        stamp, before = self.plan.stamps[notebook], self.plan.before(notebook)
        must_run = self._may_overlap(notebook) and not stamp.was_given(self.inputs.of(notebook))
        self.schedule.wait_for(before, or_until=lambda it: must_run and self._has_handed_over(it))
        given = self.inputs.of(notebook)  # anew, since those before it may have saved labels
        if must_run or not self.plan.holds(notebook, given):
            self.changed = True
            self._run(notebook, given)
        elif force or self.inputs.in_doubt(notebook):
            self._run(notebook, given)

    def _run(self, notebook: Path, given: object) -> None:
        from helpers.cli.pipeline.launcher import warm_up  # slow to import, and often not needed

        warm_up()
        from helpers.cli.pipeline.execute import execute

        stamp = self.plan.stamps[notebook]
        earlier = stamp.outputs
        stamp.clear()
        is_alone = not self._may_overlap(notebook) and notebook not in self.plan.middle
        files = snapshot(self.workspace) if is_alone else {}

        def run() -> None:
            parameters, started = self.inputs.parameters(notebook), time.monotonic()
            execute(notebook, self.study, self.workspace, stamp.declared, parameters)
            print(f"{notebook.stem:<28}{time.monotonic() - started:6.1f} s", flush=True)

        def record() -> None:
            now = snapshot(self.workspace) if is_alone else {}
            made = [path for path in now if now[path] != files.get(path)]
            stamp.write(given, self.plan.made_before(notebook), made)
            if stamp.outputs != earlier:
                self.changed = True

        self.schedule.start(notebook, run, record, after=self.plan.before(notebook))

    def _may_overlap(self, notebook: Path) -> bool:
        return is_current(notebook) and notebook not in self.plan.last

    def _has_handed_over(self, notebook: Path) -> bool:
        return self.plan.stamps[notebook].has_handed_over() and is_current(notebook)

    def _stock(self) -> dict[str, Any]:
        return read_json(self.workspace.build / "data.json")
