"""Published tables as figures. Their marks are hollow or grey, unlike anything measured here."""

from collections.abc import Sequence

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
        ax.tick_params(left=False, bottom=count <= 2)  # a mark of no length would still be drawn
        ax.tick_params(axis="y" if count <= 2 else "both", length=0)
        (_grid if count > 2 else _dots)(cells, ax)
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


def _axis_label(cells: pd.DataFrame) -> str:
    sizes = cells["n"].unique()
    return "Percent" + (f" (n={sizes[0]:,.0f})" if len(sizes) == 1 and pd.notna(sizes[0]) else "")


def _dots(cells: pd.DataFrame, ax: Axes) -> None:
    rows, columns = list(cells["row"].unique()), list(cells["column"].unique())
    if only_changes := cells["change"].notna().all():
        cells = cells.assign(value=cells["change"], low=np.nan)
    for at, column in enumerate(columns):
        part = cells[cells["column"] == column]
        heights = np.array([rows.index(row) for row in part["row"]]) + 0.36 * (
            at - (len(columns) - 1) / 2
        )
        ordered = (part["low"] <= part["high"]).to_numpy()
        ax.hlines(
            heights[ordered], part["low"][ordered], part["high"][ordered], color=INK, linewidth=0.7
        )
        name = plots.short(column) if len(columns) > 1 else None
        ax.plot(
            part["value"],
            heights,
            MARKERS[at],
            color=INK,
            mfc="white",
            mew=0.7,
            label=name,
            clip_on=False,
        )
    ax.set_yticks(range(len(rows)), _labels(cells, "row"))
    ax.set(
        xlim=(0, max(100, cells["value"].max())),
        ylim=(len(rows) - 0.4, -0.6),
        xlabel=_axis_label(cells),
    )
    ax.grid(axis="x")
    if only_changes:
        reach = max(10, 1.1 * cells["value"].abs().max())
        ax.set(xlim=(-reach, reach), xlabel=ax.get_xlabel().replace("Percent", "Change"))
        ax.axvline(0, color=INK, linewidth=0.6, zorder=1)


def _grid(cells: pd.DataFrame, ax: Axes) -> None:
    values = cells.pivot(index="row", columns="column", values="value")
    values = values.loc[cells["row"].unique(), cells["column"].unique()].to_numpy()
    ax.pcolormesh(values, cmap="Greys", vmin=0, vmax=250, edgecolors="white", linewidth=0.5)
    for row, column in np.argwhere(~np.isnan(values)):
        number = f"{values[row, column]:.1f}".replace("100.0", "100")
        ax.text(column + 0.5, row + 0.5, number, size=6, ha="center", va="center", in_layout=False)
    ax.set_yticks(np.arange(len(values)) + 0.5, _labels(cells, "row"))
    ax.set_xticks(
        np.arange(values.shape[1]) + 0.5,
        _labels(cells, "column"),
        rotation=40,
        ha="right",
        rotation_mode="anchor",
    )
    ax.set(ylim=(len(values), 0), xlabel=_axis_label(cells))
    ax.spines[:].set_visible(False)
