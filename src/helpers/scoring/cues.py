"""Stage 2: the places where a reply marks an answer: tags, JSON objects, boxes and cues."""

import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from helpers.scoring.markup import lower_case, restore_commands
from helpers.scoring.reading import Candidate
from helpers.scoring.wording import WORDS

LONGEST = 2000  # characters in an answer
MOST = 100  # of each sort, counted from the end: a looping reply may hold thousands
_HINTS = WORDS.hints.pattern.split("|")  # far quicker to find than the cues
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)


def candidates(text: str) -> Iterator[Candidate]:
    """From the last to the first. Cues are looked for only as far back as the caller reads."""
    limit, enclosed = len(text), enclosed_answers(text)
    while enclosed:
        yield from islice(_cued(text, enclosed[-1].end, limit), MOST)
        yield (answer := _with_neighbours(text, enclosed.pop(), enclosed))
        limit = answer.start
    yield from islice(_cued(text, 0, limit), MOST)


def enclosed_answers(text: str) -> list[Candidate]:
    """In order. What lies within another, such as a box in a JSON's reasoning, is left out."""
    found: list[Candidate] = []
    for mark in deque(WORDS.enclosed.finditer(text), MOST):
        if not found or mark.start() >= found[-1].end:
            sort, closed = (mark.lastgroup or "").partition("_")[0], mark.lastgroup != "tag_cut"
            answer = Candidate(mark[mark.lastindex or 0], *mark.span(), sort, closed)
            found += _json_answer(text, mark.start()) if sort == "json" else [answer]
    return found


def _json_answer(text: str, start: int) -> Iterator[Candidate]:
    try:
        content, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        # Single quotes, a stray comma, a cut: the answer counts if its own value is whole.
        if broken := WORDS.broken_json.match(text, start):
            value = re.sub(r"""\\(["'\\])""", r"\1", broken["quoted"] or broken["bare"] or "")
            yield Candidate(value, *broken.span(), "json", closed=broken["cut"] is None)
        return
    if keys := [key for key in content if WORDS.key.fullmatch(key.strip())]:
        value = content[max(keys, key=len)]  # "final_answer" before "answer"
        said = ", ".join(map(str, value)) if isinstance(value, list) else value
        yield Candidate(restore_commands("" if said is None else str(said)), start, end, "json")


def _with_neighbours(text: str, answer: Candidate, earlier: list[Candidate]) -> Candidate:
    """Boxes side by side are one answer: a list, or with "or" between them a hedge."""
    content, start, hedged = answer.text, answer.start, bool(WORDS.or_else.match(text, answer.end))
    while earlier and earlier[-1].sort == answer.sort and start - earlier[-1].end < 40:
        between, other = text[earlier[-1].end : start], earlier[-1].text
        is_offer = bool(WORDS.offers_another.match(between.replace("text{", "")))
        if other.strip() != answer.text.strip():
            if not is_offer and not (answer.sort == "box" and WORDS.joins_boxes.fullmatch(between)):
                break
            content, hedged = f"{other}, {content}", hedged or is_offer
        start = earlier.pop().start
    return Candidate(content, start, answer.end, answer.sort, answer.closed, hedged)


def _cued(text: str, first: int, limit: int) -> Iterator[Candidate]:
    lower, last = lower_case(text[:limit]) if first + 2 < limit else "", limit
    while lower and last > first:
        line = lower[(line_start := max(first, lower.rfind("\n", first, last) + 1)) : last]
        has_hint = line[2:] and (not line.isascii() or any(map(line.__contains__, _HINTS)))
        for cue in reversed(deque(WORDS.cue.finditer(lower, line_start, last) if has_hint else ())):
            start = (WORDS.after_a_cue.match(text, cue.end(), limit) or cue).end()
            end = start + len(said := text[start : min(limit, start + LONGEST)].partition("\n")[0])
            hedged = bool(WORDS.hedged_cue.search(lower, cue.start() - 24, cue.end()))
            if said.strip("*_$\\([ \r"):
                rule, lead = cue.lastgroup or "", start - cue.start()
                yield Candidate(said, start, end, rule, end < len(text), hedged, lead)
        last = line_start - 1
