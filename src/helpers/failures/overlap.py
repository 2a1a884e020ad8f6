"""Do two models fail on the same items?"""

from itertools import combinations

import numpy as np
import pandas as pd

_COLUMNS = ["model", "other", "n", "failed", "other_failed", "both_failed", "expected", "jaccard"]
_COLUMNS += ["kappa", "kappa_low", "kappa_high"]


def failure_overlap(failed: pd.DataFrame) -> pd.DataFrame:
    """One row a pair of columns of `failed`: items by models, with 1, 0 or NaN for no reply.

    `expected` is how many items both would fail if they failed independently. Cohen's kappa is 0
    then, and 1 if they fail the same items. It is NaN where a model fails all or none.
    """
    from statsmodels.stats.inter_rater import cohens_kappa

    marks = {model: column.to_numpy(dtype=float) for model, column in failed.items()}
    rows = []
    for model, other in combinations(marks, 2):
        cells = 2 * marks[model] + marks[other]
        table = np.bincount(cells[~np.isnan(cells)].astype(int), minlength=4).reshape(2, 2)
        n, first, second, both = table.sum(), table[1].sum(), table[:, 1].sum(), table[1, 1]
        if not n:
            continue
        kappa = [np.nan] * 3
        if 0 < first < n and 0 < second < n:
            with np.errstate(invalid="ignore", divide="ignore"):  # no variance at kappa = 1
                result = cohens_kappa(table)
            ends = np.nan_to_num([result.kappa_low, result.kappa_upp], nan=result.kappa)
            kappa = [result.kappa, *np.clip(ends, -1, 1)]
        either = first + second - both
        jaccard = both / either if either else np.nan
        rows.append((model, other, n, first, second, both, first * second / n, jaccard, *kappa))
    return pd.DataFrame(rows, columns=_COLUMNS).round(6)
