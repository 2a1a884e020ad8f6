"""Keys and options in the forms in which benchmarks publish them."""

import re
from functools import lru_cache

from helpers.records import LETTERS, Item, Reply
from helpers.scoring.choice import ChoiceReader
from helpers.scoring.extraction import extract
from helpers.scoring.maths import equivalent
from helpers.scoring.maths.units import MEASURE, SCALE
from helpers.scoring.question import Question
from helpers.scoring.value import ValueReader

PLACE = {letter: place for place, letter in enumerate(LETTERS)}
_QUANTITY = re.compile(rf"-?[\d.,/ ]*\d ?{MEASURE}(?:\^?[23²³]|/[a-z]+| per [a-z]+| old)?\.?")
_LABEL = re.compile(r"(?:^[ \t]*|(?<=\s)(?=\(?[A-Z]\)))\(?([A-Z])[.):]\s*", re.MULTILINE)
_LETTER_KEY = re.compile(r"\(?[A-Z]\)?(?:[+/]\(?[A-Z]\)?)*\.?")
_WORKED = re.compile(r"####|\\boxed|\nA: ")
_question = lru_cache(maxsize=1 << 12)(Question)


def options_of(item: Item, reply: Reply) -> tuple[str, ...]:
    """As they were shown, be it only in the text of the question."""
    return reply.options or item.options or _options_within(item.question, item.answer)


@lru_cache(maxsize=1 << 14)
def _options_within(question: str, key: str) -> tuple[str, ...]:
    """They are options, and not the parts of a task, only if the key is one of them."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(question) if re.search(r"B[.):]", question) else ():
        if label[1] == "A":
            labels = [label]
        elif LETTERS[len(labels) : len(labels) + 1] == label[1]:
            labels.append(label)
    ends = [*(label.start() for label in labels[1:]), len(question)]
    texts = (question[a.end() : b].partition("\n")[0] for a, b in zip(labels, ends, strict=False))
    options = tuple(text.strip(" ,;") for text in texts)
    return options if options[1:] and (letters_in(key) or ChoiceReader(options).whole(key)) else ()


def letters_in(key: str) -> str | None:
    """ "B" of "(B)", and "A+C" of "C+A". None if the key is no letter."""
    if not _LETTER_KEY.fullmatch(key := key.strip()):
        return None
    return "/".join("+".join(sorted(re.findall("[A-Z]", one))) for one in key.split("/"))


def is_value(item: Item) -> bool:
    """Whether the item wants a value. A phrase such as "15 mph" is one, except in a rebus."""
    if item.kind == "math" or item.extras.get("quantity"):
        return True
    return item.task != "rebus" and bool(_QUANTITY.fullmatch(item.answer))


@lru_cache(maxsize=1 << 14)
def final_value(key: str) -> str:
    """Of a key that is a worked solution."""
    found = _WORKED.search(key) and extract(key, ValueReader())
    return found.answer if found else key


def is_keyed(shown: str, key: str, options: tuple[str, ...]) -> bool:
    """Two options with the same text are the same answer."""
    if PLACE.get(key, len(options)) < len(options):
        return options[PLACE[key]] == shown
    if letters := letters_in(key):
        places = [PLACE.get(letter, len(options)) for letter in letters.split("/")]
        return any(options[place] == shown for place in places if place < len(options))
    keyed = ChoiceReader(options).whole(key)  # the key is an option's text
    return keyed in PLACE and options[PLACE[keyed]] == shown


def same_value(answer: str, key: str, question: str) -> bool | None:
    """A bare key is in the unit that the question names: "2 hours" is right for 120 minutes."""
    right = equivalent(answer, key)
    if right is False and key[-1:].isdigit() and answer[-1:].isalpha():
        unit = re.match(rf"(?:{MEASURE}|{SCALE})\b", _question(question).unit)
        return bool(unit and equivalent(answer, f"{key} {unit[0]}"))
    return right


@lru_cache(maxsize=1 << 14)
def implied(answer: str, question: str) -> set[str]:
    """ "White wins" says "white". Asked whether graphs are alike, "not alike" says "no"."""
    label = (asked := _question(question)).label_in(answer) or ""
    polar = "no" if label.startswith("not ") else "yes"
    return {label, polar} if label and "|" not in asked.label else {label}


def same_label(answer: str, key: str) -> bool:
    """ "B" and "(B) Paris" both answer "(B)", where the options are in no text that we have."""
    label = len(key) < 5 and re.match(r"(?:[Oo]ption )?\(?([A-Z])(?:[).]|$)(?!.*\b[A-Z]\b)", answer)
    return bool(label and label[1] == letters_in(key))
