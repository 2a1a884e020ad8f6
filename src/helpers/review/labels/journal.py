"""A labeller's file: JSON Lines with a format version, only ever appended to."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson

from helpers.errors import UserError
from helpers.report.chapter import file_name

FORMAT = 1


def journal_path(folder: Path, labeller: str) -> Path:
    if not labeller.strip():
        raise UserError("Type your name first: labels are saved under it.")
    return folder / f"{file_name(labeller)}.jsonl"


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
    for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not line.strip():
            continue
        place = f"{path} line {number}"
        try:
            record = orjson.loads(line)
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
        yield place, record
