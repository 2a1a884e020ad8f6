"""Accuracy by any grouping of a scores frame."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.stats.clusters import Codes, codes_of, effective_sizes, first_rows, units_of
from helpers.stats.intervals import Interval, bootstrap_mean, can_resample, wilson

MEASURES = ["n", "correct", "accuracy", "low", "high", "items", "left_out", "chance"]


def accuracy(
    scores: pd.DataFrame,
    by: str | Sequence[str],
    *,
    verdict: str = "correct",
    interval: Interval = "wilson",
    effective_n: bool = False,
) -> pd.DataFrame:
    """One row a group. Replies with no verdict are counted in `left_out`, and not in n.

    Repeats of an item are one cluster, and so are items with the same `cluster`. A group with no
    verdict at all has no row. `effective_n` adds how many independent replies each is worth.
    """
    by = [by] if isinstance(by, str) else list(by)
    measures = MEASURES + ["effective_n"] * effective_n
    right, every_group = verdicts_of(scores, verdict).to_numpy(), codes_of(scores, by)
    keys = plain(scores[by].iloc[first_rows(every_group)])
    known = ~np.isnan(right) & keys.notna().all(axis=1).to_numpy()[every_group]
    if not known.any():
        return pd.DataFrame(columns=[*by, *measures])
    present = np.bincount(every_group[known], minlength=len(keys)) > 0
    right, group = right[known], (present.cumsum() - 1)[every_group[known]]
    item, cluster = (codes[known] for codes in units_of(scores))

    cells = unit, owner = _within(group, item)
    items = np.bincount(owner)
    if not np.array_equal(item, cluster):
        unit, owner = _within(group, cluster)
        if len(owner) == len(items) and np.ptp(cluster):  # the groups are the clusters themselves
            unit, owner = cells
    hits, tries = np.bincount(unit, right).astype(float), np.bincount(unit).astype(float)
    n, correct = np.bincount(group), np.bincount(owner, hits)
    share, size = correct / n, effective_sizes(hits, tries, owner)
    low, high = wilson(share * size, size)
    if interval == "bootstrap":
        for at, own in pd.Series(owner).groupby(owner).indices.items():
            if can_resample(tries[own], share[at], size[at]):
                low[at], high[at] = bootstrap_mean(hits[own], tries[own])
    chances = scores["chance"].to_numpy(float)[known] if "chance" in scores else 0 * right
    left_out, chance = np.bincount(every_group)[present] - n, np.bincount(group, chances) / n
    columns = (n, correct.astype(int), share, low, high, items, left_out, chance, size)
    return keys[present].reset_index(drop=True).assign(**dict(zip(measures, columns, strict=False)))


def _within(group: Codes, unit: Codes) -> tuple[Codes, Codes]:
    """A number for each row's unit within its group, and the group of each such number."""
    units = unit.max() + 1
    codes, pairs = pd.factorize(group * units + unit)
    return codes, pairs // units


def plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With no categorical column: they make large frames quick and small tables awkward."""
    kinds = frame.select_dtypes("category").dtypes
    return frame.astype({name: kind.categories.dtype for name, kind in kinds.items()})


def verdicts_of(scores: pd.DataFrame, verdict: str) -> pd.Series:
    """The verdicts as 0, 1 or NaN. An error is no answer, whatever its `correct` says."""
    verdicts = scores[verdict].astype(float)
    return verdicts.mask(scores["status"] == "error") if "status" in scores else verdicts
