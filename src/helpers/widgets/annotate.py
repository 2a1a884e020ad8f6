"""Going through a benchmark's items: to answer them blind, or to tag them."""

import random
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial

import ipywidgets as w
from IPython.display import display

from helpers.book import Book
from helpers.failures import cards
from helpers.labels.items import NO_ANSWER, answers_of, save_answer, save_tag, tags_of
from helpers.records import LETTERS, Item
from helpers.widgets.form import NEEDS_A_NAME, Form, menu, row, text_box

REASONING_TYPES = ("deductive", "inductive", "analogical", "abductive")


class _Walk(Form, ABC):
    """One item at a time, starting at the first that this person has not done."""

    def __init__(self, book: Book, *settings: w.Widget) -> None:
        super().__init__(book.workspace)
        self.book = book
        self.items: list[Item] = []
        self.done: dict[str, str] = {}
        self.at = 0
        self.benchmark = menu("Benchmark", list(book.benchmarks))
        self.card, self.progress, self.controls = w.HTML(), w.HTML(), w.VBox()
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
        if self.at < len(self.items):
            item = self.items[self.at]
            question = item.question or self.book.templates.fill("question", item)
            with self.quietly():
                self._show(replace(item, question=question))
        else:
            self.card.value = "That was the last item." if self.items else ""
            self.controls.children = []
        self._count()

    def _count(self) -> None:
        done = sum(bool(self.done.get(item.id)) for item in self.items)
        place = f"Item {self.at + 1:,}. " * (self.at < len(self.items))
        self.progress.value = f"{place}Done: {done:,} of {len(self.items):,}." * bool(self.items)

    @abstractmethod
    def _load(self) -> dict[str, str]:
        """What this person has saved so far, by id."""

    @abstractmethod
    def _show(self, item: Item) -> None: ...


class Answering(_Walk):
    """A human baseline. Nothing that it sends to the browser tells the key or a verdict."""

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.letters = [self.button(letter, partial(self._answer, letter)) for letter in LETTERS]
        self.typed = text_box("Answer", "type it and press Enter", "400px")
        self.give_up = self.button("I cannot answer", partial(self._answer, NO_ANSWER))
        # Saved on Enter, and on leaving the box. Only Enter moves on: a click on Next does, too.
        self.on_change(self.typed, lambda: self._save(self.typed.value.strip()))
        self.typed.on_msg(lambda *_: self._handle(self._move_on))
        self._row = row()
        self._start()

    def _load(self) -> dict[str, str]:
        return answers_of(self.workspace, self.benchmark.value, self.person)

    def _show(self, item: Item) -> None:
        self.card.value = cards.problem_card(item)
        given = self.done.get(item.id, "")
        for button, response in [
            *zip(self.letters, LETTERS, strict=True),
            (self.give_up, NO_ANSWER),
        ]:
            button.button_style = "primary" if given == response else ""
        self.typed.value = "" if given == NO_ANSWER else given
        self._row.children = [*(self.letters[: len(item.options)] or [self.typed]), self.give_up]
        self.controls.children = [self._row]

    def _answer(self, response: str) -> None:
        self._save(response)
        self._move_on()

    def _save(self, response: str) -> None:
        if response and self.at < len(self.items):
            item = self.items[self.at]
            save_answer(self.workspace, self.benchmark.value, item.id, self.person, response)
            self.done[item.id] = response
            self._count()

    def _move_on(self) -> None:
        if self.at < len(self.items) and self.done.get(self.items[self.at].id):
            self._open(self._first_open(self.at))
            self.say("Saved.")


class Tagging(_Walk):
    """One reasoning type, or any number of skills. Others' tags stay hidden, so as not to lead."""

    def __init__(self, book: Book) -> None:
        self.field = menu("Label", [("reasoning type", "reasoning_type"), ("skills", "skills")])
        super().__init__(book, self.field)
        self.tags: dict[str, w.ToggleButton] = {}
        self.own_tag = text_box("Own tag", "name it and press Enter")
        self.on_change(self.own_tag, self._add_tag)
        self._row = row()
        self._start()

    def _load(self) -> dict[str, str]:
        done = tags_of(self.workspace, self.benchmark.value, self.person, self.field.value)
        benchmark = self.book.benchmarks[self.benchmark.value]
        if self.field.value == "skills":
            names = benchmark.extras.get("skill_names", {})
            known = [*names, *sorted({skill for item in benchmark.items for skill in item.skills})]
        else:
            stated = {item.groups.get("reasoning_type", "") for item in benchmark.items}
            names, known = {}, [*REASONING_TYPES, *sorted(stated)]
        self.tags = {}
        for tag in [*known, *";".join(done.values()).split(";")]:
            self._offer(tag, names.get(tag, tag))
        return done

    def _offer(self, tag: str, name: str) -> None:
        if tag and tag not in self.tags:
            self.tags[tag] = w.ToggleButton(description=name, layout={"width": "auto"})
            self.on_change(self.tags[tag], partial(self._toggle, tag))

    def _show(self, item: Item) -> None:
        self.card.value = cards.item_card(replace(item, skills=(), groups={}))
        chosen = self.done.get(item.id, "").split(";")
        for tag, button in self.tags.items():
            button.value = tag in chosen
            button.button_style = "primary" if button.value else ""
        self._row.children = [*self.tags.values(), self.own_tag]
        self.controls.children = [self._row]

    def _add_tag(self) -> None:
        tag = " ".join(self.own_tag.value.replace(";", ",").split())
        with self.quietly():
            self.own_tag.value = ""
        if tag:
            self._offer(tag, tag)
            self.tags[tag].value = True

    def _toggle(self, tag: str) -> None:
        item, several = self.items[self.at], self.field.value == "skills"
        chosen = [name for name, on in self.tags.items() if on.value and (several or name == tag)]
        value = ";".join(chosen)
        try:
            save_tag(
                self.workspace, self.benchmark.value, item.id, self.person, self.field.value, value
            )
            self.done[item.id] = value
        finally:
            self._open(self.at)
        self.say("Saved.")
