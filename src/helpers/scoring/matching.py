"""The rules for matching a phrase with its key."""

import re
from functools import lru_cache
from math import inf
from unicodedata import combining, normalize

from rapidfuzz.distance import OSA

from helpers.scoring.markup import half_width

_YES_AND_NO = {"yes", "yep", "true", "是", "是的"}, {"no", "nope", "false", "否", "不是"}


def alternatives(key: str) -> list[str]:
    """The key, and each side of a "/" in it. In "3/4 inch" that is a fraction."""
    sides = re.split(r"(?<!\d)/|/(?!\d)", key) if "/" in key else []
    return [form for form in (part.strip() for part in [key, *sides]) if form]


def naive_match(answer: str, key: str, *, verbatim: bool = True) -> bool:
    """The rebus paper's rule: equal once lower-cased and stripped, to any side of a "/".

    Unless `verbatim`, a closing full stop on either side is forgiven.
    """
    stops = "" if verbatim else ".。"
    return any(_folded(answer, stops) == _folded(form, stops) != "" for form in alternatives(key))


def same_phrase(answer: str, form: str) -> bool:
    """The naive match with one form of the key, forgiving a full stop, and "yes" for "true"."""
    given, wanted = _folded(answer, ".。"), _folded(form, ".。")
    return given == wanted != "" or any({given, wanted} <= same for same in _YES_AND_NO)


def _folded(text: str, stops: str) -> str:
    return half_width(text).strip().lower().rstrip(stops)


def lenient_match(answer: str, key: str) -> bool:
    """Also forgives punctuation, spacing, accents, articles and small misspellings."""
    given = _words(answer)
    for wanted in map(_words, alternatives(key)) if given else ():
        slips = sum(map(_slips, given, wanted)) if len(given) == len(wanted) else inf
        if "".join(given) == "".join(wanted) or slips <= 1 + len("".join(wanted)) // 15:
            return True
    return False


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> list[str]:
    letters = "".join(c for c in normalize("NFKD", text.casefold()) if not combining(c))
    letters = re.sub(r"['’]", "", letters.replace("&", " and "))
    words = re.findall(r"(?<!\w)-?\d+(?:\.\d+)?(?!\w)|[^\W_]+", letters)
    return [word for word in words if word not in ("a", "an", "the")] or words


def _slips(given: str, wanted: str) -> float:
    """Edits between two words. In a short word, a number or a first letter, an edit is no slip."""
    shorter, longer = sorted([given, wanted], key=len)
    is_spelling = given.isascii() and (given + wanted).isalpha() and given[0] == wanted[0]
    may_slip = is_spelling and (len(longer) >= 6 or (longer == f"{shorter}s" and len(shorter) > 2))
    edits = OSA.distance(given, wanted, score_cutoff=1)
    return edits if edits <= may_slip else inf
