"""Paired differences as one figure: a row an effect, under a heading for its benchmark."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from helpers.report import plots
from helpers.report.style import GREY, INK, PAGE

MOST_ROWS = 40
_HEADING = 1.3  # in rows
_UNMARKED = {"note": "", "oracle": False, "testable": True, "survives": True, "changes_under": ""}


def marked(differences: pd.DataFrame) -> pd.DataFrame:
    """With the marks that `all_effects` adds, which plain rows of `against_baseline` lack."""
    lacking = {name: value for name, value in _UNMARKED.items() if name not in differences}
    return differences.assign(**lacking).reset_index(drop=True)


def difference_figure(
    differences: pd.DataFrame, colours: Mapping[str, str], alpha: float = 0.05
) -> tuple[Figure, pd.DataFrame]:
    """The figure and the rows in it: the first so many, whatever their size."""
    drawn = marked(differences.head(MOST_ROWS))
    lines = len(drawn) + _HEADING * drawn["benchmark"].nunique()
    figure, ax = plt.subplots(figsize=(PAGE, plots.ROW_INCHES * lines + 0.6))
    height, ticks = -_HEADING, []
    for _, rows in drawn.groupby("benchmark", sort=False):
        heading, labels = _labels(rows)
        height += _HEADING
        ax.annotate(
            heading,
            (0.008, height),
            xycoords=("figure fraction", "data"),
            va="center",
            weight="bold",
            bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
            annotation_clip=False,
            in_layout=False,
        )
        for row, label in zip(rows.itertuples(), labels, strict=True):
            height += 1
            colour = colours[row.model] if row.testable else GREY
            face = colour if row.p_holm < alpha else "white"
            ax.plot([row.low, row.high], [height] * 2, color=colour, linewidth=1)
            ax.plot(row.delta, height, "o", color=colour, markerfacecolor=face)
            both = f"{100 * row.baseline_accuracy:.1f} → {100 * row.accuracy:.1f}, n={row.n:,}"
            ticks.append((height, label, both + " †" * (not row.survives)))
    heights, left, right = zip(*ticks, strict=True)
    for side, edge, texts in [(ax, "left", left), (ax.secondary_yaxis("right"), "right", right)]:
        side.set_yticks(heights, texts)
        side.tick_params(axis="y", length=0)
        side.spines[edge].set_visible(False)
    ax.annotate("Accuracy (%)", (1.012, 0), xycoords=("axes fraction", "data"), va="center")
    ax.axvline(0, color=INK, linewidth=0.6, zorder=1)
    ax.set(ylim=(height + 0.7, -0.7), xlabel="Change in accuracy (points)")
    ax.grid(axis="x")
    plots.in_percent(ax, "x")
    return figure, drawn


def _labels(rows: pd.DataFrame) -> tuple[str, pd.Series]:
    """One benchmark's heading and its rows' labels. What all rows share is in the heading."""
    words = rows[["benchmark", "model", "condition", "baseline"]].map(plots.short, width=26)
    benchmark, models = words["benchmark"].iloc[0], words["model"]
    against = (" vs " + words["baseline"]).mask(rows["baseline"] == "base", "")
    shared, contrasts = "", words["condition"] + against
    if against.nunique() == 1:
        shared, contrasts = against.iloc[0] and f",{against.iloc[0]}", words["condition"]
    if models.nunique() == 1:
        return f"{benchmark}: {models.iloc[0]}{shared}", contrasts
    if contrasts.nunique() == 1:
        return f"{benchmark}: {contrasts.iloc[0]}{shared}", models
    return benchmark + shared, models + ": " + contrasts
