"""Going through a benchmark's items, one at a time."""

import random
from abc import ABC, abstractmethod
from dataclasses import replace

import ipywidgets as w
from IPython.display import display

from helpers.book import Book
from helpers.records import Item
from helpers.review.failures import cards
from helpers.review.widgets.form import NEEDS_A_NAME, Form, menu, row
from helpers.review.widgets.media_loader import MediaLoader


class Walk(Form, ABC):
    """It starts at the first item that this person has not done."""

    def __init__(self, book: Book, *settings: w.Widget) -> None:
        super().__init__(book.workspace)
        self.book = book
        self.items: list[Item] = []
        self.done: dict[str, str] = {}
        self.at = 0
        self.media = MediaLoader(lambda: self.handle(self._draw))
        self.benchmark = menu("Benchmark", list(book.benchmarks))
        self.card, self.progress, self.controls = w.HTML(), w.HTML(), row()
        self.previous = self.button("Previous", lambda: self._open(self.at - 1))
        self.next = self.button("Next", lambda: self._open(self.at + 1))
        for control in (self.name, self.benchmark, *settings):
            self.on_change(control, self._start)
        self.widget = w.VBox(
            [
                w.HTML(cards.style(), layout={"display": "none"}),
                row(self.name, self.benchmark, *settings),
                self.card,
                self.controls,
                row(self.previous, self.next, self.progress, self.feedback),
            ],
            layout={"max_width": "860px"},
        )

    def _ipython_display_(self) -> None:
        display(self.widget)

    def _start(self) -> None:
        self.items, self.done = [], {}
        self._open(0)
        if not self.book.benchmarks:
            self.say("The study has no items.")
        elif not self.person:
            self.say(NEEDS_A_NAME)
        else:
            self.done = self._load()
            self.items = list(self.book.benchmarks[self.benchmark.value].items)
            # People who stop early have then done a random sample, and all the same one.
            random.Random(self.benchmark.value).shuffle(self.items)
            self._open(self._first_open(0))

    def _first_open(self, start: int) -> int:
        order = [*range(start, len(self.items)), *range(start)]
        return next((at for at in order if not self.done.get(self.items[at].id)), len(self.items))

    def _open(self, at: int) -> None:
        self.at = max(0, min(at, len(self.items)))
        self.previous.disabled, self.next.disabled = self.at == 0, self.at == len(self.items)
        self.say("")
        self.media.drop_waiting()
        self._draw()
        with self.quietly():
            is_open = self.at < len(self.items)
            self.controls.children = self._controls(self.items[self.at]) if is_open else []
        self._count()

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
    def _controls(self, item: Item) -> list[w.Widget]:
        """Set to what this person has said of the item."""
