"""The English words for whole numbers, and their value."""

import re

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: at for at, word in enumerate(SMALL.split())} | {"a": 1}
_VALUES |= {word: 10 * at for at, word in enumerate(TENS.split(), 2)}


def value_of(words: str) -> int:
    """Of words that the caller has matched as one number, such as "a hundred and two"."""
    thousands = rest = 0
    for word in re.findall("[a-z]+", words.lower()):
        if word == "thousand":
            thousands, rest = rest, 0
        else:
            rest = 100 * rest if word == "hundred" else rest + _VALUES.get(word, 0)
    return 1000 * thousands + rest
