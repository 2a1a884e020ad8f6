"""Tables for machines (CSV) and for readers (booktabs LaTeX, HTML)."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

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
        texts = [_field(text) or blank for text in distinct.astype("str").fillna("").tolist()]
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
            form = ".0f" if (column.dropna() % 1 == 0).all() else ",.2f"
            shown[name] = column.map(lambda v, form=form: _number(v, 1, form))
        else:
            show = names if name in _ID_COLUMNS else str
            shown[name] = column.map(lambda v, show=show: "–" if pd.isna(v) else show(v))
    if "low (%)" in shown and "high (%)" in shown:
        ends = zip(shown["low (%)"], shown.pop("high (%)"), strict=True)
        shown["low (%)"] = ["–" if low == "–" else f"[{low}, {high}]" for low, high in ends]
    readable = pd.DataFrame(shown, index=frame.index).rename(columns={"low (%)": "95% interval"})
    spelt = [id for id in ids if "_" in id]

    def heading(name: str) -> str:
        if (bare := name.removesuffix(" (%)")) in ids:
            return names(bare) + name.removeprefix(bare)
        return name if any(id in name for id in spelt) else name.replace("_", " ")

    return readable.rename(columns=heading)


def _number(value: object, scale: int, form: str) -> str:
    if isinstance(value, str):
        return value
    return "–" if pd.isna(value) else format(float(value) * scale, f"z{form}").replace("-", "−")  # type: ignore[arg-type]
