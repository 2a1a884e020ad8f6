"""The records of a JSON or JSON Lines file, in any of the shapes that people save tables in."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.columns import Layout
from helpers.benchmarks.files.grids import lines_of
from helpers.benchmarks.files.rows import Source
from helpers.errors import UserError

Records = Iterator[tuple[int, Any]]

_ASIDE = re.compile(r"^[ \t]*(?:```\w*[ \t]*|//.*)?$\n?", re.MULTILINE)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class _Twice(ValueError):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise _Twice(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return record


# Not orjson, which rounds long integers, and refuses the NaN that Python writes.
_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)


def parse(text: str, name: str, line: int | None = None) -> Any:
    """One JSON value: a whole file's, or that on `line`."""
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") > limits.NESTING and limits.too_deep(value):
            raise RecursionError
    except json.JSONDecodeError as error:
        line = line or error.lineno
        cause = f"not valid JSON ({error.msg}, column {error.colno}). Correct or remove it."
    except _Twice as error:
        cause = f'the key "{error}" is given twice in one object. Keep one.'
    except RecursionError:
        cause = f"nested deeper than the limit of {limits.NESTING} levels. Save it as flat records."
    except ValueError:
        cause = "a number has thousands of digits. Put it in quotes."
    else:
        if "\\u" in text and _SURROGATE.search(text):  # half an emoji cannot be saved as UTF-8
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        return value
    raise UserError(f"{name}{f' line {line}' if line else ''}: {cause}")


def document(path: Path, encoding: str) -> Any:
    remedy = "Save it as JSON Lines, one record a line."
    limits.check(path.stat().st_size, limits.WHOLE_BYTES, "bytes in a document", path.name, remedy)
    text = path.read_text(encoding=encoding)
    if text.lstrip().startswith(("```", "//")):
        text = _ASIDE.sub(lambda aside: "\n" * aside[0].count("\n"), text)
    return parse(text, path.name)


def json_records(path: Path, encoding: str, layout: Layout | None) -> tuple[Source, Records]:
    with path.open(encoding=encoding) as file:
        is_array = file.read(4096).lstrip().startswith("[")  # which may be one very long line
    opening = [] if is_array else [line for _, line in islice(_filled_lines(path, encoding), 2)]
    if len(opening) == 2 and opening[0].lstrip()[:1] + opening[0].rstrip()[-1:] == "{}":
        lines = _filled_lines(path, encoding)
        return Source(f"{path.name} line", True), ((n, parse(s, path.name, n)) for n, s in lines)
    records = _unpacked(document(path, encoding), layout, path.name)
    return Source(f"{path.name} record", True), enumerate(records, 1)


def _filled_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    with path.open(encoding=encoding) as file:
        for number, line in enumerate(lines_of(file, path.name), 1):
            if line[0] == "{" or not _ASIDE.fullmatch(line := line.lstrip("\ufeff")):
                yield number, line


def _unpacked(value: Any, layout: Layout | None, name: str) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    inner = list(value.values())
    if {"columns", "data"} <= set(value) and isinstance(value["columns"], list):
        return _zipped(value["columns"], value["data"], name)
    lists = [k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if layout is None or layout.fit(list(value)) > 1:  # its keys are the columns
        if inner and all(isinstance(column, dict) for column in inner):
            labels = dict.fromkeys(label for column in inner for label in column)
            return [{key: column.get(at) for key, column in value.items()} for at in labels]
        if inner and not lists and all(isinstance(column, list) for column in inner):
            if len(set(map(len, inner))) > 1:
                raise UserError(f"{name}: its columns differ in length. Save a list of records.")
            return _zipped(list(value), zip(*inner, strict=True), name)
        if not lists or (layout and layout.fit(list(value)) > 2):
            return [value]
    if len(lists) > 1:
        raise UserError(
            f'{name}: both "{lists[0]}" and "{lists[1]}" hold records. Save each to its own file.'
        )
    if lists:
        return list(value[lists[0]])
    return [
        {"id": key} | (entry if isinstance(entry, dict) else {"response": entry})
        for key, entry in value.items()
    ]


def _zipped(columns: list[Any], rows: Any, name: str) -> list[Any]:
    try:
        return [
            row if isinstance(row, dict) else dict(zip(columns, row, strict=True)) for row in rows
        ]
    except (TypeError, ValueError):
        raise UserError(f'{name}: "data" does not fit "columns". Save a list of records.') from None
