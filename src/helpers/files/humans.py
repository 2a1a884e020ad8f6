"""People's answers to a benchmark's items."""

from collections.abc import Sequence
from dataclasses import replace

from helpers.files.tables import read_rows
from helpers.records import Benchmark, HumanAnswer
from helpers.study import HumansSpec
from helpers.workspace import Workspace


def add_humans(
    benchmark: Benchmark, specs: Sequence[HumansSpec], workspace: Workspace
) -> Benchmark:
    """Add the study's `humans` files, and answers collected in data/labels/humans/BENCHMARK/."""
    collected = sorted((workspace.labels / "humans" / benchmark.name).glob("*.jsonl"))
    answers = [
        HumanAnswer(row.text("id"), row.text("response"), row.text("person"))
        for path in [*(spec.path for spec in specs), *collected]
        for row in read_rows(path)
    ]
    return replace(benchmark, humans=benchmark.humans + answers)
