"""The numbers in an English transcript, in digits or in words, to see which survive speech."""

import re
from collections import Counter
from decimal import Decimal

from helpers.media.english_numbers import SMALL, TENS, value_of


def _one_of(words: list[str]) -> str:
    return rf"(?:{'|'.join(words)})\b"


_UNIT = _one_of(SMALL.split()[1:10])
_BELOW_100 = rf"(?:{_one_of(TENS.split())}(?:[ -]{_UNIT})?|{_one_of(SMALL.split()[1:])})"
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
    return Decimal(number.replace(",", "") if number[0].isdigit() else value_of(number))


def numbers_surviving(said: str, heard: str) -> tuple[int, int]:
    """How many numbers were said, and how many of those are in what was heard."""
    spoken = Counter(numbers_in(said))
    return spoken.total(), (spoken & Counter(numbers_in(heard))).total()
