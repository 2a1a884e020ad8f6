"""A table of answers with its rows tied to their items. The opening ones show what it holds."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from helpers.benchmarks.files.answering import ItemFinder
from helpers.benchmarks.files.columns import ROW_NUMBER
from helpers.benchmarks.files.key_cells import gives_key
from helpers.benchmarks.files.layouts import KEY_NAMES
from helpers.benchmarks.files.remarks import listing, setting, warn
from helpers.benchmarks.files.rows import BLANKS, TRUTHS, Row, as_word, folded, is_empty, names_in
from helpers.records import Item
from helpers.study.file_specs import AnswersEntry

_ITEM_IDS = ("item_id", "question_id", "problem_id", "puzzle_id", "example_id", "qid")


class Sheet:
    def __init__(self, rows: Iterator[Row], entry: AnswersEntry, finder: ItemFinder) -> None:
        self.entry, self.finder = entry, finder
        self._open(rows)
        self.source = self.opening[0].source
        self.heading, self.problem = self.source.heading, self.source.problem
        self.names = list(dict.fromkeys([*self.source.headings, *names_in(self.opening)]))

    def _open(self, rows: Iterator[Row]) -> None:
        self.opening = list(islice(rows, 1000))
        self.rows = chain(self.opening, rows)

    def tie_to_items(self) -> str:
        """Give every row an id. Returns the column that it comes from."""
        first, (column, id_of) = self.opening[0], self._id_column()
        rows: Iterator[Row] = self.rows
        if column != "id":
            numbered = enumerate(rows, 1)
            rows = (Row(r.source, r.number, r.values | {"id": id_of(r, n)}) for n, r in numbered)
        if self.finder.set_aside:
            rows = (row for row in rows if row.text("id") not in self.finder.set_aside)
        self._open(rows)
        if not self.opening:
            raise first.problem("this item has no label, nor has any other that the file answers.")
        self.items = list(map(self.finder.find, self.opening))
        self._check_alignment()
        return column

    def filled(self, name: str) -> list[tuple[Any, Item]]:
        pairs = zip((row.values.get(name) for row in self.opening), self.items, strict=True)
        return [(cell, item) for cell, item in pairs if not is_empty(cell)]

    def share(self, name: str, test: Callable[[Any, Item], bool] = gives_key) -> float:
        pairs = self.filled(name)
        return sum(test(*pair) for pair in pairs) / max(1, len(pairs))

    def words(self, name: str) -> set[str]:
        return {as_word(cell) for cell, _ in self.filled(name)} - BLANKS

    def has_verdicts(self, name: str) -> bool:
        return set() < self.words(name) <= TRUTHS.keys()

    def has_keys(self, name: str) -> bool:
        return self.share(name) >= 0.95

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

    def warn(self, message: str) -> None:
        warn(str(self.problem(message)))

    def _id_column(self) -> tuple[str, Callable[[Row, int], Any]]:
        """Without an id, a row is tied to its item by another name for it, or by the question."""
        if (chosen := self.entry.columns.get("id")) == ROW_NUMBER:
            return "", lambda _, place: str(place)
        holding = [] if chosen else list(filter(self._holds_ids, self.names))
        if "custom_id" in holding:  # as a batch API answers
            return "custom_id", lambda row, _: row.values.get("custom_id")
        for rival in [name for name in holding if name in _ITEM_IDS and "id" in self.names]:
            if any(row.text(rival) != row.text("id") for row in self.opening):
                raise self.problem(
                    f'both "id" and "{self.heading(rival)}" could name the item, and they differ. '
                    f"Choose, as with {setting('columns', id=self.heading(rival))}."
                )
        if ids := "id" if "id" in self.names else next(iter(holding), ""):
            return ids, lambda row, _: row.values.get(ids)
        if questions := next(filter(self._holds_questions, self.names), ""):
            return questions, lambda row, place: self.finder.by_question(row, questions, place)
        raise self.problem(
            f'there is no column "id" (found: {listing(self.names, 12)}). Name yours with '
            f"{setting('columns', id='YOUR_COLUMN')}, or count from 1 with "
            f"{setting('columns', id=ROW_NUMBER)}."
        )

    def _holds_ids(self, name: str) -> bool:
        cells = [str(row.values.get(name)) for row in self.opening]
        is_name = re.search("(id|index)$", name) or not all(map(str.isdecimal, cells))
        return bool(is_name) and all(map(self.finder.has, cells))

    def _holds_questions(self, name: str) -> bool:
        asked = [self.finder.asking(row.values.get(name)) for row in self.opening]
        return sum(map(bool, asked)) > len(asked) / 2

    def _check_alignment(self) -> None:
        """Ids that count from 0 in one file and from 1 in the other find the wrong items."""
        for name in [n for n in self.names if n in ("question", "problem", "input", "query")]:
            for row, item in zip(self.opening, self.items, strict=True):
                meant = self.finder.asking(row.values.get(name))
                if meant and folded(meant[0].question) != folded(item.question):
                    raise row.problem(
                        f'the id is "{item.id}", but the question is that of item "{meant[0].id}". '
                        "Correct the ids, or go by the questions with "
                        f"{setting('ignore', self.heading('id'))}."
                    )
        for name in [name for name in self.names if name in KEY_NAMES and self.filled(name)]:
            if (share := self.share(name)) < 0.8:
                self.warn(
                    f'"{self.heading(name)}" agrees with the items\' keys in only {share:.0%} of '
                    "the rows. The ids may be shifted, or the options were shown in another order."
                )
