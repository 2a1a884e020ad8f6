"""Which of the other columns of an items file results are broken down by."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain
from typing import Any

from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.layouts import REASONING_TYPES
from helpers.benchmarks.files.rows import Row, folded, number, tidy
from helpers.errors import UserError, suggest
from helpers.records import Item, Media

Groups = dict[str, str]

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


def sort_out(rows: Sequence[Row], spare: Sequence[str]) -> list[tuple[Groups, dict[str, Any]]]:
    """Each row's groups, and its other cells. What a file calls `groups` always are."""
    cells = [_metadata(row) | {name: row.named(name) for name in spare} for row in rows]
    texts = list(map(_texts, rows, cells))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, text), count in _pairs(texts).items():
        counts[name][text] = count
    usable = {name for name in counts if _can_group(name, counts[name])}
    every, others = [], []
    for row, own, groups in zip(rows, cells, texts, strict=True):
        extras: dict[str, Any] = {
            name: groups.pop(name) for name in [*groups] if name not in usable
        }
        if stated := mapping_in(row, "groups"):
            groups |= _texts(row, stated)
        extras |= {name: v for name, v in (own | stated).items() if isinstance(v, _NESTED)}
        if "type" in groups and folded(groups["type"]) in REASONING_TYPES:
            groups = {"reasoning_type" if name == "type" else name: g for name, g in groups.items()}
        if isinstance(also := extras.get("also_accept"), str):
            extras["also_accept"] = tuple(map(str.strip, re.split("[/;|]", also)))
        every.append(groups)
        others.append(extras)
    return list(zip(_with_one_spelling(every), others, strict=True))


def _metadata(row: Row) -> dict[str, Any]:
    """What is nested under `metadata`. Skills and the like move out to columns of their own."""
    cells = mapping_in(row, "metadata")
    for name in list(cells):
        role = {"skill": "skills"}.get(plain_name(name), plain_name(name))
        is_groups = role == "groups" and type(cells[name]) is dict
        if (is_groups or role in ("skills", "human_accuracy", "human_n")) and not row.values.get(
            role
        ):
            row.values[role] = cells.pop(name)
    return cells


def _pairs(every: list[Groups]) -> Counter[tuple[str, str]]:
    return Counter(chain.from_iterable(map(dict.items, every)))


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


def _with_one_spelling(every: list[Groups]) -> list[Groups]:
    """ "Deductive" and "deductive" are one group, under the commoner spelling."""
    commonest: dict[tuple[str, str], str] = {}
    usual = {
        (name, group): commonest.setdefault((name, folded(group)), group)
        for (name, group), _ in _pairs(every).most_common()
    }
    if len(commonest) == len(usual):
        return every
    return [{pair[0]: usual[pair] for pair in groups.items()} for groups in every]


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
    name = wanted if wanted in known and wanted not in headings else ours.get(wanted, wanted)
    if name not in known:
        raise UserError(f'No item has "{column}" to cluster by. {suggest(column, known)}')
    return [
        replace(item, cluster=f"{name}:{cluster(cells[name])}" if name in cells else "")
        for item, cells in zip(items, every, strict=True)
    ]
