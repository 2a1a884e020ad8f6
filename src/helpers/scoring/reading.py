"""What the stages of reading hand to each other, and a text's lines and sentences."""

import re
from abc import ABC, abstractmethod
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from helpers.records import Kind
from helpers.scoring.question import Question
from helpers.scoring.wording import WORDS


class Hedge(Enum):
    """Several answers, or a refusal to give one. Unlike unreadable text, it ends the search."""

    HEDGE = "hedge"


HEDGE = Hedge.HEDGE
Reading = str | Hedge | None


class Piece(NamedTuple):
    text: str
    span: tuple[int, int]


class Candidate(NamedTuple):
    """A place where the reply marks something as its answer."""

    rule: str
    text: str  # an enclosed answer whole; after a cue, the rest of the line
    start: int
    end: int
    cue: int  # where its mark begins
    closed: bool = True  # it did not run into the end of the reply
    hedged: bool = False


class Found(NamedTuple):
    answer: str
    span: tuple[int, int]
    verbatim: bool = False  # taken from JSON or tags as it stood
    rule: str = ""


class Reader(ABC):
    """Knows what an answer of one kind looks like. The rules decide where to look for it."""

    kind: Kind

    def __init__(self, question: str = "") -> None:
        self.question = Question(question)

    @abstractmethod
    def whole(self, words: str) -> str | None:
        """The answer that `words` are, with none to spare."""

    @abstractmethod
    def opening(self, words: str, *, firm: bool) -> Reading:
        """The answer with which `words` begin. `firm` says that they are known to hold one."""

    @abstractmethod
    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """The one answer that a sentence states."""

    def enclosed(self, words: str) -> Reading:
        """The answer in a tag, a box or a JSON field."""
        return self.opening(words, firm=True)

    def label_of(self, line: str) -> str | None:
        """The option that a line is about, by the label with which it opens."""
        return None


def lines(text: str, start: int = 0) -> list[Piece]:
    """The lines that hold anything but decoration."""
    found = re.compile(r"\S(?:.*\S)?").finditer(text, start)
    return [Piece(at[0], at.span()) for at in found if not WORDS.decoration.fullmatch(at[0])]


def sentences(line: Piece) -> list[Piece]:
    cuts = [0, *(end.end() for end in WORDS.sentence_end.finditer(line.text)), len(line.text)]
    said = ((line.span[0] + start, line.text[start:end].rstrip()) for start, end in pairwise(cuts))
    return [Piece(words, (start, start + len(words))) for start, words in said]


def first_sentence(text: str) -> str:
    return text[: end.end()].rstrip() if (end := WORDS.sentence_end.search(text)) else text
