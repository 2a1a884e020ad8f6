"""Accuracy by attempt, for conversations that go on until the answer is right."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import comb

from helpers.stats.intervals import Floats

TRIAL = ["benchmark", "model", "condition", "id", "repeat"]


def solved_by_attempt(turns: pd.DataFrame, attempts: int) -> pd.DataFrame:
    """One row for each conversation and attempt from 1: `correct` if it was solved by then.

    A conversation that an error broke off has no verdict from that attempt on.
    """
    firsts = (
        turns[TRIAL]
        .assign(
            solved=turns["turn"].where(turns["correct"] == 1),
            broken=turns["turn"].where(turns["status"] == "error"),
        )
        .groupby(TRIAL, sort=False)
        .min()
        .reset_index()
    )
    rows = firsts.merge(pd.DataFrame({"attempt": range(1, attempts + 1)}), how="cross")
    solved = rows["solved"] < rows["attempt"]
    unknown = ~solved & (rows["broken"] < rows["attempt"])
    return rows[[*TRIAL, "attempt"]].assign(correct=solved.astype(float).mask(unknown))


def guessing(options: ArrayLike, right: ArrayLike, attempts: ArrayLike) -> Floats:
    """The chance that so many guesses, none repeated, hit one of the `right` of the `options`."""
    total = np.asarray(options)
    guesses = np.minimum(attempts, total)
    return np.asarray(1 - comb(total - np.asarray(right), guesses) / comb(total, guesses))
