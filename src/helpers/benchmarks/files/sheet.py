"""The opening rows of a table of answers, each tied to the item that it answers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from helpers.benchmarks.files.answering import ItemFinder
from helpers.benchmarks.files.columns import ROW_NUMBER
from helpers.benchmarks.files.key_cells import gives_key
from helpers.benchmarks.files.layouts import KEY_NAMES
from helpers.benchmarks.files.remarks import listing, warn
from helpers.benchmarks.files.rows import BLANKS, TRUTHS, Row, as_word, folded
from helpers.errors import UserError
from helpers.records import Item
from helpers.study.file_specs import AnswersEntry

_ITEM_IDS = ("item_id", "question_id", "problem_id", "puzzle_id", "example_id", "qid")


def is_empty(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


def peek(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    opening = list(islice(rows, 1000))
    return opening, chain(opening, rows)


def names_in(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(chain(rows[0].source.headings, *(row.values for row in rows))))


@dataclass
class Sheet:
    rows: list[Row]
    items: list[Item]
    entry: AnswersEntry

    def filled(self, name: str) -> list[tuple[Any, Item]]:
        pairs = zip((row.values.get(name) for row in self.rows), self.items, strict=True)
        return [(cell, item) for cell, item in pairs if not is_empty(cell)]

    def share(self, name: str, test: Callable[[Any, Item], bool]) -> float:
        pairs = self.filled(name)
        return sum(test(*pair) for pair in pairs) / max(1, len(pairs))

    def has_verdicts(self, name: str) -> bool:
        words = {as_word(cell) for cell, _ in self.filled(name)} - BLANKS
        return bool(words) and words <= TRUTHS.keys()

    def has_keys(self, name: str) -> bool:
        return self.share(name, gives_key) >= 0.95

    def has_questions(self, name: str) -> bool:
        def asks(cell: Any, item: Item) -> bool:
            return folded(str(cell)) in map(folded, [item.question, item.context, item.reasoning])

        return self.share(name, asks) > 0.9

    def has_answers(self, name: str) -> bool:
        """Whether the cells are long, or are now and then the key without merely counting."""

        def is_right(cell: Any, item: Item) -> bool:
            return gives_key(cell, item) and not (item.options and as_word(cell).isdecimal())

        is_long = self.share(name, lambda cell, _: len(str(cell)) > 60) > 0.5
        return (is_long and not self.has_questions(name)) or self.share(name, is_right) > 0

    def describes_items(self, name: str) -> bool:
        return any(name in item.groups or name in item.extras for item in self.items[:50])

    def heading(self, name: str) -> str:
        return self.rows[0].source.headings.get(name, name)

    def problem(self, message: str) -> UserError:
        return UserError(f"{self.rows[0].source.title}: {message}")

    def warn(self, message: str) -> None:
        warn(str(self.problem(message)))


def tied_to_items(
    rows: Iterator[Row], entry: AnswersEntry, finder: ItemFinder
) -> tuple[Sheet, Iterator[Row], str]:
    """The opening rows, all rows with an id, and the column that gave it."""
    opening, rows = peek(rows)
    column, id_of = _id_column(opening, entry, finder)
    if column != "id":
        rows = (
            Row(row.source, row.number, row.values | {"id": id_of(at, row)})
            for at, row in enumerate(rows, 1)
        )
    if finder.set_aside:
        rows = (row for row in rows if row.text("id") not in finder.set_aside)
    kept, rows = peek(rows)
    if not kept:
        raise opening[0].problem("this item has no label, nor has any other that the file answers.")
    sheet = Sheet(kept, list(map(finder.find, kept)), entry)
    _check_alignment(sheet, finder)
    return sheet, rows, column


def _id_column(
    opening: list[Row], entry: AnswersEntry, finder: ItemFinder
) -> tuple[str, Callable[[int, Row], Any]]:
    """Without an id, a row is tied to its item by another name for it, or by the question."""
    names = names_in(opening)
    if entry.columns.get("id") == ROW_NUMBER:
        return "", lambda at, _: str(at)

    def holds_ids(name: str) -> bool:
        cells = [str(row.values.get(name)) for row in opening]
        is_name = re.search("(id|index)$", name) or not all(map(str.isdecimal, cells))
        return bool(is_name) and all(map(finder.has, cells))

    def holds_questions(name: str) -> bool:
        return sum(bool(finder.asking(row.values.get(name))) for row in opening) > len(opening) / 2

    if "custom_id" in names and "id" not in entry.columns and holds_ids("custom_id"):
        return "custom_id", lambda _, row: row.values.get("custom_id")  # as a batch API answers
    if "id" in names and "id" not in entry.columns:
        for rival in filter(holds_ids, [name for name in names if name in _ITEM_IDS]):
            if any(row.text(rival) != row.text("id") for row in opening):
                heading = opening[0].source.headings.get(rival, rival)
                raise UserError(
                    f'{opening[0].source.title}: both "id" and "{heading}" could name the item, '
                    f"and they differ. Choose, as with `columns: {{id: {heading}}}`."
                )
    if ids := "id" if "id" in names else next(filter(holds_ids, names), ""):
        return ids, lambda _, row: row.values.get(ids)
    if questions := next(filter(holds_questions, names), ""):
        return questions, lambda at, row: finder.by_question(row, questions, at)
    raise UserError(
        f'{opening[0].source.title}: there is no column "id" (found: {listing(names, 12)}). '
        "Name yours with `columns: {id: YOUR_COLUMN}`, or count from 1 with "
        f"`columns: {{id: {ROW_NUMBER}}}`."
    )


def _check_alignment(sheet: Sheet, finder: ItemFinder) -> None:
    """Ids that count from 0 in one file and from 1 in the other find the wrong items."""
    names = names_in(sheet.rows)
    for name in [name for name in names if name in ("question", "problem", "input", "query")]:
        for row, item in zip(sheet.rows, sheet.items, strict=True):
            meant = finder.asking(row.values.get(name))
            if meant and folded(meant[0].question) != folded(item.question):
                raise row.problem(
                    f'the id is "{item.id}", but the question is that of item "{meant[0].id}". '
                    "Correct the ids, or go by the questions with "
                    f"`ignore: [{sheet.heading('id')}]`."
                )
    for name in [name for name in names if name in KEY_NAMES and sheet.filled(name)]:
        if (share := sheet.share(name, gives_key)) < 0.8:
            sheet.warn(
                f'"{sheet.heading(name)}" agrees with the items\' keys in only {share:.0%} of '
                "the rows. The ids may be shifted, or the options were shown in another order."
            )
