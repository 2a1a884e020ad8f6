"""Which option some words name: by its letter, its place, its text or its value."""

import re
from itertools import accumulate

from helpers.records import LETTERS
from helpers.scoring.markup import lower_case, plain
from helpers.scoring.maths import equivalent
from helpers.scoring.reading import HEDGE, Mention, Reader, Reading, first_sentence, narrowed
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import WORDS, declines


class ChoiceReader(Reader):
    """Several options named together are their letters joined by "+"."""

    kind = "choice"

    def __init__(
        self, options: tuple[str, ...], question: str = "", *, numbered: bool = False
    ) -> None:
        super().__init__(question)
        self._options, self._numbered = dict(zip(LETTERS, options, strict=False)), numbered
        self._values = ValueReader(question) if re.search(r"\d", "".join(options)) else None
        texts = ((letter, _bare(plain(text))) for letter, text in self._options.items())
        self._texts = dict(sorted(texts, key=lambda entry: -len(entry[1])))  # one may hold another

    def whole(self, raw: str) -> str | None:
        is_long = len(words := plain(raw)) > 16 + 2 * max(map(len, self._texts.values()))
        if raw in self._options or (is_long and not WORDS.label.match(words)):
            return raw if raw in self._options else None
        for first in self._mentions(words)[:1]:
            rest = _bare(first.before + first.after).strip(" .:,-–—()[]、「」")
            if rest in ("", "both", self._texts[first.answer[0]]):
                return None if "/" in first.answer else first.answer
        return {text: at for at, text in reversed(self._texts.items()) if text}.get(_bare(words))

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        if letter := self.whole(raw):
            return letter
        for first in self._mentions(words := plain(raw)[:1000])[:1]:
            is_talk = not (WORDS.label.match(first.said) or WORDS.pause.match(first.after))
            if WORDS.filler.fullmatch(first.before) and not is_talk and _is_asserted(first):
                return HEDGE if "/" in first.answer else first.answer
        if WORDS.doubt.match(sentence := first_sentence(words)) or declines(sentence):
            return HEDGE
        value = self._values.read(raw, in_prose=True) if self._values else None
        if self._values and not in_prose and value is not HEDGE and not (value and " " in sentence):
            value = self._values.enclosed(raw)
        is_value = value and re.match(r"[-\d\\]", words)  # then an answer, be it no option's
        reading = self.by_value(value) or (value if is_value else None)
        return reading or (None if in_prose else self.stated(sentence, firm=True))

    enclosed = read

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """An option that it singles out. If firm, also one whose label, value or text it holds."""
        every = self._mentions(plain(re.sub(r"\*\*(.+?)\*\*", r"「\1」", sentence)))
        live = [*filter(_is_asserted, every)]
        named = [*filter(_is_singled_out, live)] or ([*filter(_is_set_off, live)] if firm else [])
        if firm and not named:
            is_asked = self.question.fit(sentence) >= 0.5  # if not, a given value is no answer
            value = self._values.stated(sentence, firm=is_asked) if self._values else None
            if letter := self.by_value(value):
                return letter
            named = [m for m in live if WORDS.is_wordy.match(m.said) or not m.before + m.after[1:]]
        named = narrowed(named, lambda m: WORDS.is_a_label.search(m.said))
        named = narrowed(named, lambda m: not WORDS.subordinate.match(m.before + m.said))
        answers = {HEDGE if "/" in m.answer else m.answer for m in named}
        return answers.pop() if len(answers) == 1 else None

    def opens_with_label(self, line: str) -> str | None:
        return self._letter(found) if (found := WORDS.labels_a_line.match(line)) else None

    def by_value(self, value: Reading) -> Reading:
        if not isinstance(value, str):
            return value
        options = (entry for entry in self._options.items() if re.search(r"\d|\w\W*\w", entry[1]))
        matching = [letter for letter, option in options if equivalent(value, option)]
        return matching[0] if len(matching) == 1 else None

    def _letter(self, label: re.Match[str]) -> str | None:
        if (said := label["label"]) in (places := WORDS.places.pattern.split("|")):
            said = LETTERS[places.index(said)]
        elif said.isdigit() and (self._numbered or re.search("(?i)option|choice|项", label[0])):
            said = LETTERS[int(said) - 1 : int(said)]
        return said.upper() if said.upper() in self._options else None

    def _mentions(self, words: str) -> list[Mention]:
        """Those side by side are one: "(B) Oslo" is B, "A and C" is A+C, and "A or C" is A/C."""
        found: list[Mention] = []
        for start, end, letter in sorted(self._spans(words)):
            if found:
                gap, own = found[-1].after.removesuffix(words[start:]), found[-1].answer
                is_same = self._texts[own[-1]] in (self._texts[letter[0]], letter.lower())
                if WORDS.joins.fullmatch(gap) and (is_same or WORDS.is_listed.match(words, end)):
                    both = "+".join(sorted({*own.split("+"), letter}))
                    start, letter = len(found.pop().before), own if is_same else both
                elif not is_same and (WORDS.offers.fullmatch(gap) or WORDS.too.match(words, end)):
                    start, letter = len(found.pop().before), f"{own}/{letter}"
            found.append(Mention(letter, words[:start], words[start:end], words[end:]))
        return found

    def _spans(self, words: str) -> list[tuple[int, int, str]]:
        rest, spans = lower_case(words), []  # what has been found is blanked out of `rest`
        for letter, text in self._texts.items():
            for end in accumulate(len(part + text) for part in text[1:] and rest.split(text)[:-1]):
                if not any(WORDS.mid_word.match(rest, at) for at in (end - len(text), end)):
                    start = len(re.sub(r"\b(?:the|an?) $", "", rest[: end - len(text)]))
                    spans.append((start, end, letter))
                    rest = rest[:start] + "\0" * (end - start) + rest[end:]
        if not spans and words[1:] and set(run := words.rstrip(".。")) <= self._options.keys():
            return [(0, len(words), "+".join(sorted(run)))] if run else []  # "AC"
        labels = (at for at in WORDS.label.finditer(words) if rest[at.start("label")] != "\0")
        return spans + [(*at.span(), its) for at in labels if (its := self._letter(at))]


def _bare(words: str) -> str:
    """Case, quotes, a leading article and a final stop make no difference."""
    words = lower_case(words).strip(" \"'“”").rstrip(" .。!\"'”")
    return re.sub(r"^(?:the|an?) (?=\w{2})(?!(?:is|and|or|has|was)\b)|^\(?(\w)\)$", r"\1", words)


def _is_asserted(mention: Mention) -> bool:
    """ "The net that cannot be folded is (D)" denies nothing about D."""
    clause = WORDS.clause_break.split(WORDS.relative_clause.sub("", mention.before[-200:]))[-1]
    return not WORDS.not_asserted.search(clause) and not WORDS.rejects.match(mention.after)


def _is_set_off(mention: Mention) -> bool:
    is_quoted = mention.said[1:] and mention.before.endswith(('"', "“", "'", "「"))
    return bool(is_quoted or WORDS.is_a_label.search(mention.said))


def _is_singled_out(mention: Mention) -> bool:
    """It is called right, or follows "is". A number may be working, and so is left to values."""
    is_bold = mention.before and mention.said.startswith("「(")
    is_term = re.match(r"\W*\d|[a-z]$", mention.said) or mention.before.endswith("= ")
    is_clear = _is_set_off(mention) or (WORDS.pause.match(mention.after) and not is_term)
    is_named = is_clear and WORDS.names.search(mention.before[-50:])
    return bool(is_bold or is_named or WORDS.endorses.match(mention.after))
