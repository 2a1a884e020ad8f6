"""Which yes-or-no properties of items a regression can tell apart."""

import numpy as np
import pandas as pd

FEWEST = 5  # items with a property, and without it


def separable(design: pd.DataFrame) -> list[str]:
    """The 0/1 columns that vary enough, less any that the commoner ones determine exactly."""
    counts = design.sum().sort_values(ascending=False, kind="stable")
    varied = counts[counts.between(FEWEST, len(design) - FEWEST)].index
    centred = design[varied].astype(float) - design[varied].mean()
    gram = (centred.T @ centred).to_numpy()
    kept: list[int] = []
    for at in range(min(len(varied), len(design) // FEWEST)):
        tried = [*kept, at]
        if np.linalg.matrix_rank(gram[np.ix_(tried, tried)], tol=1e-6) == len(tried):
            kept = tried
    return list(varied[kept])
