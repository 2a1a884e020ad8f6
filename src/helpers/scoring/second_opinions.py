"""Adding to the scores the verdicts of the study's judges and of its grader."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from helpers.conditions.templates import Templates
from helpers.models.calls import Completion
from helpers.records import Benchmark, Item, Reply
from helpers.scoring import grader, judge
from helpers.scoring.scorers import chosen_scorers, judge_columns
from helpers.study import Study


def is_phrase(item: Item) -> bool:
    return item.kind != "math" and not item.options


class SecondOpinions:
    """`ask` is `Book.ask`, and `replies` gives every reply in the order of the scores."""

    def __init__(
        self,
        study: Study,
        benchmarks: Mapping[str, Benchmark],
        templates: Templates,
        ask: Callable[..., list[Completion]],
        replies: Callable[[], Iterable[Reply]],
    ) -> None:
        self._study, self._benchmarks, self._templates = study, benchmarks, templates
        self._ask, self._replies = ask, replies
        self._items = {(name, item.id): item for name, b in benchmarks.items() for item in b.items}
        self._chosen = chosen_scorers(benchmarks, study)

    def add_judges(self, scores: pd.DataFrame) -> pd.DataFrame:
        """A column for each judge. Returns, by benchmark, its counts on replies and on controls."""
        scores["judge"], checks = float("nan"), []
        for model, column in judge_columns(self._study).items():
            phrases = self._rows_for(scores, column, is_phrase)
            ask = partial(self._ask, model, purpose="judge", brief=True)
            reasoning = None
            if self._study.judge_sees_reasoning:
                texts = map(judge.reasoning_of, self._texts(phrases.index))
                reasoning = pd.Series(list(texts), phrases.index, dtype="str")
            said = judge.judge_scores(
                phrases, self._items, ask, self._templates, reasoning=reasoning
            )
            scores[column] = self._with_rules(scores, column, said)
            for name, rows in phrases[phrases["extracted"] != ""].groupby("benchmark"):
                keys = list(filter(is_phrase, self._benchmarks[name].items))
                pairs = judge.control_pairs(keys)
                unreasoned = None if reasoning is None else [""] * len(pairs)
                control = judge.judge_pairs(pairs, ask, self._templates, reasoning=unreasoned)
                check = _check(said[rows.index], rows["rules"], pd.Series(control, dtype=float))
                checks.append({"benchmark": name, "judge": model, **check})
        return pd.DataFrame(checks)

    def add_grader(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The column `graded`. Returns the grader's rows for what the rules did not accept."""
        scores["graded"] = float("nan")
        if not self._study.grader:
            return pd.DataFrame(columns=["graded", "step"])
        rows = self._rows_for(scores, "graded", lambda item: True)
        doubtful = rows.index[rows["status"].isin(["unparsed", "wrong"])]
        ask = partial(self._ask, self._study.grader, purpose="grader", brief=True)
        second = grader.grade(self._texts(doubtful), self._items, ask, self._templates)
        second = second.set_index(doubtful)
        said = second["graded"].reindex(rows.index).astype(float).fillna(rows["rules"])
        scores["graded"] = self._with_rules(scores, "graded", said)
        return second

    def grader_cost(self, rows: pd.Index) -> str:
        """A sentence on what it would cost to have a grader read these replies."""
        return grader.grader_cost(self._texts(rows), self._items, self._templates, self._study)

    def _texts(self, rows: pd.Index) -> list[Reply]:
        return [reply for at, reply in enumerate(self._replies()) if at in rows]

    def _choosing(self, column: str) -> list[str]:
        return [name for name, chosen in self._chosen.items() if chosen == column]

    def _rows_for(
        self, scores: pd.DataFrame, column: str, fits: Callable[[Item], bool]
    ) -> pd.DataFrame:
        names = [*(self._study.judged or self._benchmarks), *self._choosing(column)]
        rows = scores[scores["final"] & (scores["status"] != "error")]
        rows = rows[rows["benchmark"].isin(names) & rows["rules"].notna()]
        keys = zip(rows["benchmark"], rows["id"], strict=True)
        return rows.loc[[fits(self._items[key]) for key in keys]]

    def _with_rules(self, scores: pd.DataFrame, column: str, said: pd.Series) -> pd.Series:
        """Where this is the chosen scorer, the rules stand for what it was not shown."""
        stands = scores["benchmark"].isin(self._choosing(column)) & ~scores.index.isin(said.index)
        return said.reindex(scores.index).mask(stands, scores["rules"])


def _check(said: pd.Series, by_rules: pd.Series, control: pd.Series) -> dict[str, Any]:
    judged = said.dropna()
    return {
        "n": len(judged),
        "unjudged": len(said) - len(judged),
        "agreement": (judged == by_rules[judged.index]).mean(),
        "accepts_exact": judged[by_rules[judged.index] == 1].mean(),
        "controls": control.count(),
        "false_accepts": control.mean(),
        "flagged": not control.mean() <= judge.MOST_FALSE_ACCEPTS,
    }
