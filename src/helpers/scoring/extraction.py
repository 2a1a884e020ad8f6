"""Stage 4: choosing a reply's answer among its candidates. Nothing here knows the key."""

import re
from itertools import takewhile

from helpers.scoring.cues import candidates, clause_before
from helpers.scoring.enclosed import LONGEST, enclosed_answers
from helpers.scoring.markup import lower_case, without_markup
from helpers.scoring.reading import HEDGE, Candidate, Found, Reader, Reading, lines
from helpers.scoring.rules import EXPLICIT, RULES, Prose
from helpers.scoring.stance import stance
from helpers.scoring.trimming import own_answer
from helpers.scoring.wording import WORDS

_ENCLOSED = ("tag", "json", "box")
_BINDING = (*_ENCLOSED, "answer_line")  # if one of these is unreadable, no earlier answer stands
_PLACEHOLDERS = ("", "and", "answer", "letter")  # echoes of the instruction


def extract(text: str, reader: Reader, *, was_cut: bool = False, _depth: int = 0) -> Found | None:
    """The answer of a reply without its thinking. If it was cut, only a whole, marked one."""

    def answers(part: str, explicitly: bool) -> bool:
        found = _choose(part, reader, False, _depth)
        return bool(found and (found.rule in EXPLICIT or not explicitly))

    own = own_answer(text, reader.question.text, answers)
    return _choose(own, reader, was_cut and len(own) == len(text), _depth)


def _choose(text: str, reader: Reader, was_cut: bool, depth: int) -> Found | None:
    """The last marked answer that the reply stands by; failing that, the first weak rule's."""
    lower = lower_case(text)
    in_passing: list[Found] = []  # these stand only if nothing firmer does
    asides: list[Found] = []  # and these only if none of those does either
    for at in candidates(text):
        rule, is_enclosed = at.rule, at.rule in _ENCLOSED
        if was_cut and rule in ("answer_sentence", "endorsement"):
            continue
        if was_cut and not at.closed and (is_enclosed or not re.match(r"[*( ]*[A-Z][.)]", at.text)):
            return None
        view = stance(lower, at.cue, at.end if is_enclosed else at.start, reader.question)
        lead_in = clause_before(lower, at.cue) + lower[at.cue : at.start]
        is_aside = view == "supposed" and (rule not in _BINDING or "would" in lead_in[-20:])
        is_premise = is_aside and not is_enclosed and not re.search(r"[,，]|\bthen\b", lead_in)
        if is_premise or (view == "disowned" and rule not in ("tag", "json")):
            continue
        if rule == "box" and WORDS.formula.match(at.text) and not WORDS.emphasis.search(lead_in):
            is_aside = True
        reading = HEDGE if at.hedged else _read(at, text, reader, depth)
        if not isinstance(reading, str):
            is_echo = rule != "json" and at.text.strip(" .…<>[]").lower() in _PLACEHOLDERS
            if is_aside or is_echo or not (rule in _BINDING or reading is HEDGE):
                continue
            if in_passing or reading is HEDGE or was_cut or is_enclosed:
                return next(iter(in_passing), None)
            found = _weakly(text, lower, at.start, reader, cued=True)  # "Answer: let me see ..."
            return found._replace(rule=rule) if found and found.span[0] == at.start else found
        found = Found(reading, (at.start, at.end), rule in ("json", "tag"), rule)
        is_talk = (rule, reader.kind) == ("answer_sentence", "phrase")  # "the answer is hidden"
        if is_aside or rule == "endorsement":
            (asides if is_aside else in_passing).append(found)
        elif is_talk and at.text[0] not in "\"“'*`「" and not WORDS.emphasis.search(lead_in):
            in_passing = in_passing or [found]
        else:
            return _unless_revised(found, text, lower, reader) or next(iter(in_passing), None)
    if reserve := in_passing or asides:
        found = reserve[0] if len({found.answer for found in reserve}) == 1 else None
    else:
        found = None if was_cut else _weakly(text, lower, 0, reader, cued=False)
    return found and _unless_revised(found, text, lower, reader)


def _read(at: Candidate, text: str, reader: Reader, depth: int) -> Reading:
    words = at.text.strip()[:LONGEST]
    if at.rule in _ENCLOSED:
        is_essay = at.rule == "tag" and re.search("(?i)\n|answer|答案", words)
        if depth < 2 and (is_essay or enclosed_answers(words) or re.search("nswer(:| is)", words)):
            found = extract(at.text.strip(), reader, _depth=depth + 1)
            return found.answer if found else None
        is_typeset = (at.rule, reader.kind) == ("box", "phrase")
        return reader.enclosed(without_markup(words) if is_typeset else words)
    if at.rule == "endorsement":
        return reader.whole(words) if reader.kind != "phrase" or words[:1] in '"“*' else None
    below = [line.text for line in lines(text[at.end : at.end + 400])]
    listed = [words, *takewhile(reader.label_of, below)]
    if listed[1:] and len(set(map(reader.whole, listed[:2])) - {None}) > 1:  # the options again
        return reader.whole(", ".join(listed)) or HEDGE
    is_step = WORDS.list_item.match(words) and re.search(r"\s\**(?:2[.)]|Step 2)", text[at.start :])
    is_sum = "\n" in text[at.cue : at.start] and "=" in words and "=" in "".join(below)
    if (is_step or is_sum) and not reader.label_of(words):
        return None  # the working begins here
    if (polar := WORDS.yes_or_no.match(words)) and reader.question.takes_yes_or_no(words):
        return reader.enclosed(polar[1]) or reader.opening(words, firm=True)
    if at.rule == "short_label" and (below or re.search(r'\bB"?: ', words)):
        return None if "=" in words or re.search(r'\bB"?: ', text) else reader.whole(words)
    return reader.opening(words, firm=at.rule == "answer_line")


def _weakly(text: str, lower: str, start: int, reader: Reader, *, cued: bool) -> Found | None:
    reply = Prose(text, lower, start, reader, cued=cued)
    for rule in RULES if reply.lines else ():
        if rule.read and (answer := rule.read(reply)) and answer[0]:
            reading, piece = answer
            return Found(reading, piece.span, rule=rule.name) if isinstance(reading, str) else None
    return None


def _unless_revised(found: Found, text: str, lower: str, reader: Reader) -> Found | None:
    """After a slip is admitted, another answer may follow. One withdrawn outright is gone."""
    start = found.span[1] if found.rule in _ENCLOSED else found.span[0] + len(found.answer)
    if not (slips := [*WORDS.slip.finditer(lower, start, start + LONGEST)]):
        return found
    is_withdrawn = any(slip["withdrawn"] for slip in slips)
    revised = _weakly(text, lower, slips[-1].end(), reader, cued=True)
    if revised and (is_withdrawn or reader.kind != "phrase"):
        return revised._replace(rule="correction")
    return None if is_withdrawn else found
