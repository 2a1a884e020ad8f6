"""Cells: one row for each model and item, with how many of its trials were right."""

import numpy as np
import pandas as pd

from helpers.stats.accuracy import verdicts_of
from helpers.stats.clusters import codes_of, first_rows
from helpers.stats.intervals import pooled
from helpers.stats.standing import RUN, main_runs, with_standing

__all__ = ["cells_of", "one_condition", "pooled", "standings"]


def one_condition(scores: pd.DataFrame, preferred: str = "base") -> pd.DataFrame:
    """`main_runs`, less the calls that failed."""
    main = main_runs(scores, preferred)
    return main[main["status"] != "error"].reset_index(drop=True)


def cells_of(scores: pd.DataFrame, verdict: str = "correct") -> pd.DataFrame:
    """benchmark, model, condition, id, right, trials, chance, rate. No verdict, no row.

    Each has its `cluster`, and its answer as `key`, where the scores give them.
    """
    right = verdicts_of(scores, verdict).to_numpy()
    known = ~np.isnan(right)
    kept = scores.filter([*RUN, "id", "chance", "cluster", "answer"])[known]
    cell = codes_of(kept, [*RUN, "id"])
    cells = kept.iloc[first_rows(cell)].reset_index(drop=True)
    cells.insert(4, "right", np.bincount(cell, right[known]).astype(float))
    cells.insert(5, "trials", np.bincount(cell))
    cells.insert(7, "rate", cells["right"] / cells["trials"])
    return cells.rename(columns={"answer": "key"})


def standings(cells: pd.DataFrame, coverage: float = 0.5) -> pd.DataFrame:
    """The models of one benchmark, best first, with the columns of `run_standings`.

    Those with too little coverage come last, whatever they scored.
    """
    table = pd.DataFrame(
        {"model": model, "items": len(own), "trials": own["trials"].median()}
        | pooled(own["right"], own["trials"], clusters=own.get("cluster"))
        | {"chance": own["chance"].mean()}
        for model, own in cells.groupby("model")
    ).set_index("model")
    table = with_standing(table, cells.rename(columns={"key": "answer"}), coverage)
    return table.sort_values(["covered", "accuracy"], ascending=False, kind="stable")
