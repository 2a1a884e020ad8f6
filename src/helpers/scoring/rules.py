"""The table of rules, and the weak ones among them: those for a reply that marks no answer."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from helpers.scoring.reading import HEDGE, Found, Piece, Reader, Reading, by_sentence, lines
from helpers.scoring.stance import stance
from helpers.scoring.wording import WORDS, declines

Answers = Iterator[tuple[Reading, Piece]]
concludes = lru_cache(maxsize=64)(WORDS.concludes.match)


class Prose:
    def __init__(self, text: str, start: int, reader: Reader) -> None:
        self.text, self.reader, self.is_choice = text, reader, reader.kind == "choice"
        self.kind, self.question, self.fit = reader.kind, reader.question, reader.question.fit
        self.lines = [line for line in lines(text, start) if len(line.text) <= 4000]
        del self.lines[2 : -50 if self.is_choice else -12]  # the middle is mere working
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
        ends, is_phrase = [(self.lines[-1], -1), (self.lines[0], 0)], self.kind == "phrase"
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
        """It gives way to a closing sentence that concludes, or that fits the question as well."""
        early = self.sentences[:-1][: 2 if self.kind == "math" else 1]
        early += [sentence for sentence in self.sentences[-5:-1] if concludes(sentence.text)]
        for first in sorted(early, key=lambda sentence: -self.fit(sentence.text)):
            is_asked = self.kind != "math" or self.fit(first.text) >= 0.5 or " **" in first.text
            said = is_asked and not WORDS.step.match(first.text) and self._stated(first)
            if isinstance(said, str):
                rival, last = next(self.conclusion(), (said, first))
                is_better = self.is_choice or self.fit(first.text) > self.fit(last.text)
                if rival == said or (is_better and not WORDS.is_final.match(last.text)):
                    is_clash = rival != said and last.text.endswith(f"is ({rival}).")
                    yield HEDGE if is_clash else said, first

    def conclusion(self) -> Answers:
        """Remarks after it are passed over, unless the reply breaks off in one."""
        for sentence in self.sentences[:-5:-1]:
            is_last = sentence is self.sentences[-1] or self.kind == "math"
            if (is_last or concludes(sentence.text)) and (reading := self._stated(sentence)):
                yield reading, sentence
            if concludes(sentence.text) or WORDS.is_no_remark.search(sentence.text):
                break

    def only_statement(self) -> Answers:
        among = self.sentences if self.is_choice else []
        for some in ([s for s in among if WORDS.endorses.search(s.text)], among):
            if said := {reading: s for s in some if (reading := self._stated(s))}:
                yield said.popitem() if len(said) == 1 else (HEDGE, some[-1])

    def first_words(self) -> Answers:
        line = self.lines[0]
        is_all = len(self.lines) == 1 and (not self.is_choice or len(self.sentences) == 1)
        is_labelled = line in self.labels.keys() - self.listed and not declines(line.text)
        is_own = stance(self.text, line.span[1] - 1, line.span[0], self.question) != "disowned"
        if is_own and (is_all or is_labelled):
            yield self.reader.read(line.text, in_prose=self.is_choice), line

    @cached_property
    def sentences(self) -> list[Piece]:
        """Without checks, notes, the lines on each option, and a list that details a statement."""
        said: list[Piece] = []
        for line in self.lines:
            runs_on = said and WORDS.runs_on.search(said[-1].text[-30:])
            is_bullet = WORDS.bullet.match(line.text) and not (self.is_choice and "=" in line.text)
            is_detail = is_bullet and (self.is_choice or (runs_on and self._stated(said[-1])))
            if not (is_detail or line in self.listed) or WORDS.endorses.search(line.text):
                new = [*takewhile(lambda s: not WORDS.digression.match(s.text), by_sentence(line))]
                is_next = runs_on and line.span[0] - said[-1].span[1] < 20  # "So it is:", "12"
                if new and is_next and not WORDS.list_item.match(line.text):
                    head, (start, _) = said.pop()
                    new[0] = Piece(f"{head} {new[0].text}", (start, new[0].span[1]))
                said += new
        return said

    def _stated(self, sentence: Piece) -> Reading:
        """Alone, "The cooper was away all night" names an option, but is about something else."""
        words, (start, end) = WORDS.lead_in.sub("", sentence.text, 1), sentence.span
        is_asked = self.fit(words) >= 0.4 and not WORDS.introduces.match(words)
        is_asked |= end == self.lines[-1].span[1] and bool(WORDS.on_topic.match(words))
        is_asked &= self.is_choice or self.lines == [sentence]
        firm = is_asked or bool(concludes(sentence.text))
        breaks_off = WORDS.unfinished.search(words[-6:])  # then only an option's label is safe
        if words.endswith(("?", "？")) or (breaks_off and not self.is_choice):
            return None
        reading = self.reader.stated(words, firm=firm and not breaks_off)
        if not (reading and self.is_choice) and declines(words):
            return HEDGE
        view = reading and stance(self.text, end - 1, start, self.question)
        # In a word problem, "if" mostly repeats the question's own terms.
        return reading if view == "asserted" or (view, self.kind) == ("supposed", "math") else None


def unmarked(text: str, start: int, reader: Reader) -> Found | None:
    """What the first weak rule to find anything finds, from `start` on."""
    reply = Prose(text, start, reader)
    for rule in RULES if reply.lines else ():
        for reading, piece in rule.read(reply) if rule.read else ():
            if reading:
                found = None if reading is HEDGE else Found(reading, piece.span)
                return found and found._replace(rule=rule.name)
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
