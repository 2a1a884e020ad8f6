"""A study's replies with all that is known of each: its item, its verdicts and its labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from helpers.book import Book
from helpers.records import Item, Reply
from helpers.review.labels import Label, attach, fingerprint, read_labels, save_label
from helpers.review.labels.reply_labels import IDENTITY


@dataclass(frozen=True)
class Case:
    item: Item
    reply: Reply
    score: Mapping[str, Any]  # its row of the scores frame
    labels: Sequence[Label]


class Casebook:
    """A row is a reply's index in `book.scores(all_turns=True)` and `book.replies()`."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.scores = book.scores(all_turns=True)
        self.replies = book.replies([field.name for field in fields(Reply)])
        kept = read_labels(book.workspace)
        # As they stood when the book was opened. `labels` follows what is saved afterwards.
        self.attached = attach(kept, self.scores, lambda: self.replies["response"], book.item)
        self.labels: dict[int, list[Label]] = defaultdict(list)
        for record in self.attached.to_dict("records"):
            verdict = None if pd.isna(record["verdict"]) else int(record["verdict"])
            self.labels[record["reply"]].append(Label(**record | {"verdict": verdict}))
        self.unattached = len(kept) - len(self.attached)

    def case(self, row: int) -> Case:
        values = self.replies.iloc[row].replace({float("nan"): None}).to_dict()
        reply = Reply(**values | {"options": tuple(values["options"])})
        item = self.book.item(reply.benchmark, reply.id)
        return Case(item, reply, self.scores.iloc[row].to_dict(), self.labels.get(row, []))

    def label_of(self, row: int, person: str) -> Label | None:
        labels = self.labels.get(row, [])
        return next((own for own in labels if (own.labeller, own.by) == (person, "person")), None)

    def label(self, row: int, person: str, **says: Any) -> None:
        """Save what `person` says of a reply, in place of what they said before."""
        case = self.case(row)
        identity = {name: getattr(case.reply, name) for name in IDENTITY}
        mark = fingerprint(case.item, case.reply.response)
        label = Label(**identity, fingerprint=mark, labeller=person, **says)
        save_label(self.book.workspace, label)
        others = [other for other in case.labels if other is not self.label_of(row, person)]
        self.labels[row] = others + [label] * label.says_something()
