"""How a model's accuracy moves with people's: in rank, within a bin, and whether it turns."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr
from scipy.stats import binomtest, fisher_exact

from helpers.errors import UserError
from helpers.stats.clusters import (
    Floats,
    Z,
    by_cluster,
    design_effect,
    effective_size,
    first_rows,
    units_of,
)
from helpers.stats.paired import adjusted_mean

FEWEST_TO_RANK = 4
FEWEST_A_SIDE = 8  # items on each side of a turning point
TURNING_POINTS = (0.25, 0.5, 0.75)  # quantiles of the items' human rates
BINS = ["0–20", "20–40", "40–60", "60–80", "80–100"]  # of `difficulty_bin`, by default


def mean_gap(
    first: ArrayLike, second: ArrayLike, clusters: ArrayLike | None = None
) -> dict[str, float]:
    """`first` minus `second` over items, with the interval of `paired_difference` and its p.

    Flipping signs would mislead here: ten right answers all beat a rate of 95%, yet prove nothing.
    """
    gaps = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    centre, error = adjusted_mean(gaps, clusters)
    low, high = np.clip([centre - Z * error, centre + Z * error], -1, 1)
    found = (gaps.mean(), low, high, 2 * ndtr(-abs(centre) / error))
    return dict(zip(["delta", "delta_low", "delta_high", "p"], map(float, found), strict=True))


def rank_correlation(
    first: ArrayLike, second: ArrayLike, clusters: ArrayLike | None = None
) -> dict[str, float]:
    """Spearman's rho with Bonett and Wright's (2000) interval, and a two-sided p.

    All are NaN with too few items, or if either side never varies.
    """
    ranks = np.array([_ranks(first), _ranks(second)])
    n = ranks.shape[1]
    rho = low = high = p = np.nan
    if n >= FEWEST_TO_RANK and np.ptp(ranks, axis=1).all():
        rho = np.corrcoef(ranks)[0, 1]
        # A perfect order on few items is not certainty: keep it half a swap short of 1.
        nearest = 1 - 6 / (n**3 - n)
        centre = np.arctanh(np.clip(rho, -nearest, nearest))
        x, y = (ranks - (n + 1) / 2) / ranks.std(axis=1, keepdims=True)
        size = max(FEWEST_TO_RANK, n / design_effect(x * y - rho * (x**2 + y**2) / 2, clusters))
        reach = Z * np.sqrt((1 + rho**2 / 2) / (size - 3))
        low, high = min(rho, np.tanh(centre - reach)), max(rho, np.tanh(centre + reach))
        p = 2 * ndtr(-abs(rho) * np.sqrt(size - 1))
    names = ["spearman", "spearman_low", "spearman_high", "spearman_p"]
    return dict(zip(names, map(float, (rho, low, high, p)), strict=True))


def _ranks(values: ArrayLike) -> Floats:
    """Ties share their mean rank. Rates take few values, so they are counted and not sorted."""
    rounded = np.round(np.asarray(values, dtype=float), 12)
    place = pd.factorize(rounded, sort=True, use_na_sentinel=False)[0]
    ties = np.bincount(place)
    return np.where(np.isnan(rounded), np.nan, (ties.cumsum() - (ties - 1) / 2)[place])


def difficulty_bin(human_accuracy: pd.Series, bins: int | Sequence[float] = 5) -> pd.Categorical:
    """So many equal bins, or those between these edges. A rate on an edge goes to the bin above."""
    edges = np.linspace(0, 1, max(bins, 0) + 1) if isinstance(bins, int) else np.array(bins, float)
    if len(edges) < 2 or (edges[0], edges[-1]) != (0, 1) or (np.diff(edges) <= 0).any():
        raise UserError(f"`bins` is {bins}. Give a number of bins, or rising edges from 0 to 1.")
    names = [f"{100 * low:.3g}–{100 * high:.3g}" for low, high in pairwise(edges)]
    codes = np.digitize(human_accuracy.to_numpy(float) + 1e-9, edges[1:-1])
    return pd.Categorical.from_codes(codes, names, ordered=True)


def exact_test(cells: pd.DataFrame) -> dict[str, str | float]:
    """A model against people on these items: Fisher's test if all counts are known, else binomial.

    Repeats, clusters and items rated by unequal numbers count for what they are worth.
    """
    right, trials = by_cluster(cells.get("cluster"), cells["right"], cells["trials"])
    n = int(effective_size(right, trials))
    hits, rate = round(n * right.sum() / trials.sum()), float(cells["human_accuracy"].mean())
    if cells["human_n"].isna().any():
        return {"test": "binomial", "p": float(binomtest(hits, n, rate).pvalue)}
    people = max(1, round(len(cells) * min(n, len(cells)) / (1 / cells["human_n"]).sum()))
    theirs = round(people * rate)
    table = [[hits, n - hits], [theirs, people - theirs]]
    return {"test": "Fisher", "p": float(fisher_exact(table).pvalue)}


def turning_point(cells: pd.DataFrame) -> dict[str, str | float]:
    """Does accuracy fall and then rise with the human rate ("dip"), or the reverse ("peak")?

    A significant squared term does not show it: a curve that only levels off has one too. So a
    logistic slope is tested on each side of a turning point, and the two must be of opposite sign
    (Simonsohn 2018). p is the larger of the two, times the number of turning points tried.
    `knot` and `p` are NaN if the rates are too few or too alike to try any.
    """
    human, rate = (cells[name].to_numpy(float) for name in ("human_accuracy", "rate"))
    (item, cluster), model = units_of(cells), pd.factorize(cells["model"])[0]
    by_item = human[first_rows(item)]
    tried = []
    for knot in np.unique(np.quantile(by_item, TURNING_POINTS, method="lower")):
        sides = [by_item[by_item <= knot], by_item[by_item > knot]]
        if all(len(side) >= FEWEST_A_SIDE and np.ptp(side) > 0 for side in sides):
            below, above = (
                _slope_score(human[rows], rate[rows], cluster[rows], model[rows])
                for rows in map(np.flatnonzero, (human <= knot, human > knot))
            )
            turn = "none" if below * above >= 0 else "dip" if below < 0 else "peak"
            p = 1.0 if turn == "none" else 2 * float(ndtr(-min(abs(below), abs(above))))
            tried.append((p, abs(np.mean(by_item <= knot) - 0.5), float(knot), turn))
    if not tried:
        return {"knot": np.nan, "turn": "", "p": np.nan}
    p, _, knot, turn = min(tried)
    return {"knot": knot, "turn": turn, "p": min(1.0, p * len(tried))}


def _slope_score(human: ArrayLike, rate: ArrayLike, cluster: ArrayLike, model: ArrayLike) -> float:
    """The score statistic of a logistic slope, with an intercept for each model and a clustered
    variance. Unlike Wald's, it stays sound when right and wrong are perfectly separated."""
    group = np.asarray(model)
    sizes = np.maximum(1, np.bincount(group))
    x, y = (
        values - (np.bincount(group, values) / sizes)[group]
        for values in (np.asarray(human, dtype=float), np.asarray(rate, dtype=float))
    )
    scores = np.bincount(np.asarray(cluster), x * y)
    spread = np.sqrt(scores @ scores)
    return float(scores.sum() / spread) if spread > 1e-9 else 0.0
