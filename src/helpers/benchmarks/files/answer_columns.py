"""Which columns of a file of replies, or of people's answers, hold the answers.

Headings alone cannot tell: `answer` is as often the key as the reply. So the opening rows are
compared with the items, and where a doubt remains the user is asked.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from helpers.benchmarks.files.answer_keys import gives_key
from helpers.benchmarks.files.answering import ItemFinder
from helpers.benchmarks.files.columns import ROW_NUMBER, Layout, plain_name
from helpers.benchmarks.files.layouts import EITHER_SIDE, ITEMS, REPLY_NAMES
from helpers.benchmarks.files.option_columns import read_options
from helpers.benchmarks.files.remarks import listing, roles, warn
from helpers.benchmarks.files.rows import BLANKS, TRUTHS, Row, folded
from helpers.errors import UserError
from helpers.records import Item
from helpers.study.file_specs import AnswersEntry

_VERDICTS = [
    "correct",
    "if_right",
    "is_right",
    "correctness",
    "llm_correct",
    "verdict",
    "passed",
    "hit",
    "exact_match",
    "em",
    "acc",
    "accuracy",
    "score",
]
_KEYS = [
    "gold",
    "gold_answer",
    "ground_truth",
    "correct_answer",
    "answer_key",
    "expected_answer",
    "target",
]
_OF_ITEMS = {word for names in ITEMS.synonyms.values() for word in names.split()} | {
    *ITEMS.synonyms
}
_BOOKKEEPING = re.compile(
    r"unnamed_.*|(.+_)?(id|time|timestamp|date|latency|duration|seconds|ms|tokens|cost|seed|status"
    r"|temperature|top_p|notes?|comments?|confidence|logprobs?|version|split|source|dataset|task"
    r"|benchmark|subject|topic|category|difficulty|level|type|instruction|total|mean|average)"
)
_LIKE_A_REPLY = re.compile(
    "answer|pred|resp|repl|output|generat|complet|guess|result|llm|model|gpt"
)
_PEOPLE = re.compile("humans?|people")


@dataclass
class Sheet:
    """A table's opening rows, with the item that each answers."""

    rows: list[Row]
    items: list[Item]
    entry: AnswersEntry

    def filled(self, name: str) -> list[tuple[Any, Item]]:
        pairs = zip((row.values.get(name) for row in self.rows), self.items, strict=True)
        return [(cell, item) for cell, item in pairs if not _is_empty(cell)]

    def share(self, name: str, test: Callable[[Any, Item], bool]) -> float:
        pairs = self.filled(name)
        return sum(test(*pair) for pair in pairs) / max(1, len(pairs))

    def has_verdicts(self, name: str) -> bool:
        return self.share(name, lambda cell, _: _word(cell) in TRUTHS or _word(cell) in BLANKS) == 1

    def repeats_items(self, name: str) -> bool:
        """Whether the column is the question or the key over again."""
        asks = self.share(
            name, lambda c, i: folded(str(c)) in (folded(i.question), folded(i.context))
        )
        return asks > 0.9 or self.share(name, gives_key) >= 0.95

    def heading(self, name: str) -> str:
        return self.rows[0].source.headings.get(name, name)

    def question(self, message: str) -> UserError:
        return UserError(f"{self.rows[0].source.title}: {message}")


def answer_rows(
    rows: Iterator[Row], layout: Layout, entry: AnswersEntry, finder: ItemFinder, named: bool
) -> tuple[Iterator[Row], str]:
    """One row an answer, by the layout's own names, and a sentence on how they were found.

    `named` says that the study names whose answers these are.
    """
    who, verdict = ("model", "is_correct") if "model" in layout.synonyms else ("person", "correct")
    opening = list(islice(rows, 1000))
    names = list(dict.fromkeys(chain(opening[0].source.headings, *(r.values for r in opening))))
    taken = {name: opening[0].source.headings.get(name, name) for name in names}
    if "response" not in names and (across := _items_across(opening, taken, finder)):
        turned = _turned(chain(opening, rows), across, who, names)
        opening, rows, names, named = list(islice(turned, 1000)), turned, ["id", "cell"], False
        sheet = Sheet(opening, list(map(finder.find, opening)), entry)
        role = verdict if _are_verdicts(sheet, "cell") else "response"
        renamed = (_renamed(row, {"cell": role}) for row in chain(opening, rows))
        return renamed, f"A row for each {who} and a column for each item, holding its {role}."

    rows, id_column = _with_ids(chain(opening, rows), opening, names, entry, finder)
    if finder.set_aside:
        rows = (row for row in rows if row.text("id") not in finder.set_aside)
    opening = list(islice(rows, 1000)) or opening
    rows = chain(opening, rows)
    sheet = Sheet(opening, list(map(finder.find, opening)), entry)
    _check_alignment(sheet, names, finder)

    spare = [n for n in names if n not in layout.synonyms and n != id_column and sheet.filled(n)]
    marks = (
        verdict
        if verdict in names
        else next((n for n in _VERDICTS if n in spare and sheet.has_verdicts(n)), None)
    )
    unknown = [
        n
        for n in spare
        if n not in {*_OF_ITEMS, *_VERDICTS, *REPLY_NAMES} and not _BOOKKEEPING.fullmatch(n)
    ]
    own = [n for n in unknown if not any(n in i.groups or n in i.extras for i in sheet.items[:50])]
    reply = (
        "response"
        if "response" in names
        else _reply_column(sheet, names, own, marks, named or who in names)
    )
    if (
        not reply
        and not (named or who in names)
        and not marks
        and (columns := own or _answering(sheet, unknown))
    ):
        return _wide(sheet, rows, columns, who, verdict)
    if not reply and not marks:
        shown = listing(map(sheet.heading, names), 12)
        raise sheet.question(
            f'there is no column "response" (found: {shown}). Name yours with `columns: '
            f"{{response: {sheet.heading(own[0]) if own else 'YOUR_COLUMN'}}}`, or a column of "
            f"verdicts with `columns: {{{verdict}: YOUR_COLUMN}}`."
        )
    if (
        reply
        and len(sheet.filled(reply)) >= 3
        and sheet.share(reply, gives_key) == 1
        and who == "model"
    ):
        warn(
            f'{opening[0].source.title}: every reply in "{sheet.heading(reply)}" is just the '
            "answer key. If that column is the key, name the replies with `columns: {response: "
            "YOUR_COLUMN}`."
        )
    moves = {old: new for old, new in [(reply, "response"), (marks, verdict)] if old and old != new}
    if moves:
        rows = (_renamed(row, moves) for row in rows)
    if listed := next((name for name in ("options", "choices") if name in names), None):
        rows = (_with_shown_options(row, listed) for row in rows)
    read = {({id_column: "id"} | moves).get(n, n): heading for n, heading in taken.items()}
    unused = listing(
        heading for name, heading in read.items() if name and name not in layout.synonyms
    )
    said = f"Columns: {roles({n: read[n] for n in read if n in layout.synonyms})}."
    said += " Verdicts only, with no replies." * (not reply)
    said += " Rows are numbered from 1." * (not id_column)
    return (rows if reply else map(_without_reply, rows)), said + f" Not used: {unused}." * bool(
        unused
    )


def _reply_column(
    sheet: Sheet, names: list[str], unknown: list[str], marks: str | None, named: bool
) -> str | None:
    known = [name for name in REPLY_NAMES if name in names]
    copies = [name for name in known if name in EITHER_SIDE and sheet.repeats_items(name)]
    best = next((name for name in known if name not in copies), None)
    if best and best not in EITHER_SIDE:
        return best
    if not best and not named and unknown:
        return None  # a column for each model
    rivals = unknown if copies and not best else list(filter(_LIKE_A_REPLY.search, unknown))
    if rivals and (first := best or next(iter(copies), None) or marks):
        first, second = sheet.heading(first), sheet.heading(rivals[0])
        raise sheet.question(
            f'"{second}" could be the reply, beside "{first}". Name the replies, as with '
            f"`columns: {{response: {second}}}`, or leave it out with `ignore: [{second}]`."
        )
    keys = [name for name in copies if sheet.share(name, gives_key) >= 0.95]
    return best or (keys[0] if keys and not marks else None)


def _with_ids(
    rows: Iterator[Row],
    opening: list[Row],
    names: list[str],
    entry: AnswersEntry,
    finder: ItemFinder,
) -> tuple[Iterator[Row], str]:
    """Without an id, a row is tied to its item by another name for it, or by the question."""

    def tied(id_of: Callable[[int, Row], Any]) -> Iterator[Row]:
        for at, row in enumerate(rows, 1):
            row.values["id"] = id_of(at, row)
            yield row

    if entry.columns.get("id") == ROW_NUMBER:
        return tied(lambda at, _: str(at)), ""
    if "id" in names:
        return rows, "id"
    for name in names:
        cells = [row.values.get(name) for row in opening]
        is_name = re.search("(id|index)$", name) or not all(str(c).isdecimal() for c in cells)
        if is_name and all(finder.has(str(cell)) for cell in cells):
            return tied(lambda _, row: row.values.get(name)), name  # noqa: B023
    for name in names:
        if sum(bool(finder.asking(row.values.get(name))) for row in opening) > len(opening) / 2:
            return tied(lambda _, row: finder.by_question(row, name)), name  # noqa: B023
    raise UserError(
        f'{opening[0].source.title}: there is no column "id" (found: {listing(names, 12)}). '
        "Name yours with `columns: {id: YOUR_COLUMN}`, or count from 1 with "
        f"`columns: {{id: {ROW_NUMBER}}}`."
    )


def _check_alignment(sheet: Sheet, names: list[str], finder: ItemFinder) -> None:
    """Ids that count from 0 in one file and from 1 in the other find the wrong items."""
    for name in {"question", "problem", "input", "query"} & {*names}:
        for row, item in zip(sheet.rows, sheet.items, strict=True):
            if (meant := finder.asking(row.values.get(name))) and item not in meant:
                raise row.problem(
                    f'the id is "{item.id}", but the question is that of item "{meant[0].id}". '
                    f"Correct the ids, or go by the questions with "
                    f"`ignore: [{sheet.heading('id')}]`."
                )
    for name in _KEYS:
        if name in names and sheet.filled(name) and (share := sheet.share(name, gives_key)) < 0.8:
            warn(
                f'{sheet.rows[0].source.title}: "{sheet.heading(name)}" agrees with the items\' '
                f"keys in only {share:.0%} of the rows. The ids may be shifted, or the options "
                "were shown in another order."
            )


def _answering(sheet: Sheet, names: list[str]) -> list[str]:
    """Where one file holds both, the columns that answer the items and do not describe them."""
    return [
        name
        for name in names
        if sheet.has_verdicts(name)
        or sheet.share(name, gives_key) > 0
        or sheet.share(name, lambda cell, _: isinstance(cell, dict) or len(str(cell)) > 60) > 0.5
    ]


def _wide(
    sheet: Sheet, rows: Iterator[Row], columns: list[str], who: str, verdict: str
) -> tuple[Iterator[Row], str]:
    people = [name for name in columns if who == "model" and _PEOPLE.fullmatch(name)]
    role = {
        n: verdict if _are_verdicts(sheet, n) else "response" for n in columns if n not in people
    }

    def melted() -> Iterator[Row]:
        for row in rows:
            shared = {k: row.values[k] for k in ("id", "condition", "repeat") if k in row.values}
            for name in role:
                cell = row.values.get(name)
                if _is_empty(cell) or (role[name] == verdict and row.is_blank(name)):
                    continue
                said = _parts(cell, verdict) if isinstance(cell, dict) else {role[name]: cell}
                values = shared | said | {who: sheet.heading(name)}
                yield _without_reply(Row(row.source, row.number, values))

    said = [
        f"A column of {what} for each {who}: {listing(found, 20)}."
        for name, what in [("response", "replies"), (verdict, "verdicts")]
        if (found := [sheet.heading(column) for column in role if role[column] == name])
    ]
    said += [f'"{sheet.heading(name)}" is no model: name it under `humans`.' for name in people]
    return melted(), " ".join([*said, "An empty cell is no answer, and is left out of n."])


def _parts(cell: dict[str, Any], verdict: str) -> dict[str, Any]:
    """A cell that holds both a reply and its verdict."""
    values = {plain_name(name): value for name, value in cell.items()}
    names = {"response": ["response", "solution", *REPLY_NAMES], verdict: ["is_correct", "correct"]}
    found = {ours: values[n] for ours in names for n in reversed(names[ours]) if n in values}
    return found or {"response": cell}


def _are_verdicts(sheet: Sheet, name: str) -> bool:
    if sheet.entry.cells or not sheet.has_verdicts(name):
        return sheet.entry.cells == "verdicts"
    words = {_word(cell) for cell, _ in sheet.filled(name)} - BLANKS
    keys = [_word(i.option(i.answer[0]) if i.options else i.answer) for i in sheet.items]
    two_way = all(len(item.options) == 2 for item in sheet.items) and words <= {"0", "1"}
    if words & {"correct", "incorrect", "right", "wrong"} - {*keys}:
        return True
    if not two_way and sum(key in TRUTHS for key in keys) < 0.8 * len(keys):
        return bool(words)
    if words <= {"yes", "no"} and {*keys} & {"yes", "no"}:
        return False
    raise sheet.question(
        f"cells of {listing(sorted(words))} could be the answers given, or could say whether they "
        "were right. Choose with `cells: responses` or `cells: verdicts`."
    )


def _items_across(
    opening: list[Row], headings: dict[str, str], finder: ItemFinder
) -> dict[str, str]:
    """The columns that are items, where a form has given each person a row."""
    across = {name: heading for name, heading in headings.items() if finder.has(heading)}
    ids_down = all(finder.has(str(row.values.get("id"))) for row in opening)
    return across if len(across) >= max(2, len(headings) / 2) and not ids_down else {}


def _turned(
    rows: Iterator[Row], across: dict[str, str], who: str, names: Sequence[str]
) -> Iterator[Row]:
    first = next((name for name in [who, "id", *names] if name in names and name not in across), "")
    for row in rows:
        shared = {k: row.values[k] for k in ("condition", "repeat") if k in row.values}
        shared[who] = row.text(first) or f"row {row.number}"
        for name, id_ in across.items():
            if not _is_empty(cell := row.values.get(name)):
                yield Row(row.source, row.number, shared | {"id": id_, "cell": cell})


def _renamed(row: Row, moves: dict[str, str]) -> Row:
    for old, new in moves.items():
        if old in row.values:
            cell = row.named(old)
            row.values[new] = cell if new == "response" else TRUTHS.get(_word(cell))
    return _without_reply(row) if "cell" in moves else row


def _without_reply(row: Row) -> Row:
    if "response" not in row.values:
        row.values["verdict only"] = True
    return row


def _with_shown_options(row: Row, column: str) -> Row:
    """A run may have shuffled the options, and saved them beside the reply."""
    with suppress(UserError):
        listed = Row(row.source, row.number, {"options": row.values.get(column)})
        row.values["shown options"] = read_options(listed, [])
    return row


def _is_empty(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


def _word(cell: Any) -> str:
    return str(cell).strip().casefold().removesuffix(".0")
