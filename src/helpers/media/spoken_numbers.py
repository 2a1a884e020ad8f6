"""The numbers in an English transcript, in digits or in words, to see which survive speech."""

import re
from collections import Counter
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 20 + 10 * at for at, word in enumerate(_TENS.split())}


def _one_of(words: list[str]) -> str:
    return rf"(?:{'|'.join(words)})\b"


_UNIT = _one_of(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:{_one_of(_TENS.split())}(?:[ -]{_UNIT})?|{_one_of(_SMALL.split()[1:])})"
_BELOW_1000 = rf"(?:(?:{_UNIT}|a) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_IN_WORDS = (
    rf"\b(?:zero\b|(?:{_BELOW_1000}|a) thousand\b(?:,? (?:and )?{_BELOW_1000})?|{_BELOW_1000})"
)
_IN_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_NUMBER = re.compile(f"{_IN_DIGITS}|{_IN_WORDS}")


def numbers_in(text: str) -> list[Decimal]:
    """Unsigned. A word that only sounds like a number, such as "for", is not one."""
    return [_value(found) for found in _NUMBER.findall(text.lower())]


def _value(number: str) -> Decimal:
    if number[0].isdigit():
        return Decimal(number.replace(",", ""))
    thousands = rest = 0
    for word in re.findall("[a-z]+", number):
        if word == "thousand":
            thousands, rest = max(rest, 1), 0
        else:
            rest = 100 * max(rest, 1) if word == "hundred" else rest + _WORDS.get(word, 0)
    return Decimal(1000 * thousands + rest)


def numbers_surviving(said: str, heard: str) -> tuple[int, int]:
    """How many numbers were said, and how many of those are in what was heard."""
    spoken = Counter(numbers_in(said))
    return spoken.total(), (spoken & Counter(numbers_in(heard))).total()
