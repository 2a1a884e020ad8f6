"""A labeller's file: JSON Lines with a format version, only ever appended to."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from helpers.benchmarks.files.collected_answers import person_key
from helpers.errors import UserError
from helpers.report.chapter import file_name

FORMAT = 1


def journal_path(folder: Path, labeller: str) -> Path:
    if not labeller.strip():
        raise UserError("Type your name first: labels are saved under it.")
    return folder / f"{file_name(labeller)}.jsonl"


def append_own(folder: Path, column: str, record: Mapping[str, Any]) -> None:
    """Add to the file of whoever `column` names, spelt as it is there. Of several such files, to
    the one that is read last.
    """
    name = record[column]
    path = journal_path(folder, name)
    for other in sorted(folder.glob("*.jsonl")):
        with suppress(OSError, UserError, StopIteration), other.open("rb") as file:
            known = _parsed(next(file), "").get(column, "")
            if person_key(str(known)) == person_key(name):
                path, name = other, known
    append(path, {**record, column: name})


def append(path: Path, record: Mapping[str, Any]) -> None:
    """Add one line, which is on the disk when this returns."""
    line = orjson.dumps({"format": FORMAT, **record}) + b"\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            if file.read(1) not in (b"", b"\n"):  # an editor or a crash left the last line open
                line = b"\n" + line
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise UserError(
            f"Not saved: {path} cannot be written ({error.strerror}). Earlier labels are safe."
        ) from None


def records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place and content. A line that cannot be read is an error, never passed over."""
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.removeprefix(BOM_UTF8).strip():
            yield (place := f"{path} line {number}"), _parsed(line, place)


def _parsed(line: bytes, place: str) -> dict[str, Any]:
    try:
        record: dict[str, Any] = orjson.loads(line.removeprefix(BOM_UTF8))
        version = int(record.pop("format", FORMAT))
    except (ValueError, TypeError, AttributeError):
        raise UserError(
            f"{place} is not a JSON object in UTF-8. Mend or delete that line."
        ) from None
    if version > FORMAT:
        raise UserError(
            f"{place} has format {version}, but this release reads up to {FORMAT}. "
            "Upgrade reasonbook."
        )
    return record
