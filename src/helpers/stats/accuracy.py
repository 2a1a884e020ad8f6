"""Accuracy by any grouping of a scores frame."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.stats.clusters import codes_of, first_rows, tally, units_of
from helpers.stats.intervals import Interval, estimates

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

    cells = hits, tries, owner = tally(group, item, right)
    items = np.bincount(owner)
    if not np.array_equal(item, cluster):
        hits, tries, owner = tally(group, cluster, right)
        if len(owner) == len(items) and np.ptp(cluster):  # the groups are the clusters themselves
            hits, tries, owner = cells
    n = np.bincount(group)
    chances = scores["chance"].to_numpy(float)[known] if "chance" in scores else 0 * right
    table = keys[present].assign(
        n=n,
        correct=np.bincount(owner, hits).astype(int),
        items=items,
        left_out=np.bincount(every_group)[present] - n,
        chance=np.bincount(group, chances) / n,
        **estimates(hits, tries, owner, interval),
    )
    return table[list(dict.fromkeys([*by, *measures]))].reset_index(drop=True)


def plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With no categorical column: they make large frames quick and small tables awkward."""
    frame = frame.copy(deep=False)
    for name, values in frame.select_dtypes("category").items():
        codes = values.cat.codes.to_numpy(np.intp)
        frame[name] = values.cat.categories.array.take(codes, allow_fill=True)
    return frame


def joined(frame: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """`frame.merge(table)` for a long frame: each key is looked up once, and categories stay."""
    keys = list(frame.columns.intersection(table.columns))
    code = codes_of(frame, keys)
    distinct = plain(frame[keys].iloc[first_rows(code)]).reset_index(drop=True)
    found = distinct.reset_index(names="_key").merge(plain(table)).drop(columns=keys)
    found = found.astype(dict.fromkeys(found.select_dtypes("str"), "category"))
    return frame.assign(_key=code).merge(found).drop(columns="_key")


def verdicts_of(scores: pd.DataFrame, verdict: str) -> pd.Series:
    """The verdicts as 0, 1 or NaN. An error is no answer, whatever its `correct` says."""
    verdicts = scores[verdict].astype(float)
    return verdicts.mask(scores["status"] == "error") if "status" in scores else verdicts
