"""The patterns of wording.ini, by name."""

import re
from configparser import RawConfigParser
from pathlib import Path

from helpers.scoring.maths.number_words import IN_WORDS
from helpers.scoring.maths.units import MEASURE, SCALE

_FILE = RawConfigParser({"in_words": IN_WORDS, "measure": MEASURE, "scale": SCALE}, delimiters="=")
_FILE.read(Path(__file__).with_suffix(".ini"), encoding="utf-8")


def expanded(name: str, depth: int = 0) -> str:
    text = _FILE["words"][name].replace("\n", "") if depth < 12 else "(?!)"  # one may hold itself
    text = re.sub(r"(\\.|\[(?:\\.|[^\]])*\])|\((?!\?)", lambda kept: kept[1] or "(?:", text)
    text = re.sub(r"\{([a-z_]+)\}", lambda entry: expanded(entry[1], depth + 1), text)
    return re.sub(r"^(?:\(\?(i)\))?", r"(?\1:", text, count=1) + ")" if depth else text


class _Words:
    def __getattr__(self, name: str) -> re.Pattern[str]:
        """Each is compiled when it is first needed."""
        setattr(self, name, compiled := re.compile(expanded(name)))
        return compiled


WORDS = _Words()


def declines(text: str) -> bool:
    return bool(WORDS.declines.search(text[-2000:].lower()))
