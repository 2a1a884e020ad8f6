"""Sheets of items by models or people, as one row an answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from helpers.benchmarks.files.answering import ItemFinder
from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.key_cells import gives_key
from helpers.benchmarks.files.layouts import REPLY_NAMES
from helpers.benchmarks.files.remarks import listing
from helpers.benchmarks.files.rows import BLANKS, TRUTHS, Row, as_word
from helpers.benchmarks.files.sheet import Sheet, is_empty, names_in, peek
from helpers.study.file_specs import AnswersEntry

_ROLES = "(response|answer|output|pred(iction)?|(is_)?correct|score)"
_ROLE = re.compile(rf"(?<=.)[ _.-]{_ROLES}$|^{_ROLES}[ _.-](?=.)", re.IGNORECASE)
_EMPTY = "An empty cell is no answer, and is left out of n."


def by_columns(
    sheet: Sheet, rows: Iterator[Row], columns: list[str], who: str
) -> tuple[Iterator[Row], str]:
    """A row for each item. gpt_response and gpt_correct are both of the model gpt."""
    people = [name for name in columns if who == "model" and name in ("human", "humans", "people")]
    roles = {name: _role(sheet, name) for name in columns if name not in people}
    owners: dict[str, list[str]] = defaultdict(list)
    for name in roles:
        owner = _ROLE.sub("", sheet.heading(name))
        is_taken = roles[name] in map(roles.get, owners.get(owner, ()))
        owners[sheet.heading(name) if is_taken else owner].append(name)

    def answers(row: Row) -> Iterator[Row]:
        for owner, names in owners.items():
            said = {k: v for n in names for k, v in _said(row.values.get(n), roles[n]).items()}
            if said:
                yield _row(row, {"id": row.values["id"], who: owner} | said)

    for name in roles:
        if (
            roles[name] == "response"
            and not sheet.share(name, gives_key)
            and not sheet.has_answers(name)
        ):
            heading = sheet.heading(name)
            sheet.warn(
                f'"{heading}" never gives the key. If it is no {who}, give `ignore: [{heading}]`.'
            )
    sentences = [
        f"A column of {what} for each {who}: {listing(found, 20)}."
        for role, what in [("response", "replies"), ("is_correct", "verdicts")]
        if (found := [sheet.heading(name) for name in roles if roles[name] == role])
    ]
    sentences += [
        f'"{sheet.heading(name)}" is no model: name it under `humans`.' for name in people
    ]
    return (answer for row in rows for answer in answers(row)), " ".join([*sentences, _EMPTY])


def has_items_across(opening: list[Row], finder: ItemFinder) -> bool:
    headings = opening[0].source.headings
    ids_down = all(finder.has(str(row.values.get("id"))) for row in opening)
    across = sum(map(finder.has, headings.values()))
    return across >= max(2, len(headings) / 2) and not ids_down and "response" not in headings


def by_rows(
    rows: Iterator[Row], entry: AnswersEntry, finder: ItemFinder, who: str
) -> tuple[Iterator[Row], str]:
    """A column for each item, as a form saves its answers."""
    opening, rows = peek(rows)
    names, headings = names_in(opening), opening[0].source.headings
    ids = {name: heading for name, heading in headings.items() if finder.has(heading)}
    owner = next((name for name in [who, "id", *names] if name in names and name not in ids), "")
    opening, cells = peek(
        _row(row, {"id": id_, who: row.text(owner) or f"row {row.number}", "cell": cell})
        for row in rows
        for name, id_ in ids.items()
        if id_ not in finder.set_aside and not is_empty(cell := row.values.get(name))
    )
    role = _role(Sheet(opening, list(map(finder.find, opening)), entry), "cell")
    answers = (
        _row(row, row.values | said) for row in cells if (said := _said(row.values["cell"], role))
    )
    what = "replies" if role == "response" else "verdicts"
    return answers, f"A row of {what} for each {who}, with a column for each item. {_EMPTY}"


def _row(row: Row, values: dict[str, Any]) -> Row:
    shared: dict[str, Any] = {
        name: row.values[name] for name in ("condition", "repeat") if name in row.values
    }
    if "is_correct" in values and "response" not in values:
        shared["verdict only"] = True
    return Row(row.source, row.number, shared | values)


def _said(cell: Any, role: str) -> dict[str, Any]:
    """A cell may hold both a reply and its verdict."""
    if is_empty(cell) or (role == "is_correct" and as_word(cell) in BLANKS):
        return {}
    inner = {plain_name(name): v for name, v in cell.items()} if isinstance(cell, dict) else {}
    names = {
        "response": ["response", "solution", *REPLY_NAMES],
        "is_correct": ["is_correct", "correct"],
    }
    return {ours: inner[n] for ours in names for n in names[ours][::-1] if n in inner} or {
        role: cell
    }


def _role(sheet: Sheet, name: str) -> str:
    """Cells of 0 and 1 are verdicts, unless the keys are such too."""
    # A column of verdicts with a stray cell is still one, so that the cell is named.
    enough = 0.9 if any(item.options or item.kind == "math" for item in sheet.items) else 0.6
    if (
        sheet.entry.cells
        or sheet.share(name, lambda cell, _: as_word(cell) in {*TRUTHS, *BLANKS}) < enough
    ):
        return "is_correct" if sheet.entry.cells == "verdicts" else "response"
    words = {as_word(cell) for cell, _ in sheet.filled(name)} - BLANKS
    keys = [as_word(i.option(i.answer[0]) if i.options else i.answer) for i in sheet.items]
    could_count = words <= {"0", "1"} and all(len(item.options) == 2 for item in sheet.items)
    could_answer = could_count or sum(key in TRUTHS for key in keys) >= 0.8 * len(keys)
    says_so = words & {"correct", "incorrect", "right", "wrong"} - {*keys}
    if says_so or name.endswith("_correct") or not could_answer:
        return "is_correct"
    if words <= {"yes", "no"} and {*keys} & {"yes", "no"}:
        return "response"
    raise sheet.problem(
        f"cells of {listing(sorted(words))} could be the answers given, or could say whether "
        "they were right. Choose with `cells: responses` or `cells: verdicts`."
    )
