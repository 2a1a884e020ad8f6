"""A family of problems, whose facts are dealt out among the figure, the speech and the text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.authoring.generators.maths.figure_scene import Scene

Facts = dict[str, Any]
Answer = int | Fraction | str
Deal = tuple[int, int, int]  # which of the family's text, image and audio facts an item has

MODALITIES = ("text", "image", "audio")


def each(**values: Iterable[Any]) -> list[Facts]:
    """Every combination of the values."""
    return [dict(zip(values, row, strict=True)) for row in product(*values.values())]


def distinct(names: str, values: Iterable[Any]) -> list[Facts]:
    """Every way to give the names different values."""
    keys = names.split()
    return [dict(zip(keys, row, strict=True)) for row in permutations(values, len(keys))]


class Words(NamedTuple):
    """Format strings. The first three can see only the facts of their own modality."""

    caption: str
    speech: str
    question: str
    reasoning: str


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    level: int  # 1 reads off a value, 2 takes one step, 3 takes several, 4 needs an idea
    words: Words
    draw: Callable[..., None]  # (scene, **image facts)
    solve: Callable[..., Answer]  # (**all facts)
    image: Sequence[Facts]
    audio: Sequence[Facts]
    text: Sequence[Facts] = ({},)
    chinese: Words | None = None

    @property
    def shape(self) -> Deal:
        return len(self.text), len(self.image), len(self.audio)

    def facts(self, deal: Deal) -> dict[str, Facts]:
        return {name: getattr(self, name)[at] for name, at in zip(MODALITIES, deal, strict=True)}

    def figure(self, facts: Facts) -> Scene:
        self.draw(scene := Scene(), **facts)
        return scene

    @cached_property
    def outcomes(self) -> tuple[list[str], NDArray[np.int64]]:
        """Every answer that the family has, and the place in that list of each deal's."""
        places: dict[Answer, int] = {}
        table = [
            places.setdefault(self.solve(**text, **image, **audio), len(places))
            for text, image, audio in product(self.text, self.image, self.audio)
        ]
        return list(map(str, places)), np.reshape(table, self.shape)

    def ceilings(self, deal: Deal, options: Collection[str]) -> dict[str, float]:
        """The best chance of a right answer for each set of modalities, such as "text+audio".

        It is that of a solver who knows this family and makes no mistake. Hidden facts are equally
        likely and wrong options are drawn blindly, so the best guess is the commonest answer,
        among those on offer, over all that the hidden facts could be.
        """
        answers, table = self.outcomes
        offered = [answers.index(option) for option in options] or slice(None)
        ceilings = {}
        for size in range(len(MODALITIES) + 1):
            for seen in combinations(MODALITIES, size):
                known = tuple(
                    at if name in seen else slice(None)
                    for name, at in zip(MODALITIES, deal, strict=True)
                )
                counts = np.bincount(np.ravel(table[known]), minlength=len(answers))[offered]
                ceilings["+".join(seen)] = float(counts.max() / counts.sum())
        return ceilings


def read_off(
    name: str, words: Words, draw: Callable[..., None], values: Iterable[Any], **spoken: str
) -> Family:
    """Level 1: the figure gives each thing a value, and the speech names one of the things."""
    ((fact, things),) = spoken.items()
    image, audio = distinct(things, values), each(**{fact: things.split()})
    return Family(name, 1, words, draw, lambda **facts: facts[facts[fact]], image, audio)
