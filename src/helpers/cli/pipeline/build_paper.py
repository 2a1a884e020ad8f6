"""`reasonbook paper`: the numbered notebooks in order."""

import json
import os
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from helpers.cli.pipeline.stamps import Stamp, any_is_back
from helpers.errors import UserError
from helpers.study.run_context import begin_run
from helpers.workspace import Workspace, find_notebooks

SIDE_BY_SIDE = min(4, os.cpu_count() or 1)
WAITS_FOR = {"14": "12"}  # the published tables are set beside our retrieval


def make_paper(
    study: Path,
    workspace: Workspace,
    *,
    strict: bool = False,
    only: Sequence[str] = (),
    scores_only: bool = False,
) -> None:
    begin_run(study)
    workspace.build.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace.build / "paper.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run that is building in {workspace.root}", flush=True)
        lock.acquire()
    try:
        _build(study, workspace, strict, only, scores_only)
    finally:
        lock.release()


def _build(
    study: Path, workspace: Workspace, strict: bool, only: Sequence[str], scores_only: bool
) -> None:
    notebooks = sorted(find_notebooks(study, workspace).glob("[0-9][0-9]*.ipynb"))
    for part in (workspace.build / "parts").glob("*.json"):
        if part.stem not in {notebook.stem for notebook in notebooks}:
            part.unlink()
    if only:
        notebooks = [n for n in notebooks if n.name < "04" or n.name.startswith(("15", *only))]
    ran = []

    def run(notebook: Path) -> None:
        stamp = Stamp(workspace, notebook, study)
        if stamp.holds() and not (
            notebook is notebooks[0] and any_is_back(_missing(workspace).values())
        ):
            return
        from helpers.cli.pipeline.execute import execute  # slow to import, and often not needed

        stamp.clear()
        started = time.monotonic()
        execute(notebook, study, workspace, stamp.trace)
        if not _read(workspace.build / "parts" / f"{notebook.stem}.json").get("incomplete"):
            stamp.write()
        ran.append(notebook)
        print(f"{notebook.stem:<28}{time.monotonic() - started:6.1f} s", flush=True)

    # Data, inference and scoring feed all the others, and 15_figures gathers what they made.
    for notebook in [n for n in notebooks if n.name < "04"]:
        run(notebook)
        if strict and (missing := _missing(workspace)):
            raise UserError(
                f"STRICT is set, and these benchmarks cannot be had: {', '.join(missing)}"
            )
    if scores_only:
        return
    pool = ThreadPoolExecutor(SIDE_BY_SIDE)
    started: dict[str, Future[None]] = {}

    def run_in_turn(notebook: Path) -> None:
        if earlier := started.get(WAITS_FOR.get(notebook.name[:2], "")):
            earlier.result()
        run(notebook)

    try:
        futures = []
        for notebook in [n for n in notebooks if n.name >= "04" and not n.name.startswith("15")]:
            futures.append(pool.submit(run_in_turn, notebook))
            started[notebook.name[:2]] = futures[-1]
        for future in futures:
            future.result()
    except UserError:
        pool.shutdown(cancel_futures=True)
        raise
    for notebook in [n for n in notebooks if n.name.startswith("15")]:
        run(notebook)

    if kept := _read(workspace.build / "data.json").get("kept"):
        print(f"Not rebuilt, for want of a source: {', '.join(kept)}")
    state = "Report" if ran else "Nothing has changed. Report"
    print(f"{state}: {workspace.build / 'report.html'}")


def _missing(workspace: Workspace) -> dict[str, str]:
    return dict(_read(workspace.build / "data.json").get("unavailable", {}))


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
