"""The table of rules, and the weak ones among them: those for a reply that marks no answer."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from helpers.scoring.reading import HEDGE, Found, Piece, Reader, Reading, by_sentence, lines
from helpers.scoring.stance import stance
from helpers.scoring.wording import WORDS, declines

Answers = Iterator[tuple[Reading, Piece]]
concludes = lru_cache(maxsize=64)(WORDS.concludes.match)


class Prose:
    def __init__(self, text: str, start: int, reader: Reader) -> None:
        self.text, self.reader, self.question = text, reader, reader.question
        self.is_choice, self.is_value = reader.kind == "choice", reader.kind == "math"
        self.lines = [line for line in lines(text, start) if len(line.text) <= 20_000]
        del self.lines[2 : -50 if self.is_choice else -12]  # the middle is mere working
        self._stated = cache(self._stated_once)
        self.labels = {at: its for at in self.lines if (its := reader.opens_with_label(at.text))}
        self.listed: set[Piece] = set()  # lines that go through the options, in order and alike
        for (above, first), (below, second) in pairwise(self.labels.items()):
            if first < second and above.text.split(first)[0] == below.text.split(second)[0]:
                self.listed |= {above, below}

    def bare(self) -> Answers:
        yield None if self.lines[1:] else self.reader.whole(self.lines[0].text), self.lines[0]

    def yes_or_no(self) -> Answers:
        if self.question.takes_yes_or_no(self.text):
            among = self.sentences if self.question.yes_or_no else self.sentences[:1]
            said = [(w, s) for s in among for w in WORDS.says_yes_or_no.findall(s.text) if w]
            for word, last in said[-1:]:
                stands = len({word.lower() for word, _ in said}) == 1 or last in among[-2:]
                yield self.reader.enclosed(word) if stands else HEDGE, last

    def own_line(self) -> Answers:
        ends, is_phrase = [(self.lines[-1], -1), (self.lines[0], 0)], self.reader.kind == "phrase"
        if is_phrase:  # any short line would do, so one that is no sentence comes first
            ends.sort(key=lambda end: end[0].text[-1] in ".!。")
        else:
            bold = [line for line in self.lines if WORDS.bold.fullmatch(line.text)]
            ends += [(line, 0) for line in (bold or [*self.labels])[-1:]]
        for line, end in ends:
            if line not in self.listed and (line in self.labels or not WORDS.step.match(line.text)):
                for piece in [line] if is_phrase else dict.fromkeys([line, by_sentence(line)[end]]):
                    yield self.reader.whole(piece.text), piece

    def restatement(self) -> Answers:
        """It gives way to a closing sentence that concludes, and to any as near to the question."""
        rival, last = self.closing
        if rival and WORDS.is_final.match(last.text):
            return
        early = self.sentences[:-1][: 1 + self.is_value]
        early += [s for s in self.sentences[-5:-1] if self.is_value or concludes(s.text)]
        for first in sorted(early, key=self._nearness, reverse=True):
            near = self._nearness(first)
            said = (near >= 0.6 or not self.is_value) and self._stated(first)
            if isinstance(said, str) and not WORDS.step.match(first.text):
                rivals = (s for s in [last, *self.sentences[:3]] if self._nearness(s) >= near)
                if self.is_choice or all(self._stated(s) in (None, said) for s in rivals):
                    yield HEDGE if rival != said and f"is ({rival})." in last.text else said, first

    def conclusion(self) -> Answers:
        yield self.closing

    def only_statement(self) -> Answers:
        among = self.sentences if self.is_choice else []
        for some in ([s for s in among if WORDS.endorses.search(s.text)], among):
            if said := {reading: s for s in some if (reading := self._stated(s))}:
                yield said.popitem() if len(said) == 1 else (HEDGE, some[-1])

    def first_words(self) -> Answers:
        line = self.lines[0]
        is_own = stance(self.text, line.span[1] - 1, line.span[0], self.question) != "disowned"
        if is_own and (not self.lines[1:] or line in self.labels.keys() - self.listed):
            yield self.reader.read(line.text, in_prose=self.is_choice), line

    @cached_property
    def closing(self) -> tuple[Reading, Piece]:
        """Remarks after it are passed over, unless the reply breaks off in one."""
        for sentence in self.sentences[:-5:-1]:
            if not (self.is_value and WORDS.remark.match(sentence.text)):
                is_last = self.is_value or sentence is self.sentences[-1]
                if (is_last or concludes(sentence.text)) and (reading := self._stated(sentence)):
                    return reading, sentence
                if concludes(sentence.text) or WORDS.is_no_remark.search(sentence.text):
                    break
        return None, Piece("", (0, 0))

    @cached_property
    def sentences(self) -> list[Piece]:
        """Without checks, notes, the lines on each option, and a list that details a statement."""
        said: list[Piece] = []
        marks = ["", *(re.sub(r"\d+", "1", line.text)[:2] for line in self.lines), ""]
        for at, line in enumerate(self.lines, 1):
            runs_on = said and WORDS.runs_on.search(said[-1].text[-30:])
            is_bullet = WORDS.bullet.match(line.text)
            is_item = is_bullet and marks[at] in (marks[at - 1], marks[at + 1])
            is_detail = bool(is_item and runs_on and self._stated(said[-1]))
            if is_item and (self.is_choice or WORDS.entry.match(line.text)):
                is_detail = "=" not in line.text
            if not (is_detail or line in self.listed) or WORDS.endorses.search(line.text):
                new = [*takewhile(lambda s: not WORDS.digression.match(s.text), by_sentence(line))]
                if new and runs_on and not is_bullet and line.span[0] - said[-1].span[1] < 20:
                    head, (start, _) = said.pop()  # "So it is:", and then "12"
                    new[0] = Piece(f"{head} {new[0].text}", (start, new[0].span[1]))
                said += new
        return said[:2] + said[2:][-150:]

    def _nearness(self, sentence: Piece) -> float:
        """Its share of the question's words. Bold adds to that, and so does a place of note."""
        is_placed = sentence in (*self.sentences[:2], self.closing[1]) or concludes(sentence.text)
        return self.question.fit(sentence.text) + 0.3 * (bool(is_placed) + (" **" in sentence.text))

    def _stated_once(self, sentence: Piece) -> Reading:
        """Alone, "The cooper was away all night" names an option, but is about something else."""
        words, (start, end) = WORDS.lead_in.sub("", sentence.text[-1000:], 1), sentence.span
        is_last, is_near = end == self.lines[-1].span[1], self.question.fit(words) >= 0.4
        is_asked = is_near and (is_last or self.is_choice) and not WORDS.introduces.match(words)
        on_topic = (WORDS.sums_up if start else WORDS.on_topic).match
        firm = is_asked or bool(concludes(sentence.text))
        firm = firm or (is_last and self.is_choice and bool(on_topic(words)))
        breaks_off = WORDS.unfinished.search(words[-6:])  # then only an option's label is safe
        if words.endswith(("?", "？")) or (breaks_off and not self.is_choice):
            return None
        reading = self.reader.stated(words, firm=firm and not breaks_off)
        if not (reading and self.is_choice) and declines(words):
            return HEDGE
        if not reading:
            return None
        view = stance(self.text, end - 1, start, self.question)
        may_suppose = self.is_value or " would " in self.question.ask  # as the question does
        if view == "disowned" or (view == "supposed" and not may_suppose):
            return None
        is_loose = view == "supposed" or not (firm or is_near or self.is_choice)
        return None if is_loose and declines(self.lines[0].text + self.lines[-1].text) else reading


def unmarked(text: str, start: int, reader: Reader) -> Found | None:
    """What the first weak rule to find anything finds, from `start` on."""
    reply = Prose(text, start, reader)
    for rule in RULES if reply.lines else ():
        for reading, piece in rule.read(reply) if rule.read else ():
            if reading:
                return None if reading is HEDGE else Found(reading, piece.span).by(rule.name)
    return None


class Rule(NamedTuple):
    name: str
    explicit: bool  # the `strict` scorer takes these only
    description: str
    read: Callable[[Prose], Answers] | None = None  # None: cues.py finds its mark


RULES = (
    Rule("tag", True, "`<answer>B</answer>` and its relatives"),
    Rule("json", True, "The `answer` field of a JSON object, even a broken one"),
    Rule("box", True, r"`\boxed{12}`"),
    Rule("answer_line", True, "`Answer: B`, `#### 12`, `答案：B`, `Réponse : 12`, or a heading"),
    Rule("short_label", True, "`A:`, `Ans:`, `Choice:` or `Solution:`, then the answer"),
    Rule("answer_sentence", True, "`The answer is B`, `I choose B`, `Die Antwort ist B`, `故选B`"),
    Rule("correction", True, "`Wait, it is C`, `I meant C`, or what follows `Oops`"),
    Rule("bare", True, "The reply is an answer and nothing else", Prose.bare),
    Rule("yes_or_no", False, "`No, it cannot`, where the question may want that", Prose.yes_or_no),
    Rule("own_line", False, "An answer stands alone at either end, or in bold", Prose.own_line),
    Rule("restatement", False, "An early sentence answers in the words asked", Prose.restatement),
    Rule("conclusion", False, "The last sentence before any remarks", Prose.conclusion),
    Rule("only_statement", False, "All sentences that pick an option agree", Prose.only_statement),
    Rule("first_words", False, "The reply opens with an answer and runs on", Prose.first_words),
)
EXPLICIT = frozenset(rule.name for rule in RULES if rule.explicit)
