"""What the stages of reading hand to each other, and a text's lines and sentences."""

from collections.abc import Callable
from enum import Enum
from itertools import pairwise
from typing import NamedTuple, Protocol

from helpers.records import Kind
from helpers.scoring.grown_tuple import GrownTuple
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

    text: str  # an enclosed answer whole; after a cue, the rest of the line
    start: int
    end: int
    sort: str  # the name of its rule
    closed: bool = True  # it did not run into the end of the reply
    hedged: bool = False
    lead: int = 0  # how far before `start` its cue begins


class Mention(NamedTuple):
    """Something in a sentence that could be the answer."""

    answer: str
    before: str
    said: str  # an option as it is named; a value between the words on either side
    after: str


class _Found(NamedTuple):
    answer: str
    span: tuple[int, int]
    verbatim: bool = False  # taken from JSON or tags as it stood


class Found(GrownTuple, _Found):
    rule: str = ""

    def by(self, rule: str) -> "Found":
        (found := Found(*self)).rule = rule
        return found


class Reader(Protocol):
    """Knows what an answer of one kind looks like. The rules decide where to look for it."""

    kind: Kind
    question: Question

    def __init__(self, question: str = "") -> None:
        self.question = Question(question)

    def whole(self, raw: str) -> str | None:
        """The answer that `raw` is, with no word to spare."""

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        """The answer with which `raw` begins. In prose, it may be mere talk."""

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """The one answer that a sentence states. `firm` says that it is meant to hold one."""

    def enclosed(self, raw: str) -> Reading:
        """The answer in a tag, a box or a JSON field."""
        return raw or None

    def opens_with_label(self, line: str) -> str | None:
        """The option that a line is about."""
        return None


def narrowed(mentions: list[Mention], *tests: Callable[[Mention], object]) -> list[Mention]:
    """Each test narrows the mentions down, unless it would leave none."""
    for test in tests:
        mentions = ([*filter(test, mentions)] or mentions) if mentions[1:] else mentions
    return mentions


def lines(text: str, start: int = 0) -> list[Piece]:
    """The lines that hold anything but decoration."""
    return [Piece(line[1], line.span(1)) for line in WORDS.line.finditer(text, start) if line[1]]


def by_sentence(line: Piece) -> list[Piece]:
    cuts = [0, *(end.end() for end in WORDS.sentence_end.finditer(line.text)), len(line.text)]
    said = ((line.span[0] + start, line.text[start:end].rstrip()) for start, end in pairwise(cuts))
    return [Piece(words, (start, start + len(words))) for start, words in said]


def first_sentence(text: str) -> str:
    return text[: end.end()].rstrip() if (end := WORDS.sentence_end.search(text)) else text
