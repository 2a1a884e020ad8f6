"""Which option some words name: by its letter, its place, its text or its value."""

import re
from functools import cached_property
from itertools import accumulate

from helpers.records import LETTERS
from helpers.scoring.markup import lower_case, plain
from helpers.scoring.maths import equivalent
from helpers.scoring.reading import HEDGE, Mention, Reader, Reading, first_sentence, narrowed
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import WORDS, declines


class ChoiceReader(Reader):
    kind, takes_several = "choice", False

    def __init__(
        self, options: tuple[str, ...], question: str = "", *, numbered: bool = False
    ) -> None:
        super().__init__(question)
        self._options, self._numbered = dict(zip(LETTERS, options, strict=False)), numbered
        self._values = ValueReader(question) if re.search(r"\d", "".join(options)) else None

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The longest first, so that one that holds another is found before it."""
        texts = ((letter, _bare(plain(text))) for letter, text in self._options.items())
        return dict(sorted(texts, key=lambda entry: -len(entry[1])))

    def whole(self, raw: str) -> str | None:
        if raw in self._options:
            return raw
        if len(raw) > 60 + 2 * len(next(iter(self._texts.values()))):
            return None
        for first in self._mentions(words := plain(raw))[:1]:
            rest = _bare(first.before + first.after).strip(" .:,-–—()[]、「」")
            if rest in ("", "both", "options", self._texts[first.answer[0]]):
                return letters if isinstance(letters := self._chosen(first), str) else None
        return next((at for at, text in self._texts.items() if text == _bare(words) != ""), None)

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        if reading := self.whole(raw) or self.named_first(plain(raw)):
            return reading
        if WORDS.doubt.match(sentence := first_sentence(plain(raw))) or declines(sentence):
            return HEDGE
        value = self._values and self._values.read(raw, in_prose=True)
        if self._values and not in_prose and value is not HEDGE and not (value and " " in sentence):
            value = self._values.enclosed(raw)
        if isinstance(value, str) and (letter := self.by_value(value)):
            return letter
        if value is HEDGE or (value and re.match(r"[-\d\\]", sentence)):
            return value  # an answer all the same, though no option's
        return None if in_prose else self.stated(sentence, firm=True)

    def named_first(self, words: str) -> Reading:
        """The option with which `words` open, unless they go on to talk about it."""
        for first in self._mentions(words[:1000])[:1]:
            is_talk = not (WORDS.label.match(first.said) or WORDS.pause.match(first.after))
            if WORDS.filler.fullmatch(first.before) and not is_talk and _is_asserted(first):
                return self._chosen(first)
        return None

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """An option that it singles out. If firm, also one whose label, value or text it holds."""
        every = self._mentions(plain(re.sub(r"\*\*(.+?)\*\*", r"「\1」", sentence)))
        live = [*filter(_is_asserted, every)]
        named = [*filter(_is_singled_out, live)]
        if firm and not named:
            named = [m for m in live if _is_set_off(m) or not re.search(r"\w", m.before + m.after)]
        if firm and not named and self._values:
            value = self._values.stated(sentence, firm=self.question.fit(sentence) >= 0.5)
            if letter := self.by_value(value) if isinstance(value, str) else value:
                return letter
        if firm and not named:
            named = [m for m in live if WORDS.is_wordy.match(m.said)]
            named = [m for m in named if not WORDS.negates.search(m.after.partition(",")[0])]
        named = narrowed(named, _is_labelled, lambda m: not WORDS.subordinate.search(m.before))
        is_one = len({m.answer for m in named}) == 1
        return (
            self._chosen(named[-1])
            if is_one and (self.takes_several or "+" not in named[-1].answer)
            else None
        )

    def opens_with_label(self, line: str) -> str | None:
        return self._letter(found) if (found := WORDS.labels_a_line.match(line)) else None

    def by_value(self, value: str) -> str | None:
        options = (entry for entry in self._options.items() if re.search(r"\d|\w\W*\w", entry[1]))
        matching = [letter for letter, option in options if equivalent(value, option)]
        return matching[0] if len(matching) == 1 else None

    def _letter(self, label: re.Match[str]) -> str | None:
        said = label["label"]
        if said.isdigit():
            is_label = self._numbered or re.search("(?i)option|choice|项", label[0])
            said = LETTERS[int(said) - 1 : int(said)] if is_label else ""
        elif said in (places := WORDS.places.pattern.split("|")):
            said = LETTERS[places.index(said)]
        return said.upper() if said.upper() in self._options else None

    def _mentions(self, words: str) -> list[Mention]:
        """Those side by side are one: "(B) Oslo" is B, "A and C" is A+C, and "A or C" is A/C."""
        found: list[Mention] = []
        for start, end, letter in sorted(self._spans(words)):
            if found:
                last, after = found[-1], words[end:]
                is_same = self._texts[last.answer[-1]] in (self._texts[letter], letter.lower())
                if link := _link(last.after.removesuffix(words[start:]), after, is_same=is_same):
                    letter = found.pop().answer + ("" if is_same else link + letter)
                    start = len(last.before)
            found.append(Mention(letter, words[:start], words[start:end], words[end:]))
        return found

    def _spans(self, words: str) -> list[tuple[int, int, str]]:
        rest, spans = lower_case(words), []  # what has been found is blanked out of `rest`
        for letter, text in self._texts.items():
            parts = rest.split(text)[:-1] if text[1:] else []
            for end in accumulate(len(part) + len(text) for part in parts):
                if not any(WORDS.mid_word.match(rest, at) for at in (end - len(text), end)):
                    start = len(re.sub(r"\b(?:the|an?) $", "", rest[: end - len(text)]))
                    spans.append((start, end, letter))
                    rest = rest[:start] + "\0" * (end - start) + rest[end:]
        if not spans and re.fullmatch(rf"[A-{max(self._options)}]{{2,}}\W*", words):  # "AC"
            return [(0, len(words), "+".join(re.findall("[A-Z]", words)))]
        labels = (at for at in WORDS.label.finditer(words) if rest[at.start("label")] != "\0")
        return spans + [(*at.span(), its) for at in labels if (its := self._letter(at))]

    def _chosen(self, mention: Mention) -> Reading:
        letters = sorted(set(re.findall("[A-Z]", mention.answer)))
        is_hedge = "/" in mention.answer or (letters[1:] and not self.takes_several)
        return HEDGE if is_hedge else "+".join(letters)


class SeveralChoicesReader(ChoiceReader):
    takes_several = True  # "select all that apply": the answer is letters joined by "+"


def _bare(words: str) -> str:
    """Case, quotes, a leading article and a final stop make no difference."""
    words = lower_case(words).strip(" \"'“”").rstrip(" .。!\"'”")
    return re.sub(r"^(?:the|an?) (?=\w{2})(?!(?:is|and|or|has|was)\b)|^\(?(\w)\)$", r"\1", words)


def _link(gap: str, after: str, *, is_same: bool) -> str:
    """ "+" or "/" if `gap` joins two options, of which the second is followed by `after`."""
    joins, is_talk = WORDS.joins.fullmatch(gap), WORDS.rejects.match(after)
    if joins and (is_same or WORDS.pause.match(after) or (joins[1] and not is_talk)):
        return "+"
    is_offer = WORDS.offers.fullmatch(gap) or WORDS.is_possible_too.match(after)
    return "/" if is_offer and not is_same else ""


def _is_asserted(mention: Mention) -> bool:
    """ "The net that cannot be folded is (D)" denies nothing about D."""
    clause = WORDS.clause_break.split(WORDS.relative_clause.sub("", mention.before[-200:]))[-1]
    return not WORDS.not_asserted.search(clause) and not WORDS.rejects.match(mention.after)


def _is_labelled(mention: Mention) -> object:
    return WORDS.is_a_label.search(mention.said)


def _is_set_off(mention: Mention) -> object:
    return _is_labelled(mention) or (mention.said[1:] and mention.before.endswith((*"\"“'「",)))


def _is_singled_out(mention: Mention) -> bool:
    """It is called right, or follows "is". A number may be working, and so is left to values."""
    if WORDS.endorses.match(mention.after) or (mention.before and mention.said[:2] == "「("):
        return True
    is_term = re.match(r"\W*\d|[a-z]$", mention.said) or mention.before.endswith("= ")
    is_alone = WORDS.pause.match(mention.after) and not is_term
    return bool((is_alone or _is_set_off(mention)) and WORDS.names.search(mention.before[-50:]))
