"""Stage 2: the places where a reply marks an answer: tags, JSON objects, boxes and cues."""

import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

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
    found = [*_tags(text)] if "<" in text or "[/" in text else []
    found += [*_objects(text), *_boxes(text)] if "{" in text or "\\" in text else []
    outermost: list[Candidate] = []
    for answer in sorted(found, key=lambda answer: answer.start):
        if not outermost or answer.start >= outermost[-1].end:
            outermost.append(answer)
    return outermost


def _tags(text: str) -> Iterator[Candidate]:
    for tag in deque(WORDS.tagged.finditer(text), MOST):
        opens_line = text[: tag.start()].rstrip(" ")[-1:] in "\n:.>"
        if tag["end"] or (opens_line and "\n" not in tag["text"].strip()):
            yield Candidate(tag["text"], *tag.span(), "tag", closed=bool(tag["end"]))


def _boxes(text: str) -> Iterator[Candidate]:
    for box in deque(WORDS.box.finditer(text), MOST):
        yield Candidate(box[1] or box[2][1:-1], *box.span(), "box")


def _objects(text: str) -> Iterator[Candidate]:
    openings, end = [opening.start() for opening in deque(WORDS.object.finditer(text), MOST)], 0
    for start, following in pairwise([*openings, len(text)]):
        if start < end:
            continue
        try:
            content, end = _DECODER.raw_decode(text, start)
            if (answer := _answer_in(content)) is not None:
                yield Candidate(restore_commands(answer), start, end, "json")
        except (ValueError, RecursionError):
            # Single quotes, a stray comma, a cut: the answer counts if its own value is whole.
            field = WORDS.field.search(text, start, following)
            closing = text.rfind("}", field.end() if field else start, following)
            end = closing + 1 if field and closing >= 0 else following
            if field or closing < 0:
                value = (
                    re.sub(r"""\\(["'\\])""", r"\1", field[1] or field[2] or "") if field else ""
                )
                yield Candidate(value, start, end, "json", closed=bool(field))


def _answer_in(content: Any) -> str | None:
    if not isinstance(content, dict):
        return None
    if not (keys := [key for key in content if WORDS.key.fullmatch(key.strip())]):
        return next((a for a in map(_answer_in, content.values()) if a is not None), None)
    if isinstance(value := content[max(keys, key=len)], list):  # "final_answer" before "answer"
        return ", ".join(map(str, value))
    return _answer_in(value) or "" if isinstance(value, dict | None) else str(value)


def _with_neighbours(text: str, answer: Candidate, earlier: list[Candidate]) -> Candidate:
    """Boxes side by side are one answer: a list, or with "or" between them a hedge."""
    content, start, hedged = answer.text, answer.start, bool(WORDS.or_else.match(text, answer.end))
    while earlier and earlier[-1].sort == answer.sort and start - earlier[-1].end < 40:
        between, other = text[earlier[-1].end : start], earlier[-1].text
        if other.strip() != answer.text.strip():
            if WORDS.offers_another.match(between.replace("text{", "")):
                hedged = True
            elif answer.sort == "box" and WORDS.joins_boxes.fullmatch(between):
                content = f"{other}, {content}"
            else:
                break
        start = earlier.pop().start
    return answer._replace(text=content, start=start, hedged=hedged)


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
