"""Tables for machines (CSV) and for readers (booktabs LaTeX, HTML)."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

_PERCENT = {"accuracy", "low", "high", "delta", "detectable", "chance", "share", "agreement"}
_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
}


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    # Eight digits hide the last bits, in which machines differ.
    frame.to_csv(path, index=False, float_format="%.8g", lineterminator="\n")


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


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(text.split()))


def to_latex(readable: pd.DataFrame, caption: str) -> str:
    """A bare tabular, to be placed with \\input inside the paper's own table environment."""
    numeric = [
        column.str.fullmatch(r"[-−–<\[\]\d.,% ]*").all()
        for _, column in readable.astype(str).items()
    ]
    header, *rows = (
        " & ".join(latex_text(str(cell)) for cell in row) + r" \\"
        for row in [readable.columns, *readable.itertuples(index=False)]
    )
    alignment = "".join("r" if is_number else "l" for is_number in numeric)
    lines = [f"% {' '.join(caption.split())}", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    return "\n".join([*lines, header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""])
