"""People's answers to a benchmark's items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from helpers.benchmarks.files.answer_columns import Readings, answer_rows
from helpers.benchmarks.files.answering import ItemFinder, index_as_letter
from helpers.benchmarks.files.collected_answers import collected_answers
from helpers.benchmarks.files.entry_tables import files_of, tables
from helpers.benchmarks.files.layouts import HUMANS
from helpers.benchmarks.files.number_columns import DECIMAL_COMMA, with_point
from helpers.benchmarks.files.remarks import file_names, note, remarks_on
from helpers.benchmarks.files.rows import Row, brief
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
    with remarks_on(benchmark):
        for row in (row for spec in specs for row in _rows(spec, finder)):
            answers.append(answer := _answer(row, finder, benchmark.extras.get("index_base")))
            if answer.person and (key := (answer.person, answer.id)) in places:
                raise row.problem(
                    f'duplicate answer of "{brief(answer.person)}" to the id "{brief(answer.id)}": '
                    f"{places[key]} has one too. Keep one."
                )
            places[answer.person, answer.id] = row.place
    collected, warnings = collected_answers(benchmark, workspace)
    extras = benchmark.extras | {"warnings": [*benchmark.extras.get("warnings", []), *warnings]}
    return replace(benchmark, humans=[*benchmark.humans, *answers, *collected], extras=extras)


def _rows(spec: HumansSpec, finder: ItemFinder) -> Iterator[Row]:
    readings: Readings = {}
    found = tables(files_of(spec.path), HUMANS, spec)
    yield from answer_rows(found, HUMANS, spec, finder, readings)
    for reading, names in readings.items():
        note(f"{file_names(names)}: people's answers. {reading}")


def _answer(row: Row, finder: ItemFinder, index_base: int | None) -> HumanAnswer:
    item, response, correct = finder.find(row), row.text("response"), row.truth("is_correct")
    if "response" not in row.values and correct is None:
        raise row.problem('there is neither a "response" nor a verdict in "correct". Give one.')
    if index_base is not None:
        response = index_as_letter(response, item, index_base)
    if row.source.semicolons and "," not in item.answer and DECIMAL_COMMA.fullmatch(response):
        response = with_point(response)
    person, count = row.text("person"), row.whole("count")
    return HumanAnswer(item.id, response, person, 1 if count is None else count, correct)
