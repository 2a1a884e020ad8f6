"""An item response model, fitted by marginal likelihood (Bock and Aitkin 1981).

    logit P(right) = ability[respondent] - slope[respondent] * z[item],    z ~ Normal(0, 1)

There are many items and often few models, so it is the items that are integrated out. With one
slope for all, this is the Rasch model and the slope is the spread of difficulty in logits.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from helpers.stats.clusters import Floats, Z, by_cluster

# Weak priors keep estimates finite for a respondent who is always right or always wrong.
ABILITY_SD, SLOPE_SD = 3.0, 1.0
MOST_TRIALS = 100  # a cell counts for no more, or an item's posterior slips between grid points
ROUNDS, TOLERANCE = 300, 1e-4


@dataclass(frozen=True)
class Fit:
    ability: pd.Series
    slope: pd.Series
    difficulty: pd.Series  # in logits, with mean zero
    _covariances: Callable[[], tuple[Floats, Floats]]  # as the model has it, and clustered

    def against(self, reference: Mapping[str, float]) -> pd.DataFrame:
        """Abilities and their intervals, with zero at the weighted mean of `reference`."""
        weights = pd.Series(reference).reindex(self.ability.index, fill_value=0).to_numpy(float)
        contrasts = np.eye(len(weights)) - weights / weights.sum()
        ability = contrasts @ self.ability.to_numpy()
        variances = [np.sum(contrasts @ each * contrasts, axis=1) for each in self._covariances()]
        reach = Z * np.sqrt(np.max(variances, axis=0).clip(0))
        columns = {"ability": ability, "low": ability - reach, "high": ability + reach}
        return pd.DataFrame(columns, index=self.ability.index)


def fit_irt(
    rates: pd.DataFrame,
    trials: pd.DataFrame | None = None,
    *,
    own_slopes: bool = False,
    clusters: ArrayLike | None = None,
) -> Fit:
    """`rates` has a row for each item and a column for each respondent, and NaN where none met.

    Without `trials` each cell counts once. With `own_slopes`, a respondent whose failures follow
    the others' closely has more say in an item's difficulty. `clusters` widens the intervals.
    """
    values = rates.to_numpy(float)
    sizes = np.ones_like(values) if trials is None else trials.to_numpy(float)
    sizes = np.where(np.isnan(values), 0, np.minimum(sizes, MOST_TRIALS))
    # Items that everyone answered alike are fitted once.
    table = np.hstack([np.nan_to_num(values) * sizes, sizes])
    pattern_of, _ = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(table), index=False))
    _, firsts, counts = np.unique(pattern_of, return_index=True, return_counts=True)
    (right, tried), times = np.hsplit(table[firsts], 2), counts.astype(float)

    step = min(0.3, 1 / np.sqrt(max(1, tried.sum(axis=1).max())))
    grid = np.linspace(-4.5, 4.5, 2 * int(4.5 / step) + 1)
    ability, slope = np.zeros(right.shape[1]), np.ones(right.shape[1])
    for _ in range(ROUNDS):
        before = np.concatenate([ability, slope])
        posterior = _posterior(right, tried, ability, slope, grid)
        hits, tries = ((cells.T * times) @ posterior for cells in (right, tried))
        ability, slope = _climb(hits, tries, ability, slope, grid, own_slopes)
        # Restoring z to mean 0 and variance 1 saves hundreds of rounds (Liu, Rubin and Wu 1998).
        mass = times @ posterior / times.sum()
        centre = mass @ grid
        ability, slope = ability - slope * centre, slope * np.sqrt(mass @ (grid - centre) ** 2)
        if np.abs(np.concatenate([ability, slope]) - before).max() < TOLERANCE:
            break

    posterior = _posterior(right, tried, ability, slope, grid)
    difficulty = (posterior @ grid)[pattern_of] * slope.mean()

    def covariances() -> tuple[Floats, Floats]:
        chances = expit(_logits(ability, slope, grid))
        inverse, residuals = _uncertainty(right, tried, times, posterior, chances)
        summed = np.array(by_cluster(clusters, *residuals[pattern_of].T))
        prior = np.eye(len(ability)) / ABILITY_SD**2
        return inverse, inverse @ (summed @ summed.T + prior) @ inverse

    return Fit(
        pd.Series(ability, rates.columns),
        pd.Series(slope, rates.columns),
        pd.Series(difficulty - difficulty.mean(), rates.index),
        covariances,
    )


def _logits(ability: Floats, slope: Floats, grid: Floats) -> Floats:
    return ability[:, None] - slope[:, None] * grid


def _posterior(
    right: Floats, tried: Floats, ability: Floats, slope: Floats, grid: Floats
) -> Floats:
    """For each item, how likely each value of z is."""
    logits = _logits(ability, slope, grid)
    known = np.column_stack([right, tried, np.ones(len(right))])
    odds: Floats = known @ np.vstack([logits, log_expit(-logits), -(grid**2) / 2])
    odds -= odds.max(axis=1, keepdims=True)  # in place, as this may be millions of numbers
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _climb(
    right: Floats, tried: Floats, ability: Floats, slope: Floats, grid: Floats, own_slopes: bool
) -> tuple[Floats, Floats]:
    """A Newton step for the abilities and one for the slopes, on the counts expected at each z."""

    def misfit(ability: Floats) -> tuple[Floats, Floats]:
        chances = expit(_logits(ability, slope, grid))
        return right - tried * chances, tried * chances * (1 - chances)

    residual, information = misfit(ability)
    pull = residual.sum(axis=1) - ability / ABILITY_SD**2
    ability = ability + np.clip(pull / (information.sum(axis=1) + ABILITY_SD**-2), -1, 1)

    residual, information = misfit(ability)
    pull, bend = -residual @ grid, information @ grid**2
    if not own_slopes:
        pull, bend = pull.sum(), bend.sum()
    change = (pull - (slope - 1) / SLOPE_SD**2) / (bend + SLOPE_SD**-2)
    return ability, np.maximum(0.05, slope + np.clip(change, -0.5, 0.5))


def _uncertainty(
    right: Floats, tried: Floats, times: Floats, posterior: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """The abilities' covariance, given how little is known of each item (Louis 1982); residuals."""
    counted = tried * times[:, None]
    expected = tried * (posterior @ chances.T)
    complete = np.sum(counted * (posterior @ (chances * (1 - chances)).T), axis=0)
    missing = -(expected.T * times) @ expected
    for who, own in enumerate(chances):
        missing[who] += counted[:, who] @ (tried * (posterior @ (own * chances).T))
    prior = np.eye(len(complete)) / ABILITY_SD**2
    return np.linalg.inv(np.diag(complete) - missing + prior), right - expected
