"""pass@k: the chance that at least one of k tries is right."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.stats.intervals import Floats


def pass_at_k(tries: ArrayLike, correct: ArrayLike, k: int) -> Floats:
    """For each item, the unbiased estimate 1 - C(n - c, k) / C(n, k) of Chen et al. (2021)."""
    n, c = np.asarray(tries, dtype=float), np.asarray(correct, dtype=float)
    if np.any(n < k):
        raise ValueError(f"pass@{k} needs at least {k} tries of every item")
    all_wrong = np.ones_like(n)
    for drawn in range(k):
        all_wrong *= np.maximum(n - c - drawn, 0) / (n - drawn)
    return np.asarray(1 - all_wrong)
