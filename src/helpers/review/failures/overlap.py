"""Do two models fail on the same items?"""

from itertools import combinations
from statistics import NormalDist

import numpy as np
import pandas as pd
from statsmodels.stats.inter_rater import cohens_kappa

_COLUMNS = ["model", "other", "n", "failed", "other_failed", "both_failed", "expected", "jaccard"]
_COLUMNS += ["kappa", "kappa_low", "kappa_high"]


def failure_overlap(failed: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    """One row a pair of columns of `failed`: items by models, with 1, 0 or NaN for no reply.

    `expected` is how many items both would fail if they failed independently. Cohen's kappa is 0
    then, and 1 if they fail the same items. It is NaN where a model fails all or none.
    """
    marks = {model: column.to_numpy(dtype=float) for model, column in failed.items()}
    sides = NormalDist().inv_cdf(1 - alpha / 2) * np.array([0, -1, 1])
    rows = []
    for model, other in combinations(marks, 2):
        cells = 2 * marks[model] + marks[other]
        table = np.bincount(cells[~np.isnan(cells)].astype(int), minlength=4).reshape(2, 2)
        n, first, second, both = table.sum(), table[1].sum(), table[:, 1].sum(), table[1, 1]
        if not n:
            continue
        kappa = np.full(3, np.nan)
        if 0 < first < n and 0 < second < n:
            with np.errstate(invalid="ignore"):  # a variance of 0 may come out just under it
                fit = cohens_kappa(table)
            kappa = fit.kappa + sides * np.nan_to_num(fit.std_kappa)
        either = first + second - both
        jaccard = both / either if either else np.nan
        counts = (n, first, second, both, first * second / n)
        rows.append((model, other, *counts, jaccard, *kappa.clip(-1, 1)))
    return pd.DataFrame(rows, columns=_COLUMNS).round(6)
