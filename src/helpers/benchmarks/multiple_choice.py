"""A multiple-choice form for any open-ended benchmark.

Answers serve as each other's distractors, and each of an item's options is as likely to be right
as its rivals, so the options alone give nothing away. Picking each answer's nearest neighbours
would leave it as their telltale centre. There are two draws:

- `sets` gathers similar answers into sets of four. One more item changes most of the sets.
- `stable` puts the answers in a ring, and gives an item one of the four runs that hold its answer.
  One more item changes only the runs that pass its place, about three.
"""

import random
import re
from dataclasses import replace
from math import inf
from typing import Literal

from helpers.errors import UserError
from helpers.records import LETTERS, Benchmark, Item

OPTIONS = 4
Draw = Literal["stable", "sets"]
_FILLER = frozenset({"a", "an", "the", "of", "to", "and", "in", "on", "is", "it", "for"})


class _Answer:
    def __init__(self, item: Item) -> None:
        forms = item.answer.split("/") if item.kind == "phrase" else [item.answer]
        self.text = forms[0].strip()
        words = [re.findall(r"\w+", form.casefold()) for form in forms]
        self.words = set(words[0]) - _FILLER
        letters = " ".join(words[0])
        self.trigrams = {letters[at : at + 3] for at in range(len(letters) - 2)}
        # Spellings under which two answers are really one, and could not be told apart.
        self.identities = {
            joined
            for form in words
            for stems in [[w.removesuffix("s") for w in form if w not in ("a", "an", "the")]]
            for joined in ("".join(stems), "".join(sorted(stems)))
        } if item.kind == "phrase" else {self.text}  # fmt: skip

    def place(self) -> tuple[float, int, str]:
        """Numbers by their size, and phrases by how many words they have and how they end."""
        number = re.match(r"[$€£]?(-?\d[\d,]*(\.\d+)?)", self.text)
        size = float(number[1].replace(",", "")) if number else float("inf")
        return size, len(self.text.split()), self.text[::-1]

    def likeness(self, other: "_Answer") -> float:
        words, trigrams = _overlap(self.words, other.words), _overlap(self.trigrams, other.trigrams)
        return words + trigrams - abs(len(self.text) - len(other.text)) / 100


def _overlap(ours: set[str], theirs: set[str]) -> float:
    shared = len(ours & theirs)
    return shared and shared / (len(ours) + len(theirs) - shared)


def as_multiple_choice(benchmark: Benchmark, seed: int = 0, draw: Draw = "sets") -> Benchmark:
    def with_options(items: list[Item]) -> list[Item]:
        answers = {item.id: _Answer(item) for item in items if not item.options}
        options = _sets(answers, seed) if draw == "sets" else _runs(items, answers, seed)
        if len(options) < len(answers):
            raise UserError(
                f'"{benchmark.name}" needs {OPTIONS} different answers for a multiple-choice form'
            )
        return [
            _as_choice(i, options[i.id], answers[i.id].text) if i.id in options else i
            for i in items
        ]

    return replace(
        benchmark,
        items=with_options(benchmark.items),
        examples=with_options(benchmark.examples) if len(benchmark.examples) >= OPTIONS else [],
        published=[],  # they answered the open form
        humans=[],
    )


def _runs(items: list[Item], answers: dict[str, _Answer], seed: int) -> dict[str, list[str]]:
    ring: dict[str, _Answer] = {}  # one spelling of each answer
    for answer in sorted(answers.values(), key=_Answer.place):
        ring.setdefault(min(answer.identities), answer)
    places, members = {name: at for at, name in enumerate(ring)}, list(ring.values())
    options = {}
    for item in (item for item in items if item.id in answers):
        # Not by the id, which may be a row's number.
        rng = random.Random(f"{seed} {item.context} {item.question} {item.answer}")
        run = [answers[item.id]]
        start, before = places[min(run[0].identities)], rng.randrange(OPTIONS)
        for direction, size in [(-1, 1 + before), (1, OPTIONS)]:
            for step in range(len(members)):
                if len(run) == size:
                    break
                rival = members[(start + direction * step) % len(members)]
                if all(rival.identities.isdisjoint(member.identities) for member in run):
                    run.append(rival)
        if len(run) == OPTIONS:
            options[item.id] = [member.text for member in rng.sample(run, OPTIONS)]
    return options


def _sets(answers: dict[str, _Answer], seed: int) -> dict[str, list[str]]:
    rng = random.Random(seed)
    free = list(answers)
    rng.shuffle(free)
    options: dict[str, list[str]] = {}
    while free:
        if not (members := _gathered(free, answers)):
            break
        places = rng.sample(range(OPTIONS), OPTIONS)  # each letter is right once in a set
        for member, place in zip(members, places, strict=True):
            if member not in options:
                texts = rng.sample([answers[m].text for m in members if m != member], OPTIONS - 1)
                options[member] = [*texts[:place], answers[member].text, *texts[place:]]
                free.remove(member)
    return options


def _gathered(free: list[str], answers: dict[str, _Answer]) -> list[str]:
    """The first free answer and those most like it or its fellows. Empty if too few differ."""
    members = [free[0]]
    for pool in (free[:2000], answers):
        rivals = dict.fromkeys(pool, -inf)  # with their likeness to the nearest member
        for member in members:  # also those that this loop adds
            ours = answers[member]
            rivals = {
                id_: max(likeness, answers[id_].likeness(ours))
                for id_, likeness in rivals.items()
                if ours.identities.isdisjoint(answers[id_].identities)
            }
            if rivals and member == members[-1]:
                members.append(max(rivals, key=rivals.__getitem__))
            if len(members) == OPTIONS:
                return members
    return []


def _as_choice(item: Item, options: list[str], right: str) -> Item:
    return replace(
        item,
        kind="choice" if item.kind == "phrase" else item.kind,
        options=tuple(options),
        answer=LETTERS[options.index(right)],
        human_accuracy=None,
        human_n=None,
    )
