"""Stage 4: choosing a reply's answer among its candidates. Nothing here knows the key."""

import re

from helpers.scoring.cues import candidates, clause_before
from helpers.scoring.enclosed import LONGEST, enclosed_answers
from helpers.scoring.reading import HEDGE, Candidate, Found, Reader, Reading, lines
from helpers.scoring.rules import EXPLICIT, LIST_ITEM, RULES, Prose
from helpers.scoring.stance import second_thoughts, stance
from helpers.scoring.trimming import own_answer
from helpers.scoring.wording import SO, YES_OR_NO, pattern

_ENCLOSED = ("tag", "json", "box")
_BINDING = (*_ENCLOSED, "answer_line")  # if one of these is unreadable, no earlier answer stands
_PLACEHOLDERS = ("", "and", "answer", "letter")  # echoes of the instruction
_OPENS_YES_OR_NO = pattern(YES_OR_NO)
_EMPHASIS = re.compile(rf"\b(?:final|correct|right|actually|wait|instead|rather)\b|{SO}|最终|正确")
_FORMULA = re.compile(r"[^=]*[A-Za-z][^=]*=(?:\\[a-z]+|[^=])*?(?<![\\a-z])[A-Za-z]{1,3}(?![a-z])")
_CITES = re.compile(
    r"\b(?:formula|rule|law|us(?:e|ed|ing)|follows|theorem|identity|recall|relation)"
)


def extract(text: str, reader: Reader, *, was_cut: bool = False, _depth: int = 0) -> Found | None:
    """The answer of a reply without its thinking. If it was cut, only a whole, marked one counts."""

    def answers(part: str, explicitly: bool) -> bool:
        found = _choose(part, reader, False, _depth)
        return bool(found and (found.rule in EXPLICIT or not explicitly))

    own = own_answer(text, reader.question, answers)
    return _choose(own, reader, was_cut and len(own) == len(text), _depth)


def _choose(text: str, reader: Reader, was_cut: bool, depth: int) -> Found | None:
    """The last marked answer that the reply stands by; failing that, the first weak rule's."""
    lower = text.replace("İ", "I").lower()  # the one letter that would change length
    in_passing: list[Found] = []  # stands only if nothing firmer does
    supposed: list[Found] = []
    for at in candidates(text, lower):
        rule, is_enclosed = at.rule, at.rule in _ENCLOSED
        if was_cut and rule in ("answer_sentence", "endorsement"):
            continue
        if was_cut and not at.closed and (is_enclosed or not re.match(r"[*( ]*[A-Z][.)]", at.text)):
            return None
        view = stance(lower, at.cue, at.end if is_enclosed else at.start, reader.question)
        if view == "disowned" and rule not in ("tag", "json"):
            continue
        lead_in = clause_before(lower, at.cue) + lower[at.cue : at.start]
        is_supposed = view == "supposed" and (rule not in _BINDING or "would" in lead_in[-20:])
        if is_supposed and not is_enclosed and not re.search(r"[,，]|\bthen\b", lead_in):
            continue  # "If the answer is A, then ..."
        reading = _read(at, text, reader, depth)
        is_cited = rule == "box" and _FORMULA.match(at.text)
        is_cited = is_cited and _CITES.search(lead_in + lower[at.end : at.end + 40])
        if not isinstance(reading, str):
            is_echo = rule != "json" and at.text.strip(" .…<>[]").lower() in _PLACEHOLDERS
            is_binding = rule in _BINDING or (reading is HEDGE and rule != "endorsement")
            if is_supposed or is_cited or is_echo or not is_binding:
                continue
            if in_passing or reading is HEDGE or was_cut or is_enclosed:
                return in_passing[0] if in_passing else None
            found = _weakly(text, lower, at.start, reader, cued=True)  # "Answer: let me see ..."
            return found._replace(rule=rule) if found and found.span[0] == at.start else found
        found = Found(reading, (at.start, at.end), rule in ("json", "tag"), rule)
        is_talk = rule == "answer_sentence" and reader.takes_any_words  # "the answer is hidden"
        if is_supposed or (is_cited and not re.search(SO, lead_in)):
            supposed.append(found)
        elif rule == "endorsement":
            in_passing.append(found)
        elif is_talk and at.text[0] not in "\"“'*`「" and not _EMPHASIS.search(lead_in):
            in_passing = in_passing or [_unless_revised(found, text, lower, reader) or found]
        else:
            return _unless_revised(found, text, lower, reader) or next(iter(in_passing), None)
    if reserve := in_passing or supposed:
        return reserve[0] if len({found.answer for found in reserve}) == 1 else None
    found = None if was_cut else _weakly(text, lower, 0, reader, cued=False)
    return found and _unless_revised(found, text, lower, reader)


def _read(at: Candidate, text: str, reader: Reader, depth: int) -> Reading:
    words = at.text.strip()[:LONGEST]
    if at.hedged:
        return HEDGE
    if at.rule in _ENCLOSED:
        is_essay = at.rule == "tag" and re.search("(?i)\n|answer|答案", words)
        if depth < 2 and (is_essay or enclosed_answers(words)):
            found = extract(at.text.strip(), reader, _depth=depth + 1)
            if found or at.rule != "box":
                return found.answer if found else None
        return reader.enclosed(words) if at.rule != "box" else reader.boxed(words)
    if at.rule == "endorsement":
        return reader.whole(words) if not reader.takes_any_words or words[:1] in '"“*' else None
    following = lines(text[at.end : at.end + 400]) if at.closed else []
    if following and reader.label_of(following[0].text):
        listed = {reader.whole(words), reader.whole(following[0].text)}
        if len(listed - {None}) > 1 and at.rule != "correction":
            return HEDGE  # the options, repeated
    is_heading = "\n" in text[at.cue : at.start]
    is_step = LIST_ITEM.match(words) and (
        is_heading or any(LIST_ITEM.match(f.text) for f in following)
    )
    is_step = is_step or (is_heading and "=" in words and any("=" in f.text for f in following))
    if is_step and following and not reader.label_of(words):
        return None  # the working begins here
    if (polar := _OPENS_YES_OR_NO.match(words)) and reader.question.takes_yes_or_no(words):
        return reader.enclosed(polar[1]) or reader.opening(words, firm=True)
    if at.rule == "short_label" and re.search(r'\bB"?: ', text):
        return None  # "A:" labels the first of a list
    if at.rule == "short_label" and following:
        return None if "=" in words else reader.whole(words)
    return reader.opening(words, firm=at.rule == "answer_line")


def _weakly(text: str, lower: str, start: int, reader: Reader, *, cued: bool) -> Found | None:
    reply = Prose(text, lower, start, reader, cued=cued)
    for rule in RULES if reply.lines else ():
        if rule.read and (answer := rule.read(reply)) and answer[0]:
            reading, piece = answer
            return Found(reading, piece.span, rule=rule.name) if isinstance(reading, str) else None
    return None


def _unless_revised(found: Found, text: str, lower: str, reader: Reader) -> Found | None:
    is_rest_of_line = found.rule not in _ENCLOSED and found.rule != "bare"
    start = found.span[0] + len(found.answer) if is_rest_of_line else found.span[1]
    if not (slip := second_thoughts(lower, start)):
        return found
    rest, is_withdrawn = slip
    revised = _weakly(text, lower, rest, reader, cued=True)
    if revised and (is_withdrawn or not reader.takes_any_words):
        return revised._replace(rule="correction")
    return None if is_withdrawn else found
