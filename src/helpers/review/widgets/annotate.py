"""Answering items blind, and tagging them."""

from dataclasses import replace
from functools import partial

import ipywidgets as w

from helpers.book import Book
from helpers.records import LETTERS, Item
from helpers.review.failures import cards
from helpers.review.labels.item_labels import NO_ANSWER, answers_of, save_answer, save_tag, tags_of
from helpers.review.widgets.form import menu, text_box
from helpers.review.widgets.walk import Walk

REASONING_TYPES = ("deductive", "inductive", "analogical", "abductive")


class Answering(Walk):
    """A human baseline. Nothing that it sends to the browser tells the key or a verdict."""

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.letters = [self.button(letter, partial(self._answer, letter)) for letter in LETTERS]
        self.typed = text_box("Answer", "type it and press Enter", "400px")
        self.give_up = self.button("I cannot answer", partial(self._answer, NO_ANSWER))
        # Saved on Enter, and on leaving the box. Only Enter moves on: a click on Next does, too.
        self._entered = False
        self.typed.on_msg(self._note_enter)
        self.on_change(
            self.typed, lambda: self._answer(self.typed.value.strip(), move_on=self._entered)
        )
        self.handle(self._start)

    def _load(self) -> dict[str, str]:
        return answers_of(self.workspace, self.benchmark.value, self.person)

    def _card(self, item: Item) -> str:
        return cards.problem_card(item, self.media)

    def _controls(self, item: Item) -> list[w.Widget]:
        self._entered = False
        given = self.done.get(item.id, "")
        for button, response in [
            *zip(self.letters, LETTERS, strict=True),
            (self.give_up, NO_ANSWER),
        ]:
            button.button_style = "primary" if given == response else ""
        self.typed.value = "" if given == NO_ANSWER else given
        return [*(self.letters[: len(item.options)] or [self.typed]), self.give_up]

    def _note_enter(self, *_: object) -> None:
        self._entered = True  # the browser reports the key first, and then the text

    def _answer(self, response: str, *, move_on: bool = True) -> None:
        if not response or self.at == len(self.items):
            return
        item = self.items[self.at]
        save_answer(self.workspace, self.benchmark.value, item.id, self.person, response)
        self.done[item.id] = response
        self._open(self._first_open(self.at) if move_on else self.at)
        self.say("Saved.")


class Tagging(Walk):
    """One reasoning type, or any number of skills. Others' tags stay hidden, so as not to lead."""

    def __init__(self, book: Book) -> None:
        self.field = menu("Label", [("reasoning type", "reasoning_type"), ("skills", "skills")])
        super().__init__(book, self.field)
        self.tags: dict[str, w.ToggleButton] = {}
        self.own_tag = text_box("Own tag", "name it and press Enter")
        self.on_change(self.own_tag, self._add_tag)
        self.handle(self._start)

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

    def _card(self, item: Item) -> str:
        return cards.item_card(replace(item, skills=(), groups={}), self.media)

    def _controls(self, item: Item) -> list[w.Widget]:
        chosen = self.done.get(item.id, "").split(";")
        for tag, button in self.tags.items():
            button.value = tag in chosen
            button.button_style = "primary" if button.value else ""
        return [*self.tags.values(), self.own_tag]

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
