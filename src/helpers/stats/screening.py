"""Ways to choose hard items, and the test of a choice on a model that took no part in it.

`rates` is one benchmark's table with a row for each item and a column for each model.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr
from scipy.stats import hypergeom

from helpers.stats.accuracy import plain
from helpers.stats.clusters import Z, codes_of, design_effect, first_rows
from helpers.stats.irt import fit_irt

PAPER_TRIALS = 3
MOST_FITS = 12
MOST_STRONG, AGREEMENT = 5, 0.8


def pick_screener(standings: pd.DataFrame) -> str:
    """The weakest model whose failures mean something. The best is kept back to test the choice.

    Each wish holds only if some model grants it: accuracy above chance by a quarter of the best
    model's lead, and three trials. It never has too little coverage.
    """
    lead = standings["accuracy"] - standings["chance"]
    pool = standings[standings["covered"]]
    pool = pool.iloc[1:] if len(pool) > 1 else pool
    able = standings["beats_chance"] & (lead >= lead[standings["covered"]].max() / 4)
    if not able[pool.index].any():
        return str(pool.index[0])
    pool = pool[able[pool.index]]
    repeated = pool[pool["trials"] >= PAPER_TRIALS]
    return str((repeated if len(repeated) else pool).index[-1])


def hardest(difficulty: pd.Series, size: int, lots: pd.Series | None = None) -> pd.Index:
    """The `size` hardest items. Ties go by a hash of the id, since a file's order is not random.

    Where the index stands in for the ids, `lots` gives their hashes by it.
    """
    known = difficulty.dropna().round(9)
    known = known[known >= np.sort(known)[-size:].min(initial=np.inf)]
    if lots is None:
        lots = pd.util.hash_pandas_object(known.index, categorize=False)
    return known.index[np.lexsort([lots.reindex(known.index), -known.to_numpy()])[:size]]


def panel_difficulty(rates: pd.DataFrame) -> pd.DataFrame:
    """For each model, the share of the other models' trials that miss each item."""
    others = rates.notna().rsub(rates.count(axis=1), axis=0)
    return 1 - rates.fillna(0).rsub(rates.sum(axis=1), axis=0) / others.where(others > 0)


def irt_difficulty(rates: pd.DataFrame) -> pd.DataFrame:
    """For each model, the items' difficulty in a fit without it. Many models go out in groups."""
    columns: dict[str, pd.Series] = {}
    for start in range(min(MOST_FITS, rates.shape[1])):
        left_out = sorted(rates.columns)[start::MOST_FITS]
        rest = rates.drop(columns=left_out).dropna(how="all")
        columns |= dict.fromkeys(left_out, fit_irt(rest, own_slopes=True).difficulty)
    return pd.DataFrame(columns).reindex(index=rates.index, columns=rates.columns)


def against_random(
    rates: pd.Series,
    chosen: pd.Index,
    clusters: ArrayLike | None = None,
    mix: ArrayLike | None = None,
) -> dict[str, float]:
    """Where 95% of random subsets of this size fall, and how often one is as hard as `chosen`.

    With `mix`, a label for each item, they take as many of each kind as `chosen` has. The test is
    exact for single verdicts with no mix, and repeats earn no credit there. A choice that takes
    whole `clusters` is set against subsets that do so too.
    """
    rate, kept = rates.to_numpy(float), np.zeros(len(rates))
    kept[rates.index.get_indexer(chosen)] = 1
    kind = np.zeros(len(rate), int)
    if mix is not None:
        kind = pd.factorize(pd.Series(mix), use_na_sentinel=False)[0]
    sizes, size = np.bincount(kind), kept.sum()
    shares, means = (np.bincount(kind, values) / sizes for values in (kept, rate))
    residuals, mean = rate - means[kind], (sizes * shares) @ means / size
    inflation = design_effect((kept - shares[kind]) * residuals, clusters)
    if mix is None and inflation == 1:
        draw = len(rate), round(rate.sum()), int(size)
        hits = np.arange(max(0, draw[1] + draw[2] - draw[0]), min(draw[1:]) + 1)
        # Counts twelve standard deviations beyond both the mean and the choice add nothing.
        least, most = sorted([mean * size, kept @ rate])
        hits = hits[(hits > least - 6 * size**0.5 - 1) & (hits < most + 6 * size**0.5 + 1)]
        below = np.exp(hypergeom.logpmf(hits, *draw)).cumsum()
        low, high = hits[np.searchsorted(below, [0.025, 0.975])] / size
        p = below[np.clip(np.searchsorted(hits, kept @ rate - 1e-9), 0, len(hits) - 1)]
    else:
        spreads = np.bincount(kind, residuals**2) / np.maximum(sizes - 1, 1)
        error = np.sqrt(inflation * (sizes * shares * (1 - shares)) @ spreads) / size
        low, high = np.clip([mean - Z * error, mean + Z * error], 0, 1)
        p = ndtr(((kept @ rate + 0.5) / size - mean) / error) if error > 1e-12 else 1
    found = {"random_low": low, "random_high": high, "p": min(1, p), "random_mean": mean}
    return {name: float(value) for name, value in found.items()}


def strong_models(standings: pd.DataFrame) -> list[str]:
    """The better half, of two to five models, less those that cannot test a claim."""
    standings = standings[standings["covered"]]
    top = standings.head(min(MOST_STRONG, max(2, -(-len(standings) // 2))))
    return list(top.index[top["beats_chance"]])


def suspect_keys(scores: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """id, agreed, agreement: items on which two or more of `models` give one wrong answer.

    Each model that met the item has one vote, shared among its trials.
    """
    theirs = scores[["id", "model", "status", "chosen", "extracted"]]
    theirs = theirs[theirs["model"].isin(models)]
    item, cell = codes_of(theirs, ["id"]), codes_of(theirs, ["id", "model"])
    voters = np.bincount(item[first_rows(cell)])[item]
    theirs = theirs.assign(vote=1 / (np.bincount(cell)[cell] * voters))
    wrong = theirs[(theirs["status"] == "wrong") & (voters > 1)]
    wrong = plain(wrong[wrong.groupby("id")["vote"].transform("sum") >= AGREEMENT - 1e-9])
    written = wrong["extracted"].str.casefold().str.replace(r"\s+", " ", regex=True).str.strip()
    wrong = wrong.assign(agreed=wrong["chosen"].where(wrong["chosen"] != "", written))
    votes = wrong[wrong["agreed"] != ""].groupby(["id", "agreed"])["vote"].sum()
    return votes[votes >= AGREEMENT - 1e-9].reset_index(name="agreement")
