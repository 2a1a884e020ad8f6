"""A study's replies with all that is known of each: its item, its verdicts and its labels."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from helpers.benchmarks.files.collected_answers import person_key
from helpers.book import Book
from helpers.conditions import baseline_of
from helpers.records import Item, Reply
from helpers.review.labels import Label, attach, fingerprint, read_labels, save_label
from helpers.review.labels.reply_labels import IDENTITY
from helpers.stats.accuracy import plain


@dataclass(frozen=True)
class Case:
    item: Item
    reply: Reply
    score: Mapping[str, Any]  # its row of the scores frame
    labels: Sequence[Label]
    verdicts: Mapping[str, bool] = field(default_factory=dict)  # by each scorer that has one
    names: Callable[[str], str] = str  # as printed


def verdict_of_people(labels: Sequence[Label]) -> bool | None:
    """What most of those who gave a verdict say. A tie says nothing."""
    votes = sum(
        2 * own.verdict - 1 for own in labels if own.by == "person" and own.verdict is not None
    )
    return votes > 0 if votes else None


class Casebook:
    """A row is a reply's index in `book.scores(all_turns=True)` and `book.replies()`."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.scorers = {column: label for label, column in book.scorers.items()}
        self.coded = book.scores(all_turns=True, categorical=True)
        self.names = book.names
        self.scored_by = lru_cache(2)(self._scored_by)
        kept = read_labels(book.workspace)
        # As they stood when the book was opened. `labels` follows what is saved afterwards.
        self.attached = attach(
            kept, self.coded, lambda: book.replies(["response"])["response"], book.item
        )
        self.labels: dict[int, list[Label]] = defaultdict(list)
        for record in self.attached.to_dict("records"):
            verdict = None if pd.isna(record["verdict"]) else int(record["verdict"])
            self.labels[record["reply"]].append(Label(**record | {"verdict": verdict}))
        self.unattached = len(kept) - len(self.attached)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return plain(self.coded)

    @cached_property
    def replies(self) -> pd.DataFrame:
        return self.book.replies()

    @cached_property
    def baselines(self) -> dict[str, dict[str, str]]:
        """What each condition is compared with, by benchmark."""
        usual = {c: baseline_of(c, self.book.study) for c in self.coded["condition"].unique()}
        return {
            name: usual | {c.condition: c.baseline for c in b.extras.get("comparisons", [])[::-1]}
            for name, b in self.book.benchmarks.items()
        }

    def _scored_by(self, scorer: str) -> pd.DataFrame:
        """The scores with this column's verdicts in force. "" leaves the study's choice."""
        if not scorer:
            return self.coded
        said, status = self.coded[scorer], self.scores["status"]
        status = status.mask(status.isin(["correct", "error"]), "wrong").mask(said == 1, "correct")
        status = status.mask(said.isna() | (self.replies["error"].loc[said.index] != ""), "error")
        return self.coded.assign(status=status, correct=(said == 1).astype(int), scorer=scorer)

    def case(self, row: int, scorer: str = "") -> Case:
        return self._case(self.replies.loc[row], scorer)

    def cases(self, rows: Sequence[int]) -> list[Case]:
        """Only these replies are read: all the text may be gigabytes."""
        return [self._case(stored) for _, stored in self.book.replies(rows=rows).iterrows()]

    def _case(self, stored: pd.Series, scorer: str = "") -> Case:
        row, values = stored.name, stored.replace({float("nan"): None}).to_dict()
        reply = Reply(**values | {"options": tuple(values["options"])})
        item = self.book.item(reply.benchmark, reply.id)
        score = self.scored_by(scorer).loc[row].to_dict()
        said = {label: self.coded.at[row, column] for column, label in self.scorers.items()}
        verdicts = {label: bool(value) for label, value in said.items() if pd.notna(value)}
        return Case(item, reply, score, self.labels.get(row, []), verdicts, self.names)

    def label_of(self, row: int, person: str) -> Label | None:
        by_people = (own for own in self.labels.get(row, []) if own.by == "person")
        return next(
            (own for own in by_people if person_key(own.labeller) == person_key(person)), None
        )

    def label(self, row: int, person: str, **says: Any) -> None:
        """Save what `person` says of a reply, in place of what they said before."""
        case = self.case(row)
        identity = {name: getattr(case.reply, name) for name in IDENTITY}
        mark = fingerprint(case.item, case.reply.response)
        label = Label(**identity, fingerprint=mark, labeller=person, **says)
        save_label(self.book.workspace, label)
        others = [other for other in case.labels if other is not self.label_of(row, person)]
        self.labels[row] = others + [label] * label.says_something()
