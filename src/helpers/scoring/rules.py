"""The table of rules, and the weak ones among them: those for a reply that marks no answer."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from helpers.scoring.question import stems
from helpers.scoring.reading import HEDGE, Piece, Reader, Reading, lines, sentences
from helpers.scoring.stance import stance
from helpers.scoring.wording import WORDS, declines

_BULLET = re.compile(r"[-•*] |\d+[.)] ")
_ENDS = 30  # lines that are looked at, at either end of a long reply
Answer = tuple[Reading, Piece] | None


class Prose:
    """A reply from `start` on. It is `cued` if what came before says that an answer follows."""

    def __init__(self, text: str, lower: str, start: int, reader: Reader, *, cued: bool) -> None:
        self.lower, self.reader, self.cued = lower, reader, cued
        self.kind, self.question = reader.kind, reader.question
        self.lines = [line for line in lines(text, start) if len(line.text) <= 4000]
        self.lines[_ENDS:-_ENDS] = []
        self.lines[:-1] = [line for line in self.lines[:-1] if not WORDS.heading.match(line.text)]
        self.labels = [reader.label_of(line.text) for line in self.lines]
        self.lists_options = len(set(self.labels) - {None}) > 1

    @cached_property
    def sentences(self) -> list[Piece]:
        """Without the lines that go through the options, and without checks and notes."""
        return [
            sentence
            for line, label in zip(self.lines, self.labels, strict=True)
            if not label and (self.kind != "choice" or not _BULLET.match(line.text))
            for sentence in takewhile(lambda s: not WORDS.digression.match(s.text), sentences(line))
            if not re.fullmatch(r"[^\w=]*(?:\d+\.|\w+:\**)", sentence.text)
        ]

    def concludes(self, sentence: Piece) -> bool:
        """By its opening, by a heading above it, or by a label that is a word of the question."""
        above = self.lower[max(0, sentence.span[0] - 40) : sentence.span[0]].strip().split("\n")[-1]
        label = self.kind != "math" and re.match(r"\W*\w+(?: \w+){0,2}\**:", sentence.text)
        is_marked = WORDS.concludes.match(sentence.text) or WORDS.concludes.fullmatch(above)
        return bool(is_marked or (label and stems(label[0]) & stems(self.question.text)))

    def stated(self, sentence: Piece, *, firm: bool = False) -> Reading:
        lead_in = WORDS.concludes.match(sentence.text) or WORDS.list_item.match(sentence.text)
        words, (start, end) = sentence.text[lead_in.end() if lead_in else 0 :], sentence.span
        breaks_off = WORDS.unfinished.search(words[-6:])  # then only an option's label is safe
        if words.endswith(("?", "？")) or (breaks_off and self.kind != "choice"):
            return None
        if not (reading := self.reader.stated(words, firm=firm and not breaks_off)):
            return None
        view = stance(self.lower, end - 1, start, self.question)
        # In a word problem, "if" mostly repeats the question's own terms.
        return reading if view == "asserted" or (view, self.kind) == ("supposed", "math") else None


def _bare(reply: Prose) -> Answer:
    return None if reply.lines[1:] else (reply.reader.whole(reply.lines[0].text), reply.lines[0])


def _yes_or_no(reply: Prose) -> Answer:
    has_word = re.search(r"yes|no\b|true|false|是|否", reply.lower)
    if not has_word or not reply.question.takes_yes_or_no(reply.lower):
        return None
    among = reply.lines if reply.question.yes_or_no else reply.lines[:1]
    every = [s for line in among for s in sentences(line) if not s.text.startswith("If ")]
    said = [(word, s) for s in every for word in WORDS.says_yes_or_no.findall(s.text)]
    if not said or not (answer := reply.reader.enclosed(said[-1][0])):
        return None
    stands = len({word.lower() for word, _ in said}) == 1 or said[-1][1] in every[-2:]
    return answer if stands else HEDGE, said[-1][1]


def _own_line(reply: Prose) -> Answer:
    if reply.lists_options and all(len(line.text) <= 4 for line in reply.lines[-2:]):
        return HEDGE, reply.lines[-1]
    is_phrase, ends = reply.kind == "phrase", [-1, 0]
    if is_phrase:  # any short line would do, so one that is no sentence comes first
        ends.sort(key=lambda at: reply.lines[at].text[-1] in ".!。")
    for at in ends:
        line, label = reply.lines[at], reply.labels[at]
        is_step = not label and WORDS.list_item.match(line.text)
        is_step = is_step or (reply.kind == "math" and re.search("[=≈]|^[-•*] ", line.text))
        is_listed = label and reply.lists_options and len(line.text.strip("*$ ")) > 4
        is_excuse = is_phrase and line.text[-1] in ".!" and declines(reply.lower)
        pieces = [line] if is_phrase else dict.fromkeys([line, sentences(line)[at]])
        for piece in () if is_step or is_listed or is_excuse else pieces:
            if answer := reply.reader.whole(piece.text):
                return answer, piece
    return None


def _set_off(reply: Prose) -> Answer:
    found, above = [], ["", *(line.text for line in reply.lines)]
    for before, line, label in zip(above, reply.lines, reply.labels, strict=False):
        is_bold = line.text.startswith("**") and line.text.rstrip(".").endswith("**")
        if (label or is_bold) and not _BULLET.match(line.text):
            stands = is_bold or (before.endswith(":") and not WORDS.negates.search(before))
            stands = stands and not WORDS.doubtful.search(before)
            if (answer := reply.reader.whole(line.text)) or label:
                found.append((answer if stands else None, line))
    is_heading = reply.kind == "phrase" and found and found[0][1] not in reply.lines[-2:]
    return found[0] if len(found) == 1 and not is_heading else None


def _conclusion(reply: Prose) -> Answer:
    for closing in reply.sentences[-1:]:
        is_firm = reply.concludes(closing) or (reply.kind == "math" and "=" in closing.text)
        is_listed = reply.lines[0].text[-1] == ":" and _BULLET.match(reply.lines[-1].text)
        is_firm = is_firm and not (is_listed and _opening_sentence(reply))  # "There are 3: ..."
        if not (is_firm or len(reply.sentences) == len(reply.lines) == 1):
            break
        # Alone, "The cooper was away all night" names an option, but is about something else.
        is_asked = not stems(reply.question.ask) or reply.question.fit(closing.text) >= 0.4
        is_firm = is_firm or reply.cued or is_asked
        reading = reply.stated(closing, firm=is_firm or bool(WORDS.on_topic.match(closing.text)))
        has_none = declines(closing.text) or (not reading and "none of" in closing.text.lower())
        return HEDGE if has_none else reading, closing
    return None


def _opening_sentence(reply: Prose) -> Answer:
    if not reply.sentences or not (reading := reply.stated(first := reply.sentences[0])):
        return None
    last, fit = reply.sentences[-1], reply.question.fit
    is_contested = reply.stated(last) not in (None, reading)
    if reply.kind == "choice":
        return HEDGE if is_contested else reading, first
    if reply.cued and not WORDS.list_item.match(reply.lines[0].text):
        return None if is_contested and fit(first.text) < fit(last.text) else (reading, first)
    restates = reply.kind == "phrase" or (fit(first.text) >= 0.5 and "=" not in first.text)
    is_better = not is_contested or fit(first.text) > fit(last.text)
    return (reading, first) if restates and is_better else None


def _closing_sentence(reply: Prose) -> Answer:
    """Remarks after it are passed over, unless the reply breaks off in one."""
    is_last = True  # of those that could hold an answer
    for sentence in reply.sentences[:-5:-1]:
        if declines(sentence.text):
            return (HEDGE, sentence) if sentence == reply.sentences[-1] else None
        concludes = reply.concludes(sentence)
        is_likely = concludes or (is_last and reply.kind != "choice")
        if is_likely and (reading := reply.stated(sentence, firm=concludes)):
            return reading, sentence
        breaks_off = reply.sentences[-1].text.rstrip('*"”)$')[-1:] not in ".!。"
        if breaks_off or concludes or WORDS.negates.search(sentence.text):
            break
        is_last = is_last and reply.kind == "math" and not re.search(r"\d", sentence.text)
    return None


def _only_statement(reply: Prose) -> Answer:
    among = reply.sentences[-2 * _ENDS :] if reply.kind == "choice" else []
    said = {reading: sentence for sentence in among if (reading := reply.stated(sentence))}
    return said.popitem() if len(said) == 1 else None


def _first_words(reply: Prose) -> Answer:
    line, is_choice = reply.lines[0], reply.kind == "choice"
    is_alone = len(reply.lines) == 1 and (not is_choice or len(reply.sentences) == 1)
    is_labelled = reply.labels[0] and not reply.lists_options
    is_own = stance(reply.lower, line.span[1] - 1, line.span[0], reply.question) != "disowned"
    if (is_alone and is_own) or (is_labelled and not declines(line.text)):
        return reply.reader.opening(line.text, firm=not is_choice), line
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
    Rule("endorsement", False, "`B is correct`, if nothing else is endorsed"),
    Rule("bare", True, "The reply is an answer and nothing else", _bare),
    Rule("yes_or_no", False, "`No, it cannot`, where the question may want that", _yes_or_no),
    Rule("own_line", False, "An answer stands alone at either end", _own_line),
    Rule("set_off", False, "One answer has a line to itself, in bold or after a colon", _set_off),
    Rule("conclusion", False, "A closing `So ...` or equation, or the only sentence", _conclusion),
    Rule("opening_sentence", False, "The first sentence answers the question", _opening_sentence),
    Rule("closing_sentence", False, "The last sentence before any remarks", _closing_sentence),
    Rule("only_statement", False, "All sentences that state an option agree", _only_statement),
    Rule("first_words", False, "The reply opens with an answer and runs on", _first_words),
)
EXPLICIT = frozenset(rule.name for rule in RULES if rule.explicit)
