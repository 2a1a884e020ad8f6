"""Which draw of options a `form: choice` benchmark gets: the one that its answers were given to."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from helpers.benchmarks.multiple_choice import Draw, as_multiple_choice
from helpers.errors import UserError
from helpers.records import Benchmark
from helpers.study import BenchmarkSpec
from helpers.study.registry import BENCHMARKS
from helpers.workspace import Workspace, declare_input


def in_choice_form(
    benchmark: Benchmark, spec: BenchmarkSpec, workspace: Workspace, *, has_answers: bool = False
) -> Benchmark:
    """`has_answers` says that the study imports replies or people's answers to these items."""
    is_shipped = not (spec.path or spec.size) and f"{spec.source or spec.name}-mc" in BENCHMARKS
    known = spec.draw or ("sets" if is_shipped else _draw_in_use(spec.name, workspace))
    draw: Draw = known or ("sets" if has_answers else "stable")
    drawn = as_multiple_choice(benchmark, spec.seed, draw)
    drawn.extras = {**drawn.extras, "draw": draw}
    drawn.notes = [*drawn.notes, f"{spec.name}: options are drawn with `draw: {draw}`."]
    if draw == "sets" and not (spec.draw or is_shipped):
        drawn.notes[-1] += (
            " That draw is kept for the answers that were given to it. A change to the items "
            "redraws most options; `draw: stable` does not, but asks every call anew once."
        )
    if has_answers and not known:
        drawn.warnings = [
            *drawn.warnings,
            f"{spec.name}: the imported answers are taken to be to the options of `draw: sets`. "
            "Say in its entry which draw they were given to: `sets` or `stable`.",
        ]
    return drawn


def _draw_in_use(name: str, workspace: Workspace) -> Draw | None:
    """Replies say their draw, but for those of the first release, which had only `sets`."""
    declare_input(workspace.replies)
    draws: dict[str, set[str]] = {}
    for line in _records(workspace.replies, "*.jsonl"):
        draw = line.get("draw") or ("" if "stored_by" in line else "sets")
        if draw and not line.get("error"):
            draws.setdefault(str(line.get("benchmark")), set()).add(str(draw))
    if len(draws.get(name, ())) > 1:
        raise UserError(
            f'The replies to "{name}" in {workspace.replies} are to two different draws of its '
            "options. Add `draw: sets` or `draw: stable` to its entry, to say which to use."
        )
    if draws.get(name) == {"stable"}:
        return "stable"
    answers = list(_records(workspace.labels / "humans" / name, "*.jsonl"))
    batches = _records(workspace.replies / "batches", "*/*.json")
    is_in_use = (
        any("sets" in used for used in draws.values())  # the benchmark may have been renamed
        or any("fingerprint" not in answer for answer in answers)
        or any("refused" not in job for job in batches)
    )
    return "sets" if is_in_use else None


def _records(folder: Path, pattern: str) -> Iterator[dict[str, Any]]:
    for path in folder.glob(pattern):
        with path.open("rb") as file:
            for line in file:
                with suppress(ValueError):  # the store names its damaged lines
                    if isinstance(record := orjson.loads(line), dict):
                        yield record
