"""Which of the other columns of an items file results are broken down by."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.layouts import REASONING_TYPES
from helpers.benchmarks.files.rows import Row, folded, number, tidy
from helpers.errors import UserError, suggest
from helpers.records import Item, Media

_NESTED = (list, dict, bytes)
_NEVER = re.compile(
    r"(.+_)?(id|uuid|idx|ind|index|width|height|url|path|file|filename|hash|canary(_string)?)"
    r"|response|prediction|pred(_.+)?|(.+_)?correct(ness)?|i[sf]_right|also_accept|label\d"
)


def mapping_in(row: Row, column: str) -> dict[str, Any]:
    if column not in row.values:
        return {}
    if isinstance(value := row.structure(column), dict):
        return {str(key): inner for key, inner in value.items()}
    return {column: value} if value else {}


def other_cells(row: Row, spare: Sequence[str]) -> dict[str, Any]:
    """The spare columns, with those nested under `metadata`. Skills are taken out of them."""
    cells = mapping_in(row, "metadata")
    for name in list(cells):
        role = {"skill": "skills"}.get(plain_name(name), plain_name(name))
        is_ours = role in ("skills", "human_accuracy", "human_n")
        if (is_ours or (role == "groups" and type(cells[name]) is dict)) and not row.values.get(
            role
        ):
            row.values[role] = cells.pop(name)
    return cells | {name: row.named(name) for name in spare}


def sorted_out(
    rows: Sequence[Row], cells: Sequence[dict[str, Any]]
) -> list[tuple[dict[str, str], dict[str, Any]]]:
    """Each row's groups, and its other cells. What a file calls `groups` always are."""
    texts: list[dict[str, str]] = []
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row, others in zip(rows, cells, strict=True):
        texts.append(_texts(row, others))
        for name, text in texts[-1].items():
            counts[name][text] += 1
    usable = {name for name in counts if _can_group(name, counts[name])}
    found = []
    for row, others, plain in zip(rows, cells, texts, strict=True):
        groups = {name: group for name, group in plain.items() if name in usable}
        extras: dict[str, Any] = {name: plain[name] for name in plain if name not in usable}
        if stated := mapping_in(row, "groups"):
            groups |= _texts(row, stated)
        extras |= {name: v for name, v in (others | stated).items() if isinstance(v, _NESTED)}
        if "type" in groups and folded(groups["type"]) in REASONING_TYPES:
            groups = {"reasoning_type" if name == "type" else name: g for name, g in groups.items()}
        if isinstance(also := extras.get("also_accept"), str):
            extras["also_accept"] = tuple(map(str.strip, re.split("[/;|]", also)))
        found.append((groups, extras))
    return found


def _texts(row: Row, cells: dict[str, Any]) -> dict[str, str]:
    return {
        name: text
        for name, value in cells.items()
        if not isinstance(value, _NESTED) and (text := tidy(row.as_text(value, name)))
    }


def _can_group(name: str, counts: Counter[str]) -> bool:
    rows, kinds = counts.total(), len(counts)
    is_near_unique = (rows >= 5 and kinds > 0.8 * rows) or kinds > max(100, rows / 5)
    is_measure = kinds > 40 and all(number(text) is not None for text in counts)
    is_prose = sum(len(text) * count for text, count in counts.items()) > 100 * rows
    is_label = name.endswith("_id") and 4 * kinds <= rows and kinds <= 40  # as category_id
    never = _NEVER.fullmatch(plain_name(name)) and not is_label
    return not (is_near_unique or is_measure or is_prose or never)


def with_one_spelling(items: list[Item]) -> list[Item]:
    """ "Deductive" and "deductive" are one group, under the commoner spelling."""
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (name, group), count in Counter(p for item in items for p in item.groups.items()).items():
        spellings[name, folded(group)][group] = count
    usual = {
        (name, group): counts.most_common(1)[0][0]
        for (name, _), counts in spellings.items()
        for group in counts
    }
    if len(usual) == len(spellings):
        return items
    return [replace(i, groups={n: usual[n, g] for n, g in i.groups.items()}) for i in items]


def with_clusters(items: list[Item], column: str, headings: dict[str, str]) -> list[Item]:
    """Items with one value in `column` are one cluster. One with none stands alone."""

    def columns(item: Item) -> dict[str, Any]:
        own = {name: getattr(item, name) for name in ("context", "question", "answer", "image")}
        return {plain_name(n): v for n, v in (own | {**item.extras, **item.groups}).items() if v}

    def cluster(value: Any) -> str:
        text = value.key if isinstance(value, Media) else str(value)
        return text if len(text) <= 40 else sha256(text.encode()).hexdigest()[:16]

    ours = {plain_name(theirs): name for name, theirs in headings.items()}
    ours = {"passage": "context", "type": "reasoning_type"} | ours
    wanted = plain_name(column.removeprefix("metadata."))
    every = list(map(columns, items))
    known = {name for cells in every for name in cells}
    if (
        name := wanted if wanted in known and wanted not in headings else ours.get(wanted, wanted)
    ) not in known:
        raise UserError(f'`cluster` names "{column}", which no item has. {suggest(column, known)}')
    return [
        replace(item, cluster=f"{name}:{cluster(cells[name])}" if name in cells else "")
        for item, cells in zip(items, every, strict=True)
    ]
