"""Whether a model's accuracy differs between groups of items, such as task formats."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import betainc, ndtri, xlogy
from scipy.stats import chi2, fisher_exact

from helpers.stats.accuracy import accuracy, joined, plain
from helpers.stats.clusters import Floats, first_rows, units_of
from helpers.stats.intervals import Interval
from helpers.stats.paired import holm
from helpers.stats.standing import RUN

_TINY = 1e-12


def accuracy_by_group(
    scores: pd.DataFrame, groups: pd.DataFrame, interval: Interval = "wilson"
) -> pd.DataFrame:
    """`accuracy` of each run in each of `groups`: rows of benchmark, id, grouping and group."""
    item, cluster = units_of(scores)
    firsts = first_rows(item)
    known = plain(scores[["benchmark", "id"]].iloc[firsts])
    members = known.assign(item=item[firsts], cluster=cluster[firsts]).merge(groups)
    # Where the groups are the clusters themselves, their items are counted, as in `accuracy`.
    within = members.groupby(["benchmark", "grouping", "group"])["cluster"].transform("nunique")
    alone = within.groupby([members["benchmark"], members["grouping"]]).transform("max") == 1
    alone &= members.groupby("benchmark")["cluster"].transform("nunique") > 1
    members["cluster"] = members["cluster"].mask(alone, ~members["item"])
    replies = scores.filter([*RUN, "status", "correct", "chance"]).assign(id=item)
    grouped = joined(replies, members[["cluster", "grouping", "group"]].assign(id=members["item"]))
    return accuracy(grouped, [*RUN, "grouping", "group"], interval=interval, effective_n=True)


def group_differences(by_group: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    """A test for each run and grouping of `accuracy_by_group`.

    Each benchmark is one family for `p_holm`.
    """
    keys, rows = [*RUN, "grouping"], []
    numbers = by_group[["accuracy", "effective_n", "chance"]].to_numpy(float)
    names = by_group["group"].to_numpy()
    for key, at in sorted(by_group.groupby(keys).indices.items()):
        if len(at) > 1:
            share, size, chance = numbers[at].T
            order = np.argsort((share - chance) / np.maximum(1 - chance, _TINY), kind="stable")
            best, worst = order[-1], order[0]
            p, spread = same_skill_p(share, size, chance), share[best] - share[worst]
            rows.append((*key, len(at), names[at[best]], names[at[worst]], p, spread))
    table = pd.DataFrame(rows, columns=[*keys, "groups", "best", "worst", "p", "spread"])
    table.insert(len(keys) + 4, "p_holm", table.groupby("benchmark")["p"].transform(holm))
    return table.assign(differs=table["p_holm"] < alpha)


def same_skill_p(accuracies: ArrayLike, sizes: ArrayLike, chances: ArrayLike) -> float:
    """Could one share of known answers, with guesses for the rest, give all these accuracies?

    Two groups with one chance level get Fisher's exact test. Otherwise each group's exact binomial
    tail becomes a normal score, so that neither small groups nor 0% and 100% inflate their sum.
    """
    share, n, chance = (np.asarray(v, dtype=float) for v in (accuracies, sizes, chances))
    right, wrong = share * n, (1 - share) * n
    if np.ptp(chance) > 1e-9:
        expected = _best_fit(right, wrong, chance)
    elif len(n) == 2:
        return float(fisher_exact(np.rint([right, wrong]).astype(int)).pvalue)
    else:
        expected = np.full(len(n), right.sum() / n.sum())
    tails = np.minimum(_mid_tail(right, wrong, expected), _mid_tail(wrong, right, 1 - expected))
    return float(chi2.sf(np.sum(ndtri(tails.clip(1e-300, 0.5)) ** 2), len(n) - 1))


def _best_fit(right: Floats, wrong: Floats, chance: Floats) -> Floats:
    def expected(known: float) -> Floats:  # from -1, all wrong, through chance to 1, all right
        return np.clip(chance + known * (1 - chance if known > 0 else chance), _TINY, 1 - _TINY)

    def misfit(known: float) -> float:
        return float(-np.sum(xlogy(right, expected(known)) + xlogy(wrong, 1 - expected(known))))

    return expected(minimize_scalar(misfit, bounds=(-1, 1)).x)


def _mid_tail(hits: Floats, misses: Floats, chance: Floats) -> Floats:
    """The binomial chance of more hits, and half that of as many. Counts may be fractional."""
    hits, misses, chance = hits.clip(_TINY), misses.clip(_TINY), chance.clip(_TINY, 1 - _TINY)
    return np.asarray((betainc(hits, misses + 1, chance) + betainc(hits + 1, misses, chance)) / 2)
