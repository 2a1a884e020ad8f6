"""What the question says about its answer. Reading may use this, and never the key."""

import re
from functools import cached_property, lru_cache

from helpers.scoring.maths.number_words import in_digits
from helpers.scoring.wording import WORDS


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> set[str]:
    """The words that carry meaning, without their endings. Of Chinese, pairs of characters."""
    words = " ".join(WORDS.content_word.findall(text.lower()))
    words = re.sub(r"(\w)\1?(?:ed|ing|(?:er|re|e)?s?)\b", r"\1", words)
    pairs = [] if text.isascii() else re.findall("(?=([一-鿿]{2}))", text)
    return {word[:6] for word in [*words.split(), *pairs]}


@lru_cache(maxsize=1 << 12)
def numbers(text: str) -> set[str]:
    """Each in digits: alone, with the word before it, and with the word after it."""
    found = WORDS.number.findall(re.sub(r"(?<=\d)(?:,(?=\d{3})|\.0+\b)", "", text.lower()))
    found = [(before, in_digits(number), after) for before, number, after in found]
    return {key for a, n, b in found for key in (n, f"{a} {n}", f"{n} {b}")}


class Question:
    def __init__(self, text: str) -> None:
        self.text = WORDS.example.sub("", text)

    @cached_property
    def ask(self) -> str:
        """The sentence that asks, in lower case."""
        parts = WORDS.question_break.sub(lambda end: f"{end[0].strip('. ')}\n", self.text[-1500:])
        said = [*filter(None, map(str.strip, parts.split("\n")))]
        return ([part for part in said if part[-1] in "?？"] or ["", *said])[-1].lower()

    @cached_property
    def unit(self) -> str:
        """What the answer is to be counted or measured in."""
        named = WORDS.asks_unit.findall(self.ask + self.text.lower().rpartition("?")[2])
        return "".join(max(named, key=lambda unit: unit[1], default=()))

    @cached_property
    def yes_or_no(self) -> bool | None:
        """Whether that is what it wants. None where it may be."""
        polar, wh = WORDS.polar.search(self.ask), WORDS.wh.search(self.ask)
        if WORDS.names_yes_or_no.search(self.text):
            return True
        if wh and not (polar and polar.start() < wh.start()):
            return None if polar and polar[0][0] == "," else False
        is_polar = polar and self.ask[-1] in "?？" and not WORDS.request.search(self.ask)
        return True if is_polar else None

    @cached_property
    def label(self) -> str:
        """A pattern for the classes that it offers or asks about ("even or odd"), or a winner."""
        offer = WORDS.offers_labels.search(re.sub(r"( \w+)(, \w+)\1\b", r"\2", self.text.lower()))
        if offer:
            return rf"(?i:\b({re.sub(',? or |, ', '|', offer[1] or offer[2])})\b)"
        return WORDS.wins.pattern if WORDS.asks_who_wins.search(self.text) else ""

    def label_in(self, sentence: str) -> str | None:
        """The one class or winner that a sentence asserts. If it is the only one, "not" counts."""
        if self.yes_or_no or not self.label or WORDS.doubtful.search(sentence):
            return None
        found = re.findall(f"({WORDS.un.pattern})?(?:{self.label})", sentence.replace("*", ""))
        said = {"not " * bool(no) + "".join(word).lower() for no, *word in found}
        said = {word for word in said if "|" not in self.label or not word.startswith("not ")}
        return said.pop() if len(said) == 1 else None

    def takes_yes_or_no(self, words: str) -> bool:
        """Where it is unsure, a few words are a phrase in their own right: "No, thanks"."""
        return bool(WORDS.is_a_reply.match(words)) if self.yes_or_no is None else self.yes_or_no

    def fit(self, sentence: str) -> float:
        """The share of the asking sentence's words that it repeats. The subject counts most."""
        return sum(map(stems(sentence).__contains__, self._words)) / (len(self._words) or 1)

    @cached_property
    def _words(self) -> list[str]:
        subject = stems("".join(WORDS.subject.findall(self.ask)) or self.unit)
        return [*stems(re.sub(r"^(how .*) if .*", r"\1", self.ask)), *subject, *subject]
