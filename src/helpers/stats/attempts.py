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
    trial = [*TRIAL, *turns.columns.intersection(["cluster"])]
    firsts = (
        turns[trial]
        .assign(
            solved=turns["turn"].where(turns["correct"] == 1),
            broken=turns["turn"].where(turns["status"] == "error"),
        )
        .groupby(trial, sort=False, observed=True)
        .min()
        .reset_index()
    )
    rows = firsts.merge(pd.DataFrame({"attempt": range(1, attempts + 1)}), how="cross")
    solved = rows["solved"] < rows["attempt"]
    unknown = ~solved & (rows["broken"] < rows["attempt"])
    return rows[[*trial, "attempt"]].assign(correct=solved.astype(float).mask(unknown))


def guessing(options: ArrayLike, right: ArrayLike, attempts: ArrayLike) -> Floats:
    """The chance that so many guesses, none repeated, hit one of the `right` of the `options`."""
    total = np.asarray(options)
    guesses = np.minimum(attempts, total)
    return np.asarray(1 - comb(total - np.asarray(right), guesses) / comb(total, guesses))


def with_guessing(solved: pd.DataFrame, turns: pd.DataFrame) -> pd.DataFrame:
    """Adds two controls to the rows of `solved_by_attempt`. Both need options.

    `chance` is guessing without repeats from the start. `blind` keeps the model's first reply,
    and after a wrong one guesses among the options that are left.
    """
    firsts = turns.sort_values("turn", kind="stable").drop_duplicates(TRIAL)
    first = solved[TRIAL].merge(firsts, how="left").set_axis(solved.index)
    has_options, keys = first["chance"] > 0, first["answer"].str.count("/") + 1
    options = (keys / first["chance"]).round().where(has_options, keys)
    left = np.maximum(options - (first["status"] == "wrong"), keys)
    blind = np.where(first["correct"] == 1, 1, guessing(left, keys, solved["attempt"] - 1))
    return solved.assign(
        chance=guessing(options, keys, solved["attempt"]) * has_options,
        blind=pd.Series(blind, solved.index).where(has_options & solved["correct"].notna()),
    )
