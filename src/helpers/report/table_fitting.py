"""Make a table fit a page: by wrapping, by turning and by splitting, and never by scaling.

Widths are reckoned without TeX, and from above: each character counts as in the wider of Times and
Computer Modern. So a table fits in a venue's font and in LaTeX's own.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product, takewhile
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from PIL import ImageFont

from helpers.report.latex import LEADING, NOTE_SIZE, latex_tables, spelt
from helpers.report.table_description import BREAK, Cell, Grid, Line, Table, html_table
from helpers.report.venues import Page

# Computer Modern grows wider as it grows smaller, and wider again in bold or italic.
_STRETCH, _STRESSED = {9: 1.03, 8: 1.065, 7: 1.165}, 1.16
_EMS = dict.fromkeys('–†‡’_"', 0.6) | dict.fromkeys("<>−±×", 0.78)  # of those that TeX composes
_GAPS = {9: 5.0, 8: 3.5, 7: 2.5}  # on each side of a cell
_LONGEST_WORD, _HEAD_LINES = 62, 4  # past these, a heading's word is broken or its column widened
_STUB_SHARE = 0.3  # of the width, which long names of rows may always take
_SHORT_SHARE, _PROSE_SHARE = (
    0.16,
    0.11,
)  # a column of words wider than the one may wrap to the other
_SENTENCE = 70  # characters
_FLOAT_SHARE = 0.78  # of the page's height; the rest is the caption's
_SCREEN = 740  # the report's width, in points at 9 pt


class Layout(NamedTuple):
    parts: list[Grid]
    size: int
    stacked: bool  # notes stand under their numbers
    height: float
    wraps: bool  # some row takes more than one line
    wide: bool = False  # it needs both columns of the page

    def latex(self, comment: str) -> str:
        return latex_tables(self.parts, comment, self.size, _GAPS[self.size], self.stacked)

    def is_taller_than(self, page: Page) -> bool:
        return self.height > _FLOAT_SHARE * page.height


def fit(table: Table, page: Page, width: str | None = None) -> Layout:
    """In one column if that is easy or `width` says so, and else across the page."""
    height = _FLOAT_SHARE * page.height
    if width is None and page.column < page.width:
        for size in (9, 8):
            narrow = _laid_out(table, page.column, height, size, stacked=False)
            if len(narrow.parts) == 1 and not narrow.wraps:
                return narrow
    room = page.column if width == "column" else page.width
    return _best(table, room, height)._replace(wide=room > page.column)


def as_html(table: Table, selections: list[dict[str, Any]]) -> list[str]:
    """In as few parts as fit the screen. Each repeats the words that lead a row."""
    leading = len(list(takewhile(lambda column: column.prose, table.columns[:2])))
    pinned = [column._replace(pinned=True) for column in table.columns[:leading]]
    table = replace(table, columns=pinned + table.columns[leading:])
    parts = min((list(_split(way, _SCREEN, 9, False)) for way in _ways(table)), key=len)
    return [html_table(grid, selections) for grid, _, _ in parts]


def _ways(table: Table) -> list[Table]:
    return [table] if table.turned_corner is None or not table.cells else [table, table.turned()]


def _best(table: Table, width: float, height: float) -> Layout:
    """The fewest parts, and then the fewest lines, with a price on turning and on small type."""
    stack = any(len(cell.note) > 2 for row in table.cells for cell in row)

    def priced(way: Table, size: int, stacked: bool) -> tuple[int, float, Layout]:
        layout = _laid_out(way, width, height, size, stacked)
        price = (1 if way is table else 2.5) * (1 + 0.2 * (9 - size) ** 2)
        return len(layout.parts), price * (layout.height / size + 10), layout

    options = [priced(*option) for option in product(_ways(table), _GAPS, {False, stack})]
    return min(options, key=lambda option: option[:2])[2]


def _laid_out(table: Table, width: float, height: float, size: int, stacked: bool) -> Layout:
    parts, total, wraps = [], 0.0, False
    for grid, widths, pads in _split(table, width, size, stacked):
        sized = [_wrapped(line, widths, pads, size, stacked) for line in grid.lines]
        wraps |= any(line.kind == "body" and count > 1 for line, count in sized)
        for lines, tall in _pages(sized, height, size):
            parts.append(Grid(grid.aligns, lines))
            total += tall
    return Layout(parts, size, stacked, total, wraps)


def _split(table: Table, width: float, size: int, stacked: bool) -> Iterator[tuple[Grid, Any, Any]]:
    """The columns in sets that fit `width`, with their widths and the room for their notes."""
    gap = 2 * _GAPS[size]
    pads, least, most = map(np.array, zip(*_bounds(table, width, size, stacked), strict=True))
    pinned = [0, *(at + 1 for at, column in enumerate(table.columns) if column.pinned)]
    free = [at for at in range(len(least)) if at not in pinned]
    room = width - 1 - (least[pinned] + gap).sum() + gap
    for run in _runs([least[at] + gap for at in free], room):
        kept = [*pinned, *(free[at] for at in run)]
        spread = width - 1 - gap * (len(kept) - 1)
        widths = _shared(least[kept], most[kept], spread, _is_wordy(table))
        yield table.with_columns([at - 1 for at in kept[1:]]).grid(), widths, pads[kept]


def _is_wordy(table: Table) -> bool:
    """Whether it holds sentences. If not, its rows' names are the last thing to wrap."""
    prose = [at for at, column in enumerate(table.columns) if column.prose]
    return any(len(row[at].text) > _SENTENCE for row in table.cells for at in prose)


def _bounds(
    table: Table, width: float, size: int, stacked: bool
) -> list[tuple[float, float, float]]:
    """For each column, the stub first: the room for its notes, and its least and full widths."""
    bounds: list[tuple[float, float, float]] = []
    stub = [Cell(row.text) for row in table.rows]
    columns = [(table.corner, True, stub)] + [
        (heading.text, heading.prose, [row[at] for row in table.cells])
        for at, heading in enumerate(table.columns)
    ]
    for at, (heading, prose, cells) in enumerate(columns):
        notes = {cell.note: text_width(cell.note, NOTE_SIZE) + 2 for cell in cells if cell.note}
        under = [notes.pop(note) for note in list(notes) if stacked and len(note) > 2]
        pad = ceil(max(notes.values(), default=0))
        full = pad + max([0, *under, *(text_width(c.text, size, bool(c.face)) for c in cells)])
        title = text_width(heading, size)
        words = {heading, *(cell.text for cell in cells if prose)}
        longest = max([0, *(text_width(w, size) for text in words for w in _words(text))])
        if at == 0:  # a heading over rows may have no more room than their names
            words = {word for row in table.rows for word in _words(row.group)}
            longest = max([longest, *(text_width(word, size, True) for word in words)])
        body = full
        if prose and full > _SHORT_SHARE * width:
            body = min(full, width * (_PROSE_SHARE if at or _is_wordy(table) else _STUB_SHARE))
        least = max(body, min(longest, _LONGEST_WORD), min(title / _HEAD_LINES, 0.2 * width))
        bounds.append((pad, ceil(least), ceil(max(full, title, least))))
    return bounds


def _runs(sizes: list[float], room: float) -> list[range]:
    """The fewest runs of neighbours that each fit in `room`, as even as may be."""

    def within(limit: float) -> list[range]:
        starts, used = [0], 0.0
        for at, size in enumerate(sizes):
            if used and used + size > limit:
                starts.append(at)
                used = 0
            used += size
        return [range(*ends) for ends in zip(starts, [*starts[1:], len(sizes)], strict=True)]

    if (count := len(within(room))) == 1:
        return [range(len(sizes))]
    limits = np.linspace(min(room, sum(sizes) / count), room, 12)
    return next(runs for runs in map(within, limits) if len(runs) <= count)


def _shared(least: Any, most: Any, room: float, is_wordy: bool) -> Any:
    """Each column gets more room the more it holds, though not in full proportion."""
    least = least.astype(float)
    if not is_wordy:
        least[0] += np.clip(min(most[0], 0.42 * room) - least[0], 0, max(0, room - least.sum()))
    shares = np.sqrt(most * most.max())
    tries = np.maximum(least, np.minimum(most, np.linspace(0, 1, 400)[:, None] * shares))
    return np.floor(tries[max(0, (tries.sum(axis=1) <= room).sum() - 1)])


def _wrapped(line: Line, widths: Any, pads: Any, size: int, stacked: bool) -> tuple[Line, int]:
    """The line with each cell's wrapping set, and how many lines of type it takes."""
    cells, count, at = [], 1, 0
    for cell in line.cells:
        room = float(widths[at : at + cell.span].sum()) + 2 * _GAPS[size] * (cell.span - 1)
        if text_width(cell.text, size, bool(cell.face)) > room:
            text, lines = _broken(cell.text, room, size, bool(cell.face))
            wrap = room if line.kind == "body" else min(room, ceil(max(lines)))
            cell, count = cell._replace(text=text, wrap=wrap), max(count, len(lines))
        elif pads[at] and line.kind == "body":
            cell = cell._replace(pad=float(pads[at]))
        count = max(count, 1 + (stacked and len(cell.note) > 2))
        cells.append(cell)
        at += cell.span
    return line._replace(cells=cells), count


def _pages(
    sized: list[tuple[Line, int]], height: float, size: int
) -> list[tuple[list[Line], float]]:
    """The lines in parts of at most `height`, each under the head and its group's heading."""
    heights = [LEADING * size * count + 6 * line.rule + 3 * (count > 1) for line, count in sized]
    lines = [line for line, _ in sized]
    first = sum(line.kind in ("spanners", "head") for line in lines)
    head = sum(heights[:first]) + 20
    groups = [at for at, line in enumerate(lines) if line.kind == "group"]
    spare = max((heights[at] for at in groups), default=0)
    pages = []
    for run in _runs(heights[first:], height - head - spare):
        kept = [first + at for at in run]
        ruled = [at for at in range(first, kept[0] + 1) if lines[at].rule] if kept else []
        if ruled and ruled[-1] in groups and ruled[-1] != kept[0]:
            kept.insert(0, ruled[-1])
        if len(kept) > 1 and kept[-1] in groups:  # the next part opens with it
            kept.pop()
        tall = head + sum(heights[at] for at in kept)
        pages.append((lines[:first] + [lines[at] for at in kept], tall))
    return pages


def _words(text: str) -> list[str]:
    """The stretches that TeX keeps on one line, each with the space after it."""
    return re.findall(r"[^\s-]*-+\s*|[^\s-]+\s*", text)


@lru_cache(4096)
def _broken(text: str, room: float, size: int, stressed: bool) -> tuple[str, list[float]]:
    """The text with breaks allowed in words that are too long, and the width of each line."""

    def pieces(word: str, patterns: tuple[str, ...]) -> list[str]:
        if not patterns or text_width(word.rstrip(), size, stressed) <= room:
            return [word]
        return [p for part in re.findall(patterns[0], word) for p in pieces(part, patterns[1:])]

    marked, lines, used = "", [0.0], 0.0
    for word in _words(" ".join(text.split())):
        for at, piece in enumerate(pieces(word, (r"[^/_.]*[/_.]+\s*|[^/_.]+", r"\S\s*"))):
            bare = text_width(piece.rstrip(), size, stressed)
            if used and used + bare > room:
                lines, used = [*lines, 0], 0
            lines[-1] = used + bare
            used += text_width(piece, size, stressed)
            marked += BREAK * (at > 0) + piece
    return marked, lines


@lru_cache(65536)
def text_width(text: str, size: int, stressed: bool = False) -> float:
    """In points, at most."""
    return sum(map(_ems, text)) * size * _STRETCH[size] * (_STRESSED if stressed else 1)


@cache
def _ems(char: str) -> float:
    if char == BREAK:
        return 0
    if not spelt(char):  # pdfLaTeX prints its code point
        return sum(map(_ems, f"[U+{ord(char):04X}]"))
    if not char.isascii() or char in '<>_"':
        return _EMS.get(char, 1.1)
    kern = 0.03 * (char in "bopI")  # Computer Modern adds this before some letters
    return kern + max(0.34 * char.isspace(), *(font.getlength(char) / 1000 for font in _fonts()))


@cache
def _fonts() -> list[ImageFont.FreeTypeFont]:
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    return [ImageFont.truetype(folder / name, 1000) for name in ("cmr10.ttf", "STIXGeneral.ttf")]
