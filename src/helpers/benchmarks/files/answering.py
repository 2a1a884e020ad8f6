"""Tying an answer, a model's or a person's, to the item that it answers."""

import re
from collections import defaultdict
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from itertools import islice

from helpers.benchmarks.files.columns import ROW_NUMBER
from helpers.benchmarks.files.remarks import setting
from helpers.benchmarks.files.rows import Row, brief, folded
from helpers.records import LETTERS, Benchmark, Item

_INDEX = re.compile(r"\A\s*(\d\d?)\s*\Z|<answer>\s*(\d\d?)\s*</answer>\s*\Z")


class ItemFinder:
    def __init__(self, benchmark: Benchmark) -> None:
        self._benchmark = benchmark
        self._by_id = {item.id: item for item in benchmark.items}
        self.set_aside: set[str] = benchmark.extras.get("set_aside", set())  # items with no key
        self._indexed = cache(self._index)

    def _index(self, field: str, form: Callable[[str], str]) -> dict[str, list[Item]]:
        found = defaultdict(list)
        for item in self._benchmark.items:
            found[form(getattr(item, field))].append(item)
        return found

    def has(self, id_: str) -> bool:
        return id_ in self._by_id or id_ in self.set_aside

    def asking(self, question: object) -> list[Item]:
        is_text = isinstance(question, str) and question.strip()
        return self._indexed("question", folded).get(folded(str(question)), []) if is_text else []

    def by_question(self, row: Row, column: str, place: int) -> str:
        """The id of the item with this column's question; of several, that in the row's place."""
        found = self.asking(row.values.get(column))
        if len(found := [item for item in found if item.id == str(place)] or found) != 1:
            raise row.problem(
                f'there is no id, and {len(found) or "no"} items ask "{brief(row.text(column))}". '
                f"Add a column of ids, or count from 1 with {setting('columns', id=ROW_NUMBER)}."
            )
        return found[0].id

    def find(self, row: Row) -> Item:
        """A spreadsheet saves the id 007 as 7 or 7.0, which will do if only one item fits."""
        id_ = row.values.get("id")
        if type(id_) is str and (item := self._by_id.get(id_)):
            return item
        if item := self._by_id.get(id_ := row.text("id")):
            return item
        if len(alike := self._indexed("id", _loosely).get(_loosely(id_), [])) == 1:
            self._by_id[id_] = alike[0]
            return alike[0]
        if not id_:
            raise row.problem("the id is empty. Give the item's id, or remove the row.")
        ids = [item.id for item in islice(self._benchmark.items, 5000)]
        near = [item.id for item in alike] or get_close_matches(id_[:100], ids, n=2) or ids[:2]
        raise row.problem(
            f'"{self._benchmark.name}" has no item with the id "{brief(id_)}" (it has '
            f"{' and '.join(near)}). Correct the id, add the item, or remove the row."
        )


def _loosely(id_: str) -> str:
    return re.sub(r"^0*(\d+?)(\.0+)?$", r"\1", folded(id_))


def index_as_letter(response: str, item: Item, base: int) -> str:
    """Where the items file counts its options, a reply that is such a number counts them too."""
    if not (found := _INDEX.search(response)):
        return response
    group = 1 if found[1] else 2
    position = int(found[group]) - base
    if found[group] in item.options or not 0 <= position < len(item.options):
        return response
    return response[: found.start(group)] + LETTERS[position] + response[found.end(group) :]
