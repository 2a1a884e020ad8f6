"""Which replies a filter selects. The slow work is done once, so that each step is quick."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.review.failures import failure_patterns
from helpers.review.failures.casebook import Casebook
from helpers.scoring.frames import TRIAL

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

NOT_CORRECT = "not correct"
LABEL_FILTERS = ("not labelled by me", "labelled by me", "labelled by anyone", "overruled")
_COLUMNS = [*TRIAL, "turn", "status"]


@dataclass(frozen=True)
class Filter:
    """An empty field selects everything."""

    benchmark: str = ""
    model: str = ""
    condition: str = ""
    skill: str = ""
    status: str = ""
    pattern: str = ""
    labels: str = ""
    text: str = ""
    all_turns: bool = False
    labeller: str = ""  # who "me" is


class Finder:
    def __init__(self, casebook: Casebook) -> None:
        self._casebook = casebook
        book, scores = casebook.book, casebook.scores
        self._codes: dict[str, Rows] = {}
        self.choices: dict[str, list[str]] = {}
        for column in _COLUMNS:
            self._codes[column], names = pd.factorize(scores[column], sort=column == "turn")
            self.choices[column] = names.tolist()
        self._final: Mask = scores["final"].to_numpy()

        self._item_codes, keys = pd.MultiIndex.from_frame(scores[["benchmark", "id"]]).factorize()
        self._items = [book.item(*key) for key in keys]
        self.choices["skill"] = sorted({skill for item in self._items for skill in item.skills})
        texts = (
            (i.id, i.context, i.question, i.answer, i.caption, i.transcript, *i.options, *groups)
            for i in self._items
            for groups in [i.groups.values()]
        )
        self._item_texts = pd.Series(map("\n".join, texts), dtype="str")
        self._with_text = lru_cache(8)(self._search)

        last = scores[self._final]
        people = failure_patterns.people_accuracy(book.items(), book.humans())
        baselines = {name: b.extras.get("baselines", {}) for name, b in book.benchmarks.items()}
        found = {
            "all models wrong": failure_patterns.all_models_wrong(last),
            "people right, models wrong": failure_patterns.people_right_models_wrong(last, people),
            "flipped by an ablation": failure_patterns.flipped_by_ablation(last, baselines),
            "scorers disagree": failure_patterns.scorers_disagree(last),
        }
        self.patterns: dict[str, Mask] = {
            name: marks.reindex(scores.index, fill_value=False).to_numpy(dtype=bool)
            for name, marks in found.items()
        }

    def find(self, wanted: Filter) -> Rows:
        keep = np.ones_like(self._final) if wanted.all_turns else self._final.copy()
        for column in ("benchmark", "model", "condition"):
            if value := getattr(wanted, column):
                keep &= self._equal(column, value)
        if wanted.status == NOT_CORRECT:  # an error is no answer, and so no failure
            keep &= ~self._equal("status", "correct") & ~self._equal("status", "error")
        elif wanted.status:
            keep &= self._equal("status", wanted.status)
        if wanted.skill:
            keep &= self._of_items([wanted.skill in item.skills for item in self._items])
        if wanted.pattern:
            keep &= self.patterns[wanted.pattern]
        if wanted.labels:
            keep &= self._labelled(wanted.labels, wanted.labeller)
        if text := wanted.text.strip():
            keep &= self._with_text(text)
        return np.flatnonzero(keep)

    def siblings(self, row: int, differing: str) -> Rows:
        """`row` and the replies to its item that differ from it in model, condition, repeat or
        turn. Another model or condition is shown by its last turn, of this repeat if it has one.
        """
        same = self._item_codes == self._item_codes[row]
        fixed = ["model", "condition"] + ["repeat"] * (differing == "turn")
        for column in fixed:
            if column != differing:
                same &= self._codes[column] == self._codes[column][row]
        if differing != "turn":
            same &= self._final
        rows = np.union1d(np.flatnonzero(same), [row])
        repeats = self._codes["repeat"]
        rows = rows[np.lexsort((repeats[rows] != repeats[row], rows != row))]
        _, first = np.unique(self._codes[differing][rows], return_index=True)
        return rows[first]

    def _equal(self, column: str, value: str) -> Mask:
        names = self.choices[column]
        return np.asarray(self._codes[column] == (names.index(value) if value in names else -1))

    def _of_items(self, marks: list[bool]) -> Mask:
        return np.array(marks, dtype=bool)[self._item_codes]

    def _search(self, text: str) -> Mask:
        replies = self._casebook.replies
        item, response, reasoning = (
            column.str.contains(text, case=False, regex=False).to_numpy(dtype=bool)
            for column in (self._item_texts, replies["response"], replies["reasoning"])
        )
        return np.asarray(item[self._item_codes] | response | reasoning)

    def _labelled(self, which: str, me: str) -> Mask:
        casebook, marks = self._casebook, np.zeros_like(self._final)
        for row, labels in casebook.labels.items():
            if which == "overruled":
                marks[row] = any(own.verdict is not None and own.by == "person" for own in labels)
            else:
                marks[row] = bool(casebook.label_of(row, me) if which.endswith("me") else labels)
        return ~marks if which.startswith("not") else marks
