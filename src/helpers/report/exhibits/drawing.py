"""The two shapes of the paper's figures, at a venue's width and in its type.

Both are laid out in points, from the lengths of their labels, so no label is cut or overlaps.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import inf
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
from matplotlib.transforms import offset_copy

from helpers.report import plots
from helpers.report.style import CJK_FONT, GREY, INK, MARKERS, apply_style
from helpers.report.venues import POINTS_AN_INCH, Page

MOST_PANELS = 4
_FONTS = ["STIXGeneral", "DejaVu Sans", CJK_FONT]  # STIX is a Times that comes with Matplotlib
_SIZE, _LINE = 8, 9.0
_PAGE_SHARE = 0.88  # of the page's height; the rest is the caption's
_MOST_CURVES, _DASHES = 6, ("-", "--", "-.")
_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 0.4}
_REFERENCES: dict[str, dict[str, Any]] = {
    "People": {"color": INK, "linestyle": "--", "linewidth": 0.9},
    "Chance": {"color": GREY, "linestyle": ":", "linewidth": 0.9},
}


@contextmanager
def in_venue_type(size: float = _SIZE) -> Iterator[None]:
    with mpl.rc_context():
        apply_style()
        mpl.rc("font", family=_FONTS, size=size)
        mpl.rc("axes", titlesize=size)
        mpl.rc("legend", fontsize=size)
        mpl.rc("figure.constrained_layout", use=False)
        yield


@lru_cache(4096)
def _width(text: str, size: float, bold: bool = False) -> float:
    font = FontProperties(family=_FONTS, size=size, weight="bold" if bold else "normal")
    measure = text_to_path.get_text_width_height_descent
    widest = max((measure(line, font, False)[0] for line in text.splitlines()), default=0)
    return 1.04 * float(widest)  # a PNG's letters are fitted to its pixels, and may run wider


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


def _axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Placed in points from the figure's top left corner."""
    wide, high = figure.get_size_inches() * POINTS_AN_INCH
    ax = figure.add_axes((left / wide, 1 - (top + height) / high, width / wide, height / high))
    ax.tick_params(length=2, pad=2, labelfontfamily=_FONTS, labelsize=mpl.rcParams["font.size"])
    return ax


def forest(
    dots: pd.DataFrame,
    references: pd.DataFrame | None,
    xlabel: str,
    page: Page,
    width: str | None = None,
    *,
    paged: bool = True,
) -> list[Figure]:
    """A line for each estimate, on one axis that fits them all. A long figure comes in parts.

    `dots` has section, label, panel, value, low, high, text, colour and filled. `references` has
    section, panel, label ("People" or "Chance") and value. Without them, zero is marked.
    """
    panels = list(dots["panel"].unique())
    rows = dots[["section", "label"]].drop_duplicates()
    rows = rows.iloc[np.argsort(pd.factorize(rows["section"])[0], kind="stable")]
    size = _SIZE if len(rows) <= 40 else 7
    with in_venue_type(size):
        longest = max(_width(label, size) for label in rows["label"])
        is_narrow = len(panels) == 1 and longest < 0.45 * page.column and len(rows) <= 30
        wide = page.column if width == "column" or (width is None and is_narrow) else page.width
        wide = 0.7 * wide if width is None and is_narrow and wide > 300 else wide
        margin = min(longest + 1, max(wide - 62 * len(panels), 0.3 * wide), 0.62 * wide)
        rows = rows.assign(shown=[_wrapped(label, margin, size) for label in rows["label"]])
        step = (wide - margin - 4) / len(panels)
        titles = {panel: _wrapped(panel, step - 6, size, bold=True) for panel in panels}
        top = _LINE * max(map(_lines, titles.values())) * any(panels) + 3
        bottom = 24 + 11 * (references is not None and len(references) > 0)
        room = _PAGE_SHARE * page.height - top - bottom if paged else inf
        marks = [0.0] if references is None else references["value"]
        ends = pd.concat([dots["low"], dots["high"], dots["value"], pd.Series(marks)]).astype(float)
        spare = 0.04 * (ends.max() - ends.min()) or 0.01
        beside = max(_width(text, size) for text in dots["text"]) + 3
        figures = []
        for placed, headings, high in _stacked(rows, room, wide, size):
            figure = _canvas(wide, top + high + bottom)
            drawn = dots.merge(placed)
            for at, panel in enumerate(panels):
                ax = _axes(figure, margin + 4 + at * step, top, step - beside - 5, high)
                ax.set(xlim=(ends.min() - spare, ends.max() + spare), ylim=(high, 0), yticks=[])
                ax.set_title(titles[panel], pad=3, linespacing=1)
                _draw_dots(ax, drawn[drawn["panel"] == panel], references is None)
                _draw_references(ax, references, panel, placed)
                plots.in_percent(ax, "x")
                ax.locator_params("x", nbins=int(np.clip((step - beside) / 20, 2, 6)))
            texts: list[tuple[float, str, float, dict[str, Any]]] = [
                *((row.y, row.shown, margin, {"ha": "right"}) for row in placed.itertuples()),
                *((y, text, 1, {"weight": "bold", "bbox": _WHITE}) for y, text in headings),
                (high + 18, xlabel, min((margin + wide) / 2, wide - 70), {"ha": "center"}),
            ]
            for y, text, x, style in texts:
                place = (x / wide, 1 - (top + y) / (top + high + bottom))
                figure.text(*place, text, va="center", linespacing=1, **style)
            if references is not None and len(references):
                kinds = references["label"].unique()
                handles = [Line2D([], [], label=kind, **_REFERENCES[kind]) for kind in kinds]
                figure.legend(handles=handles, loc="lower right", ncols=2, borderaxespad=0)
            figures.append(figure)
    return figures


def _stacked(
    rows: pd.DataFrame, room: float, wide: float, size: float
) -> Iterator[tuple[pd.DataFrame, list[tuple[float, str]], float]]:
    """For each part: its rows with their `y` and `half` height, its headings, and its height."""
    line, air = size + 0.6, 4.5 if len(rows) <= 15 else 2.4 * (size == _SIZE)
    placed: list[tuple[str, str, str, float, float]] = []
    headings: list[tuple[float, str]] = []
    y, columns = 0.0, [*rows, "y", "half"]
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
        placed.append((section, label, shown, y + high / 2, high / 2))
        y += high
    yield pd.DataFrame(placed, columns=columns), headings, y + 2


def _draw_dots(ax: Axes, dots: pd.DataFrame, marks_zero: bool) -> None:
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x")
    colours = list(dots["colour"])
    ax.hlines(dots["y"], dots["low"], dots["high"], colors=colours, linewidth=1)
    faces = list(dots["colour"].where(dots["filled"], "white"))
    ax.scatter(dots["value"], dots["y"], 13, faces, edgecolors=colours, linewidths=0.8, zorder=3)
    after = offset_copy(ax.transData, ax.get_figure(root=True), 3.5, units="points")
    ends = dots["high"].fillna(dots["value"])
    ends = ends.clip(lower=0) if marks_zero else ends  # so that no number lies across that line
    for x, y, text in zip(ends, dots["y"], dots["text"], strict=True):
        ax.text(x, y, text, transform=after, va="center", bbox=_WHITE)


def _draw_references(
    ax: Axes, references: pd.DataFrame | None, panel: str, rows: pd.DataFrame
) -> None:
    if references is None:
        ax.axvline(0, color=INK, linewidth=0.6)
        return
    for line in references[references["panel"] == panel].itertuples():
        if len(own := rows[rows["section"] == line.section]):
            ends = [(own["y"] - own["half"]).min(), (own["y"] + own["half"]).max()]
            ax.plot([line.value] * 2, ends, **_REFERENCES[line.label])


def curves(
    points: pd.DataFrame, xlabel: str, ylabel: str, page: Page, width: str | None = None
) -> list[Figure]:
    """A panel of lines with bands, each above its own legend. Crowded panels are divided.

    `points` has panel, label, x, value, low, high and colour, and may have a `control` to dot in.
    """
    place = points.groupby("panel")["label"].transform(lambda labels: pd.factorize(labels)[0])
    panels = [own for _, own in points.groupby(["panel", place // _MOST_CURVES], sort=False)]
    is_narrow = width == "column" or (width is None and len(panels) == 1)
    wide = min(page.column, 280) if is_narrow else page.width
    with in_venue_type():
        longest = max(_width(label, _SIZE) for label in points["label"].unique())
        across = (
            1 if is_narrow else min(len(panels), 3 if longest < 130 and len(panels) != 4 else 2)
        )
        step, plot = wide / across, 88.0

        def room_for(own: pd.DataFrame) -> tuple[float, float]:
            title = _wrapped(own["panel"].iloc[0], step - 34, _SIZE, bold=True)
            labels = [_wrapped(label, step - 32, _SIZE) for label in own["label"].unique()]
            keys = sum(map(_lines, labels)) + ("control" in own and own["control"].notna().any())
            return _LINE * _lines(title) + 6, 30 + 10.5 * keys

        parts: list[list[tuple[pd.DataFrame, int, float]]] = [[]]
        heights = [0.0]
        for first in range(0, len(panels), across):
            band = panels[first : first + across]
            above, below = np.max([room_for(own) for own in band], axis=0)
            if parts[-1] and heights[-1] + above + plot + below > _PAGE_SHARE * page.height:
                parts.append([])
                heights.append(0)
            parts[-1] += [(own, at, heights[-1] + above) for at, own in enumerate(band)]
            heights[-1] += above + plot + below
        figures = [_canvas(wide, height) for height in heights]
        least, most = np.nanpercentile(points.filter(["low", "high", "control"]), [0, 100])
        spare = 0.02 * (most - least) or 0.01
        for figure, part in zip(figures, parts, strict=True):
            for own, at, top in part:
                ax = _axes(figure, at * step + 30, top, step - 36, plot)
                title = _wrapped(own["panel"].iloc[0], step - 34, _SIZE, bold=True)
                ax.set_title(title, pad=3, linespacing=1)
                ax.set_ylim(least - spare, most + spare)
                ax.set_xlabel(xlabel, labelpad=1)
                ax.set_ylabel(ylabel if at == 0 else "", labelpad=2)
                _draw_curves(ax, own, step, plot)
    return figures


def _draw_curves(ax: Axes, points: pd.DataFrame, step: float, plot: float) -> None:
    handles, labels = [], []
    drawn: Counter[str] = Counter()  # a model keeps its colour, so its other lines are dashed
    for (label, own), marker in zip(points.groupby("label", sort=False), MARKERS, strict=False):
        own, colour = own.sort_values("x"), own["colour"].iloc[0]
        look = {"color": colour, "marker": marker, "linestyle": _DASHES[drawn[colour] % 3]}
        drawn[colour] += 1
        handles += ax.plot(own["x"], own["value"], markersize=3, clip_on=False, **look)
        labels.append("\u200b" * label.startswith("_") + _wrapped(label, step - 32, _SIZE))
        ax.fill_between(own["x"], own["low"], own["high"], color=colour, alpha=0.1, lw=0)
        if "control" in own:
            ax.plot(own["x"], own["control"], ":", color=colour, linewidth=0.9)
    if "control" in points and points["control"].notna().any():
        handles.append(Line2D([], [], **_REFERENCES["Chance"]))
        labels.append("Blind guesses")
    ax.grid(axis="y")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    plots.in_percent(ax, "y")
    corner = (-24 / (step - 36), -22 / plot)
    spacing = {"borderaxespad": 0, "borderpad": 0, "labelspacing": 0.2, "handletextpad": 0.4}
    legend = ax.legend(handles, labels, loc=2, bbox_to_anchor=corner, handlelength=2.4, **spacing)
    for text in legend.get_texts():
        text.set_linespacing(1)
