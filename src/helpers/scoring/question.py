"""What the question says about its answer. Reading may use this, and never the key."""

import re
from functools import cached_property, lru_cache

from helpers.scoring.maths.number_words import IN_WORDS, in_digits
from helpers.scoring.maths.units import MEASURE, SCALE

_SMALL_WORDS = (
    "the and are was were has have had does did will would can could that this these those there "
    "with for from how many much what which who whom when where why his her its their they she you "
    "not than then into been all"
)
_CONTENT = re.compile(rf"\b(?!(?:{_SMALL_WORDS.replace(' ', '|')})\b)[^\W\d_]{{3,}}")
_ENDING = re.compile(r"(.)\1?(?:e?s|ed|ing|er|e)?$")
_BREAK = re.compile(
    r"\n|[.。](?<![A-Z]\.)(?<!\b(?:[DJM]r|St|Ms)\.)(?<!Mrs\.)(?<! v\.)(?: |(?<=。))|(?<=[?？])"
)
_REQUEST = re.compile(
    r" or |you (?:please|tell|name|solve|find|help|give|guess|identify|work|figure|know)"
)
_OPEN = re.compile(r"\b(?:what|which|who|whom|whose|how|why|where|when)\b")
_POLAR = re.compile(
    r"(?:^\W*|[,:] )(?:is|are|was|were|am|do|does|did|can|could|will|would|should|has|have|had|may"
    r"|might|must)(?:n['’]t)?\b|吗|是否"
)
_UNIT = re.compile(rf"\bhow many (?:more |fewer |total )?(\w+(?: \w+)?)|\bin ({MEASURE}|{SCALE})\b")
_NUMBER = re.compile(rf"(?:(\w+) )?\$?(\d+(?:,\d{{3}})*(?:\.\d+)?|\b{IN_WORDS})(?=%?[ -](\w+)|)")


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    return _ENDING.sub(r"\1", word, count=1)


def stems(text: str) -> set[str]:
    """The words that carry meaning, without their endings."""
    return set(map(_stem, _CONTENT.findall(text.lower())))


def numbers(text: str) -> list[tuple[str, str, str]]:
    """Each number in digits, between the words before and after it."""
    found = _NUMBER.findall(text.lower())
    return [(a, re.sub(r",|\.0+$", "", in_digits(number)), b) for a, number, b in found]


class Question:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def ask(self) -> str:
        """The sentence that asks, in lower case."""
        said = [part.strip().lower() for part in _BREAK.split(self.text[-1500:]) if part.strip()]
        return str(([part for part in said if part[-1] in "?？"] or ["", *said])[-1])

    @cached_property
    def words(self) -> set[str]:
        return stems(self.text)

    @cached_property
    def numbers(self) -> list[tuple[str, str, str]]:
        return numbers(self.text)

    @cached_property
    def unit(self) -> str:
        """What the answer is to be counted or measured in."""
        return "".join(max(_UNIT.findall(self.ask), key=lambda found: found[1], default=()))

    @cached_property
    def yes_or_no(self) -> bool | None:
        """Whether that is what it wants. None where it may be."""
        polar, wh_word = _POLAR.search(self.ask), _OPEN.search(self.ask)
        if re.search(r"(?i)\byes\W{1,2}(?:or\W{1,2})?no\b|\btrue or false\b", self.text):
            return True
        if wh_word and not (polar and (polar.start() < wh_word.start() or polar[0][0] == ",")):
            return False
        is_plain = polar and self.ask[-1] in "?？" and not _REQUEST.search(self.ask)
        return True if is_plain and not (wh_word and wh_word.end() <= polar.start()) else None

    def takes_yes_or_no(self, words: str) -> bool:
        """Where it is unsure, few words are a phrase in their own right: "No, thanks"."""
        return len(words.split(maxsplit=5)) > 5 if self.yes_or_no is None else self.yes_or_no

    def fit(self, sentence: str) -> float:
        """The share of the asking sentence's words that `sentence` repeats."""
        asked = stems(self.ask)
        return len(asked & stems(sentence)) / len(asked) if asked else 0.0
