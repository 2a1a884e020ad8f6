"""Accuracy by any grouping of a scores frame."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from helpers.stats.intervals import pooled

MEASURES = ["n", "correct", "accuracy", "low", "high", "items", "left_out", "chance"]


def accuracy(
    scores: pd.DataFrame,
    by: str | Sequence[str],
    *,
    verdict: str = "correct",
    interval: Literal["wilson", "bootstrap"] = "wilson",
) -> pd.DataFrame:
    """One row a group. Replies with no verdict are counted in `left_out`, and not in n.

    Repeats of an item are one cluster. A group with no verdict at all has no row.
    """
    by = [by] if isinstance(by, str) else list(by)
    unit = [column for column in ("benchmark", "id") if column in scores and column not in by]
    verdicts = verdicts_of(scores, verdict)
    per_item = (
        scores[by + unit]
        .assign(_right=verdicts, _chance=scores.get("chance", 0.0), _rows=1)
        .groupby(by + unit, observed=True, sort=False)
        .agg(
            right=("_right", "sum"),
            trials=("_right", "count"),
            rows=("_rows", "sum"),
            chance=("_chance", "first"),
        )
    )
    values, rows = per_item.to_numpy(dtype=float), []
    for key, positions in per_item.groupby(level=by, observed=True, sort=False).indices.items():
        group = values[positions]
        right, trials, _, chance = group[group[:, 1] > 0].T
        if not (n := trials.sum()):
            continue
        share, low, high = pooled(right, trials, interval).values()
        left_out = int(group[:, 2].sum() - n)
        measures = (int(n), int(right.sum()), share, low, high, len(trials), left_out)
        rows.append(
            (positions[0], *(key if len(by) > 1 else [key]), *measures, chance @ trials / n)
        )
    return pd.DataFrame([row[1:] for row in sorted(rows)], columns=[*by, *MEASURES])


def verdicts_of(scores: pd.DataFrame, verdict: str) -> pd.Series:
    """The verdicts as 0, 1 or NaN. An error is no answer, whatever its `correct` says."""
    verdicts = scores[verdict].astype(float)
    return verdicts.mask(scores["status"] == "error") if "status" in scores else verdicts
