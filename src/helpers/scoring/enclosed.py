"""Answers with a delimiter at both ends: answer tags, JSON objects and boxes."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from helpers.scoring.wording import pattern

LONGEST = 2000  # characters in an answer
MOST = 100  # of each sort, counted from the end: a looping reply may hold thousands

_TAG = pattern(r"<(answer|final[_ ]?answer|答案)>|<\|begin_of_box\|>|\[answer\]")
_TAG_END = pattern(r"</(?:answer|final[_ ]?answer|答案)>|<\|end_of_box\|>|\[/answer\]")
_BOX = re.compile(r"(?:\\|\x08)(?:b?oxed|fbox|framebox)(?:\s*\{| ([\w.-]{1,20}))")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OBJECT = re.compile(r"""\{\s{0,40}(?:["'“][^"'“”\n]{1,40}["'”]|answer|reasoning)\s{0,4}[:：]""")
_KEY = r"(?:final[_ ]?)?answer|答案"
_FIELD = pattern(
    rf"""[{{,，\n]\s{{0,40}}["'“]?(?:{_KEY})["'”]?\s{{0,4}}[:：]\s{{0,40}}"""
    rf"""(?:(["'“])(.{{0,{LONGEST}}}?)["'”]\s{{0,40}}(?=[,，}}]|["']\w+["']:|$)|([^\s"'“][^,}}\n]{{0,200}})(?=[,}}\n]))"""
)
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
# JSON reads the "\f" of an unescaped \frac as a form feed.
_SWALLOWED = re.compile(r"\x08(?=oxed|egin)|\x0c(?=rac)|\t(?=ext|imes|heta|an|frac)|\r(?=ight)")


class Enclosed(NamedTuple):
    start: int  # of the whole, with its delimiters
    end: int
    text: str
    sort: str  # "tag", "json" or "box"
    closed: bool = True


def enclosed_answers(text: str) -> list[Enclosed]:
    """In order. What lies within another, such as a box in a JSON's reasoning, is left out."""
    found = (
        [*_tags(text), *_objects(text), *_boxes(text)]
        if "{" in text or "\\" in text
        else [*_tags(text)]
    )
    outermost: list[Enclosed] = []
    for answer in sorted(found):
        if not outermost or answer.start >= outermost[-1].end:
            outermost.append(answer)
    return outermost


def restore_commands(text: str) -> str:
    return _SWALLOWED.sub(lambda control: json.dumps(control[0])[1:-1], text)


def _tags(text: str) -> Iterator[Enclosed]:
    if "<" not in text and "[/" not in text:
        return
    openings = list(deque(_TAG.finditer(text), MOST))
    for opening, following in zip(openings, [*openings[1:], None], strict=False):
        limit = following.start() if following else len(text)
        if closing := _TAG_END.search(text, opening.end(), limit):
            yield Enclosed(
                opening.start(), closing.end(), text[opening.end() : closing.start()], "tag"
            )
        elif (
            not following
            and "\n" not in text[opening.end() :].strip()
            and _opens_line(text, opening.start())
        ):
            yield Enclosed(opening.start(), limit, text[opening.end() :], "tag", closed=False)


def _opens_line(text: str, position: int) -> bool:
    return text[max(0, position - 40) : position].rstrip(" ")[-1:] in ("", "\n", ":", ".", ">")


def _boxes(text: str) -> Iterator[Enclosed]:
    for box in deque(_BOX.finditer(text), MOST):
        if box[1]:
            yield Enclosed(box.start(), box.end(), box[1], "box")
            continue
        depth = 1
        for brace in _BRACE.finditer(text, box.end(), box.end() + LONGEST):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                yield Enclosed(box.start(), brace.end(), text[box.end() : brace.start()], "box")
                break


def _objects(text: str) -> Iterator[Enclosed]:
    openings = [opening.start() for opening in deque(_OBJECT.finditer(text), MOST)]
    covered = 0
    for start, following in zip(openings, [*openings[1:], len(text)], strict=False):
        if start < covered:
            continue
        try:
            content, covered = _DECODER.raw_decode(text, start)
            if (answer := _answer_in(content)) is not None:
                yield Enclosed(start, covered, restore_commands(answer), "json")
        except (ValueError, RecursionError):
            # Single quotes, a stray comma, a cut: the answer counts if its own value is whole.
            closing = text.rfind("}", start, following)
            field = _FIELD.search(text, start, following)
            covered = closing + 1 if field and closing >= field.end() else following
            if field:
                yield Enclosed(start, covered, _loose_value(field), "json")
            elif closing < 0:
                yield Enclosed(start, covered, "", "json", closed=False)


def _answer_in(content: Any) -> str | None:
    if not isinstance(content, dict):
        return None
    keys = [key for key in content if re.fullmatch(_KEY, key.strip(), re.IGNORECASE)]
    if not keys:
        return next((a for a in map(_answer_in, content.values()) if a is not None), None)
    value = content[max(keys, key=len)]  # "final_answer" before "answer"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, dict):
        return _answer_in(value) or ""
    return "" if value is None else str(value)


def _loose_value(field: re.Match[str]) -> str:
    if field[1]:
        return re.sub(r"""\\(["'\\])""", r"\1", field[2])
    value = field[3].strip()
    return "" if value in ("null", "None") else value
