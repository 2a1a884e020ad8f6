"""95% intervals for a share or a mean, with or without clusters."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

from helpers.stats.clusters import Codes, Floats, Z, by_cluster, effective_size, effective_sizes

__all__ = ["Floats", "Interval", "Z", "bootstrap_mean", "effective_size", "pooled", "wilson"]

RESAMPLES = 2000
FEWEST_TO_DRAW, FEWEST_OF_A_KIND = 40, 5  # clusters; right answers, and wrong ones

Interval = Literal["wilson", "bootstrap"]


def wilson(correct: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Works on numbers or arrays. `n` may be fractional, as an effective sample size is."""
    from statsmodels.stats.proportion import proportion_confint  # takes a second to import

    hits, size = np.asarray(correct, dtype=float), np.asarray(n, dtype=float)
    low, high = proportion_confint(hits, size, method="wilson")
    return np.where(hits <= 0, 0.0, low), np.where(hits >= size, 1.0, high)


def estimates(
    hits: Floats, tries: Floats, group: Codes, interval: Interval = "wilson"
) -> dict[str, Floats]:
    """The accuracy, low, high and effective_n of each group, from the counts of its clusters."""
    share = np.bincount(group, hits) / np.bincount(group, tries)
    size = effective_sizes(hits, tries, group)
    low, high = wilson(share * size, size)
    if interval == "bootstrap":
        # With less, a bootstrap is far too narrow (0 of 4 gives 0 to 0), and Wilson's stands.
        enough = np.bincount(group, tries) ** 2 / np.bincount(group, tries**2) >= FEWEST_TO_DRAW
        enough &= np.minimum(share, 1 - share) * size >= FEWEST_OF_A_KIND
        for at, own in pd.Series(group).groupby(group).indices.items():
            if enough[at]:
                low[at], high[at] = bootstrap_mean(hits[own], tries[own])
    return {"accuracy": share, "low": low, "high": high, "effective_n": size}


def pooled(
    right: ArrayLike,
    trials: ArrayLike,
    interval: Interval = "wilson",
    clusters: ArrayLike | None = None,
) -> dict[str, float]:
    """The accuracy, low and high that `accuracy` gives for items with these counts."""
    hits, tries = by_cluster(clusters, right, trials)
    found = estimates(hits, tries, np.zeros(len(hits), np.int64), interval)
    return {name: float(found[name][0]) for name in ("accuracy", "low", "high")}


def bootstrap_mean(
    totals: ArrayLike,
    counts: ArrayLike | None = None,
    *,
    seed: int = 0,
    clusters: ArrayLike | None = None,
) -> tuple[float, float]:
    """The percentile interval of sum(totals) / sum(counts), drawing items or their `clusters`."""
    items = np.size(totals)
    sums, sizes = by_cluster(clusters, totals, np.ones(items) if counts is None else counts)
    tail = 0.025
    if len(sums) < items:  # clusters may be few: expand the percentiles (Hesterberg 2015)
        even = max(2, sizes.sum() ** 2 / (sizes @ sizes))
        tail = ndtr(np.sqrt(even / (even - 1)) * stdtrit(even - 1, tail))
    # Units with the same outcome are interchangeable: draw how many of each there are.
    outcomes, times = np.unique(sums + 1j * sizes, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(sums), times / len(sums), RESAMPLES)
    low, high = np.quantile(draws @ outcomes.real / (draws @ outcomes.imag), [tail, 1 - tail])
    return float(low), float(high)
