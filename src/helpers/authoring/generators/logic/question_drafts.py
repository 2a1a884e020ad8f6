"""What the formats share: a question in draft, and the writer that words it in one language."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from string import Template
from typing import Any, Literal, TypeVar

import yaml

from helpers.workspace import DATA

T = TypeVar("T")


@dataclass
class Draft:
    context: str
    question: str
    right: str
    wrong: Sequence[str]  # the most tempting first; there may be more than are needed
    reasoning: str
    order: tuple[str, ...] = ()  # all the options, where exams keep them in a fixed order
    # The problem and each option in symbols, from which the tests prove the key.
    formal: dict[str, Any] = field(default_factory=dict)
    meanings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def among(
        cls, context: str, question: str, meanings: dict[str, Any], why: str, formal: dict[str, Any]
    ) -> "Draft":
        """The options are the keys of `meanings`, with the right one first."""
        right, *wrong = meanings
        return cls(context, question, right, wrong, why, (), formal, meanings)


@dataclass
class Writer:
    bank: str
    language: str
    rung: int
    options: int
    rng: random.Random
    is_example: bool = False

    def __getitem__(self, key: str) -> Any:
        """An entry of the format's file in data/builtin/logic, or else of common.yaml."""
        own = _bank(self.bank, self.language)
        return own[key] if key in own else _bank("common", self.language)[key]

    def say(self, key: str, /, **values: object) -> str:
        """The entry filled in. Of a list of wordings, one at random."""
        wording = self[key]
        return fill(self.rng.choice(wording) if isinstance(wording, list) else wording, **values)

    def pick(self, key: str) -> Any:
        return self.rng.choice(self[key])

    def some(self, key: str, count: int) -> list[Any]:
        return self.rng.sample(self[key], count)

    def names(self, count: int) -> list[str]:
        return self.rng.sample(self["men"] + self["women"], count)

    def shuffled(self, things: Iterable[T]) -> list[T]:
        listed = list(things)
        self.rng.shuffle(listed)
        return listed

    def coin(self) -> bool:
        return self.rng.random() < 0.5

    def by_rung(self, *values: T) -> T:
        return values[self.rung - 1]

    def sentence(self, clause: str) -> str:
        return capital(clause) + str(self["stop"])

    def passage(self, *sentences: str) -> str:
        return (" " if self.language == "en" else "").join(map(capital, filter(None, sentences)))

    def listed(self, things: Sequence[str], last: str = "and") -> str:
        head = self["comma"].join(things[:-1])
        return self.say(last, a=head, b=things[-1]) if head else things[0]


@dataclass(frozen=True)
class Structure:
    """One shape of question within a format. `write` gives None when its draw was unusable."""

    name: str
    write: Callable[[Writer], Draft | None]
    reasoning_type: Literal["abductive", "analogical", "deductive", "inductive"]
    rungs: tuple[int, ...]
    proved: bool = True
    fewest: int = 2  # options
    most: int = 6


def fill(wording: str, /, **values: object) -> str:
    return Template(wording).substitute(values)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _bank(name: str, language: str) -> dict[str, Any]:
    def resolve(entry: Any) -> Any:
        if isinstance(entry, dict):
            return {key: resolve(value) for key, value in entry.items()}
        if isinstance(entry, list):
            return [resolve(value) for value in entry]
        if not isinstance(entry, str):
            return entry
        text = entry.split(" | ")[0 if language == "en" else -1]
        return text.split("; ") if "; " in text else text

    return dict(resolve(_read(name)))


@cache
def _read(name: str) -> Any:
    return yaml.load((DATA / "builtin" / "logic" / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)
