"""An item's options, and which of them its key names."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice
from typing import Any

from helpers.benchmarks.files.key_cells import final_answer, listed_forms
from helpers.benchmarks.files.rows import Row, brief, folded, number, tidy
from helpers.records import LETTERS

_COLUMN = re.compile(
    r"(?:(?:option|choice|opt|op|(?:mc_)?answer|ending|sol|选项)_?([a-z]|\d\d?)|([a-z]))"
)
_LABEL = r"[(（\[]?{}\s?[.)）\]:：、．]\s*"
_OPENINGS = [re.compile(rf"\A{_LABEL.format(letter)}(?=\S)") for letter in LETTERS]
_LETTER = re.compile(r"(?:option |choice |选项)?[(\[]?([a-z])[)\]]?[.。]?", re.IGNORECASE)


class Letters(str):
    """A key that is known to name options by their letters, whatever their texts are."""


def option_columns(names: Sequence[str]) -> list[str]:
    """Those named A, B, ... or option_1, option_2, ..., in order."""
    marks = {m[1] or m[2]: name for name in names if (m := _COLUMN.fullmatch(name))}
    for order in ("abcdefghijklmnopqrstuvwxyz", *(map(str, range(at, 99)) for at in (0, 1))):
        run = []
        for mark in order:
            if mark not in marks:
                break
            run.append(marks[mark])
        if len(run) > 1:
            return run
    return []


def read_options(row: Row, columns: Sequence[str]) -> tuple[str, ...]:
    listed = _listed(row) or [row.values.get(column) for column in columns]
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
    return [] if row.is_blank("options") else list(_parted(row.text("options")))


def _parted(text: str) -> list[str]:
    """Options in one cell: after their letters, or separated by line breaks, bars or semicolons."""
    parts, rest = [], None
    separator = next((mark for mark in ("\n", " | ", "|", ";", "；") if mark in text), "")
    letters = LETTERS.lower() if not separator and re.match(_LABEL.format("a"), text) else LETTERS
    if opening := re.match(_LABEL.format(letters[0]), text):
        rest = text[opening.end() :]
        for letter in letters[1:]:
            if not (label := re.search(r"[\s|;,；]" + _LABEL.format(letter), rest)):
                break
            parts.append(rest[: label.start()].rstrip(" \t\n|;,；"))
            rest = rest[label.end() :]
    if parts and rest is not None:
        return [*parts, rest]
    return [part for part in text.split(separator or "\n") if part.strip() or separator != "\n"]


def key_parts(row: Row, options: tuple[str, ...]) -> list[str]:
    """The key as written: one text, or one for each option if it needs several at once."""
    cell = row.values.get("answer")
    if isinstance(cell, Letters):
        return [cell]
    if not isinstance(cell, list | dict):
        text = tidy(row.as_text(cell, "answer"))
        if not text:
            raise row.problem("the answer is empty. Fill it in, or remove the row.")
        if text in (labels := _own_labels(row)[: len(options)]):
            return [Letters(LETTERS[labels.index(text)])]
        if _by_letter(text, options) or _by_text(text, options) or _index(text) is not None:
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


def read_keys(
    items: Sequence[tuple[Row, str | list[str], tuple[str, ...]]],
    index_base: int | None,
    meaning: str | None = None,
) -> tuple[list[str], int | None]:
    """Each key as letters, and the number from which the file counts its options, if it does."""
    listed = [(row, [key] if isinstance(key, str) else key, shown) for row, key, shown in items]
    parts = [(row, part, options) for row, key, options in listed for part in key]
    letters, base = _read_parts(parts, index_base, meaning)
    found = iter(letters)
    return ["+".join(sorted({*islice(found, len(key))})) for _, key, _ in listed], base


def _letters_or_texts(
    items: Sequence[tuple[Row, str, tuple[str, ...]]], meaning: str | None
) -> list[str]:
    """The keys that are letters. "C" may also be an option's text: the whole file decides."""
    letters = [
        str(a) if isinstance(a, Letters) else _by_letter(a, options) for _, a, options in items
    ]
    if meaning == "letters" or not any(
        key and answer.casefold() in [option.strip().casefold() for option in options]
        for key, (_, answer, options) in zip(letters, items, strict=True)
    ):
        return letters
    texts = ["" if isinstance(a, Letters) else _by_text(a, options) for _, a, options in items]
    sure = {
        "letters" if a else "texts"
        for a, b in zip(letters, texts, strict=True)
        if bool(a) != bool(b)
    }
    for at, (row, answer, _) in enumerate(items):
        if letters[at] and texts[at] and letters[at] not in texts[at]:
            if not meaning and len(sure) != 1:
                raise row.problem(
                    f'answer "{answer}" could be the letter of option {letters[at]} or the text of '
                    f"option {texts[at]}. Say which with `keys: letters` or `keys: texts`."
                )
            if meaning or sure == {"texts"}:
                letters[at] = ""
    return letters


def _read_parts(
    items: Sequence[tuple[Row, str, tuple[str, ...]]], index_base: int | None, meaning: str | None
) -> tuple[list[str], int | None]:
    """A number may count from 0, count from 1, or be an option's text. The whole file decides."""
    keys = _letters_or_texts(items, meaning)
    in_words, numeric = meaning == "texts", []
    for at, (row, answer, options) in enumerate(items):
        if keys[at]:
            continue
        if _index(answer) is not None:
            numeric.append(at)
        elif by_text := _by_text(answer, options):
            keys[at], in_words = by_text, True
        else:
            raise row.problem(_not_an_option(answer, options))
    if not numeric:
        return keys, None
    readings = {base: [_read(*items[at][1:], base) for at in numeric] for base in (0, 1, None)}
    fitting = [base for base, letters in readings.items() if all(letters)]
    if index_base is not None:
        fitting = [index_base]
    elif in_words and None in fitting:
        fitting = [None]
    # With no reading that fits every row, the fault is shown under the one that fits most.
    base = fitting[-1] if fitting else max(readings, key=lambda b: sum(map(bool, readings[b])))
    for position, at in enumerate(numeric):
        row, answer, options = items[at]
        if not (letter := readings[base][position]):
            counted = "" if base is None else f", counting from {base}"
            raise row.problem(_not_an_option(answer, options, counted))
        if len(meanings := {readings[other][position]: other for other in fitting}) > 1:
            ways = [
                f"{key} ({'its text' if other is None else f'counting from {other}'})"
                for key, other in meanings.items()
            ]
            raise row.problem(
                f'answer "{answer}" could be option {" or ".join(ways)}. Write letters, or say '
                "where the count starts with `index_base: 0` or `index_base: 1`"
                + ", or give `keys: texts`" * (None in fitting)
                + "."
            )
        keys[at] = letter
    return keys, base


def _index(answer: str) -> int | None:
    value = number(answer)
    return int(value) if value is not None and value % 1 == 0 else None


def _read(answer: str, options: tuple[str, ...], base: int | None) -> str:
    if base is None:
        return _by_text(answer, options)
    position = (_index(answer) or 0) - base
    return LETTERS[position] if 0 <= position < len(options) else ""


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
    def value(text: str) -> object:
        return text if (amount := number(text)) is None else amount

    for form in (tidy, folded, value):
        alike = [
            at for at, text in zip(LETTERS, options, strict=False) if form(text) == form(answer)
        ]
        if alike:
            return "/".join(alike)
    return ""


def _not_an_option(answer: str, options: tuple[str, ...], counted: str = "") -> str:
    return (
        f'answer "{brief(answer)}" is not one of the {len(options)} options '
        f"(A-{LETTERS[len(options) - 1]}){counted}. Write its letter, or its text."
    )
