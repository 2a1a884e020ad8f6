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
from helpers.stats.accuracy import plain
from helpers.stats.clusters import codes_of, first_rows

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

NOT_CORRECT = "not correct"
LABEL_FILTERS = ("not labelled by me", "labelled by me", "labelled by anyone", "overruled")
_EXACT = ("benchmark", "model", "condition", "rule", "id")
_SHARED = {"turn": TRIAL, "repeat": ["model", "condition"], "condition": ["model"]}  # by siblings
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
        book, scores = casebook.book, casebook.coded
        self._scores = scores.assign(rule=scores.get("rule", ""))  # the first release had none
        self._replies = casebook.replies  # read now, as a later build may replace the file
        self._final: Mask = scores["final"].to_numpy()
        # Turns are asked in rounds and stored so. They are read one conversation at a time.
        self._order = np.lexsort((scores["turn"], codes_of(scores, TRIAL)))

        self._item_codes = codes_of(scores, ["benchmark", "id"])
        keys = plain(scores[["benchmark", "id"]].iloc[first_rows(self._item_codes)])
        items = map(book.item, keys["benchmark"], keys["id"])
        texts = (
            (i.id, i.context, i.question, i.answer, i.caption, i.transcript, *i.options, *groups)
            for i in items
            for groups in [i.groups.values()]
        )
        self._item_texts = pd.Series(map("\n".join, texts), dtype="str")
        self._groups = book.groups().merge(keys.assign(item=range(len(keys))))
        self._people = failure_patterns.people_accuracy(book.items(), book.humans())

        self._with_text = lru_cache(8)(self._search)
        self._patterns_by = lru_cache(4)(self._patterns)
        self.patterns = self._patterns_by("")
        self.offered = lru_cache(16)(self._offered)
        self.choices = self.offered()

    def _offered(self, benchmark: str = "", grouping: str = "") -> dict[str, list[str]]:
        """The values that each menu can take for a benchmark, or for all."""
        rows = self._equal("benchmark", benchmark) if benchmark else np.ones_like(self._final)
        scores = self._scores[rows]
        groups = self._groups[self._groups["item"].isin(self._item_codes[rows])]
        conditions = list(scores["condition"].unique())
        seen = set(scores["status"].unique()) if benchmark else STATUSES
        return {
            "benchmark": list(self._scores["benchmark"].unique()),
            "model": list(scores["model"].unique()),
            "condition": conditions,
            "rule": sorted(filter(None, scores["rule"].unique())),
            "status": [NOT_CORRECT, *(status for status in STATUSES if status in seen)],
            "pattern": [n for n, at in self.patterns.items() if not benchmark or at[rows].any()],
            "labels": list(LABEL_FILTERS),
            "scorer": [name for name in self._casebook.scorers if scores[name].notna().any()],
            "baseline": conditions if len(conditions) > 1 else [],
            "skill": sorted(groups.loc[groups["grouping"] == "skill", "group"].unique()),
            "grouping": sorted(groups["grouping"].unique()),
            "group": sorted(groups.loc[groups["grouping"] == grouping, "group"].unique()),
        }

    def checked(self, wanted: dict[str, str]) -> Filter:
        """A filter that names what the study lacks is an error, and not an empty list."""
        known = [field.name for field in fields(Filter) if field.name != "labeller"]
        offered = self.offered(wanted.get("benchmark", ""), wanted.get("grouping", ""))
        offered = offered | {"status": [NOT_CORRECT, *STATUSES], "pattern": list(self.patterns)}
        for name, value in sorted(wanted.items(), key=lambda pair: pair[0] != "benchmark"):
            if name not in known:
                raise UserError(f'There is no filter "{name}". {suggest(name, known)}')
            if value and value not in offered.get(name, [value]):
                raise UserError(f'There is no {name} "{value}". {suggest(value, offered[name])}')
        if (id_ := wanted.get("id")) and not self._equal("id", id_).any():
            raise UserError(f'There is no id "{id_}". The filter "text" finds a part of one.')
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
        peers = self._scores[self._item_codes == self._item_codes[row]]
        peers = plain(peers[peers["final"] | (differing == "turn") | (peers.index == row)])
        unlike = peers[TRIAL] != peers.loc[row, TRIAL]
        order = {name: peers[name].map(self.choices[name].index) for name in ("model", "condition")}
        not_base = peers["condition"] != self._casebook.book.study.baseline
        # The last counts most: this reply, then this condition, the baseline, any, and this repeat.
        faults = unlike["repeat"], order["condition"], not_base, unlike["condition"]
        best = peers.assign(**order).iloc[np.lexsort([*faults, peers.index != row])]
        best = best[~unlike.loc[best.index, _SHARED.get(differing, [])].any(axis=1)]
        apart = ["model", "condition"] if differing == "run" else [differing]
        return np.asarray(best.drop_duplicates(apart).sort_values(apart).index)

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
        return np.asarray(marks.reindex(self._scores.index, fill_value=False), bool)

    def _equal(self, column: str, value: str) -> Mask:
        return np.asarray(self._scores[column] == value)

    def _search(self, text: str) -> Mask:
        item, response, reasoning = (
            column.str.contains(text, case=False, regex=False).to_numpy(dtype=bool)
            for column in (self._item_texts, self._replies["response"], self._replies["reasoning"])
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
