"""Reading a mathematical answer out of a box or a sentence."""

import re
from collections.abc import Iterator

from helpers.scoring.markup import half_width
from helpers.scoring.maths import equivalent
from helpers.scoring.maths.number_words import in_digits
from helpers.scoring.phrase import PhraseReader
from helpers.scoring.question import numbers, stems
from helpers.scoring.reading import HEDGE, Mention, Reader, Reading, first_sentence, narrowed
from helpers.scoring.wording import WORDS, declines


class ValueReader(Reader):
    kind = "math"

    def whole(self, raw: str) -> str | None:
        if len(raw) > 200 or _offers_two(words := _unadorned(raw).rstrip(".。!")):
            return None
        if words.isdigit() or (words.isalpha() and (len(words) == 1 or in_digits(words) != words)):
            return words
        value = WORDS.labelled_value.fullmatch(words)  # "72 tins"
        if not any(WORDS.plain_word.findall(words)) or WORDS.mention.fullmatch(words):
            return words if WORDS.has_value.search(words) or re.search("[=+^]", words) else None
        return value[1] if value and self.stated(words, firm=False) else None

    def enclosed(self, raw: str) -> Reading:
        is_sentence = not raw.isdigit() and sum(map(bool, WORDS.plain_word.findall(raw))) > 1
        value = self.stated(raw, firm=True) if is_sentence else None
        return value or (HEDGE if _offers_two(raw) else raw or None)

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        """A sentence after "Answer:" may be the first of the working, and is left to weak rules."""
        sentence = _unadorned(first_sentence(f" {raw}"))  # here "8." opens no list
        head = WORDS.after_a_value.split(WORDS.roughly.sub("", sentence, 1))[0].rstrip(" .。,;!")
        if WORDS.doubt.match(sentence) or WORDS.hedges.search(sentence) or _offers_two(head):
            return HEDGE
        head = head if "=" in head else WORDS.either.split(head)[0].rstrip(" (,")  # "1/2 or 0.5"
        if (value := self.whole(head)) or declines(sentence):
            return value or HEDGE
        if (opens := WORDS.mention.match(head)) and WORDS.has_value.search(opens[0]):
            is_working = not in_prose and "=" in raw[len(sentence) :]
            return None if is_working else self.stated(sentence, firm=True) or opens[0]
        name = r"[A-Z]\w+\.?" if in_prose else r"\D[^\s\d:]*(?: [^\s\d:]+){0,3}"
        return sentence.rstrip(".") if re.fullmatch(name, sentence) else None

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        words, text, ask = _unadorned(sentence)[:1000], self.question.text, self.question.ask
        if WORDS.says_none.match(words) and WORDS.asks_count.search(text):
            return "0"
        if WORDS.plans.match(words) or not (live := [*self._mentions(words)]):
            is_name = WORDS.asks_name.search(ask)
            return PhraseReader(text).stated(words, firm=firm) if is_name else None
        if WORDS.hedges.search(words) or any(map(_offers_two, WORDS.either_number.findall(words))):
            return HEDGE if firm else None
        if not firm and all(set() < numbers(mention.said) <= numbers(text) for mention in live):
            return None  # a fact of the question, repeated
        live = narrowed(
            live,
            lambda m: not any(" " in key.strip() for key in numbers(m.said) & numbers(ask)),
            lambda m: f"**{m.answer.split()[0]}" in sentence,
            lambda m: not WORDS.leads_on.match(m.after) or WORDS.detail.search(m.before),
            lambda m: not WORDS.subordinate.match(m.before),
            lambda m: not WORDS.detail.search(m.before + m.answer[:1]),
            self._has_asked_unit,
            lambda m: not numbers(m.said) & numbers(text),
            lambda m: self.question.fit(re.split(r", (?:and|while|but) |,\b", m.before)[-1]) >= 0.5,
            lambda m: WORDS.names.search(m.before[-50:]) and not WORDS.lists_more.match(m.after),
        )
        values = {re.sub(r"[^\d/+-]", "", in_digits(m.answer)) for m in live}
        return live[-1].answer if len(values) == 1 else None

    def _mentions(self, words: str) -> Iterator[Mention]:
        """The values in a sentence, without their working. Labels, bounds and terms are none."""
        for found in WORDS.mention.finditer(words):
            unclosed = found[0].count("(") - found[0].count(")")
            start, end = found.start() + (unclosed > 0), found.end() - (unclosed < 0)
            working = "equation" not in self.question.ask and WORDS.working.match(words[start:end])
            at, after = start + working.end() if working else start, words[end:]
            is_none = WORDS.no_answer.search(words[:at][-30:]) or WORDS.goes_on.match(after)
            if WORDS.has_value.search(words[at:end]) and not is_none:
                last = re.findall(r"([A-Za-z]+:?) ?$", words[:at][-20:].replace("=", " equals"))
                near = " ".join([*last, words[at:end], *re.findall("^ ([a-z]+)", after)])
                yield Mention(words[at:end], words[:at], near, after)

    def _has_asked_unit(self, mention: Mention) -> object:
        ask, unit = self.question.ask, self.question.unit
        if asked := re.search("(percent)|(?:what|which) year", ask):
            return re.search("%|percent" if asked[1] else r"^\d{4}$", mention.answer)
        if WORDS.asks_money.search(unit or ask):
            return re.search(r"[$€£]\d[^$]*$|dollar|euro", mention.answer + mention.after[:5])
        return stems(unit) & stems(" ".join([mention.answer, *mention.after.split()[:2]]))


def _unadorned(text: str) -> str:
    """Without bold, emoji and GSM8K's calculator notes."""
    text = half_width(text).replace("\\approx", "≈").replace("\\times", "×")
    return WORDS.adornment.sub("", text).strip()


def _offers_two(text: str) -> bool:
    """ "3 or 4", but neither "1/2 or 0.5" nor the solutions "x = 3 or x = 4"."""
    first, *others = sides = [side.strip(" ,(.") for side in WORDS.either.split(text)]
    are_values = others and all(map(WORDS.has_value.search, sides))
    is_open = are_values and not all(re.search(r"[=<>≤≥]|\\[lg]e", side) for side in sides)
    return bool(is_open) and not all(equivalent(other, first) for other in others)
