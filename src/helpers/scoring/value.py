"""Reading a mathematical answer out of a box or a sentence."""

import re

from helpers.scoring.commitments import Commitment
from helpers.scoring.maths.number_words import in_digits
from helpers.scoring.reading import HEDGE, Found, Reading, first_sentence, lines, sentences
from helpers.scoring.wording import DECLINES, DOUBT, NEGATES, half_width, pattern

_SPAN = re.compile(
    r"\$\$(.+?)\$\$|(?<!\\)\$(?!\d+(?:\.\d+)? (?:[a-z]{2,} ))(.+?)(?<!\\)\$|\\\((.+?)\\\)"
    r"|\\\[(.+?)\\\]"
)
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?(?: ?%|°)?", re.ASCII)
_HAS_VALUE = pattern(
    r"[\dπ√∞½⅓⅔¼¾]|\\[a-z]|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|pi)\b"
)
_OR = pattern(r"(?<![a-z])or(?![a-z])|\\lor|或者?|还是")
_RESTATES = pattern(
    r"[,(]? ?(?:or,? )?\b(?:equivalently|approximately|approx\.|about|roughly|i\.e\."
    r"|that is)(?![a-z])"
)
_REASON = pattern(
    r"[,;] ?(?:because|since|as|which|so|where|not|but|and (?:this|that|it|the)"
    r"|[a-z]{3,} [a-z]{2,} )|\s(?:because|since|which|when|if)\s|\s\((?:[a-z]{2,}\b)"
    r"|\s[–—]\s?[a-z]{2}|,? ?(?:因为|即)"
)
_APPROXIMATELY = pattern(
    r"^(?:(?:approximately|about|roughly|exactly|around|equal to|probably|just|大?约为?|≈"
    r"|\\approx) ?)+"
)
_EQUALS = pattern(r"\b(?:is|are|be|equals|equal to|get|gives|measures|of)\b:?|为|是|等于")
_DOUBTFUL = pattern(
    rf"(?<![a-z]){DOUBT}(?![a-z])|\b(?:if|between|at least|at most|more than|less than)\b"
)
_CONCLUDES = pattern(
    r"\W*(?:therefore|thus|hence|so|in total|altogether|finally|所以|因此|综上|故)"
)


class ValueReader:
    takes_any_words = False

    def committed(self, commitment: Commitment, text: str) -> Reading:
        if commitment.sort == "suffix":
            return (
                commitment.text.strip("$* ")
                if _NUMBER.fullmatch(commitment.text.strip("$* "))
                else None
            )
        if commitment.sort in ("box", "json", "tag") and not _is_sentence(commitment.text):
            return HEDGE if _offers_two(commitment.text) else commitment.text or None
        reading = self._opening(commitment.text)
        if reading is None and commitment.sort not in ("prose", "revision"):
            sentence = first_sentence(commitment.text)
            return (
                self._in_sentence(sentence)
                or (sentence.strip("*. ") if len(sentence.split()) <= 4 else None)
                or None
            )
        return reading

    def unmarked(self, text: str) -> Found | None:
        found = lines(text)
        if not found or len(found[-1].text) > 2000:
            return None
        for line in (found[-1], found[0]):
            is_step = (
                len(found) > 1 and line is found[0] and re.search(r"=|^\W*\d+[.)] ", line.text)
            )
            if len(line.text) < 200 and not _is_sentence(line.text) and not is_step:
                reading = self._opening(line.text) or (
                    line.text.strip("*. ") if len(found) == 1 else None
                )
                if reading and isinstance(reading, str) and not DECLINES.search(line.text):
                    return Found(reading, line.span)
        closing = [*sentences(found[-1])][-1]
        if DECLINES.search(closing.text) or closing.text.endswith(("?", "？", ":")):
            return None
        is_alone = len(found) == 1 and closing.span[0] == found[0].span[0]
        value = self._in_sentence(
            closing.text, stated_only=not (is_alone or _CONCLUDES.match(closing.text))
        )
        return Found(value, closing.span) if value else None

    def _opening(self, words: str) -> Reading:
        """The value with which `words` begin, with its unit."""
        words = first_sentence(half_width(words)).replace("**", "").replace("`", "").strip()
        if DECLINES.search(words) and not _HAS_VALUE.search(words[:12]):
            return HEDGE
        if re.match(rf"(?i){DOUBT}\b|between\b", words):
            return HEDGE
        words = _APPROXIMATELY.sub("", words)
        if restated := _RESTATES.search(words):
            words = words[: restated.start()]
        if _offers_two(_REASON.split(words)[0]) or re.search(
            rf"(?i)\b(?:but|though|or)\b.{{0,12}}(?:{DOUBT}|also be) \W?\d", words
        ):
            return HEDGE
        words = _REASON.split(words)[0].rstrip(" .。,;!")
        words = words if "=" in words else _OR.split(words)[0].rstrip() or words  # "1/2 or 0.5"
        span = _SPAN.match(words)
        is_value = (
            span
            or _HAS_VALUE.match(words.lstrip("-−+±([{$€£¥. "))
            or in_digits(words) != words
            or re.match(
                r"-?\(?[A-Za-z]{1,2} ?[-+=^_/*(<>≤≥]|[A-Za-z]$|(?:sqrt|sin|cos|tan|ln|log)\b", words
            )
        )
        return words if is_value else None

    def _in_sentence(self, sentence: str, *, stated_only: bool = False) -> str | None:
        """The value that a sentence states: after its last "is", or its only one."""
        sentence = half_width(sentence)
        if NEGATES.search(sentence) or _DOUBTFUL.search(sentence) or _offers_two(sentence):
            return None
        if len(bold := re.findall(r"\*\*(.+?)\*\*", sentence)) == 1 and isinstance(
            value := self._opening(bold[0]), str
        ):
            return value
        for verb in reversed([verb for verb in _EQUALS.finditer(sentence) if verb[0] != "of"][-2:]):
            if isinstance(value := self._opening(sentence[verb.end() :]), str):
                return value
        spans = ["".join(groups) for groups in _SPAN.findall(sentence)]
        if spans and "=" in spans[-1] and not _NUMBER.search(sentence.rpartition(spans[-1])[2]):
            return spans[-1]
        if (
            not spans
            and "=" in sentence
            and isinstance(value := self._opening(sentence.rpartition("=")[2]), str)
        ):
            return value
        values = [span for span in spans if _HAS_VALUE.search(span)] + _NUMBER.findall(
            _SPAN.sub(" ", sentence)
        )
        if len(values) != 1 or stated_only:
            return None
        # With the words after it, which may be its unit.
        whole = None if spans else self._opening(sentence[sentence.index(values[0]) :])
        return whole if isinstance(whole, str) else values[0]


def _is_sentence(text: str) -> bool:
    """Whether it opens with words, or goes on in them, where a value would be."""
    words = re.findall(r"(?<![\\\w{])[A-Za-z]{2,}(?= |$)|[\u4e00-\u9fff]{2}", _SPAN.sub("", text))
    return len(words) > 3 or bool(
        re.match(
            r"\W*(?:(?!sqrt|sin|cos|tan|log)[A-Za-z]{3,}|It|So) .*\d|[\u4e00-\u9fff]+.*\d", text
        )
    )


def _offers_two(text: str) -> bool:
    """ "3 or 4". "x = 3 or x = 4" is no hedge: it lists the solutions of an equation."""
    sides = _OR.split(text)
    if len(sides) < 2 or not all(_HAS_VALUE.search(side) for side in sides):
        return False
    return not all(re.search(r"[=<>≤≥]|\\[lg]e", side) for side in sides) and not _same_value(sides)


def _same_value(sides: list[str]) -> bool:
    """ "1/2 or 0.5" says one thing twice."""
    from helpers.scoring.maths import equivalent

    first, *others = (re.sub(r"\\text\{ ?$|^ ?\}", "", side).strip(" ,(") for side in sides)
    return all(equivalent(other, first) for other in others)
