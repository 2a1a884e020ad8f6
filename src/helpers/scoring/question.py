"""What the question says about its answer. Reading may use this, and never the key."""

import re
from functools import cached_property, lru_cache

from helpers.scoring.maths.number_words import in_digits
from helpers.scoring.wording import WORDS

Neighboured = tuple[str, str, str]  # a number in digits, between the words on either side


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> set[str]:
    """The words that carry meaning, without their endings."""
    words = " ".join(WORDS.content_word.findall(text.lower()))
    return set(re.sub(r"(\w)\1?(?:e?s|ed|ing|er|e)?\b", r"\1", words).split())


@lru_cache(maxsize=1 << 12)
def numbers(text: str) -> list[Neighboured]:
    found = WORDS.number.findall(text.lower())
    return [(a, re.sub(r",|\.0+$", "", in_digits(number)), b) for a, number, b in found]


class Question:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def ask(self) -> str:
        """The sentence that asks, in lower case."""
        said = [*filter(None, map(str.strip, WORDS.question_break.split(self.text[-1500:])))]
        return ([part for part in said if part[-1] in "?？"] or ["", *said])[-1].lower()

    @cached_property
    def unit(self) -> str:
        """What the answer is to be counted or measured in."""
        return "".join(max(WORDS.asks_unit.findall(self.ask), key=lambda u: u[1], default=()))

    @cached_property
    def yes_or_no(self) -> bool | None:
        """Whether that is what it wants. None where it may be."""
        polar, wh = WORDS.polar.search(self.ask), WORDS.wh.search(self.ask)
        if WORDS.names_yes_or_no.search(self.text):
            return True
        if wh and not (polar and polar.start() < wh.start()):
            return None if polar and polar[0][0] == "," else False
        return (
            True if polar and self.ask[-1] in "?？" and not WORDS.request.search(self.ask) else None
        )

    def takes_yes_or_no(self, words: str) -> bool:
        """Where it is unsure, a few words are a phrase in their own right: "No, thanks"."""
        return len(words.split(maxsplit=3)) > 3 if self.yes_or_no is None else self.yes_or_no

    def fit(self, sentence: str) -> float:
        """The share of the asking sentence's words that `sentence` repeats."""
        return len(stems(self.ask) & stems(sentence)) / (len(stems(self.ask)) or 1)
