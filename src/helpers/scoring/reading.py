"""What the stages of reading hand to each other, and a text's lines and sentences."""

import re
from enum import Enum
from typing import NamedTuple

from helpers.scoring.question import Question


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


class Reader:
    """Knows what an answer of one kind looks like. The rules decide where to look for it."""

    takes_any_words = False  # so "the answer is hidden" reads as an answer too
    names_options = False  # so a statement that names one is seldom idle talk
    shows_working = False  # so most of what the reply states is no answer

    def __init__(self, question: str = "") -> None:
        self.question = Question(question)

    def whole(self, words: str) -> str | None:
        """The answer that `words` are, with none to spare."""
        raise NotImplementedError

    def opening(self, words: str, *, firm: bool) -> Reading:
        """The answer with which `words` begin. `firm` says that they are known to hold one."""
        raise NotImplementedError

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """The one answer that a sentence states."""
        raise NotImplementedError

    def enclosed(self, words: str) -> Reading:
        """The answer in a tag or a JSON field."""
        return self.opening(words, firm=True)

    def boxed(self, words: str) -> Reading:
        return self.enclosed(words)

    def label_of(self, line: str) -> str | None:
        """The option that a line is about, by the label with which it opens."""
        return None


_DECORATION = re.compile(r"```\w*|[-*_=$]+|\\[\[\]]|</\w+>")
_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])(?=.)|(?<!\b[A-J]\.)(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b(?:St|Ms)\.)"
    r"[\"”*]{0,3}\s+(?=[*\"]{0,2}[A-ZА-Я])|\s+(?=(?:So|Thus|Hence|Therefore)\b))"
)


def lines(text: str, start: int = 0) -> list[Piece]:
    """The lines that hold anything but decoration."""
    found = []
    for line in text[start:].split("\n"):
        if (words := line.strip()) and not _DECORATION.fullmatch(words):
            at = start + line.index(words[0])
            found.append(Piece(words, (at, at + len(words))))
        start += len(line) + 1
    return found


def sentences(line: Piece) -> list[Piece]:
    text, offset = line.text, line.span[0]
    if len(starts := [0, *(end.end() for end in _SENTENCE_END.finditer(text))]) == 1:
        return [line]
    said = (text[a:b].rstrip() for a, b in zip(starts, [*starts[1:], len(text)], strict=True))
    return [Piece(s, (offset + a, offset + a + len(s))) for a, s in zip(starts, said, strict=True)]


def first_sentence(text: str) -> str:
    return text[: end.end()].rstrip() if (end := _SENTENCE_END.search(text)) else text
