"""95% intervals for a share, with or without repeats of an item."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit

Z = float(ndtri(0.975))
RESAMPLES = 2000

Floats = NDArray[np.float64]


def wilson(correct: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Works on numbers or arrays. `n` may be fractional, as an effective sample size is."""
    size = np.asarray(n, dtype=float)
    share = np.asarray(correct, dtype=float) / size
    centre = share + Z**2 / (2 * size)
    reach = Z * np.sqrt(np.maximum(share * (1 - share), 0) / size + Z**2 / (4 * size**2))
    low, high = (centre - reach) / (1 + Z**2 / size), (centre + reach) / (1 + Z**2 / size)
    return np.where(share <= 0, 0.0, low), np.where(share >= 1, 1.0, high)


def effective_size(correct: Floats, trials: Floats) -> float:
    """How many independent replies these items' repeats are worth (Korn and Graubard 1998)."""
    items, n = len(trials), float(trials.sum())
    share = correct.sum() / n
    if items == n or items == 1 or share in (0, 1):
        return items  # nothing shows how alike the repeats are, so they earn no credit
    variance = items / (items - 1) * np.sum((correct - share * trials) ** 2) / n**2
    size = min(n, share * (1 - share) / variance) if variance else n
    return float(size * (Z / stdtrit(items - 1, 0.975)) ** 2)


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
