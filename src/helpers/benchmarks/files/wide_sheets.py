"""Sheets of items by models or people, as one row an answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.layouts import REPLY_NAMES
from helpers.benchmarks.files.remarks import listing, setting
from helpers.benchmarks.files.rows import BLANKS, TRUTHS, Row, as_word, is_empty
from helpers.benchmarks.files.sheet import Sheet

_ROLES = "(response|answer|output|pred(iction)?|(is_)?correct|score)"
_ROLE = re.compile(rf"(?<=.)[ _.-]{_ROLES}$|^{_ROLES}[ _.-](?=.)", re.IGNORECASE)
_INNER = {
    "response": ["response", "solution", *REPLY_NAMES],
    "is_correct": ["is_correct", "correct"],
}
_EMPTY = "An empty cell is no answer, and is left out of n."


def by_columns(sheet: Sheet, columns: list[str], who: str) -> tuple[Iterator[Row], str]:
    """A row for each item. gpt_response and gpt_correct are both of the model gpt."""
    people = [name for name in columns if who == "model" and name in ("human", "humans", "people")]
    roles = {name: _role(sheet, name) for name in columns if name not in people}
    owners: dict[str, list[str]] = defaultdict(list)
    for name in roles:
        owner = _ROLE.sub("", sheet.heading(name))
        is_taken = roles[name] in map(roles.get, owners.get(owner, ()))
        owners[sheet.heading(name) if is_taken else owner].append(name)

    def answers() -> Iterator[Row]:
        for row in sheet.rows:
            for owner, names in owners.items():
                said = {k: v for n in names for k, v in _said(row.values.get(n), roles[n]).items()}
                if said:
                    yield _row(row, {"id": row.values["id"], who: owner} | said)

    for name in roles:
        if roles[name] == "response" and not (sheet.share(name) or sheet.has_answers(name)):
            remedy = setting("ignore", heading := sheet.heading(name))
            sheet.warn(f'"{heading}" never gives the key. If it is no {who}, give {remedy}.')
    sentences = [
        f"A column of {what} for each {who}: {listing(found, 20)}."
        for role, what in [("response", "replies"), ("is_correct", "verdicts")]
        if (found := [sheet.heading(name) for name in roles if roles[name] == role])
    ]
    sentences += [
        f'"{sheet.heading(name)}" is no model: name it under `humans`.' for name in people
    ]
    return answers(), " ".join([*sentences, _EMPTY])


def has_items_across(sheet: Sheet) -> bool:
    headings, is_id = sheet.source.headings, sheet.finder.has
    ids_down = all(is_id(str(row.values.get("id"))) for row in sheet.opening)
    across = sum(map(is_id, headings.values()))
    return across >= max(2, len(headings) / 2) and not ids_down and "response" not in headings


def by_rows(sheet: Sheet, who: str) -> tuple[Iterator[Row], str]:
    """A column for each item, as a form saves its answers."""
    ids = {name: id_ for name, id_ in sheet.source.headings.items() if sheet.finder.has(id_)}
    others = [name for name in sheet.names if name not in ids]
    owner = next((name for name in [who, "id", *others] if name in others), "")
    cells = (
        _row(row, {"id": id_, who: row.text(owner) or f"row {row.number}", "cell": cell})
        for row in sheet.rows
        for name, id_ in ids.items()
        if id_ not in sheet.finder.set_aside and not is_empty(cell := row.values.get(name))
    )
    if not (first := next(cells, None)):
        return cells, "No cell holds an answer."
    entry = sheet.entry.model_copy(update={"columns": {}})  # which named the file's own
    long = Sheet(chain([first], cells), entry, sheet.finder)
    long.tie_to_items()
    role = _role(long, "cell")
    answers = (
        _row(r, r.values | said) for r in long.rows if (said := _said(r.values["cell"], role))
    )
    what = "replies" if role == "response" else "verdicts"
    return answers, f"A row of {what} for each {who}, with a column for each item. {_EMPTY}"


def _row(row: Row, values: dict[str, Any]) -> Row:
    shared = {name: row.values[name] for name in row.values.keys() & {"condition", "repeat"}}
    if "is_correct" in values and "response" not in values:
        shared["verdict only"] = True
    return Row(row.source, row.number, shared | values)


def _said(cell: Any, role: str) -> dict[str, Any]:
    """A cell may hold both a reply and its verdict."""
    if is_empty(cell) or (role == "is_correct" and as_word(cell) in BLANKS):
        return {}
    inner = {plain_name(name): v for name, v in cell.items()} if isinstance(cell, dict) else {}
    said = {ours: inner[n] for ours, names in _INNER.items() for n in names[::-1] if n in inner}
    return said or {role: cell}


def _role(sheet: Sheet, name: str) -> str:
    """Cells of 0 and 1 are verdicts, unless the keys are such too."""
    # A column of verdicts with a stray cell is still one, so that the cell is named.
    enough = 0.9 if any(item.options or item.kind == "math" for item in sheet.items) else 0.6
    share = sheet.share(name, lambda cell, _: as_word(cell) in TRUTHS or as_word(cell) in BLANKS)
    if sheet.entry.cells or share < enough:
        return "is_correct" if sheet.entry.cells == "verdicts" else "response"
    words = sheet.words(name)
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
        f"they were right. Choose with {setting('cells', 'responses')} or "
        f"{setting('cells', 'verdicts')}."
    )
