"""Answers with a delimiter at both ends: answer tags, JSON objects and boxes."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from helpers.scoring.markup import restore_commands
from helpers.scoring.reading import Candidate

LONGEST = 2000  # characters in an answer
MOST = 100  # of each sort, counted from the end: a looping reply may hold thousands

_TAG = re.compile(r"(?i)<(answer|final[_ ]?answer|答案)>|<\|begin_of_box\|>|\[answer\]")
_TAG_END = re.compile(r"(?i)</(?:answer|final[_ ]?answer|答案)>|<\|end_of_box\|>|\[/answer\]")
_BOX = re.compile(r"[\\\x08](?:b?oxed|fbox|framebox)(?:\s*\{| ([\w.-]{1,20}))")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OBJECT = re.compile(r"""\{\s{0,40}(?:["'“][^"'“”\n]{1,40}["'”]|answer|reasoning)\s{0,4}[:：]""")
_KEY = r"(?:final[_ ]?)?answer|答案"
_FIELD = re.compile(
    rf"""(?i)[{{,，\n]\s{{0,40}}["'“]?(?:{_KEY})["'”]?\s{{0,4}}[:：]\s{{0,40}}"""
    rf"""(?:(["'“])(.{{0,{LONGEST}}}?)["'”]\s{{0,40}}(?=[,，}}]|["']\w+["']:|$)|([^\s"'“][^,}}\n]{{0,200}})(?=[,}}\n]))"""
)
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)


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
    openings = list(deque(_TAG.finditer(text), MOST))
    for opening, following in zip(openings, [*openings[1:], None], strict=False):
        limit = following.start() if following else len(text)
        start, inside = opening.span()
        opens_line = text[max(0, start - 40) : start].rstrip(" ")[-1:] in "\n:.>"
        if closing := _TAG_END.search(text, inside, limit):
            yield Candidate("tag", text[inside : closing.start()], start, closing.end(), start)
        elif not following and "\n" not in text[inside:].strip() and opens_line:
            yield Candidate("tag", text[inside:], start, limit, start, closed=False)


def _boxes(text: str) -> Iterator[Candidate]:
    for box in deque(_BOX.finditer(text), MOST):
        (start, inside), depth = box.span(), 1
        if box[1]:
            yield Candidate("box", box[1], start, inside, start)
            continue
        for brace in _BRACE.finditer(text, inside, inside + LONGEST):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                yield Candidate("box", text[inside : brace.start()], start, brace.end(), start)
                break


def _objects(text: str) -> Iterator[Candidate]:
    openings = [opening.start() for opening in deque(_OBJECT.finditer(text), MOST)]
    covered = 0
    for start, following in zip(openings, [*openings[1:], len(text)], strict=False):
        if start < covered:
            continue
        try:
            content, covered = _DECODER.raw_decode(text, start)
            if (answer := _answer_in(content)) is not None:
                yield Candidate("json", restore_commands(answer), start, covered, start)
        except (ValueError, RecursionError):
            # Single quotes, a stray comma, a cut: the answer counts if its own value is whole.
            closing = text.rfind("}", start, following)
            field = _FIELD.search(text, start, following)
            covered = closing + 1 if field and closing >= field.end() else following
            if field:
                value = field[2] or re.sub("^(?:null|None)$", "", (field[3] or "").strip())
                value = re.sub(r"""\\(["'\\])""", r"\1", value) if field[1] else value
                yield Candidate("json", value, start, covered, start)
            elif closing < 0:
                yield Candidate("json", "", start, covered, start, closed=False)


def _answer_in(content: Any) -> str | None:
    if not isinstance(content, dict):
        return None
    keys = [key for key in content if re.fullmatch(_KEY, key.strip(), re.IGNORECASE)]
    if not keys:
        return next((a for a in map(_answer_in, content.values()) if a is not None), None)
    if isinstance(value := content[max(keys, key=len)], list):  # "final_answer" before "answer"
        return ", ".join(map(str, value))
    return _answer_in(value) or "" if isinstance(value, dict | None) else str(value)
