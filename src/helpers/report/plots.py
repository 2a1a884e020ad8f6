"""The marks that many figures share. They draw the intervals they are given and compute none."""

import textwrap
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from helpers.report.style import COLUMN, GREY, INK, LABELS, MARKERS, PAGE, PALETTE

ROW_INCHES = 0.16


def panels(rows: Sequence[float], *, columns: int = 2) -> tuple[Figure, list[Axes]]:
    """One panel for each entry of `rows`, tall enough for that many lines of a dot plot."""
    columns = min(columns, len(rows))
    bands = [max(rows[at : at + columns]) for at in range(0, len(rows), columns)]
    heights = [ROW_INCHES * max(band, 2) + 0.15 for band in bands]
    figure, grid = plt.subplots(
        len(bands),
        columns,
        figsize=(COLUMN if columns == 1 else PAGE, sum(heights) + 0.6 * len(bands)),
        height_ratios=heights,
        squeeze=False,
    )
    axes = list(grid.flat)
    for spare in axes[len(rows) :]:
        spare.remove()
    return figure, axes[: len(rows)]


def dot_plot(
    frame: pd.DataFrame,
    *,
    ax: Axes,
    y: str,
    x: str = "accuracy",
    hue: str | None = None,
    colours: Mapping[str, str] | None = None,
    n: str | None = "n",
    label_width: int = 38,
) -> None:
    """A dot at `x` and a line from `low` to `high` for each row, in the frame's order.

    `colours` is looked up by `hue`, or else by `y`. Fractions are shown as percentages.
    """
    labels = list(frame[y].unique())
    levels = list(frame[hue].unique()) if hue else [None]
    LABELS.names.expect([*labels, *levels])
    step = 0.7 / len(levels)
    for at, level in enumerate(levels):
        rows = frame[frame[hue] == level] if hue else frame
        heights = np.array([labels.index(v) for v in rows[y]]) + (at - (len(levels) - 1) / 2) * step
        if colours is None:
            colour = [PALETTE[at % len(PALETTE)]] * len(rows)
        else:
            colour = [colours[name] for name in rows[hue or y]]
        ax.hlines(heights, rows["low"], rows["high"], colors=colour, linewidth=1)
        marker = MARKERS[at % len(MARKERS)]
        dots = ax.scatter(rows[x], heights, c=colour, s=13, marker=marker, zorder=3, clip_on=False)
        dots.set_label(None if level is None else short(level))
    ticks = [
        short(v, label_width) + (_sizes(frame.loc[frame[y] == v, n]) if n else "") for v in labels
    ]
    ax.set_yticks(range(len(labels)), ticks)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    in_percent(ax, "x")


def difference_plot(
    frame: pd.DataFrame,
    *,
    ax: Axes,
    y: str = "condition",
    hue: str | None = None,
    colours: Mapping[str, str] | None = None,
    label_width: int = 38,
) -> None:
    """Paired differences around a zero line."""
    dot_plot(frame, ax=ax, y=y, x="delta", hue=hue, colours=colours, label_width=label_width)
    ax.axvline(0, color=INK, linewidth=0.6)
    ax.set_xlabel("Change in accuracy (points)")


def slope_plot(grid: pd.DataFrame, *, ax: Axes, colours: Mapping[str, str]) -> None:
    """A line across the columns for each row, named at the right in the order in which they end."""
    for name, values in grid.set_axis(range(len(grid.columns)), axis=1).iterrows():
        ax.plot(values.dropna(), "o-", color=colours[name], markersize=2.5, clip_on=False)
    low, high = ax.get_ylim()
    ends = grid.ffill(axis=1).iloc[:, -1].sort_values(kind="stable")
    gap = (high - low) / max(14, len(ends) * 1.3)
    # Names are pushed up until they clear each other, and then down until they fit.
    rungs = gap * np.arange(len(ends))
    raised = np.maximum.accumulate(ends.to_numpy() - rungs)
    heights = np.minimum(raised, high - gap * (len(ends) - 0.5)) + rungs
    last = len(grid.columns) - 1
    leader = [last * 1.02, last * 1.12]
    for (name, end), height in zip(ends.items(), heights, strict=True):
        ax.plot(leader, [end, height], color=colours[name], linewidth=0.4, clip_on=False)
        ax.text(last * 1.14, height, short(name, 24), color=colours[name], va="center", fontsize=6)
    ax.set_xticks(range(last + 1), [wrapped(short(column, 40), 13) for column in grid])
    ax.set(xlim=(-0.06 * last, last * 1.02), ylim=(low, high))
    in_percent(ax, "y")


def reference_line(ax: Axes, value: float, label: str, *, axis: str = "x") -> None:
    """A line such as "chance" or "people", to be named by `legend`."""
    colour, dashes = (GREY, ":") if label == "chance" else (INK, "--")
    draw = ax.axvline if axis == "x" else ax.axhline
    draw(value, color=colour, linestyle=dashes, linewidth=0.9, label=label)


def in_percent(ax: Axes, axis: str) -> None:
    target = ax.xaxis if axis == "x" else ax.yaxis
    target.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    target.set_major_formatter(
        FuncFormatter(lambda v, _: f"{round(100 * v, 6) + 0:g}".replace("-", "−"))
    )


def legend(figure: Figure, *, columns: int | None = None) -> None:
    """One legend under the figure for all that is labelled in its panels."""
    entries: dict[str, Artist] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if own := ax.get_legend():
            own.remove()
    if entries:
        entry_inches = 0.06 * max(map(len, entries)) + 0.5
        columns = columns or max(1, min(len(entries), int(figure.get_figwidth() / entry_inches)))
        figure.set_figheight(figure.get_figheight() + 0.16 * -(-len(entries) // columns))
        figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def short(label: object, width: int = 38) -> str:
    """An id's name, or any label, cut to fit. No two are cut to the same, so one may be longer."""
    text: str = LABELS.names.short(label, width)
    return "\u200b" + text if text.startswith("_") else text  # else a legend would skip it


def wrapped(title: str, width: int = 36) -> str:
    return textwrap.fill(title, width)


def _sizes(counts: pd.Series) -> str:
    least, most = int(counts.min()), int(counts.max())
    return f" (n={least:,})" if least == most else f" (n={least:,}–{most:,})"
