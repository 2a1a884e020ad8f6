"""Which run stands for a model, and whether it can bear a conclusion."""

from collections import Counter

import numpy as np
import pandas as pd

from helpers.stats.accuracy import accuracy, plain
from helpers.stats.clusters import codes_of, first_rows, tally
from helpers.stats.intervals import wilson

RUN = ["benchmark", "model", "condition"]
LUCK = 0.01  # what a guesser is allowed on open questions


def main_runs(scores: pd.DataFrame, baseline: str = "base") -> pd.DataFrame:
    """The rows of each model's main condition on each benchmark.

    That is `baseline` if the model has it. If not, then of its conditions that are at least half
    as complete as its fullest, the one that most models have, or else the first.
    """
    run = codes_of(scores, RUN)
    runs = plain(scores[RUN].iloc[first_rows(run)]).reset_index(drop=True)
    answered = (scores["status"] != "error").to_numpy() if "status" in scores else slice(None)
    *_, owner = tally(run[answered], codes_of(scores, ["id"])[answered])
    runs["items"] = np.bincount(owner, minlength=len(runs))
    runs = runs[runs["items"] > 0]
    merits = pd.DataFrame(
        {
            "baseline": runs["condition"] == baseline,
            "complete": 2 * runs["items"] >= runs.groupby(RUN[:2])["items"].transform("max"),
            "shared": runs.groupby(["benchmark", "condition"])["model"].transform("size"),
            "early": -runs.groupby(["benchmark", "condition"], sort=False).ngroup(),
        }
    )
    order = merits.sort_values(list(merits), ascending=False).index
    chosen = runs.loc[order].drop_duplicates(RUN[:2]).index
    return scores[np.isin(run, chosen, kind="table")]


def run_standings(scores: pd.DataFrame, coverage: float = 0.5) -> pd.DataFrame:
    """`accuracy` for each benchmark, model and condition, with the columns of `with_standing`."""
    table, keys = accuracy(scores, RUN), scores.filter(["benchmark", "id", "chance", "answer"])
    parts = [
        with_standing(table[table["benchmark"] == name], own, coverage)
        for name, own in keys.groupby("benchmark", sort=False, observed=True)
    ]
    return pd.concat(parts or [with_standing(table, keys, coverage)]).sort_index()


def with_standing(table: pd.DataFrame, keys: pd.DataFrame, coverage: float) -> pd.DataFrame:
    """Adds to one benchmark's accuracies whether each `beats_chance`, is `covered`, and both.

    A run is covered if it has `coverage` of the items of the fullest. `guessing` is chance, or the
    share of the commonest key where that is shown to be more and some run outscores it.
    """
    covered = table["items"] >= coverage * table["items"].max()
    guessing = table["chance"].clip(lower=LUCK)
    if len(table) and {"answer", "chance"} <= set(keys) and (keys["chance"] > 0).all():
        keys = keys.iloc[first_rows(codes_of(keys, ["id"]))]
        share = commonest_key(keys["answer"]).mean()
        is_skewed = wilson(share * len(keys), len(keys))[0] > keys["chance"].mean()
        if is_skewed and (table["accuracy"][covered] > share + 1e-9).any():
            guessing = guessing.clip(lower=share)
    table = table.assign(guessing=guessing, beats_chance=table["low"] > guessing, covered=covered)
    return table.assign(testable=table["beats_chance"] & covered)


def commonest_key(keys: pd.Series, several: bool = True) -> pd.Series:
    """Whether each key takes the answer that most do. With `several`, "A/C" takes A and C."""
    counts = keys.value_counts().loc[lambda count: count > 0]
    takes = {key: str(key).split("/") if several else [key] for key in counts.index}
    votes: Counter[str] = Counter()
    for answers, count in zip(takes.values(), counts, strict=True):
        votes.update(dict.fromkeys(answers, count))
    best = max(sorted(votes), key=votes.__getitem__, default=None)
    return keys.isin([key for key, answers in takes.items() if best in answers])
