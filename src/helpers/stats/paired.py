"""Comparisons on the same items."""

import gc
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtr, ndtr, ndtri

from helpers.stats.accuracy import verdicts_of
from helpers.stats.clusters import Floats, Z, by_cluster, design_effect, first_rows, units_of

POWER = 0.8
_GRID = 60  # differences between means of up to six repeats are whole sixtieths
_EXACT_UP_TO, _MOST_STEPS = 300, 20_000


class Difference(NamedTuple):
    n: int
    delta: float
    low: float
    high: float
    p: float
    detectable: float  # the smallest true difference found four times in five at this n
    accuracy: float
    baseline_accuracy: float
    gained: int
    lost: int


def paired_difference(
    first: ArrayLike, baseline: ArrayLike, clusters: ArrayLike | None = None
) -> Difference:
    """`first` minus `baseline`: each holds one verdict, or one mean of repeats, an item."""
    ours, theirs = np.asarray(first, dtype=float), np.asarray(baseline, dtype=float)
    changes, n = ours - theirs, len(ours)
    centre, error = adjusted_mean(changes, clusters)
    (totals,) = by_cluster(clusters, changes)
    return Difference(
        n=n,
        delta=float(changes.mean()),
        low=max(-1.0, float(centre - Z * error)),
        high=min(1.0, float(centre + Z * error)),
        p=_sign_flip_p(totals.compress(np.abs(totals) > 1e-9)),
        detectable=min(1.0, float((Z + ndtri(POWER)) * error)),
        accuracy=float(ours.mean()),
        baseline_accuracy=float(theirs.mean()),
        gained=int(np.count_nonzero(changes > 1e-12)),
        lost=int(np.count_nonzero(changes < -1e-12)),
    )


def adjusted_mean(changes: Floats, clusters: ArrayLike | None = None) -> tuple[float, float]:
    """With its standard error. Bonett and Price (2012) add one made-up gain and one loss.

    Items in clusters count for what they are worth.
    """
    worth = 1 / design_effect(changes, clusters)
    size = worth * len(changes) + 2
    centre = worth * changes.sum() / size
    return centre, np.sqrt(((worth * (changes @ changes) + 2) / size - centre**2) / size)


def _sign_flip_p(changes: Floats) -> float:
    """How often random signs give as large a sum. For single verdicts this is exact McNemar."""
    if not len(changes):
        return 1.0
    if np.ptp(np.abs(changes)) < 1e-12:
        fewer = int(min(np.sum(changes > 0), np.sum(changes < 0)))
        return min(1.0, 2 * float(bdtr(fewer, len(changes), 0.5)))
    if len(changes) > _EXACT_UP_TO:
        return float(2 * ndtr(-abs(changes.sum()) / np.sqrt(np.sum(changes**2))))
    steps = np.maximum(1, np.rint(np.abs(changes) * _GRID)).astype(int)
    steps //= np.gcd.reduce(steps)
    steps = -(-steps // -(-steps.sum() // _MOST_STEPS))  # huge clusters get a coarser grid
    chances = np.zeros(steps.sum() + 1)
    chances[0] = 0.5 ** len(steps)
    for step in steps:
        chances[step:] += chances[:-step].copy()
    smaller = min(steps[changes > 0].sum(), steps[changes < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's correction, over the tests that could be made: NaN stays NaN."""
    from statsmodels.stats.multitest import multipletests  # takes a second to import

    p = np.array(p_values, dtype=float)
    if (made := ~np.isnan(p)).sum() > 1:
        # It collects garbage on every call, which takes far longer than the correction.
        with patch.object(gc, "collect"):
            p[made] = multipletests(p[made], method="holm")[1]
    return p


def against_baseline(
    scores: pd.DataFrame,
    baselines: Mapping[str, str] | Sequence[tuple[str, str]],
    *,
    by: Sequence[str] = ("benchmark", "model"),
    verdict: str = "correct",
) -> pd.DataFrame:
    """Each condition against its baseline, wherever both were run: rows of ablations.csv."""
    pairs = list(baselines.items() if isinstance(baselines, Mapping) else baselines)
    wanted = scores.filter({*by, "benchmark", "condition", "id", "cluster", "status", verdict})
    wanted = wanted[wanted["condition"].isin({name for pair in pairs for name in pair})]
    return _compare(wanted, list(by), ("condition", "baseline"), pairs, verdict)


def all_pairs(
    scores: pd.DataFrame,
    *,
    by: Sequence[str] = ("benchmark", "condition"),
    verdict: str = "correct",
) -> pd.DataFrame:
    """Every model against every other that met the same items."""
    return _compare(scores, list(by), ("model", "baseline"), None, verdict)


def _compare(
    scores: pd.DataFrame,
    by: list[str],
    sides: tuple[str, str],
    pairs: list[tuple[str, str]] | None,
    verdict: str,
) -> pd.DataFrame:
    right, (item, cluster) = verdicts_of(scores, verdict).to_numpy(), units_of(scores)
    side, names = pd.factorize(scores[sides[0]])
    groups = scores.groupby(by, observed=True, sort=False).indices
    rows: list[tuple[Any, ...]] = []
    for key, at in sorted(groups.items(), key=lambda group: group[1][0]):
        place = pd.factorize(item[at])[0]
        clusters, known = cluster[at[first_rows(place)]], ~np.isnan(right[at])
        is_clustered = len(pd.unique(clusters)) < len(clusters)
        row, present = pd.factorize(side[at])
        cell, size = (row * len(clusters) + place)[known], len(present) * len(clusters)
        hits, tries = (np.bincount(cell, of, size) for of in (right[at][known], None))
        means = (hits / np.where(tries, tries, np.nan)).reshape(len(present), -1)
        columns = dict(zip(names[present], means, strict=True))
        for first, second in combinations(columns, 2) if pairs is None else pairs:
            if first in columns and second in columns:
                both = np.flatnonzero(~np.isnan(columns[first] + columns[second]))
                if len(both):
                    ends = columns[first][both], columns[second][both]
                    found = paired_difference(*ends, clusters[both] if is_clustered else None)
                    rows.append((*(key if len(by) > 1 else [key]), first, second, *found))
    table = pd.DataFrame(rows, columns=[*by, *sides, *Difference._fields])
    table.insert(table.columns.get_loc("p") + 1, "p_holm", holm(table["p"]))
    return table
