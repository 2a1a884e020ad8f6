"""Reading a word or phrase, and the two rules for matching it."""

import re
import unicodedata

from rapidfuzz.distance import OSA

from helpers.scoring.commitments import Commitment
from helpers.scoring.reading import HEDGE, Found, Piece, Reading, first_sentence, lines
from helpers.scoring.wording import DECLINES, OFFERS_ANOTHER, half_width, pattern, without_markup

_SET_OFF = (
    r"""(?:\*\*|__)["“]?(.+?)["”]?(?:\*\*|__)|["“「](.+?)["”」]|`(.+?)`"""
    r"""|(?<!\w)['‘](.+?)['’](?!\w)"""
)
_OPENS_SET_OFF = pattern(
    rf"(?:the (?:\w+ )?(?:word|phrase|idiom|expression|saying):? )?(?:{_SET_OFF})(?! ?\w+ ?$)"
)
_NAMES_IT = pattern(
    r"\b(?:represents?|stands? for|spells?(?: out)?|means|reads(?: as)?|depicts|(?:phrase"
    r"|word|idiom|expression|puzzle|rebus|it|this) is)(?: the (?:\w+ )?(?:word|phrase|idiom"
    rf"|expression|saying))?:? (?={_SET_OFF})"
)
_ABOUT_THE_ANSWER = pattern(
    r"(?:based|derived|supported|consistent|obtained|found|formed|given|reached|not|correct"
    r"|unique|because|that|as follows|an? (?:play|pun|common|well-known))\b"
)
_REASON = pattern(
    r"[,，] ?(?:because|since|as|which|因为)|\s(?:because|since) (?:the|it)\b|\s[-–—]\s"
    r"|\s\((?=[^)]*\s)"
)
SHORT_LINE_WORDS = 8


class PhraseReader:
    takes_any_words = True

    def committed(self, commitment: Commitment, text: str) -> Reading:
        if commitment.sort in ("json", "tag"):
            return commitment.text or None
        if commitment.sort == "box":
            return without_markup(commitment.text) or None
        if commitment.sort == "suffix":
            return self._trimmed(commitment.text) if _OPENS_SET_OFF.match(commitment.text) else None
        if commitment.sort != "label" and _ABOUT_THE_ANSWER.match(commitment.text):
            return None
        return self._trimmed(commitment.text)

    def unmarked(self, text: str) -> Found | None:
        found = lines(text)
        if not found or found[0].text.startswith(("{", "[{")):  # JSON without an answer
            return None
        bare = [
            line
            for line in (found[-1], found[0])
            if len(line.text.split()) <= SHORT_LINE_WORDS and line.text[-1] not in ":?：？"
        ]
        bare.sort(key=lambda line: line.text[-1] in ".!。")  # a line that is no sentence first
        for line in [*bare[:1], found[-1]]:
            if naming := [*_NAMES_IT.finditer(line.text[:2000])]:
                reading = self._trimmed(line.text[naming[-1].end() : 2000])
            elif len(found) == 1 or (
                line in bare and (_is_last_word(line, found) or not DECLINES.search(text[-2000:]))
            ):
                reading = self._trimmed(
                    line.text[:2000], whole=len(line.text.split()) <= SHORT_LINE_WORDS
                )
            else:
                continue
            return Found(reading, line.span) if isinstance(reading, str) else None
        return None

    def _trimmed(self, words: str, *, whole: bool = False) -> Reading:
        if set_off := _OPENS_SET_OFF.match(words):
            if OFFERS_ANOTHER.match(words, set_off.end()):
                return HEDGE
            words = next(filter(None, set_off.groups()))
        elif DECLINES.search(words) and re.match(
            r"(?i)\W*(?:i\b|sorry|unable|cannot|can't tell|not |please|抱歉|无法|我)", words
        ):
            return HEDGE
        elif not whole:
            reason = _REASON.search(words)
            if OFFERS_ANOTHER.match(
                words, reason.start() if reason else len(first_sentence(words))
            ):
                return HEDGE
            words = first_sentence(words[: reason.start()] if reason else words)
        return words.strip().strip("*_").rstrip(".。,").strip("*_ ") or None


def _is_last_word(line: Piece, found: list[Piece]) -> bool:
    return line is found[-1] and line.text[-1] not in ".!。"


def alternatives(key: str) -> list[str]:
    return [form for form in (part.strip() for part in [key, *key.split("/")]) if form]


def naive_match(answer: str, key: str, *, verbatim: bool = True) -> bool:
    """The rebus paper's rule: equal once lower-cased and stripped, to any side of a "/".

    An answer read from a sentence has lost its final stop, so there the key may lose its own.
    """
    forms = [half_width(form).lower() for form in alternatives(key)]
    return half_width(answer).strip().lower() in (
        forms if verbatim else [*forms, *(f.rstrip(".。") for f in forms)]
    )


def lenient_match(answer: str, key: str) -> bool:
    """Also forgives punctuation, spacing, accents, articles and small misspellings."""
    given = _words(answer)
    for wanted in map(_words, alternatives(key)):
        if given and "".join(given) == "".join(wanted):
            return True
        if (
            given
            and len(given) == len(wanted)
            and sum(map(_slips, given, wanted)) <= 1 + len("".join(wanted)) // 15
        ):
            return True
    return False


def _words(text: str) -> list[str]:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)
    )
    words = re.findall(
        r"(?<!\w)-?\d+(?:\.\d+)?(?!\w)|[^\W_]+", re.sub(r"['’]", "", letters.replace("&", " and "))
    )
    return [word for word in words if word not in ("a", "an", "the")] or words


def _slips(given: str, wanted: str) -> float:
    """Edits between two words. In a short word, a number or a first letter, an edit is no slip."""
    if given == wanted:
        return 0
    is_spelling = given.isascii() and given.isalpha() and wanted.isalpha() and given[0] == wanted[0]
    is_plural = (
        given.removesuffix("s") == wanted.removesuffix("s") and min(len(given), len(wanted)) > 2
    )
    if (
        is_spelling
        and (is_plural or max(len(given), len(wanted)) >= 6)
        and OSA.distance(given, wanted, score_cutoff=1) == 1
    ):
        return 1
    return float("inf")
