"""The table of rules, and the weak ones among them: those for a reply that marks no answer."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from helpers.scoring.question import stems
from helpers.scoring.reading import HEDGE, Piece, Reader, Reading, lines, sentences
from helpers.scoring.stance import stance
from helpers.scoring.wording import DECLINES, DOUBTFUL, NEGATES, SO, YES_OR_NO, pattern

LIST_ITEM = re.compile(r"(?:\d+[.)]|\**Step \d+[:.*]+) +(?=\S)")
_BULLET = re.compile(r"[-•*] |\d+[.)] ")
_CONCLUDES = pattern(
    rf"\W*(?:{SO}|in (?:conclusion|summary|short|total|all)|overall|altogether|finally|th(?:at|is) "
    r"(?:leaves|means|gives)|(?:\w+ )?(?:final|correct|conclusion|result|outcome|verdict|decision"
    r"|prediction|(?:selected|chosen) \w+)\** ?(?::|$)|[→⇒∴]|[-=]>|donc|daher|por lo tanto|portanto|итак)[,，*: ]*"
)
_CHECKS = pattern(
    r"\W*(?:note|please note|(?:to |let['’]s |double.)?(?:check|verif)|confidence)|\([a-z]{2,} .*\)\.?$"
)
_SAYS_YES_OR_NO = pattern(
    rf"(?:^\W*(?:\d+[.)] |[\w ]{{1,20}}:\W+)?(?:(?:{SO}|in \w+|overall|well),? )?|[,:] (?=\W*\w+\W*$))"
    + YES_OR_NO
)
_LABELLED = re.compile(r"\W*(\w+(?: \w+){0,2})\**:[* ]*")
_ON_TOPIC = pattern(r"\W*(?:it|there|th(?:is|at)|i|we)\b|.*\b(?:answer|option|correct)")
_ENDS = 30  # lines that are looked at, at either end of a long reply
Answer = tuple[Reading, Piece] | None


class Prose:
    """A reply from `start` on. It is `cued` if what came before says that an answer follows."""

    def __init__(self, text: str, lower: str, start: int, reader: Reader, *, cued: bool) -> None:
        self.lower, self.reader, self.cued = lower, reader, cued
        found = lines(text, start)
        found[_ENDS:-_ENDS] = []
        self.lines = [line for line in found if len(line.text) <= 4000]
        self._stated: dict[tuple[Piece, bool], Reading] = {}

    @cached_property
    def labels(self) -> list[str | None]:
        return [self.reader.label_of(line.text) for line in self.lines]

    @cached_property
    def sentences(self) -> list[Piece]:
        """Without the lines that go through the options, and without checks and notes."""
        said = [
            sentence
            for line, label in zip(self.lines, self.labels, strict=True)
            if not label and (self.reader.shows_working or not _BULLET.match(line.text))
            for sentence in takewhile(lambda s: not _CHECKS.match(s.text), sentences(line))
        ]
        return [s for s in said if not re.fullmatch(r"\W*(?:\d+\.|\w+:\**)", s.text)]

    def concludes(self, sentence: Piece) -> bool:
        """By its opening, by a heading above it, or by a label that is a word of the question."""
        above = (
            self.lower[max(0, sentence.span[0] - 40) : sentence.span[0]].strip().rpartition("\n")[2]
        )
        if _CONCLUDES.match(sentence.text) or _CONCLUDES.fullmatch(above):
            return True
        label = not self.reader.shows_working and _LABELLED.match(sentence.text)
        return bool(label and stems(label[1]) & self.reader.question.words)

    def stated(self, sentence: Piece, *, firm: bool = False) -> Reading:
        if (sentence, firm) not in self._stated:
            lead_in = _CONCLUDES.match(sentence.text) or LIST_ITEM.match(sentence.text)
            words = sentence.text[lead_in.end() if lead_in else 0 :]
            reading = None if words.endswith(("?", "？")) else self.reader.stated(words, firm=firm)
            if reading:
                view = stance(
                    self.lower, sentence.span[1] - 1, sentence.span[0], self.reader.question
                )
                if view == "disowned" or (view == "supposed" and not self.reader.shows_working):
                    reading = None
            self._stated[sentence, firm] = reading
        return self._stated[sentence, firm]


def _bare(reply: Prose) -> Answer:
    line = reply.lines[0]
    return (reply.reader.whole(line.text), line) if len(reply.lines) == 1 else None


def _yes_or_no(reply: Prose) -> Answer:
    question = reply.reader.question
    if not re.search("yes|no|true|false", reply.lower) or not question.takes_yes_or_no(reply.lower):
        return None
    among = reply.lines if question.yes_or_no else reply.lines[:1]
    every = [sentence for line in among for sentence in sentences(line)]
    said = [(found[1], s) for s in every if (found := _SAYS_YES_OR_NO.search(s.text))]
    if not said or not (answer := reply.reader.enclosed(said[-1][0])):
        return None
    stands = len({word.lower() for word, _ in said}) == 1 or said[-1][1] in every[-2:]
    return answer if stands else HEDGE, said[-1][1]


def _own_line(reply: Prose) -> Answer:
    goes_through_options = len(set(reply.labels) - {None}) > 1
    if goes_through_options and all(len(line.text) <= 4 for line in reply.lines[-2:]):
        return HEDGE, reply.lines[-1]
    ends = [-1, 0]
    if reply.reader.takes_any_words:  # a line that is no sentence comes first
        ends.sort(key=lambda at: reply.lines[at].text[-1] in ".!。")
    for at in ends:
        line = reply.lines[at]
        is_step = reply.reader.shows_working and re.search("[=≈]|^[-•*] ", line.text)
        is_step = is_step or (LIST_ITEM.match(line.text) and not reply.labels[at])
        if is_step or (goes_through_options and reply.labels[at] and line.text.strip("*$ ")[4:]):
            continue
        if reply.reader.takes_any_words and line.text[-1] in ".!" and DECLINES.search(reply.lower):
            continue
        for piece in [line] if reply.reader.takes_any_words else {line: 0, sentences(line)[at]: 0}:
            if answer := reply.reader.whole(piece.text):
                return answer, piece
    return None


def _conclusion(reply: Prose) -> Answer:
    if not (said := reply.sentences):
        return None
    closing, asked = said[-1], reply.reader.question.words
    is_equation = reply.reader.shows_working and "=" in closing.text
    is_alone = len(said) == len(reply.lines) == 1
    if not (is_alone or is_equation or reply.concludes(closing)):
        return None
    if DECLINES.search(closing.text):
        return HEDGE, closing
    # "The cooper was away all night" names an option, but is about something else.
    is_firm = (
        not is_alone or reply.cued or reply.concludes(closing) or _ON_TOPIC.match(closing.text)
    )
    reading = reply.stated(closing, firm=bool(is_firm or not asked or asked & stems(closing.text)))
    return HEDGE if not reading and "none of" in closing.text.lower() else reading, closing


def _set_off(reply: Prose) -> Answer:
    found, before = [], ""
    for line, label in zip(reply.lines, reply.labels, strict=True):
        is_bold = line.text.startswith("**") and line.text.rstrip(".").endswith("**")
        is_introduced = label and before.endswith(":") and not NEGATES.search(before)
        if (label or is_bold) and not _BULLET.match(line.text):
            stands = (is_bold or is_introduced) and not DOUBTFUL.search(before)
            if (answer := reply.reader.whole(line.text)) or label:
                found.append((answer if stands else None, line))
        before = line.text
    is_heading = reply.reader.takes_any_words and found and found[0][1] not in reply.lines[-2:]
    return found[0] if len(found) == 1 and not is_heading else None


def _opening_sentence(reply: Prose) -> Answer:
    if not reply.sentences or not (reading := reply.stated(first := reply.sentences[0])):
        return None
    last, fit = reply.sentences[-1], reply.reader.question.fit
    is_contested = reply.stated(last) not in (None, reading)
    if not reply.reader.shows_working:
        return HEDGE if is_contested else reading, first
    stands = reply.cued or (fit(first.text) >= 0.5 and "=" not in first.text)
    lead = fit(first.text) - fit(last.text)
    return (reading, first) if stands and (not is_contested or lead + reply.cued / 99 > 0) else None


def _closing_sentence(reply: Prose) -> Answer:
    """Remarks after it are passed over, unless the reply breaks off in one."""
    for back, sentence in enumerate(reversed(reply.sentences[-4:])):
        concludes = reply.concludes(sentence)
        if DECLINES.search(sentence.text):
            return HEDGE, sentence
        if reply.reader.shows_working or concludes or (reply.reader.takes_any_words and not back):
            has_rival = any(re.search(r"\d", s.text) for s in reply.sentences[::-1][:back])
            if (concludes or not has_rival) and (reading := reply.stated(sentence, firm=concludes)):
                return reading, sentence
        if not back and sentence.text.rstrip('*"”)')[-1:] not in ".!。":
            break
    return None


def _only_statement(reply: Prose) -> Answer:
    if not reply.reader.names_options:
        return None
    said = {reading: s for s in reply.sentences[-2 * _ENDS :] if (reading := reply.stated(s))}
    return next(iter(said.items())) if len(said) == 1 else None


def _first_words(reply: Prose) -> Answer:
    line, reader = reply.lines[0], reply.reader
    is_only_label = reply.labels[0] and len(set(reply.labels) - {None}) == 1
    is_lone = len(reply.lines) == 1 and (not reader.names_options or len(reply.sentences) == 1)
    if is_only_label or is_lone:
        return reader.opening(line.text, firm=reader.takes_any_words), line
    return None


class Rule(NamedTuple):
    name: str
    explicit: bool  # the `strict` scorer takes these only
    description: str
    read: Callable[[Prose], Answer] | None = None  # None: its mark is in cues.py or enclosed.py


RULES = (
    Rule("tag", True, "`<answer>B</answer>` and its relatives"),
    Rule("json", True, "The `answer` field of a JSON object, even a broken one"),
    Rule("box", True, r"`\boxed{12}`"),
    Rule("answer_line", True, "`Answer: B`, `#### 12`, `答案：B`, `Réponse : 12`, or a heading"),
    Rule("short_label", True, "`A:`, `Ans:`, `Choice:` or `Solution:`, then nothing but an answer"),
    Rule("answer_sentence", True, "`The answer is B`, `I choose B`, `Die Antwort ist B`, `故选B`"),
    Rule("correction", True, "`Wait, it is C`, `I meant C`, or what follows `Oops`"),
    Rule("endorsement", False, "`B is correct`, if nothing else is endorsed"),
    Rule("bare", True, "The reply is an answer and nothing else", _bare),
    Rule("yes_or_no", False, "`No, it cannot`, where the question may want that", _yes_or_no),
    Rule("own_line", False, "An answer stands alone at either end", _own_line),
    Rule("set_off", False, "One answer has a line to itself, in bold or after a colon", _set_off),
    Rule("conclusion", False, "A closing `So ...` or equation, or the only sentence", _conclusion),
    Rule("opening_sentence", False, "The first sentence answers the question", _opening_sentence),
    Rule(
        "closing_sentence",
        False,
        "The last sentence with an answer, if near the end",
        _closing_sentence,
    ),
    Rule("only_statement", False, "All sentences that state an option agree", _only_statement),
    Rule("first_words", False, "The reply opens with an answer and runs on", _first_words),
)
EXPLICIT = frozenset(rule.name for rule in RULES if rule.explicit)
