"""Do two models fail on the same items?"""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.stats.intervals import Z

_COLUMNS = ["model", "other", "n", "failed", "other_failed", "both_failed", "expected", "jaccard"]
_COLUMNS += ["kappa", "kappa_low", "kappa_high"]


def failure_overlap(failed: pd.DataFrame) -> pd.DataFrame:
    """One row a pair of columns of `failed`: items by models, with 1, 0 or NaN for no reply.

    `expected` is how many items both would fail if they failed independently. Cohen's kappa is 0
    then, and 1 if they fail the same items. It is NaN where a model fails all or none.
    """
    marks = {model: column.to_numpy(dtype=float) for model, column in failed.items()}
    rows = []
    for model, other in combinations(marks, 2):
        cells = 2 * marks[model] + marks[other]
        table = np.bincount(cells[~np.isnan(cells)].astype(int), minlength=4).reshape(2, 2)
        n, first, second, both = table.sum(), table[1].sum(), table[:, 1].sum(), table[1, 1]
        if not n:
            continue
        kappa = _kappa(table) if 0 < first < n and 0 < second < n else [np.nan] * 3
        either = first + second - both
        jaccard = both / either if either else np.nan
        rows.append((model, other, n, first, second, both, first * second / n, jaccard, *kappa))
    return pd.DataFrame(rows, columns=_COLUMNS).round(6)


def _kappa(table: NDArray[np.intp]) -> list[float]:
    """With the interval of Fleiss, Cohen and Everitt (1969). As statsmodels' `cohens_kappa`, which
    takes seconds to import.
    """
    shares = table / table.sum()
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    luck = rows @ columns
    kappa = (np.trace(shares) - luck) / (1 - luck)
    influence = np.eye(2) - (1 - kappa) * np.add.outer(columns, rows)
    spread = np.sum(shares * (influence - np.sum(shares * influence)) ** 2)
    reach = Z * np.sqrt(spread / table.sum()) / (1 - luck)
    return [kappa, max(-1.0, kappa - reach), min(1.0, kappa + reach)]
