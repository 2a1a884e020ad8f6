"""A result table, laid out as a paper prints it, as one row for each number."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.rows import BLANKS, Row, brief

_NUMBER = r"(?:\d+(?:[.,]\d+)*|\.\d+)"
_INTERVAL = rf"[\[(]\s*(?P<low>{_NUMBER})\s*%?\s*(?:;|,|-|–|to)\s*(?P<high>{_NUMBER})\s*%?\s*[\])]"
_CHANGE = rf"\(\s*(?P<sign>[-+↑↓])\s*(?P<change>{_NUMBER})\s*%?\s*\)"
_CELL = re.compile(rf"(?P<value>{_NUMBER})\s*(?P<percent>%)?\s*(?:{_INTERVAL}|{_CHANGE}|±.*)?[*†]*")
_NUMERIC = re.compile(r"[-+<\[(↑↓]*\.?\d[^A-Za-z]*$")
_SIZED = re.compile(r"(.*?)\s*\((?:[nN] ?= ?)?([1-9][\d,]*)\)")
_TOTAL = re.compile(r"(?i)total|overall|all|avg\.?|average|mean|sum|总计|平均")
_ROLES = {
    "n": r"n|n_items|items|count|counts|size|samples|examples|questions|instances",
    "correct": r"correct|k|n_correct",
    "low": r"(ci_?)?(low|lower|lo)(_ci|_bound)?",
    "high": r"(ci_?)?(high|upper|hi)(_ci|_bound)?",
    "interval": r"(95_)?(ci|interval|confidence_interval)(_95)?",
    "change": r"gain|delta|δ|change|diff|difference|improvement",
    "share": r"share|proportion",
    "mean": r"(.*_)?(mrr|ndcg|f1|bleu|rouge|auc|map)(_.*)?",  # no count of items gives these
    "other": r"p|p_value|p_holm|sd|se|std|stderr|year|rank|params?|parameters|cost|tokens|time",
}


class Cell(NamedTuple):
    row: str
    column: str
    block: str  # the labels before the row's last; a total without any closes every block
    unit: str  # percent (of n items), mean, share (of its block) or count
    value: float
    slack: float  # half a unit in the last printed place
    n: float | None = None
    correct: float | None = None
    low: float | None = None
    high: float | None = None
    bound_slack: float | None = None
    change: float | None = None
    total_of: str = ""  # "rows" or "columns"
    rival_rows: bool = False  # whether its rows are models or methods


def read_cells(rows: Sequence[Row], n: int | None = None) -> list[Cell]:
    headings = list(dict.fromkeys(name for row in rows for name in row.values))
    labels = [heading for heading in headings if _holds_labels(rows, heading)]
    headings = list(filter(None, headings))  # numbers under no heading are a saved index
    if not labels and len(headings) > 1 and _role(headings[0]) == "percent":
        labels = headings[:1]
    roles = {heading: _role(heading) for heading in headings if heading not in labels}
    named = {role: heading for heading, role in reversed(roles.items())}
    measures = [heading for heading, role in roles.items() if role in ("percent", "mean", "share")]
    rivals = any(re.search(r"(?i)model|method|system|prompt|approach|模型", h) for h in labels)
    sizes = next((row for row in rows if labels and _role(_text(row, labels[-1])) == "n"), None)
    body = [row for row in rows if row is not sizes]
    scales = {heading: _scale(body, heading) for heading in measures}

    cells = []
    for row in body:
        *block, last = [text for h in labels if (text := _text(row, h))] or [f"row {row.number}"]
        label, row_n = _sized(last)
        where: dict[str, Any] = {
            "row": " / ".join([*block, label]),
            "block": " / ".join(block),
            "rival_rows": rivals,
        }
        closes = "rows" if _TOTAL.fullmatch(label) else ""
        row_n = _count(row, named.get("n")) or row_n
        if row_n:
            count: dict[str, Any] = {
                "column": named.get("n", "n"),
                "value": row_n,
                "total_of": closes,
            }
            cells.append(Cell(**where, **count, unit="count", slack=0))
        for heading in measures:
            if not (found := _match(row, heading)):
                continue
            column, column_n = _sized(heading)
            column_n = (_count(sizes, heading) if sizes else None) or column_n
            values = _measure(found, row, named if len(measures) == 1 else {}, scales[heading])
            values |= {
                "column": column,
                "unit": roles[heading] if scales[heading] else "count",
                "n": row_n or column_n or n,
                "total_of": closes or ("columns" if _TOTAL.fullmatch(column) else ""),
            }
            cells.append(Cell(**where, **values))
    return cells


def _holds_labels(rows: Sequence[Row], heading: str) -> bool:
    texts = [_text(row, heading) for row in rows]
    return any(texts) and not any(_NUMERIC.match(text) or _CELL.fullmatch(text) for text in texts)


def _role(heading: str) -> str:
    name = plain_name(heading)
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), "percent")


def _text(row: Row, heading: str | None) -> str:
    text = unicodedata.normalize("NFKC", "" if heading is None else row.text(heading))
    text = re.sub(r"−|^–|(?<=\()–", "-", text)  # text copied from a PDF has a dash for a minus
    return "" if text.casefold() in BLANKS else re.sub(r"^\*\*(.*)\*\*$", r"\1", text)


def _sized(label: str) -> tuple[str, int | None]:
    """ "syllogism (308)" names a group and its size; "Smith (2024)" a paper."""
    found = _SIZED.fullmatch(label)
    if not found or ("=" not in label and re.fullmatch(r"(19[89]|20[0-3])\d", found[2])):
        return label, None
    return found[1], int(found[2].replace(",", ""))


def _count(row: Row, heading: str | None) -> int | None:
    return row.whole(heading) if heading else None


def _match(row: Row, heading: str) -> re.Match[str] | None:
    if not (text := _text(row, heading)):
        return None
    if not (found := _CELL.fullmatch(text)):
        raise row.problem(
            f'"{brief(text)}" under "{heading}" is not a number such as 54.6, 54.6%, '
            "54.6 [49.8, 59.0] or 54.6 (+1.2). Correct it, or remove the column."
        )
    return found


def _number(text: str) -> tuple[float, int]:
    """Its value and its decimal places."""
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?|\d+([.,]\d+){2,}", text)
    text = text.replace(",", "") if is_grouped else text.replace(",", ".")
    text = text.replace(".", "") if text.count(".") > 1 else text
    return float(text), len(text.partition(".")[2])


def _scale(rows: Sequence[Row], heading: str) -> int:
    """What turns the column into percent: 1, 100 for fractions, or 0 where it holds counts."""
    found = [match for row in rows if (match := _match(row, heading))]
    largest = max((_number(match["value"])[0] for match in found), default=0)
    if any(match["percent"] for match in found):
        return 1
    if largest > 100:
        return 0
    # In a weak model's column of percentages every value may be below 1.
    others = (_CELL.fullmatch(_text(r, h)) for r in rows for h in r.values if _role(h) == "percent")
    in_percent = any(match and 1 < _number(match["value"])[0] <= 100 for match in others)
    return 1 if largest > 1 or (in_percent and _role(heading) == "percent") else 100


def _measure(found: re.Match[str], row: Row, beside: dict[str, str], scale: int) -> dict[str, Any]:
    """A value with its interval and change, from its cell or from columns of their own."""
    value, places = _number(found["value"])
    scale = scale or 1
    values: dict[str, Any] = {"value": value * scale, "slack": scale * 0.5 / 10**places}
    values["correct"] = _count(row, beside.get("correct"))
    interval = re.fullmatch(_INTERVAL, f"[{_text(row, beside.get('interval')).strip('[]()')}]")
    apart = [_text(row, beside.get(end)).rstrip("% ") for end in ("low", "high")]
    ends = (found if found["low"] else interval) or dict(zip(("low", "high"), apart, strict=True))
    if all(re.fullmatch(_NUMBER, ends[end]) for end in ("low", "high")):
        (low, low_places), (high, high_places) = _number(ends["low"]), _number(ends["high"])
        places = max(low_places, high_places)
        # Some tables print percentages with their bounds as fractions, or the reverse.
        is_inside = low <= value <= high
        factor = 1 if max(low, high) > 1 else scale if is_inside else 100
        values |= {
            "low": low * factor,
            "high": high * factor,
            "bound_slack": factor * 0.5 / 10**places,
        }
    own = re.fullmatch(
        rf"(?P<sign>[-+↑↓]?)\s*(?P<change>{_NUMBER})\s*%?", _text(row, beside.get("change"))
    )
    if change := found if found["change"] else own:
        values["change"] = _number(change["change"])[0] * (
            -scale if change["sign"] in ("-", "↓") else scale
        )
    return values
