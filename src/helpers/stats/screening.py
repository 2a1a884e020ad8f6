"""Ways to choose hard items, and the test of a choice on a model that took no part in it.

`rates` is one benchmark's table with a row for each item and a column for each model.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from helpers.stats.irt import fit_irt

PAPER_TRIALS = 3
MOST_FITS = 12
MOST_STRONG, AGREEMENT = 5, 0.8


def pick_screener(standings: pd.DataFrame) -> str:
    """The weakest model whose failures mean something. The best is kept back to test the choice.

    Each wish holds only if some model grants it: most of the items answered, accuracy above chance
    by a quarter of the best model's lead, and three trials.
    """
    lead = standings["accuracy"] - standings["chance"]
    pool = standings[standings["items"] >= standings["items"].max() / 2]
    pool = pool.iloc[1:] if len(pool) > 1 else pool
    able = standings["beats_chance"] & (lead >= lead.max() / 4)
    if not able[pool.index].any():
        return str(pool.index[0])
    pool = pool[able[pool.index]]
    repeated = pool[pool["trials"] >= PAPER_TRIALS]
    return str((repeated if len(repeated) else pool).index[-1])


def hardest(difficulty: pd.Series, size: int) -> pd.Index:
    """The `size` hardest items. Ties go by a hash of the id, since a file's order is not random."""
    known = difficulty.dropna()
    lots = pd.util.hash_pandas_object(known.index).to_numpy()
    return known.index[np.lexsort([lots, -known.round(9).to_numpy()])[:size]]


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


def against_random(rates: pd.Series, chosen: pd.Index) -> dict[str, float]:
    """Where 95% of random subsets of this size fall, and how often one is as hard as `chosen`.

    Exact for single verdicts. Repeats earn no credit, which errs on the safe side.
    """
    draw = len(rates), round(rates.sum()), len(chosen)
    low, high = hypergeom.ppf([0.025, 0.975], *draw) / len(chosen)
    hits = max(np.ceil(rates[chosen].sum() - 1e-9), hypergeom.support(*draw)[0])
    return {"random_low": low, "random_high": high, "p": hypergeom.cdf(hits, *draw)}


def strong_models(standings: pd.DataFrame) -> list[str]:
    """The better half, of two to five models, less those not shown to beat chance."""
    top = standings.head(min(MOST_STRONG, max(2, -(-len(standings) // 2))))
    return list(top.index[top["beats_chance"]])


def suspect_keys(scores: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """id, agreed, agreement: items on which two or more of `models` give one wrong answer.

    Each model that met the item has one vote, shared among its trials.
    """
    theirs = scores[scores["model"].isin(models)]
    written = theirs["extracted"].str.casefold().str.split().str.join(" ")
    theirs = theirs.assign(
        agreed=theirs["chosen"].where(theirs["chosen"] != "", written),
        vote=1 / theirs.groupby(["id", "model"])["id"].transform("size"),
        voters=theirs.groupby("id")["model"].transform("nunique"),
    )
    wrong = theirs[
        (theirs["status"] == "wrong") & (theirs["agreed"] != "") & (theirs["voters"] > 1)
    ]
    votes = (wrong["vote"] / wrong["voters"]).groupby([wrong["id"], wrong["agreed"]]).sum()
    return votes[votes >= AGREEMENT - 1e-9].reset_index(name="agreement")
