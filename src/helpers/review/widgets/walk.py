"""Going through a benchmark's items, one at a time."""

import random
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import lru_cache

import ipywidgets as w
from IPython.display import display

from helpers.benchmarks.files.collected_answers import can_be_answered
from helpers.book import Book
from helpers.records import Benchmark, Item
from helpers.review.failures.media_tags import media_tag
from helpers.review.widgets.form import NEEDS_A_NAME, Form, framed, menu, row


class Walk(Form, ABC):
    """It starts at the first item that this person has not done."""

    LEFT_OUT = "lack their image"

    def __init__(self, book: Book, *settings: w.Widget) -> None:
        super().__init__(book.workspace, book)
        self.book = book
        self.items: list[Item] = []
        self.done: dict[str, str] = {}
        self.at = 0
        # An item and its controls come up together, so nothing is answered without its image.
        self.media = lru_cache(16)(media_tag)
        self._offered = {name: self._offer(one) for name, one in book.benchmarks.items()}
        order = sorted(self._offered, key=lambda name: not self._offered[name])
        self.benchmark = menu("Benchmark", [(book.names(name), name) for name in order])
        self.card, self.progress, self.notice = w.HTML(), w.HTML(), w.HTML()
        self.previous = self.button("Previous", lambda: self._open(self.at - 1))
        self.next = self.button("Next", lambda: self._open(self.at + 1))
        for control in (self.name, self.benchmark, *settings):
            self.on_change(control, self._start)
        self.settings = row(self.name, self.benchmark, *settings)
        moves = row(self.previous, self.next, self.progress, self.feedback)
        self.widget = framed(self.settings, self.notice, self.card, self.controls, moves)
        self.widget.layout.max_width = "900px"

    def _ipython_display_(self) -> None:
        display(self.widget)

    def _offer(self, benchmark: Benchmark) -> list[Item]:
        return list(filter(can_be_answered, benchmark.items))

    def _start(self) -> None:
        self.items, self.done, self.notice.value = [], {}, ""
        self._open(0)
        if not self.book.benchmarks:
            self.say("The study has no items.")
        elif not self.person:
            self.say(NEEDS_A_NAME)
        else:
            name = self.benchmark.value
            self.done = self._load()
            self.items = list(self._offered[name])
            if lacking := len(self.book.benchmarks[name].items) - len(self.items):
                self.notice.value = f"Items that {self.LEFT_OUT} are not offered: {lacking:,}."
            # People who stop early have then done a random sample, and all the same one.
            random.Random(name).shuffle(self.items)
            self._open(self._first_open(0))

    def _first_open(self, start: int) -> int:
        order = [*range(start, len(self.items)), *range(start)]
        return next((at for at in order if not self.done.get(self.items[at].id)), len(self.items))

    def _open(self, at: int, *, just_moved: bool = False) -> None:
        self.at = max(0, min(at, len(self.items)))
        self.previous.disabled, self.next.disabled = self.at == 0, self.at == len(self.items)
        self._draw()
        look, shown = "rb-just-moved" if just_moved else "rb-opened", self.items[self.at :][:1]
        self.renew(lambda: [self._controls(item).add_class(look) for item in shown])
        self._count()
        self.say("")

    def _draw(self) -> None:
        if self.at == len(self.items):
            self.card.value = "That was the last item." if self.items else ""
            return
        item = self.items[self.at]
        question = item.question or self.book.templates.fill("question", item)
        self.card.value = self._card(replace(item, question=question))

    def _count(self) -> None:
        done = sum(bool(self.done.get(item.id)) for item in self.items)
        place = f"Item {self.at + 1:,}. " * (self.at < len(self.items))
        self.progress.value = f"{place}Done: {done:,} of {len(self.items):,}." * bool(self.items)

    @abstractmethod
    def _load(self) -> dict[str, str]:
        """What this person has saved so far, by id."""

    @abstractmethod
    def _card(self, item: Item) -> str: ...

    @abstractmethod
    def _controls(self, item: Item) -> w.Widget:
        """New controls, set to what this person has said of the item."""
