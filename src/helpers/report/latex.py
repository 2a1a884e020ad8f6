"""Any text as LaTeX that prints it, under pdfLaTeX as well as XeLaTeX and LuaLaTeX."""

import re
import unicodedata
import zlib
from collections.abc import Mapping
from itertools import groupby

import pandas as pd

MOST_ROWS, MOST_CHARACTERS = 400, 240  # past these TeX runs out of room, and so do readers

_MATHS = {
    "−": "-", "±": r"\pm", "×": r"\times", "÷": r"\div", "·": r"\cdot", "≤": r"\leq", "≥": r"\geq",
    "≠": r"\neq", "≈": r"\approx", "∞": r"\infty", "→": r"\rightarrow", "←": r"\leftarrow",
    "↑": r"\uparrow", "↓": r"\downarrow", "°": r"^\circ", "²": "^2", "³": "^3", "√": r"\surd",
    "µ": r"\mu", "λ": r"\lambda", "Δ": r"\Delta", "Σ": r"\Sigma", "Ω": r"\Omega",
    **{c: "\\" + unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"},
}  # fmt: skip
_SPELLINGS = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: rf"\ensuremath{{{maths}}}" for char, maths in _MATHS.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    **{'"': r"{\ttfamily\char34}", "[": "{[}", "*": "{*}"},  # "\\" would take [ and * as its own
    **{"–": r"\textendash{}", "—": r"\textemdash{}", "…": r"\dots{}", "€": r"\texteuro{}"},
    **{"‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "£": r"\pounds{}", "†": r"\dag{}"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "ø": r"\o{}", "œ": r"\oe{}", "ł": r"\l{}", "Ø": r"\O{}"},
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))
_DIGITS = "Zero One Two Three Four Five Six Seven Eight Nine".split()  # noqa: SIM905
_UNICODE = r"""% For some text below, such as Chinese, pdfLaTeX can only print code points.
% To print the text, use XeLaTeX or LuaLaTeX with a font that has it, as \usepackage{ctex} gives.
\providecommand{\unicodetext}[2]{\ifdefined\Umathchar#1\else\PackageWarning{reasonbook}{#2 needs
  XeLaTeX or LuaLaTeX, and a package such as ctex}{[#2]}\fi}%
"""


def latex_text(text: str) -> str:
    line = " ".join(unicodedata.normalize("NFC", text).split())
    line = "".join(char for char in line if unicodedata.category(char) not in ("Cc", "Cs"))
    pieces = []
    for known, run in groupby(line, key=lambda char: bool(_spelt(char))):
        chars = "".join(run)
        codes = " ".join(f"U+{ord(char):04X}" for char in chars)
        pieces.append(
            "".join(map(_spelt, chars)) if known else rf"\unicodetext{{{chars}}}{{{codes}}}"
        )
    return re.sub(r"-(?=-)", "-{}", "".join(pieces))


def _spelt(char: str) -> str:
    """In commands that every LaTeX has, or empty."""
    if char in _SPELLINGS or char.isascii():
        return _SPELLINGS.get(char, char)
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return ""


def _file(comment: str, lines: list[str]) -> str:
    body = "".join(f"{line}\n" for line in lines)
    printable = "".join(filter(str.isprintable, " ".join(comment.split())))
    return f"% {printable}\n" + _UNICODE * (r"\unicodetext{" in body) + body


def to_latex(readable: pd.DataFrame, caption: str) -> str:
    """A bare tabular, to be placed with \\input inside the paper's own table environment."""

    def cell(value: object) -> str:
        text = str(value)
        return latex_text(text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…")

    shown = readable.head(MOST_ROWS).astype(str)
    numeric = [column.str.fullmatch(r"[-−–+<\[\]\d.,% ]*").all() for _, column in shown.items()]
    alignment = "".join("r" if is_number else "l" for is_number in numeric) or "l"
    header, *rows = (
        " & ".join(map(cell, row)) + r" \\"
        for row in [shown.columns, *shown.itertuples(index=False)]
    )
    if more := len(readable) - len(shown):
        rows.append(
            rf"\multicolumn{{{len(alignment)}}}{{l}}{{{more:,} more rows in the CSV file}} \\"
        )
    opening = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule"]
    return _file(caption, [*opening, *rows, r"\bottomrule", r"\end{tabular}"])


def macro_name(name: str) -> str:
    """ "retrieval r at 1" gives rbRetrievalRAtOne: a macro's name holds only letters."""
    words = re.findall(r"[A-Za-z]+|[0-9]", name)
    spelt = "".join(_DIGITS[int(w)] if w.isdigit() else w[0].upper() + w[1:] for w in words)
    return f"rb{spelt}" + ("" if spelt and name.isascii() else _mark(name))


def _mark(name: str) -> str:
    return "X" + "".join(chr(97 + int(digit, 16)) for digit in f"{zlib.crc32(name.encode()):08x}")


def numbers_tex(numbers: Mapping[str, str]) -> str:
    """One macro for each named value. Names that would share a macro each get a suffix."""
    macros = [macro_name(name) for name in numbers]
    lines = [
        rf"\newcommand{{\{macro}{_mark(name) * (macros.count(macro) > 1)}}}{{{latex_text(value)}}}"
        + f"% {''.join(filter(str.isprintable, name))}"
        for macro, (name, value) in zip(macros, numbers.items(), strict=True)
    ]
    return _file(
        r"Headline numbers. \input this file in the preamble; write \rbItems{}.", sorted(lines)
    )
