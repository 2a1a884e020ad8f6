"""The two shapes of the paper's figures, at a venue's width and in its type.

Both are laid out in points, from the lengths of their labels, so no label is cut or overlaps.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import blended_transform_factory, offset_copy

from helpers.report import plots
from helpers.report.style import CJK_FONT, GREY, INK, MARKERS, apply_style
from helpers.report.tables import gathered
from helpers.report.venues import POINTS_AN_INCH, Page

_FONTS = ["STIXGeneral", "DejaVu Sans", CJK_FONT]  # STIX is a Times that comes with Matplotlib
_SIZE, _LINE = 8, 9.0
_PAGE_SHARE = 0.88  # of the page's height; the rest is the caption's
_MOST_PANELS, _MOST_CURVES = 4, 6
_PLOT, _AXIS = 88, 27  # the height of a panel of curves, and of its ticks and label
# A model keeps its colour, so its further lines in a panel are dashed and their bands hatched.
_DASHES, _HATCHES = ("-", "--", "-."), ("", "/////", "\\" * 5, "|||||", "xxxx", "....")
_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 0.4}
_REFERENCES: dict[str, dict[str, Any]] = {
    "People": {"color": INK, "linestyle": "--", "linewidth": 0.9},
    "Chance": {"color": GREY, "linestyle": ":", "linewidth": 0.9},
    "Zero": {"color": INK, "linewidth": 0.6},
}


@contextmanager
def in_venue_type(size: float = _SIZE) -> Iterator[None]:
    with mpl.rc_context():
        apply_style()
        mpl.rc("font", family=_FONTS, size=size)
        mpl.rc("axes", titlesize=size)
        mpl.rc("hatch", linewidth=0.25)
        mpl.rc("legend", fontsize=size)
        mpl.rc("figure.constrained_layout", use=False)
        yield


@lru_cache(4096)
def _width(text: str, size: float, bold: bool = False) -> float:
    font = FontProperties(family=_FONTS, size=size, weight="bold" if bold else "normal")
    measure = text_to_path.get_text_width_height_descent
    widest = max((measure(line, font, False)[0] for line in text.splitlines()), default=0)
    return 1.04 * float(widest)  # where letters are fitted to a PNG's pixels, they may run wider


def _wrapped(text: str, room: float, size: float, bold: bool = False) -> str:
    text = " ".join(text.split())
    letters = len(text)
    while (wide := _width(lines := textwrap.fill(text, letters or 1), size, bold)) > room:
        if (letters := min(letters - 1, int(letters * max(room / wide, 0.8)))) < 1:
            break
    return lines


def _lines(text: str) -> int:
    return text.count("\n") + 1


def _canvas(width: float, height: float) -> Figure:
    return Figure((width / POINTS_AN_INCH, height / POINTS_AN_INCH), dpi=240)


def _limits(values: pd.DataFrame, spare: float) -> tuple[float, float]:
    least, most = np.nanpercentile(values.astype(float), [0, 100])
    margin = spare * (most - least) or 0.01
    return least - margin, most + margin


def _axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Placed in points from the figure's top left corner."""
    wide, high = figure.get_size_inches() * POINTS_AN_INCH
    ax = figure.add_axes((left / wide, 1 - (top + height) / high, width / wide, height / high))
    ax.tick_params(length=2, pad=2, labelfontfamily=_FONTS, labelsize=mpl.rcParams["font.size"])
    return ax


def fits_in_panels(dots: pd.DataFrame, page: Page, width: str | None) -> bool:
    """Whether the panels of a `forest` are few and full enough to stand side by side."""
    panels, rows = dots["panel"].nunique(), len(dots[["section", "label"]].drop_duplicates())
    most = 1 if width == "column" and page.column < 300 else _MOST_PANELS
    return bool(panels <= most and len(dots) >= 0.6 * panels * rows)


def forest(dots: pd.DataFrame, xlabel: str, page: Page, width: str | None = None) -> list[Figure]:
    """A line for each estimate, on one axis that fits them all. A long figure comes in parts.

    `dots` has section, label, panel, value, low, high, text, colour and filled. Its columns
    "People", "Chance" and "Zero", if it has them, are drawn as lines through each section.
    """
    panels = list(dots["panel"].unique())
    rows = gathered(dots[["section", "label"]].drop_duplicates(), "section")
    keys = [Line2D([], [], label=k, **_REFERENCES[k]) for k in ("People", "Chance") if k in dots]
    limits = _limits(dots.filter(["low", "high", "value", *_REFERENCES]), 0.04)
    size = _SIZE if len(rows) <= 40 else 7
    with in_venue_type(size):
        longest = max(_width(label, size) for label in rows["label"])
        beside = max(_width(text, size) for text in dots["text"]) + 8
        is_narrow = len(panels) == 1 and longest < 0.45 * page.column and len(rows) <= 30
        wide = page.column if width == "column" or (width is None and is_narrow) else page.width
        wide = 0.7 * wide if width is None and is_narrow and wide > 300 else wide
        spare = wide - max(62 * len(panels), 2 * beside)
        margin = min(longest + 1, max(spare, 0.3 * wide), 0.62 * wide)
        rows["shown"] = [_wrapped(label, margin, size) for label in rows["label"]]
        step = (wide - margin - 4) / len(panels)
        titles = [_wrapped(panel, step - 6, size, bold=True) for panel in panels]
        top, bottom = _LINE * max(map(_lines, titles)) * any(panels) + 3, 24 + 11 * bool(keys)
        room, figures = _PAGE_SHARE * page.height - top - bottom, []
        for placed, headings, high in _stacked(rows, room, wide, size):
            figure, drawn = _canvas(wide, top + high + bottom), dots.merge(placed)
            for at, (panel, title) in enumerate(zip(panels, titles, strict=True)):
                ax = _axes(figure, margin + 4 + at * step, top, step - beside, high)
                ax.set(xlim=limits, ylim=(high, 0), yticks=[])
                ax.set_title(title, pad=3, linespacing=1)
                _draw_dots(ax, drawn[drawn["panel"] == panel])
                ax.locator_params("x", nbins=int(np.clip((step - beside + 5) / 20, 2, 6)))
            across = blended_transform_factory(figure.transFigure, ax.transData)
            write = partial(figure.text, transform=across, va="center", linespacing=1)
            for row in placed.itertuples():
                write(margin / wide, row.y, row.shown, ha="right")
            for y, heading in headings:
                write(1 / wide, y, heading, weight="bold", bbox=_WHITE)
            write(
                min((margin + wide - beside) / 2, wide - 70) / wide, high + 18, xlabel, ha="center"
            )
            if keys:
                figure.legend(handles=keys, loc="lower right", ncols=2, borderaxespad=0)
            figures.append(figure)
    return figures


def _stacked(
    rows: pd.DataFrame, room: float, wide: float, size: float
) -> Iterator[tuple[pd.DataFrame, list[tuple[float, str]], float]]:
    """For each part: its rows with their `top`, `y` and `end`, its headings, and its height."""
    line, air = size + 0.6, 4.5 if len(rows) <= 15 else 2.4 * (size == _SIZE)
    placed: list[tuple[str, str, str, float, float, float]] = []
    headings: list[tuple[float, str]] = []
    y, columns = 0.0, [*rows, "top", "y", "end"]
    for section, label, shown in rows.itertuples(index=False):
        heading, high = _wrapped(section, wide - 4, size, bold=True), line * _lines(shown) + air
        above = (line * _lines(heading) + 5) * bool(section)
        is_new = not placed or placed[-1][0] != section
        if placed and y + high + above * is_new > room:
            yield pd.DataFrame(placed, columns=columns), headings, y + 2
            placed, headings, y, is_new = [], [], 0, True
        if is_new and section:
            headings.append((y + above / 2 + 1, heading))
            y += above
        placed.append((section, label, shown, y, y + high / 2, y + high))
        y += high
    yield pd.DataFrame(placed, columns=columns), headings, y + 2


def _draw_dots(ax: Axes, dots: pd.DataFrame) -> None:
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x")
    plots.in_percent(ax, "x")
    colours = list(dots["colour"])
    ax.hlines(dots["y"], dots["low"], dots["high"], colors=colours, linewidth=1)
    faces = list(dots["colour"].where(dots["filled"], "white"))
    ax.scatter(dots["value"], dots["y"], 13, faces, edgecolors=colours, linewidths=0.8, zorder=3)
    for kind in dots.filter(_REFERENCES):
        lines = dots.groupby(["section", kind], as_index=False).agg({"top": "min", "end": "max"})
        ax.vlines(lines[kind], lines["top"], lines["end"], **_REFERENCES[kind])
    after = offset_copy(ax.transData, ax.get_figure(root=True), 3.5, units="points")
    ends = dots.filter(["value", "high", "Zero"]).max(axis=1)  # no number lies across zero's line
    for x, y, text in zip(ends, dots["y"], dots["text"], strict=True):
        ax.text(x, y, text, transform=after, va="center", bbox=_WHITE)


def curves(
    points: pd.DataFrame, xlabel: str, ylabel: str, page: Page, width: str | None = None
) -> list[Figure]:
    """A panel of lines with bands, each above its own legend. Crowded panels are divided.

    `points` has panel, label, x, value, low, high, colour and a `blind` value to dot in, or NaN.
    """
    place = points.groupby("panel")["label"].transform(lambda labels: pd.factorize(labels)[0])
    panels = [own for _, own in points.groupby(["panel", place // _MOST_CURVES], sort=False)]
    is_narrow = width == "column" or (width is None and len(panels) == 1)
    wide = min(page.column, 280) if is_narrow else page.width
    limits, figures = _limits(points[["low", "high", "blind"]], 0.02), []
    with in_venue_type():
        longest = max(_width(label, _SIZE) for label in points["label"].unique())
        most = 1 if is_narrow else 3 if longest < 130 and len(panels) != 4 else 2
        step = wide / (across := min(len(panels), most))
        titles = {text: _wrapped(text, step - 34, _SIZE, bold=True) for text in points["panel"]}
        keys = {text: _wrapped(text, step - 32, _SIZE) for text in points["label"]}
        lines = max(sum(_lines(keys[text]) for text in set(own["label"])) for own in panels)
        above = _LINE * max(map(_lines, titles.values())) + 6
        band = above + _PLOT + _AXIS + 10.5 * (lines + points["blind"].notna().any()) + 2
        a_page = across * int(np.clip(_PAGE_SHARE * page.height // band, 1, len(panels)))
        for at, own in enumerate(panels):
            row, column = divmod(at % a_page, across)
            if row == column == 0:
                figures.append(_canvas(wide, band * ceil(min(a_page, len(panels) - at) / across)))
            ax = _axes(figures[-1], column * step + 30, row * band + above, step - 36, _PLOT)
            ax.set_title(titles[own["panel"].iloc[0]], pad=3, linespacing=1)
            ax.set_ylim(limits)
            ax.set_xlabel(xlabel, labelpad=1)
            ax.set_ylabel(ylabel if column == 0 else "", labelpad=2)
            _draw_curves(ax, own.assign(label=own["label"].map(keys)), -24 / (step - 36))
    return figures


def _draw_curves(ax: Axes, points: pd.DataFrame, legend_at: float) -> None:
    keys: dict[str, Any] = {}
    drawn: Counter[str] = Counter()
    for (label, own), marker in zip(points.groupby("label", sort=False), MARKERS, strict=False):
        own, colour = own.sort_values("x"), own["colour"].iloc[0]
        dashes, hatch = _DASHES[drawn[colour] % 3], _HATCHES[drawn[colour]]
        drawn[colour] += 1
        band = ax.fill_between(own["x"], own["low"], own["high"], lw=0)
        band.set(facecolor="none" if hatch else (colour, 0.12), hatch=hatch, hatchcolor=colour)
        (line,) = ax.plot(own["x"], own["value"], marker + dashes, c=colour, ms=3, clip_on=False)
        ax.plot(own["x"], own["blind"], ":", color=colour, linewidth=0.9)
        keys["\u200b" * label.startswith("_") + label] = band, line
    if points["blind"].notna().any():
        keys["Blind guesses"] = Line2D([], [], **_REFERENCES["Chance"])
    ax.grid(axis="y")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    plots.in_percent(ax, "y")
    spacing = {"borderaxespad": 0, "borderpad": 0, "labelspacing": 0.2, "handletextpad": 0.4}
    corner = (legend_at, -_AXIS / _PLOT)
    legend = ax.legend(
        keys.values(), keys, loc=2, bbox_to_anchor=corner, handlelength=2.4, **spacing
    )
    for text in legend.get_texts():
        text.set_linespacing(1)
