"""Answering items blind, and tagging them."""

from dataclasses import replace
from functools import partial

import ipywidgets as w

from helpers.benchmarks.files.collected_answers import collected_answers, person_key
from helpers.book import Book
from helpers.records import LETTERS, Benchmark, Item
from helpers.review.failures import cards
from helpers.review.labels.item_labels import NO_ANSWER, save_answer, save_tag, tags_of
from helpers.review.widgets.form import checkbox, links, menu, row, text_box
from helpers.review.widgets.walk import Walk

REASONING_TYPES = ("deductive", "inductive", "analogical", "abductive")


def annotation_page(book: Book) -> w.VBox:
    """Both forms, under one name."""
    forms = Answering(book), Tagging(book)
    for form in forms:
        form.settings.children = form.settings.children[1:]
    tabs = w.Tab([form.widget for form in forms], titles=["Answer blind", "Tag items"])
    return w.VBox([links(), forms[0].name, tabs], layout={"max_width": "940px"})


class Answering(Walk):
    """A human baseline. Nothing that it sends to the browser tells the key or a verdict."""

    LEFT_OUT = "lack their image, or whose answers only the benchmark's authors can grade,"

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.widget.add_class("rb-answering")
        self._entered = self._several = False
        self.handle(self._start)

    def _offer(self, benchmark: Benchmark) -> list[Item]:
        return [] if benchmark.scorer and benchmark.cannot_ask else super()._offer(benchmark)

    def _load(self) -> dict[str, str]:
        benchmark = self.book.benchmarks[self.benchmark.value]
        self._several = any(item.options and "+" in item.answer for item in benchmark.items)
        answers, _ = collected_answers(benchmark, self.workspace)
        me = person_key(self.person)
        return {said.id: said.response for said in answers if person_key(said.person) == me}

    def _card(self, item: Item) -> str:
        return cards.problem_card(item, self.media)

    def _controls(self, item: Item) -> w.Widget:
        needed = [*item.images, None if item.transcript else item.audio]
        if any(self.media(part).failed for part in needed if part):
            return w.HTML("This item cannot be shown whole, so it takes no answer. Choose Next.")

        offered = "" if self._several else LETTERS[: len(item.options)]
        self.letters = [self.button(letter, partial(self._answer, letter)) for letter in offered]
        self.give_up = self.button("I cannot answer", partial(self._answer, NO_ANSWER))
        if not self.letters:
            hint = "one letter or several, as A+C" if item.options else "type it and press Enter"
            self.typed = typed = text_box("Answer", hint, "400px")
            # Saved on Enter, and on leaving the box. Only Enter moves on.
            self._entered = False
            typed.on_msg(self._note_enter)
            self.on_change(typed, partial(self._take_typed, item))
        self._mark(item)
        return row(*(self.letters or [self.typed]), self.give_up)

    def _mark(self, item: Item) -> None:
        given = self.done.get(item.id, "")
        marked = [*zip(self.letters, LETTERS, strict=False), (self.give_up, NO_ANSWER)]
        for button, response in marked:
            button.button_style = "primary" if given == response else ""
        if not self.letters:
            with self.quietly():
                self.typed.value = "" if given == NO_ANSWER else given

    def _note_enter(self, *_: object) -> None:
        self._entered = True  # the browser reports the key first, and then the text

    def _take_typed(self, item: Item) -> None:
        entered, self._entered = self._entered, False
        text = self.typed.value.strip()
        self._answer(text.upper() if item.options else text, move_on=entered)

    def _answer(self, response: str, *, move_on: bool = True) -> None:
        item = self.items[self.at]
        if not (response or self.done.get(item.id)):
            return self.say("")
        save_answer(self.workspace, self.benchmark.value, item.id, self.person, response, item)
        self.done[item.id] = response
        if move_on and response:
            self.say("Saved.")  # the next item's media may take a while
            self._open(self._first_open(self.at), just_moved=True)
        else:
            self._mark(item)
            self._count()
        self.say("Saved." if response else "Withdrawn.")


class Tagging(Walk):
    """One reasoning type, or any number of skills. Others' tags stay hidden, so as not to lead."""

    def __init__(self, book: Book) -> None:
        self.field = menu("Label", [("reasoning type", "reasoning_type"), ("skills", "skills")])
        super().__init__(book, self.field)
        self.keys = checkbox("Show keys")  # off, since the page may also be answered blind
        self.settings.children += (self.keys,)
        self.on_change(self.keys, self._draw)
        self.tags: dict[str, w.ToggleButton] = {}
        self._known: dict[str, str] = {}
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
        used = ";".join(done.values()).split(";")
        self._known = {tag: names.get(tag, tag) for tag in [*known, *used] if tag}
        return done

    def _card(self, item: Item) -> str:
        card = cards.item_card if self.keys.value else cards.problem_card
        return card(replace(item, skills=(), groups={}), self.media)

    def _controls(self, item: Item) -> w.Widget:
        self.tags = {}
        self.own_tag = text_box("Own tag", "name it and press Enter", "290px")
        self.on_change(self.own_tag, self._add_tag)
        self._row = row()
        self._mark()
        return self._row

    def _mark(self) -> None:
        """A button for each known tag, pressed if that tag is on file."""
        chosen = self.done.get(self.items[self.at].id, "").split(";")
        with self.quietly():
            for tag, name in self._known.items():
                if tag not in self.tags:
                    self.tags[tag] = w.ToggleButton(description=name, layout={"width": "auto"})
                    self.on_change(self.tags[tag], partial(self._toggle, tag))
                self.tags[tag].value = tag in chosen
        self._row.children = [*self.tags.values(), self.own_tag]

    def _add_tag(self) -> None:
        tag = " ".join(self.own_tag.value.replace(";", ",").split())
        with self.quietly():
            self.own_tag.value = ""
        self.say("")
        if tag:
            self._known.setdefault(tag, tag)
            self._mark()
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
            self._mark()
        self._count()
        self.say("Saved.")
