"""Reading a mathematical answer out of a box or a sentence."""

import re
from collections.abc import Callable
from typing import NamedTuple

from helpers.scoring.maths import equivalent
from helpers.scoring.maths.number_words import IN_WORDS, in_digits
from helpers.scoring.maths.units import MEASURE, SCALE
from helpers.scoring.question import numbers, stems
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.wording import DECLINES, DOUBT, DOUBTS, SO, half_width, pattern

_SPAN = r"\$\$.+?\$\$|(?<!\\)\$(?!\d[\d,.]*[,.]? [a-z]{2,} )[^$]+(?<!\\)\$(?!\d)|\\\(.+?\\\)|\\\[.+?\\\]"
_FUNCTION = r"(?:sqrt|pi|sin|cos|tan|log|ln)(?![a-z])"
_TERM = (
    rf"(?:{_SPAN}|\\[a-zA-Z]+(?: ?\{{[a-z ~]+\}})?|\\[ ,;!] ?|(?<=\d)(?!st|nd|rd|th)[a-z]{{2,3}}\b|{_FUNCTION}|\d+(?:[.,:]\d+)*|\.\d+|[-−](?=\S)(?![a-z]{{2}})"
    r"|[A-Za-z](?<![A-Za-z'’].)(?![A-Za-z'’])|\([-\d., ]+\)|[()\[\]{}^_\\π√∞%°²³¼-¾$€£¥₹±])++"
)
_MATHS = rf"{_TERM}(?:(?: ?[-+*/=≈×÷·−<>≤≥] ?| x | (?=\d+/\d|{_FUNCTION}|[\\π√¼-¾])){_TERM})*+"
_UNIT = (
    rf"(?: ?(?:{SCALE}|squared|cubed|factorial|and a half|[ap]\.?m|[AP]M|o'clock)\b)*"
    rf"(?:[ -]?{MEASURE}(?:\^?[23²³]| ?/ ?[a-z]+| per [a-z]+| squared| below zero"
    rf"|(?: and)? \d+ (?:minutes?|seconds?|inch(?:es)?|cents?))?(?![A-Za-z'])|[\u4e00-\u9fff]{{1,4}})?"
)
_MENTION = re.compile(
    rf"(?:(?<![A-Za-z])(?i:(?:negative |minus )?{IN_WORDS})|(?:negative |square root of )?(?:"
    rf"(?<=are ){_MATHS}(?:(?:,? and |, ){_MATHS})+(?=\.?$)|(?<![A-Za-z]){_MATHS})){_UNIT}"
)
_HAS_VALUE = pattern(
    rf"[\dπ√∞¼-¾]|\\(?!text|math|angle|triangle|overline)[a-z]|\b(?:pi\b|{IN_WORDS})"
)
_PROSE = re.compile(
    rf"{_SPAN}|\\\w+(?: ?\{{[^{{}}]*\}})?|{_FUNCTION}|\d[a-z]+|\b(?:and|or|[mcdk]m)\b|([a-z]{{2,}}|[一-鿿]{{2}})"
)
_OR = pattern(r"(?<![a-z])or(?![a-z])|\\lor|或者?|还是")
_PAUSE = pattern(
    r"[,(]? ?(?:or,? )?\b(?:equivalently|approximately|approx\.|about|roughly|i\.e\.|that is)(?![a-z])"
    r"|[,;] ?(?!or\b|and \W?\d|sqrt|pi\b)[a-z]{2,} |\s(?:because|since|which|when|if)\s|\s\((?!or)[a-z]{2,}\b"
    r"|\s[-–—]\s?[a-z]{3}|,? ?(?:因为|即)"
)
_ROUGHLY = r"(?:(?:approximately|about|roughly|exactly|around|equal to|\w+ly|just|still|now|大?约为?|≈) ?)*"
_HEDGES = pattern(
    rf"(?<![a-z])(?:{DOUBT}|also be|between) \W?\d|\d ?(?:to|–) \$?\d+(?: \w+)?\W*$|可能"
)
# What comes before a number, or after it, tells its part in the sentence.
_NO_ANSWER = pattern(
    r"(?:\b(?:not(?: be| equal(?: to)?| exactly)?|n['’]t(?: be)?|never|rather than|instead of|step"
    r"|figure|image|table|case|question|equation)|≠|不是|不等于|(?:is|are|be) (?:more|less|greater) than) ?$"
)
_SUBORDINATE = pattern(
    r"\b(?:since|because|if|when|after|given|assuming|as(?! much| many)|which|that (?:is|are|ha))\b[^,]*$"
    r"|\b(?:out of|than|per|every|each|of the|below|above) $"
)
_LEADS_ON = pattern(
    rf"(?![^=≈]*: (?:at )?\w [=≈])[^,;(]*?[=≈]|.*(?:(?:,| and) {SO}(?! that)|\btotal of|\bwhich (?:is|means|gives)).*\d"
)
_PREDICATE = pattern(
    rf"(?:\b(?:is|are|was|be|equals?|gets?|gives|total of)|[=≈:为是]|等于) ?{_ROUGHLY}$"
)
_BOUNDS = ("than", "below", "above", "under", "over", "after", "for", "in", "within")
_NONE = pattern(r"(?:there (?:is|are) no|none|no \w+s)\b")


class _Mention(NamedTuple):
    value: str
    before: str
    after: str
    number: str  # in digits, where it has only one
    echo: tuple[str, str, str]  # the same, between the words on either side


class ValueReader(Reader):
    shows_working = True

    def whole(self, words: str) -> str | None:
        words = _unadorned(words).rstrip(".。!")
        if len(words) > 200 or _offers_two(words):
            return None
        if len(words.split()) == 1 and words.isalpha():
            return words if len(words) == 1 or in_digits(words) != words else None
        is_maths = not any(_PROSE.findall(words)) and re.search(r"[\dπ√∞¼-¾\\=+^]", words)
        if is_maths or (_MENTION.fullmatch(words) and _HAS_VALUE.search(words)):
            return words
        is_labelled = re.fullmatch(
            rf"(?i)(?:\$?[\d.,]+|{IN_WORDS})(?: [a-z]+){{1,2}}", words
        )  # "72 tins"
        return (
            value
            if is_labelled and isinstance(value := self.stated(words, firm=False), str)
            else None
        )

    def enclosed(self, words: str) -> Reading:
        if sum(map(bool, _PROSE.findall(words))) > 1 and (value := self.stated(words, firm=True)):
            return value
        return HEDGE if _offers_two(words) else words or None

    def opening(self, words: str, *, firm: bool) -> Reading:
        """A sentence after "Answer:" may be the first of the working, and is left to weak rules."""
        sentence = _unadorned(first_sentence(words))
        if DOUBTS.match(sentence) or _HEDGES.search(sentence):
            return HEDGE
        head = _PAUSE.split(re.sub(f"(?i)^{_ROUGHLY}", "", sentence))[0].rstrip(" .。,;!")
        if _offers_two(head):
            return HEDGE
        head = head if "=" in head else _OR.split(head)[0].rstrip(" (,") or head  # "1/2 or 0.5"
        if (
            (value := self.whole(head))
            or (not _HAS_VALUE.search(sentence[:12])
            and DECLINES.search(sentence))
        ):
            return value or HEDGE
        if (opens := _MENTION.match(head)) and _HAS_VALUE.search(opens[0]):
            is_working = firm and len(words) > len(sentence) + 4 and "=" in words
            return (
                None if is_working else self.stated(head, firm=True) or (None if firm else opens[0])
            )
        is_words = firm and len(sentence.split()) <= 4 and not re.search(r"[\d:]", sentence)
        return sentence.rstrip(".") or None if is_words else None

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """Each test narrows the numbers down, unless it would leave none. One must remain."""
        bold = " ".join(re.findall(r"\*\*(.+?)\*\*", sentence))
        sentence, question = _unadorned(sentence), self.question
        if sentence[:3] == "If " and not re.search(r"(?i)\b(?:if|suppos|assum)", question.text):
            return None
        if not (live := self._mentions(sentence[:1000])):
            return "0" if _NONE.match(sentence) and "how many" in question.ask else None
        if _HEDGES.search(sentence) or _offers_two(_PAUSE.split(sentence)[0], near=True):
            return HEDGE if firm else None
        if not firm and all(mention.echo in question.numbers for mention in live):
            return None  # a fact of the question, repeated
        tests: list[Callable[[_Mention], object]] = [
            lambda m: not _echoes(m, numbers(question.ask)),
            lambda m: not _LEADS_ON.match(m.after) or m.before.count("(") > m.before.count(")"),
            lambda m: not _SUBORDINATE.search(m.before),
            lambda m: m.number and m.number in bold.replace(",", ""),
            lambda m: not _echoes(m, question.numbers),
            self._has_asked_unit,
            lambda m: all(number != m.number for _, number, _ in question.numbers),
            lambda m: m.before.count("(") <= m.before.count(")") and not m.before.endswith(" or "),
            lambda m: not re.search(r"(?:is|are) \S*\d.*(?::|including|namely)", m.before),
            lambda m: re.search(r"[\d\\]", m.value) and not re.match("st|nd|rd|th", m.after),
            lambda m: (
                _PREDICATE.search(m.before[-40:])
                and not re.match(r"[ a-z]*(?:,| and) \W?\d", m.after)
            ),
        ]
        for test in tests:
            if len({mention.value for mention in live}) > 1:
                live = list(filter(test, live)) or live
        return live[-1].value if len({m.number or m.value for m in live}) == 1 else None

    def _mentions(self, sentence: str) -> list[_Mention]:
        """The values in a sentence, but for labels, those denied, and the question's own bounds."""
        mentions = []
        for found in _MENTION.finditer(sentence) if _HAS_VALUE.search(sentence) else ():
            value, before, after = found[0], sentence[: found.start()], sentence[found.end() :]
            if not _HAS_VALUE.search(value):
                continue
            if value[0] == "(" and value.count("(") > value.count(")"):
                value, before = value[1:], before + "("
            value = (
                value[:-1] if value.count(")") > value.count("(") and value[-1] == ")" else value
            )
            if "=" in value and re.match(r"\W*\d", value):
                before, _, value = (part.lstrip() for part in (before + value).rpartition("="))
                before += "= "
            inside = numbers(value)
            number = inside[0][1] if len(inside) == 1 else ""
            last = "".join(before.lower().split()[-1:])
            echo = (last, number, numbers(value + after[:20])[0][2] if number else "")
            is_bound = last in _BOUNDS and any(echo[:2] == n[:2] for n in self.question.numbers)
            is_pronoun = value.lower() == "one" and last not in (
                "",
                "is",
                "only",
                "just",
                "exactly",
            )
            is_pronoun = is_pronoun and not stems(after[:12]) & stems(self.question.unit)
            is_term = re.match(r" ?[+*×^]| [-/]$", after) and "=" not in after
            if not (is_bound or is_pronoun or is_term or _NO_ANSWER.search(before[-30:])):
                mentions.append(_Mention(value, before, after, number, echo))
        return mentions

    def _has_asked_unit(self, mention: _Mention) -> bool:
        ask, unit = self.question.ask, self.question.unit
        if re.search(r"percent", ask):
            return "%" in mention.value or "percent" in mention.value
        if re.search(r"dollars|money|cost|price|\bpa(?:y|id)|spen[dt]|earn", unit or ask):
            return bool(re.search(r"[$€£]\d[^$]*$|dollar", mention.value))
        return bool(stems(unit) & stems(" ".join([mention.value, *mention.after.split()[:2]])))


def _echoes(mention: _Mention, given: list[tuple[str, str, str]]) -> bool:
    before, number, after = mention.echo
    return any(n == number and (a == before != "" or b == after != "") for a, n, b in given)


def _unadorned(text: str) -> str:
    """Without bold, and without GSM8K's calculator notes."""
    text = half_width(text).replace("\\approx", "≈").replace("\\times", "×")
    return re.sub(r"\*\*(?<![\d)]\*\*(?=\d))|`|<<[^<>]*>>", "", text).strip()


def _offers_two(text: str, *, near: bool = False) -> bool:
    """ "3 or 4", but neither "1/2 or 0.5" nor the solutions "x = 3 or x = 4"."""
    sides = [re.sub(r"\\text\{ ?$|^ ?\}", "", side).strip(" ,(.") for side in _OR.split(text)]
    if near and len(sides) > 1:  # in a sentence, only the values that touch the "or"
        ends = re.search(r"\S*\d\S*(?: \w+)?$", sides[0]), re.match(r"\S*\d\S*(?: \w+)?", sides[1])
        sides = [end[0] if end else "" for end in ends]
    if len(sides) < 2 or not all(map(_HAS_VALUE.search, sides)):
        return False
    are_solutions = all(re.search(r"[=<>≤≥]|\\[lg]e", side) for side in sides)
    return not are_solutions and not all(equivalent(side, sides[0]) for side in sides[1:])
