"""Stage 2: the places where a reply marks an answer, from the last to the first."""

import re
from collections.abc import Iterator
from itertools import islice

from helpers.scoring.enclosed import LONGEST, MOST, enclosed_answers
from helpers.scoring.markup import lower_case
from helpers.scoring.reading import Candidate
from helpers.scoring.wording import WORDS

_HINTS = WORDS.text("hints").split("|")  # far quicker to find than the cues
_CLAUSE_START = re.compile(r"(?s:.*)(?:[.!?;][\"”]?\s|[\n。！？；])")


def candidates(text: str) -> Iterator[Candidate]:
    """Cues are looked for only as far back as the caller reads."""
    limit, enclosed = len(text), enclosed_answers(text)
    while enclosed:
        answer = enclosed.pop()
        yield from islice(_cued(text, answer.end, limit), MOST)
        yield (answer := _with_neighbours(text, answer, enclosed))
        limit = answer.start
    yield from islice(_cued(text, 0, limit), MOST)


def clause_before(text: str, position: int) -> str:
    stop = _CLAUSE_START.match(text, start := max(0, position - 160), position)
    return text[stop.end() if stop else start : position]


def _with_neighbours(text: str, answer: Candidate, earlier: list[Candidate]) -> Candidate:
    """Boxes side by side are one answer: a list, or with "or" between them a hedge."""
    content, start = answer.text, answer.start
    hedged = bool(re.match(r"[\s$]{0,4}or\s+[$\d(A-J]|或", text[answer.end : answer.end + 12]))
    while earlier and earlier[-1].rule == answer.rule and start - earlier[-1].end < 40:
        between, other = text[earlier[-1].end : start], earlier[-1].text
        if other.strip() != answer.text.strip():
            if WORDS.offers_another.match(between.replace("text{", "")):
                hedged = True
            elif answer.rule == "box" and WORDS.joins_boxes.fullmatch(between):
                content = f"{other}, {content}"
            else:
                break
        start = earlier.pop().start
    return Candidate(answer.rule, content, start, answer.end, start, answer.closed, hedged)


def _cued(text: str, start: int, limit: int) -> Iterator[Candidate]:
    lower, end = lower_case(text[:limit]) if start < limit else "", limit
    while end > start:
        line = lower[(line_start := max(start, lower.rfind("\n", start, end) + 1)) : end]
        if len(line) > 2 and (not line.isascii() or any(map(line.__contains__, _HINTS))):
            cues = [*WORDS.cue.finditer(lower, line_start, end)][: -MOST - 1 : -1]
            found = (_from_cue(text, cue, limit) for cue in cues)
            yield from (candidate for candidate in found if candidate.text.strip("*_$\\([ \r"))
        end = line_start - 1


def _from_cue(text: str, cue: re.Match[str], limit: int) -> Candidate:
    rule, at, lower = cue.lastgroup or "", cue.start(), cue.string
    if rule == "endorsement":  # read backwards
        subject = "".join(WORDS.endorsed.findall(clause_before(text, at))[0])
        return Candidate(rule, subject, at - len(subject), at, at)
    if rule == "answer_line" and "answer" in cue[0]:
        rule = rule if WORDS.before_a_label.search(lower, at - 20, at) else "answer_sentence"
    start = (WORDS.after_a_cue.match(text, cue.end(), limit) or cue).end()
    end = start + len(line := text[start : min(limit, start + LONGEST)].partition("\n")[0])
    hedged = bool(WORDS.hedged_cue.search(lower, at - 24, cue.end()))
    return Candidate(rule, line, start, end, at, end < len(text), hedged)
