"""Stage 4: choosing a reply's answer among its candidates. Nothing here knows the key."""

import re
from itertools import takewhile

from helpers.scoring.cues import LONGEST, candidates, enclosed_answers
from helpers.scoring.markup import lower_case, without_markup
from helpers.scoring.question import numbers
from helpers.scoring.reading import HEDGE, Candidate, Found, Reader, Reading, lines
from helpers.scoring.rules import EXPLICIT, unmarked
from helpers.scoring.stance import clause_before, stance
from helpers.scoring.thinking import own_answer
from helpers.scoring.wording import WORDS, declines

_VERBATIM, _ENCLOSED = ("tag", "json"), ("tag", "json", "box")
_BINDING = (*_ENCLOSED, "answer_line")  # if one of these is unreadable, no earlier answer stands


def extract(text: str, reader: Reader, *, was_cut: bool = False, _depth: int = 0) -> Found | None:
    """The answer of a reply without its thinking. If it was cut, only a whole, marked one."""

    def answers(part: str, explicitly: bool) -> bool:
        found = _choose(part, reader, False, _depth)
        return bool(found and (found.rule in EXPLICIT or not explicitly))

    own = own_answer(text, reader.question.text, answers)
    found = _choose(own, reader, was_cut and len(own) == len(text), _depth)
    return found and _unless_revised(found, own, reader)


def _choose(text: str, reader: Reader, was_cut: bool, depth: int) -> Found | None:
    """The last marked answer that the reply stands by; failing that, the first weak rule's."""
    asides: list[Found] = []  # supposed, a formula, or talk: these stand only if nothing else does
    for at in candidates(text):
        rule, cue, is_enclosed = at.sort, at.start - at.lead, at.sort in _ENCLOSED
        view = stance(text, cue, at.end if is_enclosed else at.start, reader.question)
        is_loose = was_cut and rule == "answer_sentence"
        if is_loose or (view == "disowned" and rule not in _VERBATIM):
            text = text[:cue] + WORDS.clause.sub(lambda it: " " * len(it[0]), text[cue:], 1)
            continue
        if was_cut and not at.closed and (is_enclosed or not re.match(r"[*( ]*[A-Z][.)]", at.text)):
            return None
        is_unreal = "would" in text[max(0, at.start - 20) : at.start]
        is_aside = view == "supposed" and (rule not in _BINDING or is_unreal)
        is_talk = (rule, reader.kind) == ("answer_sentence", "phrase") and at.text[0].isalnum()
        if is_talk or (rule == "box" and WORDS.formula.match(at.text)):
            is_aside |= not WORDS.emphasis.search(clause_before(text, cue) + text[cue : at.start])
        is_echo = rule != "json" and WORDS.placeholder.fullmatch(at.text)  # of the instruction
        reading = HEDGE if at.hedged else _read(at, text, reader, depth)
        if isinstance(reading, str):
            found = Found(reading, (at.start, at.end), rule in _VERBATIM).by(rule)
            if not is_aside:
                return found
            asides += [] if is_talk and asides and view == "asserted" else [found]  # the last talk
        elif (reading or rule in _BINDING) and not is_aside and not is_echo:  # "Answer: well ..."
            if asides and reader.kind == "phrase":
                break
            later = None if reading or was_cut or is_enclosed else unmarked(text, at.start, reader)
            return later.by(rule) if later and later.span[0] == at.start else later
    if len({aside.answer for aside in asides}) > 1 or (asides and declines(text[-300:])):
        return None
    return asides[0] if asides else None if was_cut else unmarked(text, 0, reader)


def _read(at: Candidate, text: str, reader: Reader, depth: int) -> Reading:
    words = at.text.strip()[:LONGEST]
    if at.sort in _ENCLOSED:
        is_essay = re.search("(?i)\n|answer|答案" if at.sort == "tag" else "nswer(:| is)", words)
        if depth < 2 and (is_essay or enclosed_answers(words)):
            found = extract(at.text.strip(), reader, _depth=depth + 1)
            return found.answer if found else None
        is_typeset = (at.sort, reader.kind) == ("box", "phrase")
        return reader.enclosed(without_markup(words) if is_typeset else words)
    below = [line.text for line in lines(text[at.end : at.end + 400])]
    listed = [words, *takewhile(reader.opens_with_label, below)]
    if listed[1:] and len(set(map(reader.whole, listed[:2])) - {None}) > 1:  # the options again
        return reader.whole(", ".join(listed)) or HEDGE
    if WORDS.working_begins.match(text, at.start) and not reader.opens_with_label(words):
        return None
    if (polar := WORDS.yes_or_no.match(words)) and reader.question.takes_yes_or_no(words):
        return reader.enclosed(polar[1]) or reader.read(words)
    if at.sort == "short_label" and (below or re.search(r'\bB"?: ', words)):
        return None if "=" in words or re.search(r'\bB"?: ', text) else reader.whole(words)
    return reader.read(words, in_prose=at.sort != "answer_line")


def _unless_revised(found: Found, text: str, reader: Reader) -> Found | None:
    """After a slip is admitted, another answer may follow. One withdrawn outright is gone."""
    start = found.span[1] if found.rule in _ENCLOSED else found.span[0]
    slips = [*WORDS.slip.finditer(rest := lower_case(text[start : start + LONGEST]))]
    if not (admitted := [slip for slip in slips if not slip["pause"]]):
        rest = rest[slips[0].end() :] if slips and found.rule in EXPLICIT else ""
        is_remark = not rest or (reader.kind == "math" and not WORDS.ends_on_a_value.search(rest))
        if is_remark or WORDS.confirms.search(rest) or numbers(found.answer) & numbers(rest):
            return found  # second thoughts that only check it
    is_withdrawn = any(slip["withdrawn"] for slip in slips)
    for slip in [s for s in slips if s in admitted or s["should"] or not admitted][:-3:-1]:
        revised = unmarked(text, start + slip.end(), reader)
        if revised and (is_withdrawn or slip["should"] or reader.kind != "phrase"):
            return revised.by("correction") if revised.answer != found.answer else found
    return None if is_withdrawn else found
