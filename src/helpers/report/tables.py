"""Tables for machines (CSV) and for readers (booktabs LaTeX, HTML)."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from helpers.report.latex import to_latex

__all__ = ["for_readers", "to_latex", "write_csv"]

_PERCENT = {"accuracy", "low", "high", "delta", "detectable", "chance", "share", "agreement"}
# What a spreadsheet would run as a formula. A signed number, with or without "%", is none.
_FORMULA = r"[\t\r]|\s*[-+=@]"
_SIGNED = r"[-+][\d.,]*%?"


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe, and so stays text."""
    safe = frame.copy(deep=False)
    for at, (_, column) in enumerate(frame.items()):
        if not pd.api.types.is_numeric_dtype(column):
            safe.isetitem(at, _inert(column))
    header = _inert(pd.Series(frame.columns, dtype="object")).tolist()
    # Eight digits hide the last bits, in which machines differ.
    safe.to_csv(path, header=header, index=False, float_format="%.8g", lineterminator="\n")


def _inert(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    runs = text.str.match(_FORMULA) & ~text.str.fullmatch(_SIGNED)
    # With "\n" as the line end, a bare "\r" goes unquoted, and would start a row of its own.
    if not (runs.any() or text.str.contains("\r", regex=False).any()):
        return column
    return text.mask(runs, "'" + text).str.replace(r"\r\n?", "\n", regex=True)


def for_readers(frame: pd.DataFrame, percent: Iterable[str] = ()) -> pd.DataFrame:
    """The frame as text: shares in percent, `low` and `high` as one interval, p-values short."""
    shares = _PERCENT | set(percent)
    shown = {}
    for name, column in frame.items():
        name = str(name)
        if name in shares or "accuracy" in name.split("_"):
            shown[f"{name} (%)"] = column.map(lambda v: _number(v, 100, ".1f"))
        elif re.fullmatch(r"p|p_\w*holm|\w+_p", name):
            shown[name] = column.map(
                lambda v: "<0.001" if pd.notna(v) and v < 0.001 else _number(v, 1, ".3f")
            )
        elif pd.api.types.is_float_dtype(column):
            form = ",.0f" if (column.dropna() % 1 == 0).all() else ",.2f"
            shown[name] = column.map(lambda v, form=form: _number(v, 1, form))
        else:
            shown[name] = column.map(lambda v: "–" if pd.isna(v) else str(v))
    if "low (%)" in shown and "high (%)" in shown:
        ends = zip(shown["low (%)"], shown.pop("high (%)"), strict=True)
        shown["low (%)"] = ["–" if low == "–" else f"[{low}, {high}]" for low, high in ends]
    readable = pd.DataFrame(shown, index=frame.index).rename(columns={"low (%)": "95% interval"})
    return readable.rename(columns=lambda name: name.replace("_", " "))


def _number(value: object, scale: int, form: str) -> str:
    if isinstance(value, str):
        return value
    return "–" if pd.isna(value) else format(float(value) * scale, f"z{form}").replace("-", "−")  # type: ignore[arg-type]
