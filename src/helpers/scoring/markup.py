"""Plain text from Markdown, LaTeX, JSON escapes and full-width forms."""

import json
import re
import unicodedata
from functools import lru_cache

_FULL_WIDTH: dict[int, int | None] = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_FULL_WIDTH |= {0x3000: 32, 0xA0: 32, 0x202F: 32, 0x200B: None, 0xFEFF: None}
_WRAPPER = re.compile(r"\\(?:boxed|fbox|text(?:bf|it|rm)?|math(?:rm|bf|it|sf)|mbox)\s*\{([^{}]*)\}")
_MARKUP = re.compile(r"\*|`|__|\$|\\[()\[\]]|</?(?:b|i|em|strong)>")
# JSON reads the "\f" of an unescaped \frac as a form feed.
_SWALLOWED = re.compile(r"\x08(?=oxed|egin)|\x0c(?=rac)|\t(?=ext|imes|heta|an|frac)|\r(?=ight)")


def restore_commands(text: str) -> str:
    return _SWALLOWED.sub(lambda control: json.dumps(control[0])[1:-1], text)


def half_width(text: str) -> str:
    """Also joins accents to their letters, which a Mac may save apart."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_FULL_WIDTH))


def without_markup(text: str) -> str:
    """Plain words from Markdown or LaTeX."""
    if "\\" in text:
        text = re.sub(r"(?<=[A-Z])\\\(|\\[ ,;:!]|\\q?quad|~", " ", text)
        for _ in range(3):
            text = _WRAPPER.sub(r"\1", text)
    return " ".join(_MARKUP.sub("", text).split())


@lru_cache(maxsize=1 << 14)
def plain(text: str) -> str:
    return without_markup(half_width(text)).replace("’", "'")


def lower_case(text: str) -> str:
    """As long as `text`, so that a position holds for both."""
    return text.replace("İ", "I").lower()
