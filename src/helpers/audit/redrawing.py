"""Published tables as figures. Their marks are hollow or grey, unlike anything measured here."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.report import plots
from helpers.report.style import COLUMN, GREY, INK, MARKERS, PAGE

MOST_ROWS, MOST_COLUMNS = 30, 12


def redraw(tables: Sequence[tuple[str, pd.DataFrame]], source: str) -> Figure:
    """One panel for each title and its cells: dots for one or two columns, else a grid."""
    tables = [(title, _first(cells)) for title, cells in tables]
    columns = [cells["column"].nunique() for _, cells in tables]
    rows = max(cells["row"].nunique() for _, cells in tables)
    widths = [max(3, count) for count in columns]
    width = PAGE if len(tables) > 1 else min(PAGE, max(COLUMN + 0.6, 1.8 + 0.42 * widths[0]))
    height = 0.2 * max(rows, 5) + (1.45 if max(columns) > 2 else 1.0)
    figure, axes = plt.subplots(
        1, len(tables), figsize=(width, height), width_ratios=widths, squeeze=False
    )
    for ax, (title, cells), count in zip(axes[0], tables, columns, strict=True):
        _panel(cells, ax, is_grid=count > 2)
        room = int((width - 1.3 * len(tables)) * 14 * max(3, count) / sum(widths))  # characters
        ax.set_title(plots.wrapped(plots.short(title, 70), room))
    notice = f"Published in {plots.short(source, 30)}; not measured here"
    figure.suptitle(notice, color=GREY, size=7.5)
    plots.legend(figure)
    return figure


def _first(cells: pd.DataFrame) -> pd.DataFrame:
    rows, columns = cells["row"].unique()[:MOST_ROWS], cells["column"].unique()[:MOST_COLUMNS]
    return cells[cells["row"].isin(rows) & cells["column"].isin(columns)]


def _labels(cells: pd.DataFrame, side: str) -> list[str]:
    """Each row's or column's name, with its size where sizes differ along that side."""
    sizes = cells.groupby(side, sort=False)["n"].agg(["first", "nunique"])
    varies = (sizes["nunique"] <= 1).all() and sizes["first"].nunique(dropna=False) > 1
    names = [name.rpartition(" / ")[2] for name in sizes.index]
    names = names if len(set(names)) == len(names) else list(sizes.index)
    return [
        plots.short(name, 28) + (f" (n={n:,.0f})" if varies and pd.notna(n) else "")
        for name, n in zip(names, sizes["first"], strict=True)
    ]


def _panel(cells: pd.DataFrame, ax: Axes, *, is_grid: bool) -> None:
    ax.tick_params(axis="y", left=False, length=0)  # hidden, or it would still be drawn
    ax.set_yticks(range(cells["row"].nunique()), _labels(cells, "row"))
    sizes = cells["n"].unique()
    size = f" (n={sizes[0]:,.0f})" if len(sizes) == 1 and pd.notna(sizes[0]) else ""
    only_changes = not is_grid and cells["change"].notna().all()
    ax.set_xlabel(("Change" if only_changes else "Percent") + size)
    if is_grid:
        _grid(cells, ax)
    elif only_changes:
        reach = max(10, 1.1 * cells["change"].abs().max())
        _dots(cells.assign(value=cells["change"], low=np.nan), ax, (-reach, reach))
        ax.axvline(0, color=INK, linewidth=0.6, zorder=1)
    else:
        _dots(cells, ax, (0, max(100, cells["value"].max())))


def _dots(cells: pd.DataFrame, ax: Axes, span: tuple[float, float]) -> None:
    rows, (side, columns) = pd.factorize(cells["row"])[0], pd.factorize(cells["column"])
    cells = cells.assign(height=rows + 0.36 * (side - (len(columns) - 1) / 2))
    ordered = cells[cells["low"] <= cells["high"]]
    ax.hlines(ordered["height"], ordered["low"], ordered["high"], color=INK, linewidth=0.7)
    hollow: dict[str, Any] = {"color": INK, "mfc": "white", "mew": 0.7, "clip_on": False}
    for marker, (column, part) in zip(MARKERS, cells.groupby("column", sort=False), strict=False):
        name = plots.short(column) if len(columns) > 1 else None
        ax.plot(part["value"], part["height"], marker, label=name, **hollow)
    ax.set(xlim=span, ylim=(rows.max() + 0.6, -0.6))
    ax.grid(axis="x")


def _grid(cells: pd.DataFrame, ax: Axes) -> None:
    values = cells.pivot(index="row", columns="column", values="value")
    values = values.loc[cells["row"].unique(), cells["column"].unique()].to_numpy()
    ys, xs = (np.arange(count + 1) - 0.5 for count in values.shape)
    ax.pcolormesh(xs, ys, values, cmap="Greys", vmin=0, vmax=250, edgecolors="white", linewidth=0.5)
    # Digits need no second font, and looking one up is a quarter of the cost of each.
    look: dict[str, Any] = {"family": plt.rcParams["font.family"][0], "size": 6, "in_layout": False}
    for row, column in np.argwhere(~np.isnan(values)):
        number = f"{values[row, column]:.1f}".replace("100.0", "100")
        ax.text(column, row, number, ha="center", va="center", **look)
    ax.tick_params(axis="x", bottom=False, length=0)
    names = _labels(cells, "column")
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_ylim(ys[-1], ys[0])
    ax.spines[:].set_visible(False)
