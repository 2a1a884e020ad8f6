"""Whether a model does better than is possible with the facts that it was shown."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

_EXACT_UP_TO = 2000


def leak_p(correct: ArrayLike, ceilings: ArrayLike, clusters: ArrayLike) -> float:
    """How often a solver at the ceiling of every reply would get at least this many right.

    Replies of one cluster share hidden facts, so they are taken to be right or wrong together.
    With one reply a cluster this is the exact Poisson-binomial tail.
    """
    cluster = np.unique(np.asarray(clusters), return_inverse=True)[1]
    sizes = np.bincount(cluster)
    chances = np.bincount(cluster, np.asarray(ceilings, dtype=float)) / sizes
    right = round(float(np.sum(correct)))
    if len(sizes) > _EXACT_UP_TO:
        spread = np.sqrt(np.sum(sizes**2 * chances * (1 - chances)))
        excess = right - 0.5 - sizes @ chances
        return float(ndtr(-excess / spread)) if spread else float(excess < 0)
    totals = np.ones(1)
    for size, chance in zip(sizes, chances, strict=True):
        gap = np.zeros(size)
        totals = np.append(totals * (1 - chance), gap) + np.append(gap, totals * chance)
    return min(1.0, float(totals[right:].sum()))
