"""Comparisons on the same items."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtr, binom, ndtr, ndtri

from helpers.stats.accuracy import verdicts_of
from helpers.stats.intervals import Floats, Z

POWER = 0.8
_GRID = 60  # differences between means of up to six repeats are whole sixtieths
_EXACT_UP_TO = 300


class Difference(NamedTuple):
    n: int
    delta: float
    low: float
    high: float
    p: float
    detectable: float  # the smallest true difference found four times in five at this n
    accuracy: float
    baseline_accuracy: float
    gained: int
    lost: int


def paired_difference(first: ArrayLike, baseline: ArrayLike) -> Difference:
    """`first` minus `baseline`: each holds one verdict, or one mean of repeats, an item."""
    ours, theirs = np.asarray(first, dtype=float), np.asarray(baseline, dtype=float)
    changes, n = ours - theirs, len(ours)
    centre, error = adjusted_mean(changes)
    return Difference(
        n=n,
        delta=float(changes.mean()),
        low=max(-1.0, float(centre - Z * error)),
        high=min(1.0, float(centre + Z * error)),
        p=_sign_flip_p(changes[np.abs(changes) > 1e-12]),
        detectable=min(1.0, float((Z + ndtri(POWER)) * error)),
        accuracy=float(ours.mean()),
        baseline_accuracy=float(theirs.mean()),
        gained=int(np.sum(changes > 1e-12)),
        lost=int(np.sum(changes < -1e-12)),
    )


def adjusted_mean(changes: Floats) -> tuple[float, float]:
    """With its standard error. Bonett and Price (2012) add one made-up gain and one loss."""
    centre = changes.sum() / (size := len(changes) + 2)
    return centre, np.sqrt(((changes @ changes + 2) / size - centre**2) / size)


def _sign_flip_p(changes: Floats) -> float:
    """How often random signs give as large a sum. For single verdicts this is exact McNemar."""
    if not len(changes):
        return 1.0
    if np.ptp(np.abs(changes)) < 1e-12:
        fewer = int(min(np.sum(changes > 0), np.sum(changes < 0)))
        return min(1.0, 2 * float(bdtr(fewer, len(changes), 0.5)))
    if len(changes) > _EXACT_UP_TO:
        return float(2 * ndtr(-abs(changes.sum()) / np.sqrt(np.sum(changes**2))))
    steps = np.maximum(1, np.rint(np.abs(changes) * _GRID)).astype(int)
    steps //= np.gcd.reduce(steps)
    chances = np.ones(1)
    for step, times in zip(*np.unique(steps, return_counts=True), strict=True):
        spread = np.zeros(step * times + 1)
        spread[::step] = binom(times, np.arange(times + 1)) / 2.0**times
        chances = np.convolve(chances, spread)
    smaller = min(steps[changes > 0].sum(), steps[changes < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def holm(p_values: ArrayLike) -> Floats:
    from statsmodels.stats.multitest import multipletests  # takes a second to import

    return np.asarray(multipletests(np.asarray(p_values, dtype=float), method="holm")[1])


def against_baseline(
    scores: pd.DataFrame,
    baselines: Mapping[str, str] | Sequence[tuple[str, str]],
    *,
    by: Sequence[str] = ("benchmark", "model"),
    verdict: str = "correct",
) -> pd.DataFrame:
    """Each condition against its baseline, wherever both were run: rows of ablations.csv."""
    pairs = list(baselines.items() if isinstance(baselines, Mapping) else baselines)
    wanted = scores[scores["condition"].isin({name for pair in pairs for name in pair})]
    return _compare(wanted, list(by), ("condition", "baseline"), pairs, verdict)


def all_pairs(
    scores: pd.DataFrame,
    *,
    by: Sequence[str] = ("benchmark", "condition"),
    verdict: str = "correct",
) -> pd.DataFrame:
    """Every model against every other that met the same items."""
    return _compare(scores, list(by), ("model", "baseline"), None, verdict)


def _compare(
    scores: pd.DataFrame,
    by: list[str],
    sides: tuple[str, str],
    pairs: list[tuple[str, str]] | None,
    verdict: str,
) -> pd.DataFrame:
    unit = [column for column in ("benchmark", "id") if column in scores and column not in by]
    marked = scores[[*by, *unit, sides[0]]].assign(_right=verdicts_of(scores, verdict))
    rows: list[tuple[Any, ...]] = []
    for key, group in marked.groupby(by, observed=True, sort=False):
        means = group.groupby([*unit, sides[0]], observed=True)["_right"].mean().unstack()
        columns = {name: means[name].to_numpy() for name in group[sides[0]].unique()}
        for first, second in combinations(columns, 2) if pairs is None else pairs:
            if first in columns and second in columns:
                both = ~np.isnan(columns[first] + columns[second])
                if both.any():
                    difference = paired_difference(columns[first][both], columns[second][both])
                    rows.append((*key, first, second, *difference))
    table = pd.DataFrame(rows, columns=[*by, *sides, *Difference._fields])
    table.insert(table.columns.get_loc("p") + 1, "p_holm", holm(table["p"]))
    return table
