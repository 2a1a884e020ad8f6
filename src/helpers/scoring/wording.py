"""The patterns of wording.ini, by name."""

import re
from configparser import RawConfigParser
from pathlib import Path

from helpers.scoring.maths.number_words import IN_WORDS
from helpers.scoring.maths.units import MEASURE, SCALE


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


class _Wording:
    def __init__(self) -> None:
        file = RawConfigParser(delimiters="=")
        file.read(Path(__file__).with_suffix(".ini"), encoding="utf-8")
        self._entries = {"in_words": IN_WORDS, "measure": MEASURE, "scale": SCALE}
        self._entries |= {n: t.replace("\n", "") for part in file.values() for n, t in part.items()}

    def __getattr__(self, name: str) -> re.Pattern[str]:
        """Each is compiled when it is first needed."""
        setattr(self, name, compiled := re.compile(self.text(name)))
        return compiled

    def text(self, name: str) -> str:
        def group(entry: re.Match[str]) -> str:
            return re.sub(r"^(?:\(\?(i)\))?", r"(?\1:", self.text(entry[1]), count=1) + ")"

        return re.sub(r"\{([a-z_]+)\}", group, self._entries[name])


WORDS = _Wording()


def declines(text: str) -> bool:
    return bool(WORDS.declines.search(text[-2000:].lower()))
