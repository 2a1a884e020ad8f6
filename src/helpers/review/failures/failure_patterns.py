"""Patterns worth a look. Each marks the rows of a scores frame, of last turns, that show it."""

from collections.abc import Iterable, Mapping

import pandas as pd

from helpers.conditions import CONDITIONS
from helpers.stats.accuracy import joined, plain, verdicts_of

SCORERS = ["correct", "lenient", "published", "judge", "graded"]
_ITEM = ["benchmark", "id"]


def all_models_wrong(scores: pd.DataFrame) -> pd.Series:
    """Two or more models answered the item under this condition, and no reply was right."""
    right = verdicts_of(scores, "correct")
    answered = scores.assign(right=right, model=scores["model"].where(right.notna()))
    peers = answered.groupby([*_ITEM, "condition"], sort=False)
    several = peers["model"].transform("nunique") > 1
    return (right == 0) & several & (peers["right"].transform("max") == 0)


def people_right_models_wrong(scores: pd.DataFrame, people: pd.Series) -> pd.Series:
    """Failures on items that most people get right, and most replies under this condition wrong."""
    right = verdicts_of(scores, "correct")
    peers = scores.assign(right=right).groupby([*_ITEM, "condition"], sort=False)
    easy = pd.MultiIndex.from_frame(scores[_ITEM]).isin(people.index[people > 0.5])
    return (right == 0) & easy & (peers["right"].transform("mean") < 0.5)


def flipped_by_ablation(scores: pd.DataFrame, own: Mapping[str, Mapping[str, str]]) -> pd.Series:
    """The model's verdict is the opposite of the one it got under the condition's baseline.

    With repeats, the verdicts compared are those of most repeats. `own` holds, by benchmark, the
    baselines of conditions that came with its published replies.
    """
    keys = [*_ITEM, "model", "condition"]
    trials = scores[keys].assign(right=verdicts_of(scores, "correct"))
    repeats = trials.groupby(keys, sort=False)["right"]
    runs = plain(trials[["benchmark", "condition"]].drop_duplicates())
    runs["baseline"] = [
        own.get(benchmark, {}).get(name, CONDITIONS.get(name, CONDITIONS["base"]).baseline)
        for benchmark, name in runs.itertuples(index=False)
    ]
    under_baseline = trials[keys].assign(condition=joined(trials, runs)["baseline"].array)
    before = under_baseline.join(repeats.mean(), on=keys)["right"]
    after = repeats.transform("mean")
    gained = (before < 0.5) & (after > 0.5) & (trials["right"] == 1)
    return gained | (before > 0.5) & (after < 0.5) & (trials["right"] == 0)


def scorers_disagree(scores: pd.DataFrame, columns: Iterable[str] = SCORERS) -> pd.Series:
    """Of the scorers that gave this reply a verdict, some call it right and some wrong."""
    verdicts = scores[[name for name in columns if name in scores]].astype(float)
    return (verdicts.max(axis=1) > verdicts.min(axis=1)) & (scores["status"] != "error")


def people_accuracy(items: pd.DataFrame, humans: pd.DataFrame) -> pd.Series:
    """The share of people right, by benchmark and id: from their answers, else as the item says."""
    votes = humans.assign(right=humans["correct"] * humans["count"])
    totals = votes.groupby(_ITEM)[["right", "count"]].sum()
    stated = items.set_index(_ITEM)["human_accuracy"]
    return (totals["right"] / totals["count"]).reindex(stated.index).fillna(stated).dropna()
