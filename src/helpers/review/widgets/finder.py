"""Which replies a filter selects. The slow work is done once, so that each step is quick."""

from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import UserError, suggest
from helpers.review.failures import failure_patterns
from helpers.review.failures.casebook import Casebook
from helpers.scoring import STATUSES
from helpers.scoring.frames import TRIAL

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

NOT_CORRECT = "not correct"
LABEL_FILTERS = ("not labelled by me", "labelled by me", "labelled by anyone", "overruled")
_EXACT = ("benchmark", "model", "condition", "rule", "id")
_OF_THE_SERVER = ("token", "theme", "template")  # in the page's address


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
    rule: str = ""
    id: str = ""
    grouping: str = ""
    group: str = ""
    scorer: str = ""  # a column of the scores, in place of each benchmark's chosen scorer
    baseline: str = ""  # only replies whose verdict is the opposite under this condition

    def query(self) -> str:
        said = asdict(self) | {"labeller": "", "all_turns": "1" * self.all_turns}
        return urlencode({name: value for name, value in said.items() if value})


def parse_query(query: str) -> dict[str, str]:
    """ "model=a&condition=cot" by key, as in the page's address or on its own."""
    pairs = parse_qsl(query.strip().strip("\"'").lstrip("?"), keep_blank_values=True)
    return {name: value for name, value in pairs if name not in _OF_THE_SERVER}


class Finder:
    def __init__(self, casebook: Casebook) -> None:
        self._casebook = casebook
        book, scores = casebook.book, casebook.scores
        self._codes: dict[str, Rows] = {}
        self.choices: dict[str, list[str]] = {}
        for column in [*_EXACT, "repeat", "turn"]:
            values = scores.get(column, pd.Series("", scores.index))
            self._codes[column], names = pd.factorize(values, sort=column in ("repeat", "turn"))
            self.choices[column] = names.tolist()
        self._final: Mask = scores["final"].to_numpy()
        # Turns are asked in rounds and stored so. They are read one conversation at a time.
        self._order = np.lexsort((scores["turn"], scores.groupby(TRIAL, sort=False).ngroup()))

        self._item_codes, keys = pd.MultiIndex.from_frame(scores[["benchmark", "id"]]).factorize()
        items = [book.item(*key) for key in keys]
        self.choices["skill"] = sorted({skill for item in items for skill in item.skills})
        texts = (
            (i.id, i.context, i.question, i.answer, i.caption, i.transcript, *i.options, *groups)
            for i in items
            for groups in [i.groups.values()]
        )
        self._item_texts = pd.Series(map("\n".join, texts), dtype="str")
        groups = book.groups()
        groups["item"] = keys.get_indexer(pd.MultiIndex.from_frame(groups[["benchmark", "id"]]))
        self._groups = groups[groups["item"] >= 0]
        self._people = failure_patterns.people_accuracy(book.items(), book.humans())

        self._with_text = lru_cache(8)(self._search)
        self._patterns_by = lru_cache(4)(self._patterns)
        self.patterns = self._patterns_by("")

    def offered(self, benchmark: str = "", grouping: str = "") -> dict[str, list[str]]:
        """The values that each menu can take for a benchmark, or for all."""
        rows = self._equal("benchmark", benchmark) if benchmark else np.ones_like(self._final)
        scores, groups = self._casebook.scores, self._groups
        groups = groups[groups["benchmark"] == benchmark] if benchmark else groups
        found = {
            name: [self.choices[name][at] for at in np.unique(self._codes[name][rows])]
            for name in ("model", "condition", "rule")
        }
        scorers = self._casebook.scorers
        seen = set(scores["status"][rows].unique()) if benchmark else STATUSES
        return {
            "benchmark": self.choices["benchmark"],
            **found,
            "rule": sorted(filter(None, found["rule"])),
            "status": [NOT_CORRECT, *(status for status in STATUSES if status in seen)],
            "pattern": [n for n, at in self.patterns.items() if not benchmark or at[rows].any()],
            "labels": list(LABEL_FILTERS),
            "scorer": [column for column in scorers if scores[column][rows].notna().any()],
            "baseline": found["condition"] if len(found["condition"]) > 1 else [],
            "skill": sorted(groups.loc[groups["grouping"] == "skill", "group"].unique()),
            "grouping": sorted(groups["grouping"].unique()),
            "group": sorted(groups.loc[groups["grouping"] == grouping, "group"].unique()),
        }

    def checked(self, wanted: dict[str, str]) -> Filter:
        """A filter that names what the study lacks is an error, and not an empty list."""
        known = [field.name for field in fields(Filter) if field.name != "labeller"]
        offered = self.offered(wanted.get("benchmark", ""), wanted.get("grouping", ""))
        offered |= {"status": [NOT_CORRECT, *STATUSES], "pattern": list(self.patterns)}
        for name, value in sorted(wanted.items(), key=lambda pair: pair[0] != "benchmark"):
            if name not in known:
                raise UserError(f'There is no filter "{name}". {suggest(name, known)}')
            if value and value not in offered.get(name, [value]):
                raise UserError(f'There is no {name} "{value}". {suggest(value, offered[name])}')
        all_turns = wanted.get("all_turns", "").lower() not in ("", "0", "false")
        return Filter(**{**wanted, "all_turns": all_turns})  # type: ignore[arg-type]

    def find(self, wanted: Filter) -> Rows:
        keep = np.ones_like(self._final) if wanted.all_turns else self._final.copy()
        for column in _EXACT:
            if value := getattr(wanted, column):
                keep &= self._equal(column, value)
        scores = self._casebook.scored_by(wanted.scorer)
        if wanted.status == NOT_CORRECT:  # an error is no answer, and so no failure
            keep &= ~scores["status"].isin(["correct", "error"]).to_numpy()
        elif wanted.status:
            keep &= (scores["status"] == wanted.status).to_numpy()
        for grouping, group in [("skill", wanted.skill), (wanted.grouping, wanted.group)]:
            if group:
                within = (self._groups["grouping"] == grouping) & (self._groups["group"] == group)
                keep &= np.isin(self._item_codes, self._groups.loc[within, "item"])
        if wanted.pattern:
            keep &= self._patterns_by(wanted.scorer)[wanted.pattern]
        if wanted.baseline:
            against = dict.fromkeys(self.choices["condition"], wanted.baseline)
            own = dict.fromkeys(self.choices["benchmark"], against)
            near = self._final & np.isin(self._item_codes, self._item_codes[keep])
            keep &= self._mask(failure_patterns.flipped_by_ablation(scores[near], own))
        if wanted.labels:
            keep &= self._labelled(wanted.labels, wanted.labeller)
        if text := wanted.text.strip():
            keep &= self._with_text(text)
        return self._order[keep[self._order]]

    def siblings(self, row: int, differing: str) -> Rows:
        """`row` and the replies to its item that differ from it in "model", "condition", "repeat",
        "turn", or "run": both model and condition. Each is the last turn, of this repeat if there
        is one. A model that was not run under this condition is shown under another.
        """
        fixed = {
            "turn": ["model", "condition", "repeat"],
            "repeat": ["model", "condition"],
            "condition": ["model"],
        }
        same = self._item_codes == self._item_codes[row]
        for column in fixed.get(differing, []):
            same &= self._codes[column] == self._codes[column][row]
        rows = np.union1d(np.flatnonzero(same & (self._final | (differing == "turn"))), [row])
        repeat, condition = self._codes["repeat"], self._codes["condition"]
        not_base = ~self._equal("condition", self._casebook.book.study.baseline)[rows]
        unlike = [codes[rows] != codes[row] for codes in (repeat, condition)]
        rows = rows[np.lexsort((unlike[0], condition[rows], not_base, unlike[1], rows != row))]
        columns = ["model", "condition"] if differing == "run" else [differing]
        keys = np.column_stack([self._codes[column][rows] for column in columns])
        return rows[np.unique(keys, axis=0, return_index=True)[1]]

    def _patterns(self, scorer: str) -> dict[str, Mask]:
        casebook, people = self._casebook, self._people
        last = casebook.scored_by(scorer)[self._final]
        # "strict" asks for a form of words, so it differs from the rest all the time.
        scorers = {"correct", *casebook.scorers} - {"strict"}
        found = {
            "all models wrong": failure_patterns.all_models_wrong(last),
            "people right, models wrong": failure_patterns.people_right_models_wrong(last, people),
            "flipped by an ablation": failure_patterns.flipped_by_ablation(
                last, casebook.baselines
            ),
            "scorers disagree": failure_patterns.scorers_disagree(last, scorers),
        }
        return {name: self._mask(marks) for name, marks in found.items()}

    def _mask(self, marks: pd.Series) -> Mask:
        return np.asarray(marks.reindex(self._casebook.scores.index, fill_value=False), bool)

    def _equal(self, column: str, value: str) -> Mask:
        names = self.choices[column]
        return np.asarray(self._codes[column] == (names.index(value) if value in names else -1))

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
