"""A table, described once. latex.py renders it for the paper, and `html_table` for a page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import Any, Literal, NamedTuple, Self

BREAK = "\u200b"  # where a line may end within a word
_FACES = {"": "{}", "bold": "<b>{}</b>", "top": "<u><b>{}</b></u>", "italic": "<i>{}</i>"}
_is_number = re.compile(r"[-−–+<\[\]0-9.,% ]*").fullmatch


class Replies(NamedTuple):
    """Those that a number stands on, which the report lists."""

    model: str
    conditions: dict[str, str]  # by benchmark
    scorer: str = "correct"
    grouping: str = ""
    group: str = ""
    paired_with: str = ""  # only the items that were also met under this condition
    baseline: str = ""  # the number is a difference from this condition


class Cell(NamedTuple):
    text: str = ""
    note: str = ""  # in smaller type: an interval, a difference or a mark
    face: Literal["", "bold", "top", "italic"] = ""  # the top one is bold and underlined
    replies: Replies | None = None
    # Set when the table is laid out:
    span: int = 1
    wrap: float = 0  # the points to wrap the text at
    pad: float = 0  # the points kept for notes beside it, so that a column's digits line up


class Heading(NamedTuple):
    """Of a row or a column."""

    text: str
    group: str = ""  # a heading over several rows, or a spanner over several columns
    apart: bool = False  # a rule comes before the row
    pinned: bool = False  # repeated in every part of a split table, as n is
    prose: bool = False  # a column of words, which may wrap


class Line(NamedTuple):
    kind: Literal["spanners", "head", "group", "body"]
    cells: list[Cell]
    rule: bool = False


class Grid(NamedTuple):
    """What is printed: a table, or one part of it."""

    aligns: str  # "l" or "r" for each column
    lines: list[Line]


@dataclass(frozen=True)
class Table:
    corner: str
    rows: list[Heading]
    columns: list[Heading]
    cells: list[list[Cell]]
    turned_corner: str | None = None  # None if rows and columns may not change places

    @classmethod
    def of(
        cls,
        head: Iterable[str | Heading],
        rows: Iterable[Sequence[Any]],
        turned_corner: str | None = None,
    ) -> Self:
        """A row is its `Heading` and then its `Cell`s. Plain text will do for any of these."""
        names, cells = [], []
        for name, *row in rows:
            names.append(name if isinstance(name, Heading) else Heading(name))
            cells.append([cell if isinstance(cell, Cell) else Cell(cell) for cell in row])
        corner, *titles = list(head) or [""]
        columns = [
            title
            if isinstance(title, Heading)
            else Heading(str(title), prose=not all(_is_number(row[at].text) for row in cells))
            for at, title in enumerate(titles)
        ]
        return cls(str(corner), names, columns, cells, turned_corner)

    def turned(self) -> "Table":
        cells = [list(column) for column in zip(*self.cells, strict=True)]
        return Table(self.turned_corner or "", self.columns, self.rows, cells, self.corner)

    def with_columns(self, kept: list[int]) -> Self:
        cells = [[row[at] for at in kept] for row in self.cells]
        return replace(self, columns=[self.columns[at] for at in kept], cells=cells)

    def grid(self) -> Grid:
        lines = [Line("head", [Cell(self.corner), *(Cell(c.text) for c in self.columns)])]
        if any(column.group for column in self.columns):
            runs = groupby(column.group for column in self.columns)
            spanners = [Cell(group, span=len(list(run))) for group, run in runs]
            lines.insert(0, Line("spanners", [Cell(), *spanners]))
        group = None
        for row, cells in zip(self.rows, self.cells, strict=True):
            is_new = not row.pinned and row.group != group
            if is_new and row.group:
                heading = Cell(row.group, face="italic", span=1 + len(self.columns))
                lines.append(Line("group", [heading], rule=True))
            rule = not row.group if is_new else row.apart
            lines.append(Line("head" if row.pinned else "body", [Cell(row.text), *cells], rule))
            group = group if row.pinned else row.group
        return Grid("l" + "".join("l" if c.prose else "r" for c in self.columns), lines)


def html_table(grid: Grid, selections: list[dict[str, Any]]) -> str:
    """A cell that stands on replies gets `data-cell`, its place in `selections`, which grows."""
    sections = {"thead": "", "tbody": ""}
    for line in grid.lines:
        in_head, at, row = line.kind in ("spanners", "head"), 0, ""
        for cell in line.cells:
            tag = "th" if in_head or at == 0 else "td"
            is_spanner = line.kind == "spanners" and cell.text
            kind = "spanner" if is_spanner else "text" if grid.aligns[at] == "l" else "number"
            attributes = f' class="{kind}"' + f' colspan="{cell.span}"' * (cell.span > 1)
            if cell.replies is not None:
                attributes += f' data-cell="{len(selections)}"'
                selections.append(cell.replies._asdict())
            text = escape(cell.text.replace(BREAK, ""))
            text = _FACES[cell.face].format(text)
            note = f' <span class="note">{escape(cell.note)}</span>' * bool(cell.note)
            row += f"<{tag}{attributes}>{text}{note}</{tag}>"
            at += cell.span
        kinds = " ".join([line.kind, *["rule"] * line.rule])
        sections["thead" if in_head else "tbody"] += f'<tr class="{kinds}">{row}</tr>\n'
    content = "".join(f"<{tag}>{rows}</{tag}>" for tag, rows in sections.items())
    return f'<table class="exhibit tex2jax_ignore mathjax_ignore">{content}</table>'
