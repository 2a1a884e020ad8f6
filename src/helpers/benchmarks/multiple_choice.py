"""A multiple-choice form for any open-ended benchmark.

Similar answers are gathered into sets, and the members of a set serve as each other's
distractors. Every option is then right as often as its rivals, so the options alone give
nothing away. Picking each answer's nearest neighbours would leave it as their telltale centre.
"""

import random
import re
from dataclasses import replace

from helpers.errors import UserError
from helpers.records import LETTERS, Benchmark, Item

OPTIONS = 4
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

    def likeness(self, other: "_Answer") -> float:
        words = len(self.words & other.words) / max(1, len(self.words | other.words))
        trigrams = len(self.trigrams & other.trigrams) / max(1, len(self.trigrams | other.trigrams))
        return words + trigrams - abs(len(self.text) - len(other.text)) / 100


def as_multiple_choice(benchmark: Benchmark, seed: int = 0) -> Benchmark:
    examples = benchmark.examples
    return replace(
        benchmark,
        items=_with_options(benchmark.items, seed, benchmark.name),
        examples=_with_options(examples, seed, benchmark.name) if len(examples) >= OPTIONS else [],
        published=[],  # they answered the open form
        humans=[],
    )


def _with_options(items: list[Item], seed: int, name: str) -> list[Item]:
    rng = random.Random(seed)
    answers = {item.id: _Answer(item) for item in items if not item.options}
    free = list(answers)
    rng.shuffle(free)
    options: dict[str, list[str]] = {}
    while free:
        members = [free[0]]
        while len(members) < OPTIONS:
            rival = _most_alike(members, free[:2000], answers) or _most_alike(
                members, list(answers), answers
            )
            if rival is None:
                raise UserError(
                    f'"{name}" needs {OPTIONS} different answers for a multiple-choice form'
                )
            members.append(rival)
        places = rng.sample(range(OPTIONS), OPTIONS)  # each letter is right once in a set
        for member, place in zip(members, places, strict=True):
            if member not in options:
                texts = rng.sample([answers[m].text for m in members if m != member], OPTIONS - 1)
                options[member] = [*texts[:place], answers[member].text, *texts[place:]]
                free.remove(member)
    return [
        _as_choice(i, options[i.id], answers[i.id].text) if i.id in options else i for i in items
    ]


def _most_alike(members: list[str], pool: list[str], answers: dict[str, _Answer]) -> str | None:
    taken = {identity for member in members for identity in answers[member].identities}
    distinct = [id_ for id_ in pool if taken.isdisjoint(answers[id_].identities)]
    return max(
        distinct,
        key=lambda id_: max(answers[id_].likeness(answers[m]) for m in members),
        default=None,
    )


def _as_choice(item: Item, options: list[str], right: str) -> Item:
    return replace(
        item,
        kind="choice" if item.kind == "phrase" else item.kind,
        options=tuple(options),
        answer=LETTERS[options.index(right)],
        human_accuracy=None,
        human_n=None,
    )
