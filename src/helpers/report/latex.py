"""Text, tables and numbers as LaTeX that prints them, under pdfLaTeX, XeLaTeX and LuaLaTeX."""

import re
import unicodedata
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby

import pandas as pd

from helpers.report.number_forms import MISSING
from helpers.report.table_description import BREAK, Cell, Grid, Line, Table

MOST_ROWS, MOST_CHARACTERS = 400, 240  # past these TeX runs out of room, and so do readers
NOTE_SIZE, LEADING = 7, 1.2
# LaTeX's own is a drawn rule, which a search or a copy of the PDF takes for a space.
UNDERSCORE = r"\protected\def\_{{\normalfont\ttfamily\char95}}"

_MATHS = {
    "−": "-", "±": r"\pm", "×": r"\times", "÷": r"\div", "·": r"\cdot", "≤": r"\leq", "≥": r"\geq",
    "≠": r"\neq", "≈": r"\approx", "∞": r"\infty", "→": r"\rightarrow", "←": r"\leftarrow",
    "↑": r"\uparrow", "↓": r"\downarrow", "°": r"^\circ", "²": "^2", "³": "^3", "√": r"\surd",
    "µ": r"\mu", "λ": r"\lambda", "Δ": r"\Delta", "Σ": r"\Sigma", "Ω": r"\Omega",
    "†": r"\dagger", "‡": r"\ddagger",
    **{c: "\\" + unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"},
}  # fmt: skip
_SPELLINGS = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: rf"\ensuremath{{{maths}}}" for char, maths in _MATHS.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    **{'"': r"{\ttfamily\char34}", "[": "{[}", "*": "{*}"},  # "\\" would take [ and * as its own
    **{"–": r"\textendash{}", "—": r"\textemdash{}", "…": r"\dots{}", "€": r"\texteuro{}"},
    **{
        "‘": "{`}",
        "’": "{'}",
        "“": "{``}",
        "”": "{''}",
        "£": r"\pounds{}",
        BREAK: r"\allowbreak{}",
    },
    **{"ß": r"\ss{}", "æ": r"\ae{}", "ø": r"\o{}", "œ": r"\oe{}", "ł": r"\l{}", "Ø": r"\O{}"},
}
_FACES = {"": "%s", "bold": r"\textbf{%s}", "italic": r"\textit{%s}"}
_FACES["top"] = r"\underline{\textbf{%s}}"
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))
_DIGITS = "Zero One Two Three Four Five Six Seven Eight Nine".split()  # noqa: SIM905
_UNICODE = r"""% For some text below, such as Chinese, pdfLaTeX can only print code points.
% To print the text, use XeLaTeX or LuaLaTeX with a font that has it, as \usepackage{ctex} gives.
\providecommand{\unicodetext}[2]{\ifdefined\Umathchar#1\else\PackageWarning{reasonbook}{#2 needs
  XeLaTeX or LuaLaTeX, and a package such as ctex}{[#2]}\fi}%
"""
_KEYS = r"""% \rb{benchmark/model/accuracy} prints one of the numbers below.
\providecommand{\rbset}[2]{\expandafter\def\csname rb:\detokenize{#1}\endcsname{#2}}
\DeclareRobustCommand{\rb}[1]{\ifcsname rb:\detokenize{#1}\endcsname
  \csname rb:\detokenize{#1}\endcsname\else
  \PackageError{reasonbook}{No number has the key \detokenize{#1}}{numbers.tex lists them.}\fi}"""


@lru_cache(65536)
def latex_text(text: str) -> str:
    line = " ".join(unicodedata.normalize("NFC", text).split())
    line = "".join(char for char in line if unicodedata.category(char) not in ("Cc", "Cs"))
    pieces = []
    for known, run in groupby(line, key=lambda char: bool(spelt(char))):
        chars = "".join(run)
        codes = " ".join(f"U+{ord(char):04X}" for char in chars)
        pieces.append(
            "".join(map(spelt, chars)) if known else rf"\unicodetext{{{chars}}}{{{codes}}}"
        )
    return re.sub(r"-(?=-)", "-{}", "".join(pieces))


@cache
def spelt(char: str) -> str:
    """In commands that every LaTeX has, or empty."""
    if char in _SPELLINGS or char.isascii():
        return _SPELLINGS.get(char, char)
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return ""


def latex_file(comment: str, lines: list[str]) -> str:
    body = "".join(f"{line}\n" for line in lines)
    printable = "".join(filter(str.isprintable, " ".join(comment.split())))
    return f"% {printable}\n" + _UNICODE * (r"\unicodetext{" in body) + body


def to_latex(readable: pd.DataFrame, caption: str) -> str:
    """A bare tabular, to be placed with \\input inside the paper's own table environment."""
    shown = [
        [
            text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…"
            for text in map(str, row)
        ]
        for row in readable.head(MOST_ROWS).to_numpy(object, na_value=MISSING).tolist()
    ]
    grid = Table.of(readable.columns, shown).grid()
    if more := len(readable) - len(shown):
        rest = Cell(f"{more:,} more rows in the CSV file", span=len(grid.aligns))
        grid.lines.append(Line("body", [rest]))
    return latex_file(caption, [_tabular(grid, grid.aligns)])


def latex_tables(parts: Sequence[Grid], comment: str, size: int, gap: float, stacked: bool) -> str:
    """One tabular for each part. They set their own type, and need only booktabs."""
    tables = [rf"\noindent{_tabular(part, f'@{{}}{part.aligns}@{{}}', stacked)}" for part in parts]
    body = "\\par\\bigskip\n".join(tables)
    setting = rf"\fontsize{{{size}}}{{{LEADING * size:.1f}}}\selectfont\frenchspacing"
    setting += rf"\setlength{{\tabcolsep}}{{{gap:g}pt}}"
    setting += UNDERSCORE * (r"\_" in body)
    if r"\rbnote" in body:
        setting += rf"\def\rbnote{{\fontsize{{{NOTE_SIZE}}}{{8}}\selectfont}}"
    return latex_file(comment, [f"{{{setting}%", body + "}%"])


def _tabular(grid: Grid, columns: str, stacked: bool = False) -> str:
    rows, in_head = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule"], True
    for line in grid.lines:
        was_head, in_head = in_head, line.kind in ("spanners", "head")
        rows += [r"\midrule"] * (line.rule or was_head != in_head)
        cells, rules, at = [], "", 0
        for cell in line.cells:
            align = "c" if line.kind == "spanners" else grid.aligns[at]
            text = _cell(cell, align, "b" if in_head else "t", stacked)
            is_last = at + cell.span == len(grid.aligns)
            if cell.span > 1 or (align == "c" and cell.text):
                flush = "@{}" * columns.startswith("@")
                edges = flush * (at == 0) + align + flush * is_last
                text = rf"\multicolumn{{{cell.span}}}{{{edges}}}{{{text}}}"
            if align == "c" and cell.text:
                rules += rf"\cmidrule(l{'' if is_last else 'r'}){{{at + 1}-{at + cell.span}}}"
            cells.append(text)
            at += cell.span
        is_tall = not in_head and any(cell.wrap for cell in line.cells)
        rows.append(" & ".join(cells) + r" \\" + r"\addlinespace[3pt]" * is_tall + rules)
    return "\n".join([*rows, r"\bottomrule", r"\end{tabular}"])


def _cell(cell: Cell, align: str, anchor: str, stacked: bool) -> str:
    text, note = latex_text(cell.text), latex_text(cell.note)
    text = _FACES[cell.face] % text
    if stacked and len(cell.note) > 2:
        text = rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\\rbnote {note}\end{{tabular}}"
        note = ""
    if cell.wrap:
        ragged = {"l": "raggedright", "r": "raggedleft", "c": "centering"}[align]
        return rf"\parbox[{anchor}]{{{cell.wrap:g}pt}}{{\{ragged}\strut {text}\strut}}"
    if note:
        return rf"{text}\makebox[{cell.pad:g}pt][l]{{\rbnote\,{note}}}"
    return rf"{text}\hspace*{{{cell.pad:g}pt}}" if cell.pad else text


def macro_name(name: str) -> str:
    """ "retrieval r at 1" gives rbRetrievalRAtOne: a macro's name holds only letters."""
    words = re.findall(r"[A-Za-z]+|[0-9]", name)
    letters = "".join(_DIGITS[int(w)] if w.isdigit() else w[0].upper() + w[1:] for w in words)
    return f"rb{letters}" + ("" if letters and name.isascii() else _mark(name))


def _mark(name: str) -> str:
    return "X" + "".join(chr(97 + int(digit, 16)) for digit in f"{zlib.crc32(name.encode()):08x}")


def key_of(*ids: object) -> str:
    """ "mine/gpt-4o/accuracy". What cannot be typed in a macro's argument becomes a hyphen."""
    key = " ".join("/".join(map(str, ids)).split())
    return "".join(c if c.isprintable() and c not in "\\{}%#^" else "-" for c in key)


def numbers_tex(numbers: Mapping[str, object]) -> str:
    """One macro for each named value. Names that would share a macro each get a suffix.

    A value that is itself a mapping holds numbers for `\\rb`, by their keys.
    """
    named = {name: str(value) for name, value in numbers.items() if not isinstance(value, Mapping)}
    macros = [macro_name(name) for name in named]
    lines = [
        rf"\newcommand{{\{macro}{_mark(name) * (macros.count(macro) > 1)}}}{{{latex_text(value)}}}"
        + f"% {''.join(filter(str.isprintable, name))}"
        for macro, (name, value) in zip(macros, named.items(), strict=True)
    ]
    keyed = [
        rf"\rbset{{{key_of(key)}}}{{{latex_text(text)}}}"
        for value in numbers.values()
        if isinstance(value, Mapping)
        for key, text in value.items()
    ]
    comment = r"Numbers for running text. \input this file in the preamble; write \rbItems{}."
    return latex_file(comment, [*sorted(lines), _KEYS, *sorted(keyed)])
