"""Replies that are not independent: repeats of an item, and items of one passage or template."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

Z = float(ndtri(0.975))

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]


def codes_of(frame: pd.DataFrame, columns: Sequence[str]) -> Codes:
    """A number for each combination of values, from 0 in order of appearance."""
    codes, size = np.zeros(len(frame), np.int64), 1
    for values in (frame[column] for column in columns):
        if isinstance(values.dtype, pd.CategoricalDtype):
            own, kinds = values.cat.codes.to_numpy(), values.cat.categories
        else:
            own, kinds = pd.factorize(values)
        if size > 2**31:  # or the next product might overflow
            codes, size = pd.factorize(codes)[0], len(frame)
        codes *= len(kinds) + 1  # a missing value is -1
        codes += own
        size *= len(kinds) + 1
    return np.asarray(pd.factorize(codes, size_hint=min(size, len(frame)))[0])


def first_rows(codes: Codes) -> Codes:
    """Where each of the numbers that `codes_of` or `pd.factorize` gave first occurs."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def units_of(scores: pd.DataFrame) -> tuple[Codes, Codes]:
    """Each row's item and cluster, as numbers. An item that names no cluster is its own."""
    within = ["benchmark"] * ("benchmark" in scores)
    item = codes_of(scores, [*within, "id"]) if "id" in scores else np.arange(len(scores))
    if "cluster" not in scores:
        return item, item
    shared = codes_of(scores, [*within, "cluster"])
    if (alone := _is_blank(scores["cluster"])).any():
        shared = pd.factorize(np.where(alone, ~item, shared))[0]
    return item, shared


def _is_blank(labels: pd.Series) -> NDArray[np.bool_]:
    return np.asarray(labels.isna() | (labels == ""), dtype=bool)


def tally(group: Codes, unit: Codes, values: ArrayLike = 0) -> tuple[Floats, Floats, Codes]:
    """For each unit in each group: the sum of its rows' `values`, their count, and the group."""
    shape = group.max(initial=0) + 1, unit.max(initial=0) + 1
    sums = csr_array((values + np.full(len(group), 1j), (group, unit)), shape)  # adds up repeats
    return sums.data.real, sums.data.imag, np.repeat(np.arange(shape[0]), np.diff(sums.indptr))


def by_cluster(clusters: ArrayLike | None, *values: ArrayLike) -> list[Floats]:
    """Each of `values`, summed within clusters. A blank label, or none, leaves an item alone."""
    columns = [np.asarray(column, dtype=float) for column in values]
    if clusters is None:
        return columns
    if getattr(clusters, "dtype", None) != np.int64:
        labels = pd.Series(clusters)
        clusters = np.where(_is_blank(labels), ~np.arange(len(labels)), pd.factorize(labels)[0])
    codes = pd.factorize(np.asarray(clusters))[0]
    return [np.bincount(codes, column).astype(float) for column in columns]


def effective_sizes(
    totals: Floats, sizes: Floats, group: Codes, variance: float | None = None
) -> Floats:
    """For each group of clusters, how many independent observations it is worth.

    This is Korn and Graubard's (1998) effective sample size, which allows for a variance that was
    estimated from few clusters. Unequal clusters count as Kish's number of equal ones, and that is
    also the least that they can be worth. `variance` is one observation's, if they are not 0 or 1.
    """
    n = np.bincount(group, sizes).astype(float)
    if (sizes == 1).all():
        return n
    mean, weights = np.bincount(group, totals) / n, sizes / n[group]
    squares = np.bincount(group, weights**2)
    one = mean * (1 - mean) if variance is None else variance
    residuals = totals / n[group] - mean[group] * weights
    with np.errstate(divide="ignore", invalid="ignore"):
        # A large cluster draws the mean towards itself, which shrinks its residual by this much.
        spread = np.bincount(group, residuals**2 / (1 - 2 * weights + squares[group]))
        worth = np.minimum(n, one / spread) * (Z / stdtrit(1 / squares - 1, 0.975)) ** 2
    # Where all are alike, nothing shows how alike a cluster's members are: they earn no credit.
    worth = np.fmax(np.where(one > 1e-12, worth, 0), np.round(1 / squares, 6))
    return np.asarray(np.minimum(worth, n), dtype=float)


def effective_size(correct: ArrayLike, trials: ArrayLike, variance: float | None = None) -> float:
    """`effective_sizes` of one group, with an entry for each of its clusters."""
    totals, sizes = by_cluster(None, correct, trials)
    return float(effective_sizes(totals, sizes, np.zeros(len(sizes), np.int64), variance)[0])


def design_effect(values: ArrayLike, clusters: ArrayLike | None) -> float:
    """How many times as many items their clusters make it take to know the mean of `values`."""
    if clusters is None:
        return 1.0
    each = np.asarray(values, dtype=float)
    totals, sizes = by_cluster(clusters, each, np.ones(len(each)))
    if len(sizes) == len(each):
        return 1.0
    return len(each) / effective_size(totals, sizes, float(each.var()))
