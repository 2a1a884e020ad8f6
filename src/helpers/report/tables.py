"""Tables for machines (CSV) and for readers (booktabs LaTeX, HTML)."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from helpers.report import number_forms as form
from helpers.report.latex import to_latex

__all__ = ["for_readers", "to_latex", "write_csv"]

_PERCENT = {"accuracy", "low", "high", "delta", "detectable", "chance", "share", "agreement"}
_ID_COLUMNS = {"benchmark", "model", "condition", "baseline", "screener", "group"}
# What a spreadsheet would run as a formula. A signed number, with or without "%", is none.
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@]")
_SIGNED = re.compile(r"[-+][\d.,]*%?", re.ASCII)
_QUOTED = re.compile('[,"\n]')
_ROWS_AT_ONCE = 100_000


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe, and so stays text.

    The bytes are those of `to_csv`, but each distinct value of a column is formatted only once.
    """
    blank = '""' if len(frame.columns) == 1 else ""  # a reader would skip an empty line
    columns = [_fields(column, blank) for _, column in frame.items()]
    comma = pa.scalar(",", pa.large_string())
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(_field(str(name)) or blank for name in frame.columns) + "\n")
        for start in range(0, len(frame) if columns else 0, _ROWS_AT_ONCE):
            fields = [texts.take(codes[start : start + _ROWS_AT_ONCE]) for texts, codes in columns]
            file.write("\n".join(pc.binary_join_element_wise(*fields, comma).to_pylist()) + "\n")


def _fields(column: pd.Series, blank: str) -> tuple[pa.Array, NDArray[np.intp]]:
    """A column's distinct values as they are written, and which of them each row has."""
    if pd.api.types.is_float_dtype(column):
        # Compared as bits, since -0.0 == 0.0. Eight digits hide those in which machines differ.
        codes, bits = pd.factorize(column.to_numpy("float64", na_value=np.nan).view("int64"))
        texts = [blank if math.isnan(v) else f"{v:.8g}" for v in bits.view("float64").tolist()]
    else:
        values = column.astype("str") if column.dtype == object else column
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        texts = [
            blank if pd.isna(v) else _field(v) or blank for v in distinct.astype("str").tolist()
        ]
    return pa.array(texts, pa.large_string()), codes


def _field(text: str) -> str:
    if _FORMULA.match(text) and not _SIGNED.fullmatch(text):
        text = f"'{text}"
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return '"{}"'.format(text.replace('"', '""')) if _QUOTED.search(text) else text


def read_csv(path: Path) -> pd.DataFrame:
    """A table that `write_csv` wrote. Ids stay text, also "007", "NA" and "-x"."""
    ids = [*_ID_COLUMNS, "id", "error_type", "source", "scorer"]
    table = pd.read_csv(path, dtype=dict.fromkeys(ids, "str"), keep_default_na=False, na_values="")
    for column in table.columns.intersection(ids):
        table[column] = table[column].str.replace(f"^'({_FORMULA.pattern})", r"\1", regex=True)
    return table


def gathered(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """With the rows that share a value of `column` together, and otherwise in their order."""
    return frame.iloc[pd.factorize(frame[column])[0].argsort(kind="stable")]


def for_readers(
    frame: pd.DataFrame,
    percent: Iterable[str] = (),
    names: Callable[[object], str] = str,
    ids: Collection[str] = (),
) -> pd.DataFrame:
    """The frame as text: shares in percent, `low` and `high` as one interval, p-values short.

    Ids are printed by `names`. A heading that holds one of `ids` keeps its underscores.
    """
    shares = _PERCENT | set(percent)
    shown: dict[str, list[str]] = {}
    for name, column in frame.items():
        name, values = str(name), column.tolist()
        show: Callable[[Any], str] = names if name in _ID_COLUMNS else str
        if name in shares or "accuracy" in name.split("_"):
            name, show = f"{name} (%)", form.percent
        elif re.fullmatch(r"p|p_\w*holm|\w+_p", name):
            show = form.p_value
        elif pd.api.types.is_float_dtype(column):
            is_whole = all(pd.isna(value) or value % 1 == 0 for value in values)
            show = partial(form.number, pattern=".0f" if is_whole else ",.2f")
        shown[name] = [form.MISSING if pd.isna(value) is True else show(value) for value in values]
    if "low (%)" in shown and "high (%)" in shown:
        ends = zip(shown["low (%)"], shown.pop("high (%)"), strict=True)
        shown["low (%)"] = [
            low if low == form.MISSING else f"[{low}, {high}]" for low, high in ends
        ]
    spelt = [id for id in ids if "_" in id]

    def heading(name: str) -> str:
        if name == "low (%)":
            return "95% interval"
        if (bare := name.removesuffix(" (%)")) in ids:
            return names(bare) + name.removeprefix(bare)
        return name if any(id in name for id in spelt) else name.replace("_", " ")

    return pd.DataFrame(shown, frame.index, dtype=object).rename(columns=heading)
