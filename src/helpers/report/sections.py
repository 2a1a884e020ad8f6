"""Dot plots whose rows fall into titled sections: several benchmarks on one shared axis."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import blended_transform_factory

from helpers.report.plots import short
from helpers.report.style import PAGE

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
    figure, grid = plt.subplots(
        ncols=columns,
        figsize=(PAGE, row_inches * (heights.max() + 1) + 0.6),
        squeeze=False,
    )
    axes = list(grid.flat)
    for ax in axes:
        ax.set(ylim=(heights.max() + 0.7, -0.3), yticks=[])
        ax.spines["left"].set_visible(False)
        ax.grid(axis="x")
    # Plain text is several times quicker to lay out than a tick for each row.
    margin = blended_transform_factory(axes[0].transAxes, axes[0].transData)
    for height, model in dict(zip(heights, rows["model"], strict=True)).items():
        axes[0].text(-0.02, height, short(model), transform=margin, ha="right", va="center", size=7)
    for heading, first in heights.groupby(rows["section"], sort=False).min().items():
        axes[0].text(
            0,
            first - 1.1,
            heading,
            transform=margin,
            va="center",
            weight="bold",
            size=7,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
            in_layout=False,
        )
    return figure, axes, heights
