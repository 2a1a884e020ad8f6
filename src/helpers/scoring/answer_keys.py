"""Keys and options in the forms in which benchmarks publish them."""

import re
from functools import lru_cache

from helpers.records import LETTERS, Item, Reply
from helpers.scoring.extraction import extract
from helpers.scoring.maths.units import MEASURE
from helpers.scoring.value import ValueReader

_QUANTITY = re.compile(rf"-?[\d.,/ ]*\d ?{MEASURE}(?:\^?[23²³]|/[a-z]+| per [a-z]+| old)?\.?")
_LABEL = re.compile(r"(?:^[ \t]*|(?<=\s)(?=\(?[A-Z]\)))\(?([A-Z])[.):]\s*", re.MULTILINE)
_LETTER_KEY = re.compile(r"\(?[A-Z]\)?(?:[+/]\(?[A-Z]\)?)*\.?")
_WORKED = re.compile(r"####|\\boxed|\nA: ")


def options_of(item: Item, reply: Reply) -> tuple[str, ...]:
    """As they were shown, be it only in the text of the question."""
    return reply.options or item.options or _options_within(item.question)


@lru_cache(maxsize=1 << 14)
def _options_within(question: str) -> tuple[str, ...]:
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(question) if re.search(r"B[.):]", question) else ():
        if label[1] == "A":
            labels = [label]
        elif LETTERS[len(labels) : len(labels) + 1] == label[1]:
            labels.append(label)
    ends = [*(label.start() for label in labels[1:]), len(question)]
    texts = (question[a.end() : b].partition("\n")[0] for a, b in zip(labels, ends, strict=False))
    return tuple(text.strip(" ,;") for text in texts) if len(labels) > 1 else ()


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
