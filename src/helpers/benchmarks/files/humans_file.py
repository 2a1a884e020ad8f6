"""People's answers to a benchmark's items."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from helpers.benchmarks.files.answering import ItemFinder, index_as_letter
from helpers.benchmarks.files.layouts import HUMANS
from helpers.benchmarks.files.number_columns import DECIMAL_COMMA, with_point
from helpers.benchmarks.files.rows import Row, Source, brief
from helpers.benchmarks.files.table_file import each_row
from helpers.records import Benchmark, HumanAnswer
from helpers.study import HumansSpec
from helpers.workspace import Workspace


def add_humans(
    benchmark: Benchmark, specs: Sequence[HumansSpec], workspace: Workspace
) -> Benchmark:
    """Add the study's `humans` files, and answers collected in data/labels/humans/BENCHMARK/."""
    finder = ItemFinder(benchmark)
    answers = []
    places: dict[tuple[str, str], str] = {}
    for spec in specs:
        for row in each_row(spec.path, HUMANS, spec):
            answers.append(answer := _answer(row, finder, benchmark.extras.get("index_base")))
            if answer.person and (key := (answer.person, answer.id)) in places:
                raise row.problem(
                    f'duplicate answer of "{brief(answer.person)}" to the id "{brief(answer.id)}": '
                    f"{places[key]} has one too. Keep one."
                )
            places[answer.person, answer.id] = row.place
    collected = {}
    for path in sorted((workspace.labels / "humans" / benchmark.name).glob("*.jsonl")):
        for row in _collected(path):
            answer = HumanAnswer(finder.find(row).id, row.text("response"), row.text("person"))
            collected[answer.person, answer.id] = answer  # a change of mind is a later line
    return replace(benchmark, humans=[*benchmark.humans, *answers, *collected.values()])


def _answer(row: Row, finder: ItemFinder, index_base: int | None) -> HumanAnswer:
    item, response, correct = finder.find(row), row.text("response"), row.truth("correct")
    if "response" not in row.values and correct is None:
        raise row.problem('there is neither a "response" nor a verdict in "correct". Give one.')
    if index_base is not None:
        response = index_as_letter(response, item, index_base)
    if row.source.semicolons and "," not in item.answer and DECIMAL_COMMA.fullmatch(response):
        response = with_point(response)
    count = row.whole("count")
    return HumanAnswer(
        item.id, response, row.text("person"), 1 if count is None else count, correct
    )


def _collected(path: Path) -> Iterator[Row]:
    source = Source(f"{path.parent.name}/{path.name} line", typed=True)
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        row = Row(source, number, {"person": path.stem})
        try:
            row.values |= json.loads(line)
        except (ValueError, TypeError, RecursionError):
            # A crash tears the line being written; later answers may have followed it.
            if line.rstrip().endswith(b'"}'):
                raise row.problem("not a valid JSON record. Correct or remove the line.") from None
        else:
            yield row
