"""What the readers of choices, phrases and values have in common."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, Protocol

from helpers.scoring.commitments import Commitment


class Hedge(Enum):
    """Several answers, or a refusal to give one. Unlike unreadable text, it ends the search."""

    HEDGE = "hedge"


HEDGE = Hedge.HEDGE
Reading = str | Hedge | None


class Found(NamedTuple):
    answer: str
    span: tuple[int, int]
    verbatim: bool = False  # taken from JSON or tags as it stood


class Reader(Protocol):
    takes_any_words: bool  # so "the answer is hidden" reads as an answer too

    def committed(self, commitment: Commitment, text: str) -> Reading:
        """The answer in a commitment made in `text`."""

    def unmarked(self, text: str) -> Found | None:
        """The answer of a reply that marks none."""


class Piece(NamedTuple):
    text: str
    span: tuple[int, int]


_LINE = re.compile(r"\S[^\n]*")
_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-J].)(?<!\b[DM]r.)(?<!\bMrs.)(?<!\bSt.)\s+(?=[A-Z])|[。！？](?=.)"
    r"|\.\s+(?=(?:So|Thus|Hence|Therefore)\b)"
)


def lines(text: str) -> list[Piece]:
    """The lines that hold anything but decoration."""
    found = (Piece(line[0].rstrip(), line.span()) for line in _LINE.finditer(text))
    return [
        line for line in found if not re.fullmatch(r"```\w*|[-*_=$]+|\\[\[\]]|</\w+>", line.text)
    ]


def sentences(line: Piece) -> Iterator[Piece]:
    start, offset = 0, line.span[0]
    for end in _SENTENCE_END.finditer(line.text):
        yield Piece(line.text[start : end.start() + 1], (offset + start, offset + end.start() + 1))
        start = end.end()
    yield Piece(line.text[start:], (offset + start, line.span[1]))


def first_sentence(text: str) -> str:
    return next(sentences(Piece(text, (0, len(text))))).text
