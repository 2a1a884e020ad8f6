"""An item's options, and which of them its key names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import Any

from helpers.benchmarks.files.key_cells import amount, by_value, final_answer, listed_forms
from helpers.benchmarks.files.remarks import setting
from helpers.benchmarks.files.rows import Row, brief, folded, tidy
from helpers.records import LETTERS

_COLUMN = re.compile(
    r"(?:(?:option|choice|opt|op|(?:mc_)?answer|ending|sol|选项)_?([a-z]|\d\d?)|([a-z]))"
)
_LABEL = r"[(（\[]?{}\s?[.)）\]:：、．]\s*"
_OPENINGS = [re.compile(rf"\A{_LABEL.format(letter)}(?=\S)") for letter in LETTERS]
_LETTER = re.compile(r"(?:option |choice |选项)?[(\[]?([a-z])[)\]]?[.。]?", re.IGNORECASE)


Way = str | int
# How a key may name an option: what a message calls that way, and the setting that chooses it.
_WAYS: dict[Way, tuple[str, str]] = {
    "letters": ("its letter", "keys"),
    "texts": ("its text", "keys"),
    0: ("counting from 0", "index_base"),
    1: ("counting from 1", "index_base"),
}
_OF_NUMBERS: list[Way] = [0, 1, "texts"]


class Letters(str):
    """A key that is known to name options by their letters, whatever their texts are."""


def option_columns(names: Sequence[str]) -> list[str]:
    """Those named A, B, ... or option_1, option_2, ..., in order."""
    marks = {m[1] or m[2]: name for name in names if (m := _COLUMN.fullmatch(name))}
    for order in ("abcdefghijklmnopqrstuvwxyz", *(map(str, range(at, 99)) for at in (0, 1))):
        if len(run := list(takewhile(marks.__contains__, order))) > 1:
            return [marks[mark] for mark in run]
    return []


def read_options(row: Row, columns: Sequence[str]) -> tuple[str, ...]:
    listed = ("options" in row.values and _listed(row)) or map(row.values.get, columns)
    texts = [row.as_text(value, "options") for value in listed]
    texts = texts if row.source.typed else list(map(tidy, texts))
    while texts and not texts[-1].strip():
        texts.pop()
    if len(texts) > len(LETTERS):
        raise row.problem(f"there are {len(texts)} options. An item may have up to {len(LETTERS)}.")
    if "" in (bare := list(map(str.strip, texts))):
        gap = LETTERS[bare.index("")]
        raise row.problem(f"option {gap} is empty, though a later one is not. Fill it in.")
    if len(texts) == 1:
        raise row.problem(
            f'"{brief(texts[0])}" reads as a single option. Separate the options with "|", '
            'write them as ["one", "two"], or give each its own column A, B, ...'
        )
    if all(map(re.Pattern.match, _OPENINGS, texts)):
        return tuple(label.sub("", text) for label, text in zip(_OPENINGS, texts, strict=False))
    return tuple(texts)


def _listed(row: Row) -> list[Any]:
    value = row.structure("options")
    if isinstance(value, dict):
        if isinstance(value.get("text"), list):  # {"text": [...], "label": [...]}
            return list(value["text"])
        by_label = {str(label).upper(): text for label, text in value.items()}
        if set(by_label) == set(LETTERS[: len(value)]):
            return [by_label[letter] for letter in LETTERS[: len(value)]]
        if all(label.isdecimal() for label in by_label):
            return [by_label[label] for label in sorted(by_label, key=int)]
        raise row.problem("the options' labels are not A, B, ... Give the options as a list.")
    if isinstance(value, list | tuple):
        value = value[0] if len(value) == 1 and isinstance(value[0], list) else value
        return [v.get("text", v) if isinstance(v, dict) else v for v in value]
    return [] if row.is_blank("options") else _parted(row.text("options"))


def _parted(text: str) -> list[str]:
    """Options in one cell: after their letters, or separated by line breaks, bars or semicolons."""
    separator = next((mark for mark in ("\n", " | ", "|", ";", "；") if mark in text), "")
    letters = LETTERS.lower() if not separator and re.match(_LABEL.format("a"), text) else LETTERS
    opening = re.match(_LABEL.format(letters[0]), text)
    parts = [text[opening.end() :]] if opening else [""]
    for letter in letters[1:]:
        before, *after = re.split(r"[\s|;,；]" + _LABEL.format(letter), parts[-1], maxsplit=1)
        if not after:
            break
        parts[-1:] = [before.rstrip(" \t\n|;,；"), *after]
    if len(parts) > 1:
        return parts
    return [part for part in text.split(separator or "\n") if part.strip() or separator != "\n"]


def key_parts(row: Row, options: tuple[str, ...]) -> list[str]:
    """The key as written: one text, or one for each option if it needs several at once."""
    cell = row.values.get("answer")
    if isinstance(cell, Letters):
        return [cell]
    if not isinstance(cell, (list, dict)):
        if not (text := tidy(row.as_text(cell, "answer"))):
            raise row.problem("the answer is empty. Fill it in, or remove the row.")
        if "options" in row.values and text in (labels := _own_labels(row)[: len(options)]):
            return [Letters(LETTERS[labels.index(text)])]
        if _by_letter(text, options) or _by_text(text, options) or _is_whole(text):
            return [text]
        if re.fullmatch("A?B?C?D?E?F?G?H?I?J?", text):
            return list(text)
        if re.fullmatch(
            r"(\(?[A-Za-z]\)?|\d\d?)((?:[\s+,;&|、，]|and)+(\(?[A-Za-z]\)?|\d\d?))+", text
        ) and not re.search("[a-z]{2}", text.replace("and", "")):
            return re.findall(r"[A-Za-z]|\d+", text.replace("and", " "))
        cell = row.structure("answer")
    forms = listed_forms(cell) or [cell]
    return [final_answer(text := tidy(row.as_text(form, "answer"))) or text for form in forms]


def _own_labels(row: Row) -> list[str]:
    """ARC labels the options of some items 1, 2, ..., and their keys with them."""
    value = row.structure("options")
    if isinstance(value, list) and isinstance(value[0] if value else None, dict):
        return [str(option.get("label")) for option in value if isinstance(option, dict)]
    if not isinstance(value, dict):
        return []
    numbers = sorted(value, key=int) if all(str(label).isdecimal() for label in value) else []
    return list(map(str, value.get("label") or numbers))


@dataclass(slots=True)
class _Key:
    """A key as it is written, or one part of it, and its letters once they are known."""

    row: Row
    text: str
    options: tuple[str, ...]
    letters: str = ""

    def read(self, way: Way) -> str:
        if isinstance(self.text, Letters):
            return str(self.text) if way == "letters" else ""
        if isinstance(way, str):
            return (_by_letter if way == "letters" else _by_text)(self.text, self.options)
        position = int(amount(self.text) or 0) - way
        return LETTERS[position] if 0 <= position < len(self.options) else ""

    def could_be_text(self) -> bool:
        """As the letter "C" could among the options C, Java and Go."""
        is_option = self.text.casefold() in map(str.casefold, map(str.strip, self.options))
        return is_option and (texts := self.read("texts")) != "" and self.letters not in texts

    def settle(self, ways: Sequence[Way]) -> None:
        """Take the one reading that these ways give."""
        readings = {self.read(way): way for way in ways}
        if "" in readings:
            raise self.row.problem(
                f'answer "{brief(self.text)}" is not one of the {len(self.options)} options '
                f"(A-{LETTERS[len(self.options) - 1]})"
                + f", counting from {ways[0]}" * isinstance(ways[0], int)
                + ". Write its letter, or its text."
            )
        if len(readings) > 1:
            found = " or ".join(f"{key} ({_WAYS[way][0]})" for key, way in readings.items())
            remedies = " or ".join(setting(_WAYS[way][1], way) for way in ways)
            raise self.row.problem(
                f'answer "{self.text}" could be option {found}. Say which with {remedies}.'
            )
        (self.letters,) = readings


def read_keys(
    items: Sequence[tuple[Row, str | list[str], tuple[str, ...]]],
    index_base: int | None,
    meaning: str | None = None,
) -> tuple[list[str], int | None]:
    """Each key as letters, and the number from which the file counts its options, if it does.

    A key that can be read in several ways is read in the way that fits the whole file.
    """
    keys = [
        [_Key(row, part, options) for part in ([key] if isinstance(key, str) else key)]
        for row, key, options in items
    ]
    parts = list(chain.from_iterable(keys))
    for key in parts:
        key.letters = key.read("letters")
    in_words = meaning == "texts"
    ways: list[Way]
    if unclear := [key for key in parts if key.letters and key.could_be_text()]:
        readable = [key for key in parts if key.letters or key.read("texts")]
        ways = [meaning] if meaning else _fitting(readable, "letters", "texts")
        in_words = ways == ["texts"]
        for key in unclear:
            key.settle(ways or ["letters", "texts"])
    numbers = [key for key in parts if not key.letters and _is_whole(key.text)]
    for key in [key for key in parts if not (key.letters or _is_whole(key.text))]:
        key.settle(["texts"])
        in_words = True
    ways = [index_base] if index_base is not None else _fitting(numbers, *_OF_NUMBERS)
    ways = ["texts"] if in_words and "texts" in ways else ways
    # With no way that fits every row, the fault is shown under the one that fits most.
    ways = ways or [max(_OF_NUMBERS, key=lambda way: sum(bool(k.read(way)) for k in numbers))]
    for key in numbers:
        key.settle(ways)
    base = ways[-1] if numbers and isinstance(ways[-1], int) else None
    return ["+".join(sorted({part.letters for part in key})) for key in keys], base


def _fitting(keys: list[_Key], *ways: Way) -> list[Way]:
    return [way for way in ways if all(key.read(way) for key in keys)]


def _is_whole(text: str) -> bool:
    return (value := amount(text)) is not None and value % 1 == 0


def _by_letter(answer: str, options: tuple[str, ...]) -> str:
    if len(answer) == 1 and answer in LETTERS[: len(options)]:
        return answer
    answer, letters = unicodedata.normalize("NFKC", answer), LETTERS[: len(options)]
    if answer.islower() and answer in options:  # "b" among "x", "y", "b"
        return ""
    for letter, option in zip(letters, options, strict=True):  # "B. green"
        label = re.match(_LABEL.format(letter), answer)
        if label and answer not in options and folded(answer[label.end() :]) == folded(option):
            return letter
    found = [_LETTER.fullmatch(part.strip()) for part in re.split(r"/| or ", answer)]
    named = [match[1].upper() if match else "?" for match in found]
    return "/".join(dict.fromkeys(named)) if all(name in letters for name in named) else ""


def _by_text(answer: str, options: tuple[str, ...]) -> str:
    for form in (tidy, folded, by_value):
        pairs = zip(LETTERS, options, strict=False)
        if alike := [letter for letter, text in pairs if form(text) == form(answer)]:
            return "/".join(alike)
    return ""
