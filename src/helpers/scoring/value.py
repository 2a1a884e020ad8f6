"""Reading a mathematical answer out of a box or a sentence."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from helpers.scoring.markup import half_width
from helpers.scoring.maths import equivalent
from helpers.scoring.maths.number_words import in_digits
from helpers.scoring.question import Neighboured, numbers, stems
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.wording import WORDS, declines


class _Mention(NamedTuple):
    value: str
    before: str
    after: str
    echo: Neighboured  # its number is empty unless it has just one

    def echoes(self, text: str) -> bool:
        before, number, after = self.echo
        beside = ((a, b) for a, given, b in numbers(text) if given == number)
        return any(a == before != "" or b == after != "" for a, b in beside)


class ValueReader(Reader):
    kind = "math"

    def whole(self, words: str) -> str | None:
        if len(words) > 200 or _offers_two(words := _unadorned(words).rstrip(".。!")):
            return None
        if words.isalpha():
            return words if len(words) == 1 or in_digits(words) != words else None
        if not WORDS.has_value.search(words) and not re.search("[=+^]", words):
            return None
        if not any(WORDS.plain_word.findall(words)) or WORDS.mention.fullmatch(words):
            return words
        value = WORDS.mention.match(words)
        is_labelled = value and re.fullmatch("(?: [a-z]+){1,2}", words[value.end() :])  # "72 tins"
        return value[0] if value and is_labelled and self.stated(words, firm=False) else None

    def enclosed(self, words: str) -> Reading:
        if words.isdigit():
            return words
        is_sentence = sum(map(bool, WORDS.plain_word.findall(words))) > 1
        value = self.stated(words, firm=True) if is_sentence else None
        return value or (HEDGE if _offers_two(words) else words or None)

    def opening(self, words: str, *, firm: bool) -> Reading:
        """A sentence after "Answer:" may be the first of the working, and is left to weak rules."""
        sentence = _unadorned(first_sentence(words))
        head = WORDS.roughly.sub("", sentence, count=1)
        head = WORDS.after_a_value.split(head)[0].rstrip(" .。,;!")
        if WORDS.doubt.match(sentence) or WORDS.hedges.search(sentence) or _offers_two(head):
            return HEDGE
        head = head if "=" in head else WORDS.either.split(head)[0].rstrip(" (,")  # "1/2 or 0.5"
        if (opens := WORDS.mention.match(head)) and WORDS.has_value.search(opens[0]):
            is_working = firm and len(words) > len(sentence) + 4 and "=" in words
            value = self.whole(head) or (None if is_working else self.stated(head, firm=True))
            return value or (None if firm else opens[0])
        if declines(sentence):
            return HEDGE
        name = r"\D[^\s\d:]*(?: [^\s\d:]+){0,3}" if firm else r"[A-Z]\w+\.?"
        return self.whole(head) or (sentence.rstrip(".") if re.fullmatch(name, sentence) else None)

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """Each test narrows the numbers down, unless it would leave none. One must remain."""
        bold = [n[1] for part in re.findall(r"\*\*(.+?)\*\*", sentence) for n in numbers(part)]
        sentence, text, ask = _unadorned(sentence)[:1000], self.question.text, self.question.ask
        supposes = sentence[:3] == "If " and "=" not in sentence
        if WORDS.plans.match(sentence) or (supposes and not WORDS.supposes.search(text.lower())):
            return None
        if WORDS.says_none.match(sentence) and WORDS.asks_count.search(text):
            return "0"
        if not (live := [*self._mentions(sentence)]):
            return self.question.label_in(sentence) if " or " in ask else None
        pairs = WORDS.either_number.findall(sentence)
        if WORDS.hedges.search(sentence) or any(map(_offers_two, pairs)):
            return HEDGE if firm else None
        if not firm and all(mention.echo in numbers(text) for mention in live):
            return None  # a fact of the question, repeated
        tests: list[Callable[[_Mention], object]] = [
            lambda m: not m.echoes(ask),
            lambda m: not WORDS.leads_on.match(m.after) or WORDS.detail.search(m.before),
            lambda m: not WORDS.subordinate.search(m.before),
            lambda m: m.echo[1] in bold,
            lambda m: not m.echoes(text),
            self._has_asked_unit,
            lambda m: all(number != m.echo[1] for _, number, _ in numbers(text)),
            lambda m: not WORDS.detail.search(m.before),
            lambda m: self.question.fit(re.split(r", (?:and|while|but) |,\b", m.before)[-1]) >= 0.5,
            lambda m: re.search(r"[\d\\]", m.value) and not re.match("st|nd|rd|th", m.after),
            lambda m: WORDS.predicate.search(m.before) and not WORDS.lists_more.match(m.after),
        ]
        for test in tests:
            live = (list(filter(test, live)) or live) if live[1:] else live
        return live[-1].value if len({m.echo[1] or m.value for m in live}) == 1 else None

    def _mentions(self, sentence: str) -> Iterator[_Mention]:
        """The values in a sentence, but for labels, those denied, and the question's own bounds."""
        question, text = self.question, self.question.text
        for found in WORDS.mention.finditer(sentence):
            unclosed = found[0].count("(") - found[0].count(")")
            start, end = found.start() + (unclosed > 0), found.end() - (unclosed < 0)
            working = WORDS.working.match(sentence[start:end])
            if working and "equation" not in question.ask:
                start += working.end()
            value, before, after = sentence[start:end], sentence[:start], sentence[end:]
            last, is_one = "".join(before.lower().split()[-1:]), len(numbers(value)) == 1
            echo = (last, *numbers(value + after[:20])[0][1:]) if is_one else (last, "", "")
            is_bound = WORDS.bound.fullmatch(last) and any(n[:2] == echo[:2] for n in numbers(text))
            is_pronoun = value.lower() == "one" and not WORDS.counts_one.fullmatch(last)
            is_pronoun = is_pronoun and not stems(after[:12]) & stems(question.unit)
            is_term = re.match(r" ?[+*×^]| [-/]$", after) and "=" not in after
            is_denied = not WORDS.has_value.search(value) or WORDS.no_answer.search(before[-30:])
            if not (is_bound or is_pronoun or is_term or is_denied):
                yield _Mention(value, before, after, echo)

    def _has_asked_unit(self, mention: _Mention) -> object:
        ask, unit = self.question.ask, self.question.unit
        if asked := re.search("(percent)|(?:what|which) year", ask):
            return re.search("%|percent" if asked[1] else r"^\d{4}$", mention.value)
        if WORDS.asks_money.search(unit or ask):
            return re.search(r"[$€£]\d[^$]*$|dollar", mention.value)
        return stems(unit) & stems(" ".join([mention.value, *mention.after.split()[:2]]))


def _unadorned(text: str) -> str:
    """Without bold, emoji and GSM8K's calculator notes."""
    text = half_width(text).replace("\\approx", "≈").replace("\\times", "×")
    return re.sub(r"\*\*(?<![\d)]\*\*(?=\d))|`|<<[^<>]*>>|^[-=]> |[☀-➿🌀-🫿]", "", text).strip()


def _offers_two(text: str) -> bool:
    """ "3 or 4", but neither "1/2 or 0.5" nor the solutions "x = 3 or x = 4"."""
    sides = [re.sub(r"\\text\{ ?$|^ ?\}", "", s).strip(" ,(.") for s in WORDS.either.split(text)]
    if len(sides) < 2 or not all(map(WORDS.has_value.search, sides)):
        return False
    are_solutions = all(re.search(r"[=<>≤≥]|\\[lg]e", side) for side in sides)
    return not are_solutions and not all(equivalent(side, sides[0]) for side in sides[1:])
