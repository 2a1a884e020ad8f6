"""Cells: one row for each model and item, with how many of its trials were right."""

import pandas as pd

from helpers.stats.accuracy import verdicts_of
from helpers.stats.intervals import pooled as pooled


def one_condition(scores: pd.DataFrame, preferred: str = "base") -> pd.DataFrame:
    """Each model's answered replies under `preferred`, or else its most complete condition."""
    answered = scores[scores["status"] != "error"]
    run = ["benchmark", "model", "condition"]
    runs = answered.groupby(run, sort=False)["id"].nunique().reset_index(name="items")
    runs["preferred"] = runs["condition"] == preferred
    runs = runs.sort_values(["preferred", "items"], ascending=False, kind="stable")
    return answered.merge(runs.drop_duplicates(run[:2])[run], on=run)


def cells_of(scores: pd.DataFrame, verdict: str = "correct") -> pd.DataFrame:
    """benchmark, model, condition, id, right, trials, chance, rate. No verdict, no row."""
    cells = (
        scores.assign(_right=verdicts_of(scores, verdict))
        .groupby(["benchmark", "model", "condition", "id"], sort=False)
        .agg(right=("_right", "sum"), trials=("_right", "count"), chance=("chance", "first"))
        .query("trials > 0")
        .reset_index()
    )
    return cells.assign(rate=cells["right"] / cells["trials"])


def standings(cells: pd.DataFrame) -> pd.DataFrame:
    """The models of one benchmark, best first, and whether each is shown to beat chance."""
    table = pd.DataFrame(
        {"model": model, "items": len(own), "trials": own["trials"].median()}
        | pooled(own["right"], own["trials"])
        | {"chance": own["chance"].mean()}
        for model, own in cells.groupby("model")
    ).set_index("model")
    table["beats_chance"] = table["low"] > table["chance"]
    return table.sort_values("accuracy", ascending=False, kind="stable")
