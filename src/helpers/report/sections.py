"""Layouts that put several benchmarks into one figure, and are quick to draw."""

from functools import partial

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.report.plots import short
from helpers.report.style import COLUMN, LABELS, PAGE

HEADING_ROWS = 1.3


def sectioned(
    rows: pd.DataFrame, *, columns: int = 1, row_inches: float = 0.15
) -> tuple[Figure, list[Axes], pd.Series]:
    """Lay out `rows` by their `section` and `model`, and return each row's height on the axes.

    Rows of one model in one section share a line. The sections must come one after another.
    """
    section = rows.groupby("section", sort=False).ngroup()
    line = rows.groupby(["section", "model"], sort=False).ngroup()
    heights = line + HEADING_ROWS * (section + 1)
    figure = plt.figure(figsize=(PAGE, row_inches * (heights.max() + 1) + 0.6))
    axes = list(figure.subplots(ncols=columns, squeeze=False).flat)
    for ax in axes:
        ax.set(ylim=(heights.max() + 0.7, -0.3), yticks=[])
        ax.spines["left"].set_visible(False)
        ax.grid(axis="x")
    # Plain text is several times quicker to lay out than a tick for each row.
    write = partial(axes[0].text, transform=axes[0].get_yaxis_transform(), va="center", size=7)
    LABELS.names.expect(rows["model"])
    for height, model in dict(zip(heights, rows["model"], strict=True)).items():
        write(-0.02, height, short(model, 48), ha="right")
    white = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for heading, first in heights.groupby(rows["section"], sort=False).min().items():
        write(0, first - 1.1, heading, weight="bold", bbox=white, in_layout=False)
    return figure, axes, heights


def even_panels(count: int) -> tuple[Figure, list[Axes]]:
    """Up to three panels a row, each with room for two lines of title and of tick labels.

    The margins are fixed, in inches, since solving for them doubles the time to draw.
    """
    columns, bands = min(3, count), -(-count // 3)
    width = COLUMN if columns == 1 else PAGE
    wide, high, left, top, below, legend = width / columns, 2.35, 0.5, 0.36, 0.52, 0.22
    height = high * bands + legend
    figure = plt.figure(figsize=(width, height), layout="none")
    size = ((wide - left - 0.05) / width, (high - top - below) / height)
    corners = [
        ((wide * column + left) / width, (high * (bands - 1 - band) + below + legend) / height)
        for band, column in (divmod(at, columns) for at in range(count))
    ]
    return figure, [figure.add_axes((*corner, *size)) for corner in corners]
