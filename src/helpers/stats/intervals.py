"""95% intervals for a share, with or without repeats of an item."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit

Z = float(ndtri(0.975))
RESAMPLES = 2000

Floats = NDArray[np.float64]


def wilson(correct: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Works on numbers or arrays. `n` may be fractional, as an effective sample size is."""
    from statsmodels.stats.proportion import proportion_confint  # takes a second to import

    hits, size = np.asarray(correct, dtype=float), np.asarray(n, dtype=float)
    low, high = proportion_confint(hits, size, method="wilson")
    return np.where(hits <= 0, 0.0, low), np.where(hits >= size, 1.0, high)


def effective_size(correct: Floats, trials: Floats) -> float:
    """How many independent replies these items' repeats are worth (Korn and Graubard 1998)."""
    items, n = len(trials), float(trials.sum())
    share = correct.sum() / n
    if items == n or items == 1 or share in (0, 1):
        return items  # nothing shows how alike the repeats are, so they earn no credit
    variance = items / (items - 1) * np.sum((correct - share * trials) ** 2) / n**2
    size = min(n, share * (1 - share) / variance) if variance else n
    return float(size * (Z / stdtrit(items - 1, 0.975)) ** 2)


def pooled(
    right: ArrayLike, trials: ArrayLike, interval: Literal["wilson", "bootstrap"] = "wilson"
) -> dict[str, float]:
    """The accuracy, low and high that `accuracy` gives for the replies behind these cells."""
    hits, tries = np.asarray(right, dtype=float), np.asarray(trials, dtype=float)
    share = float(hits.sum() / tries.sum())
    if interval == "bootstrap":
        low, high = bootstrap_mean(hits, tries)
    else:
        size = effective_size(hits, tries)
        low, high = map(float, wilson(share * size, size))
    return {"accuracy": share, "low": low, "high": high}


def bootstrap_mean(
    totals: ArrayLike, counts: ArrayLike | None = None, *, seed: int = 0
) -> tuple[float, float]:
    """The percentile interval of sum(totals) / sum(counts), with items as the units drawn."""
    sums = np.asarray(totals, dtype=float)
    sizes = np.ones_like(sums) if counts is None else np.asarray(counts, dtype=float)
    # Items with the same outcome are interchangeable: draw how many of each there are.
    outcomes, times = np.unique(np.column_stack([sums, sizes]), axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(sums), times / len(sums), RESAMPLES)
    low, high = np.quantile(draws @ outcomes[:, 0] / (draws @ outcomes[:, 1]), [0.025, 0.975])
    return float(low), float(high)
