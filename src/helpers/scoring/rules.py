"""The table of rules, and the weak ones among them: those for a reply that marks no answer."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from helpers.scoring.question import stems
from helpers.scoring.reading import HEDGE, Found, Piece, Reader, Reading, lines, sentences
from helpers.scoring.stance import stance
from helpers.scoring.wording import WORDS, declines

_ENDS = 30  # lines that are looked at, at either end of a long reply
Answer = tuple[Reading, Piece] | None


class Prose:
    """A reply from `start` on. It is `cued` if what came before says that an answer follows."""

    def __init__(self, text: str, start: int, reader: Reader, *, cued: bool) -> None:
        self.text, self.reader, self.cued = text, reader, cued
        self.kind, self.question, self.fit = reader.kind, reader.question, reader.question.fit
        self.lines = [line for line in lines(text, start) if len(line.text) <= 4000]
        self.lines[_ENDS:-_ENDS] = []
        self.labels = {at: its for at in self.lines if (its := reader.opens_with_label(at.text))}
        self.listed = {  # the lines that go through the options, in order and laid out alike
            line
            for (above, first), (below, second) in pairwise(self.labels.items())
            if first < second and above.text.split(first)[0] == below.text.split(second)[0]
            for line in (above, below)
        }

    @cached_property
    def sentences(self) -> list[Piece]:
        """Without checks, notes, the lines on each option, and a list that details a statement."""
        said: list[Piece] = []
        for line in self.lines if self.kind == "choice" else self.lines[:2] + self.lines[2:][-12:]:
            runs_on = said and WORDS.runs_on.search(said[-1].text[-30:])
            is_detail = self.kind == "choice" or (runs_on and self.stated(said[-1]))
            is_aside = line in self.listed or (is_detail and WORDS.bullet.match(line.text))
            if is_aside and not WORDS.endorses.search(line.text):
                continue
            new = [*takewhile(lambda s: not WORDS.digression.match(s.text), sentences(line))]
            if new and runs_on and not WORDS.list_item.match(line.text):  # "So it is:", "12"
                head, (start, _) = said.pop()
                new[0] = Piece(f"{head} {new[0].text}", (start, new[0].span[1]))
            said += new
        return said

    @cached_property
    def closing(self) -> Answer:
        """Remarks after it are passed over, unless the reply breaks off in one."""
        for sentence in self.sentences[:-5:-1]:
            is_likely = self.kind == "math" or sentence is self.sentences[-1]
            if (is_likely or self.concludes(sentence)) and (reading := self.stated(sentence)):
                return reading, sentence
            if self.concludes(sentence) or WORDS.is_no_remark.search(sentence.text):
                break
        return None

    def concludes(self, sentence: Piece) -> bool:
        """By its opening, or by a label that is a word of the question, as "Winner:"."""
        label = self.kind != "math" and re.match(r"\W*\w+(?: \w+){0,2}\**:", sentence.text)
        is_asked = label and stems(label[0]) & stems(self.question.text)
        return bool(is_asked or WORDS.concludes.match(sentence.text))

    def stated(self, sentence: Piece) -> Reading:
        """Alone, "The cooper was away all night" names an option, but is about something else."""
        lead_in = WORDS.concludes.match(sentence.text) or WORDS.list_item.match(sentence.text)
        words, (start, end) = sentence.text[lead_in.end() if lead_in else 0 :], sentence.span
        is_alone, is_choice = self.lines == [sentence], self.kind == "choice"
        is_asked = self.fit(words) >= 0.4 and not WORDS.introduces.match(words)
        is_asked |= is_alone and (self.cued or not stems(self.question.ask))
        is_asked |= end == self.lines[-1].span[1] and bool(WORDS.on_topic.match(words))
        firm = self.concludes(sentence) or (is_asked and (is_alone or is_choice))
        breaks_off = WORDS.unfinished.search(words[-6:])  # then only an option's label is safe
        if words.endswith(("?", "？")) or (breaks_off and not is_choice):
            return None
        reading = self.reader.stated(words, firm=firm and not breaks_off)
        if not (reading and is_choice) and declines(words):
            return HEDGE
        view = reading and stance(self.text, end - 1, start, self.question)
        # In a word problem, "if" mostly repeats the question's own terms.
        return reading if view == "asserted" or (view, self.kind) == ("supposed", "math") else None


def unmarked(text: str, start: int, reader: Reader, *, cued: bool = False) -> Found | None:
    """What the first weak rule to find anything finds."""
    reply = Prose(text, start, reader, cued=cued)
    for rule in RULES if reply.lines else ():
        if rule.read and (answer := rule.read(reply)) and answer[0]:
            reading, piece = answer
            return Found(reading, piece.span, rule=rule.name) if isinstance(reading, str) else None
    return None


def _bare(reply: Prose) -> Answer:
    return None if reply.lines[1:] else (reply.reader.whole(reply.lines[0].text), reply.lines[0])


def _yes_or_no(reply: Prose) -> Answer:
    if not reply.question.takes_yes_or_no(reply.text):
        return None
    among = reply.lines if reply.question.yes_or_no else reply.lines[:1]
    every = [s for line in among for s in sentences(line) if not s.text.startswith("If ")]
    said = [(word, s) for s in every for word in WORDS.says_yes_or_no.findall(s.text)]
    if not said or not (answer := reply.reader.enclosed(said[-1][0])):
        return None
    stands = len({word.lower() for word, _ in said}) == 1 or said[-1][1] in every[-2:]
    return answer if stands else HEDGE, said[-1][1]


def _own_line(reply: Prose) -> Answer:
    free = [line for line in reply.lines if line not in reply.listed]
    free = [at for at in free if at in reply.labels or not WORDS.is_a_step.match(at.text)]
    ends = [(reply.lines[at], at) for at in (-1, 0) if reply.lines[at] in free]
    if reply.kind == "phrase":  # any short line would do, so one that is no sentence comes first
        places = sorted(([line] for line, _ in ends), key=lambda at: at[0].text[-1] in ".!。")
        free = [line for line in reply.lines[-2:] if line in free]
    else:
        places = [[piece] for line, at in ends for piece in (line, sentences(line)[at])]
    places.append([line for line in free if re.fullmatch(r"\*\*.*\*\*\.?", line.text)])
    for pieces in places:
        if (
            len(said := {answer: at for at in pieces if (answer := reply.reader.whole(at.text))})
            == 1
        ):
            return said.popitem()
    return None


def _restatement(reply: Prose) -> Answer:
    """It gives way to a closing sentence that concludes, or that fits the question as well."""

    def rank(sentence: Piece) -> tuple[bool, float]:
        return reply.question.names_its_subject(sentence.text), reply.fit(sentence.text)

    early = [*reply.sentences[:-1][:1], *filter(reply.concludes, reply.sentences[-5:-1])]
    for sentence in sorted(early, key=rank, reverse=True):
        is_asked = reply.kind != "math" or reply.fit(sentence.text) >= 0.5
        if is_asked and isinstance(reading := reply.stated(sentence), str):
            rival, last = reply.closing or (reading, sentence)
            if rival != reading and (reply.concludes(last) or "=" in last.text):
                return None
            if rival != reading and reply.kind == "choice":
                return HEDGE if reply.reader.stated(last.text, firm=False) else reading, sentence
            return (reading, sentence) if rival == reading or rank(sentence) > rank(last) else None
    return None


def _only_statement(reply: Prose) -> Answer:
    among = reply.sentences if reply.kind == "choice" else []
    for some in ([s for s in among if WORDS.endorses.search(s.text)], among):
        if said := {reading: sentence for sentence in some if (reading := reply.stated(sentence))}:
            return said.popitem() if len(said) == 1 else None
    return None


def _first_words(reply: Prose) -> Answer:
    line, is_choice = reply.lines[0], reply.kind == "choice"
    is_alone = len(reply.lines) == 1 and (not is_choice or len(reply.sentences) == 1)
    is_own = stance(reply.text, line.span[1] - 1, line.span[0], reply.question) != "disowned"
    if (is_alone and is_own) or (
        line in reply.labels.keys() - reply.listed and not declines(line.text)
    ):
        return reply.reader.read(line.text, in_prose=is_choice), line
    return None


class Rule(NamedTuple):
    name: str
    explicit: bool  # the `strict` scorer takes these only
    description: str
    read: Callable[[Prose], Answer] | None = None  # None: cues.py finds its mark


RULES = (
    Rule("tag", True, "`<answer>B</answer>` and its relatives"),
    Rule("json", True, "The `answer` field of a JSON object, even a broken one"),
    Rule("box", True, r"`\boxed{12}`"),
    Rule("answer_line", True, "`Answer: B`, `#### 12`, `答案：B`, `Réponse : 12`, or a heading"),
    Rule("short_label", True, "`A:`, `Ans:`, `Choice:` or `Solution:`, then the answer"),
    Rule("answer_sentence", True, "`The answer is B`, `I choose B`, `Die Antwort ist B`, `故选B`"),
    Rule("correction", True, "`Wait, it is C`, `I meant C`, or what follows `Oops`"),
    Rule("bare", True, "The reply is an answer and nothing else", _bare),
    Rule("yes_or_no", False, "`No, it cannot`, where the question may want that", _yes_or_no),
    Rule("own_line", False, "An answer stands alone at either end, or in bold", _own_line),
    Rule("restatement", False, "An early sentence answers in the question's words", _restatement),
    Rule("conclusion", False, "The last sentence before any remarks", lambda reply: reply.closing),
    Rule("only_statement", False, "All sentences that single out an option agree", _only_statement),
    Rule("first_words", False, "The reply opens with an answer and runs on", _first_words),
)
EXPLICIT = frozenset(rule.name for rule in RULES if rule.explicit)
