"""Reading a mathematical answer out of a box or a sentence."""

import re
from collections.abc import Iterator

from helpers.scoring.markup import half_width
from helpers.scoring.maths import equivalent
from helpers.scoring.maths.number_words import in_digits
from helpers.scoring.phrase import PhraseReader
from helpers.scoring.question import Neighboured, numbers, stems
from helpers.scoring.reading import HEDGE, Mention, Reader, Reading, first_sentence, narrowed
from helpers.scoring.wording import WORDS, declines


class ValueReader(Reader):
    kind = "math"

    def whole(self, raw: str) -> str | None:
        if len(raw) > 200 or _offers_two(words := _unadorned(raw).rstrip(".。!")):
            return None
        if words.isalnum() and (words.isdigit() or len(words) == 1 or in_digits(words) != words):
            return words
        if not WORDS.has_value.search(words) and not re.search("[=+^]", words):
            return None
        if not any(WORDS.plain_word.findall(words)) or WORDS.mention.fullmatch(words):
            return words
        value = WORDS.mention.match(words)
        is_labelled = value and re.fullmatch("(?: [a-z]+){1,2}", words[value.end() :])  # "72 tins"
        return value[0] if value and is_labelled and self.stated(words, firm=False) else None

    def enclosed(self, raw: str) -> Reading:
        is_sentence = sum(map(bool, WORDS.plain_word.findall(raw))) > 1
        value = self.stated(raw, firm=True) if is_sentence else None
        return value or (HEDGE if _offers_two(raw) else raw or None)

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        """A sentence after "Answer:" may be the first of the working, and is left to weak rules."""
        sentence = _unadorned(first_sentence(raw))
        head = WORDS.after_a_value.split(WORDS.roughly.sub("", sentence, 1))[0].rstrip(" .。,;!")
        if WORDS.doubt.match(sentence) or WORDS.hedges.search(sentence) or _offers_two(head):
            return HEDGE
        head = head if "=" in head else WORDS.either.split(head)[0].rstrip(" (,")  # "1/2 or 0.5"
        if (opens := WORDS.mention.match(head)) and WORDS.has_value.search(opens[0]):
            is_working = not in_prose and len(raw) > len(sentence) + 4 and "=" in raw
            value = self.whole(head) or (None if is_working else self.stated(head, firm=True))
            return value or (opens[0] if in_prose else None)
        name = re.fullmatch(r"[A-Z]\w+" if in_prose else r"\D[^\s\d:]*(?: [^\s\d:]+){0,3}", head)
        return (
            HEDGE
            if declines(sentence)
            else self.whole(head) or (head if name and head == sentence.rstrip(".") else None)
        )

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        bold = [n[1] for part in re.findall(r"\*\*(.+?)\*\*", sentence) for n in numbers(part)]
        words, text, ask = _unadorned(sentence)[:1000], self.question.text, self.question.ask
        supposes = re.match("If (?!we|you)[^=]*$", words)
        if WORDS.plans.match(words) or (supposes and not WORDS.supposes.search(text.lower())):
            return None
        if WORDS.says_none.match(words) and WORDS.asks_count.search(text):
            return "0"
        if not (live := [*self._mentions(words)]):
            wants_a_name = WORDS.asks_name.search(ask)
            return PhraseReader(text).stated(sentence, firm=firm) if wants_a_name else None
        if WORDS.hedges.search(words) or any(map(_offers_two, WORDS.either_number.findall(words))):
            return HEDGE if firm else None
        if not firm and all(_number(mention) in numbers(text) for mention in live):
            return None  # a fact of the question, repeated
        live = narrowed(
            live,
            lambda m: not _echoes(m, ask),
            lambda m: not WORDS.leads_on.match(m.after) or WORDS.detail.search(m.before),
            lambda m: not WORDS.subordinate.search(m.before),
            lambda m: _number(m)[1] in bold,
            lambda m: not _echoes(m, text),
            self._has_asked_unit,
            lambda m: all(number != _number(m)[1] for _, number, _ in numbers(text)),
            lambda m: not WORDS.detail.search(m.before + m.said[:1]),
            lambda m: self.question.fit(re.split(r", (?:and|while|but) |,\b", m.before)[-1]) >= 0.5,
            lambda m: re.search(r"[\d\\]", m.answer) and not re.match("st|nd|rd|th", m.after),
            lambda m: WORDS.names.search(m.before) and not WORDS.lists_more.match(m.after),
        )
        return live[-1].answer if len({_number(m)[1] or m.answer for m in live}) == 1 else None

    def _mentions(self, words: str) -> Iterator[Mention]:
        """The values in a sentence, but for labels, those denied, and the question's own bounds."""
        for found in WORDS.mention.finditer(words):
            unclosed = found[0].count("(") - found[0].count(")")
            start, end = found.start() + (unclosed > 0), found.end() - (unclosed < 0)
            working = "equation" not in self.question.ask and WORDS.working.match(words[start:end])
            result = start + working.end() if working else start
            mention = Mention(words[result:end], words[:result], words[start:end], words[end:])
            if not WORDS.has_value.search(mention.answer):
                continue
            last, number, _ = _number(mention)
            is_given = any(given[:2] == (last, number) for given in numbers(self.question.text))
            is_pronoun = mention.answer.lower() == "one" and not WORDS.counts_one.fullmatch(last)
            is_pronoun = is_pronoun and not stems(mention.after[:12]) & stems(self.question.unit)
            is_term = re.match(r" ?[+*×^]| [-/]$", mention.after) and "=" not in mention.after
            is_denied = WORDS.no_answer.search(mention.before[-30:])
            if not (
                is_pronoun or is_term or is_denied or (is_given and WORDS.bound.fullmatch(last))
            ):
                yield mention

    def _has_asked_unit(self, mention: Mention) -> object:
        ask, unit = self.question.ask, self.question.unit
        if asked := re.search("(percent)|(?:what|which) year", ask):
            return re.search("%|percent" if asked[1] else r"^\d{4}$", mention.answer)
        if WORDS.asks_money.search(unit or ask):
            return re.search(r"[$€£]\d[^$]*$|dollar", mention.answer)
        return stems(unit) & stems(" ".join([mention.answer, *mention.after.split()[:2]]))


def _number(mention: Mention) -> Neighboured:
    """Its number is empty unless it has just one."""
    last, is_one = "".join(mention.before.lower().split()[-1:]), len(numbers(mention.answer)) == 1
    return (
        (last, *numbers(mention.answer + mention.after[:20])[0][1:]) if is_one else (last, "", "")
    )


def _echoes(mention: Mention, text: str) -> bool:
    before, number, after = _number(mention)
    return any(n == number and (a == before != "" or b == after != "") for a, n, b in numbers(text))


def _unadorned(text: str) -> str:
    """Without bold, emoji and GSM8K's calculator notes."""
    text = half_width(text).replace("\\approx", "≈").replace("\\times", "×")
    return WORDS.adornment.sub("", text).strip()


def _offers_two(text: str) -> bool:
    """ "3 or 4", but neither "1/2 or 0.5" nor the solutions "x = 3 or x = 4"."""
    sides = [side.strip(" ,(.") for side in WORDS.either.split(text)]
    if len(sides) < 2 or not all(map(WORDS.has_value.search, sides)):
        return False
    are_solutions = all(re.search(r"[=<>≤≥]|\\[lg]e", side) for side in sides)
    return not are_solutions and not all(equivalent(side, sides[0]) for side in sides[1:])
