"""What is known about people on each item, and how well they agree with each other."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers.stats.intervals import Floats
from helpers.stats.trends import rank_correlation

ITEM = ["benchmark", "id"]
SPLITS = 30
CROWD = ""  # the respondent who stands for all the people without a name
ASSUMED_CROWD = 30  # the weight of a rate whose count is not given
MOST_PERSONS, MOST_CELLS = 500, 2_000_000


def human_rates(items: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """benchmark, id, human_accuracy, human_n for each item that has a rate or answers.

    A rate stated with the item wins. The answers may be the same people's, so they are not added.
    """
    stated = items.set_index(ITEM)[["human_accuracy", "human_n"]]
    counted = _tally(answers, ITEM).reindex(stated.index).set_axis(stated.columns, axis=1)
    rates = stated.where(stated["human_accuracy"].notna(), counted, axis=0)
    rates["human_n"] = rates["human_n"].where(rates["human_n"] > 0)
    return rates.dropna(subset="human_accuracy").reset_index()


def _tally(answers: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    weighted = answers.assign(right=answers["correct"] * answers["count"])
    sums = weighted.groupby(by, sort=False)[["right", "count"]].sum().query("count > 0")
    return pd.DataFrame({"rate": sums["right"] / sums["count"], "trials": sums["count"]})


def reliability(rates: pd.DataFrame, answers: pd.DataFrame) -> dict[str, float]:
    """How well one benchmark's people agree on which items are hard. NaN where it cannot be said.

    `split_half` is the rank correlation between random halves. `reliability` steps it up to all
    of them (Spearman-Brown), and its root, `ceiling`, is the most that anything can be expected to
    correlate with their rates. `one_person` is one person's correlation with all the others.
    """
    known = rates[rates["human_n"] >= 2].set_index("id")
    named = answers[(answers["person"] != "") & (known.index.get_indexer(answers["id"]) >= 0)]
    covered = named.groupby("id")["count"].sum().reindex(known.index) >= known["human_n"]

    def agreement(half: bool) -> float:
        splits = _by_person(named, half) if covered.all() else _by_vote(known, half)
        found = [r for pair in splits if not np.isnan(r := rank_correlation(*pair)["spearman"])]
        return float(np.mean(found)) if found else np.nan

    split_half, one_person = (agreement(True), agreement(False)) if len(known) else (np.nan,) * 2
    whole = float(2 * np.maximum(split_half, 0) / (1 + np.maximum(split_half, 0)))
    return {
        "split_half": split_half,
        "reliability": whole,
        "ceiling": whole**0.5,
        "one_person": one_person,
    }


def _by_person(answers: pd.DataFrame, half: bool) -> Iterator[tuple[Floats, Floats]]:
    """A person's answers stay together, as an able person lifts all the rates of their half."""
    rng = np.random.default_rng(0)
    (person, persons), (item, _) = (pd.factorize(answers[c], sort=True) for c in ("person", "id"))
    count, correct = answers["count"].to_numpy(float), answers["correct"].to_numpy(float)
    for _ in range(SPLITS):
        inside = (rng.permutation(len(persons)) < (len(persons) // 2 if half else 1))[person]
        sides = [count * inside, count * ~inside]
        sizes = np.array([np.bincount(item, side) for side in sides])
        right = np.array([np.bincount(item, side * correct) for side in sides])
        both = sizes.all(axis=0)
        first, second = right[:, both] / sizes[:, both]
        yield first, second


def _by_vote(rates: pd.DataFrame, half: bool) -> Iterator[tuple[Floats, Floats]]:
    rng = np.random.default_rng(0)
    total = rates["human_n"].clip(upper=1e8).to_numpy().astype(int)  # numpy draws from under 1e9
    right = np.rint(rates["human_accuracy"].to_numpy() * total).astype(int)
    size = total // 2 if half else np.ones_like(total)
    for _ in range(SPLITS):
        drawn = rng.hypergeometric(right, total - right, size)
        yield drawn / size, (right - drawn) / (total - size)


def respondents(rates: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """One benchmark's people as cells: id, person, rate, trials. The nameless are one `CROWD`."""
    persons = answers["person"].nunique()
    if persons > MOST_PERSONS or persons * len(rates) > MOST_CELLS:
        answers = answers.assign(person=CROWD)
    cells = _tally(answers, ["id", "person"]).reset_index()
    answered = rates["id"].map(cells.groupby("id")["trials"].sum()).astype(float)
    has_crowd = pd.Index(cells["id"][cells["person"] == CROWD]).get_indexer(rates["id"]) >= 0
    stated = rates[~(answered >= rates["human_n"]) & ~has_crowd]
    crowd = pd.DataFrame(
        {
            "id": stated["id"],
            "person": CROWD,
            "rate": stated["human_accuracy"],
            "trials": stated["human_n"].fillna(ASSUMED_CROWD),
        }
    )
    return pd.concat([cells, crowd], ignore_index=True)


def shared_errors(scores: pd.DataFrame, answers: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """One row for each model and item on which both it and some people picked a wrong option.

    `agreement` is the share of those people who picked what the model did, and `chance` is that of
    a blind pick among the wrong options. Items with only one wrong option tell nothing.
    """
    wrong_options = items["n_options"] - items["answer"].str.count("/") - 1
    telling = items.assign(chance=1 / wrong_options).loc[wrong_options > 1, [*ITEM, "chance"]]
    erred = answers[(answers["correct"] == 0) & (answers["chosen"] != "") & (answers["count"] > 0)]
    votes = erred.groupby([*ITEM, "chosen"])["count"].sum()
    shares = (votes / votes.groupby(ITEM).transform("sum")).reset_index(name="agreement")
    picks = scores.loc[(scores["status"] == "wrong") & (scores["chosen"] != "")]
    return (
        picks[[*ITEM, "model", "chosen"]]
        .merge(telling.merge(shares[ITEM].drop_duplicates()))
        .merge(shares, how="left")
        .fillna({"agreement": 0.0})
        .groupby(["benchmark", "model", "id"], sort=False)[["agreement", "chance"]]
        .mean()
        .reset_index()
    )
