"""The store: append-only JSON Lines, one file per writer, never rewritten."""

import os
import re
import sys
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from helpers.errors import UserError
from helpers.models.calls import Completion
from helpers.study.run_context import run_name
from helpers.workspace import declare_input

FORMAT = 1
_FIELDS = tuple(field.name for field in fields(Completion))
_DEFAULTS = tuple(field.default for field in fields(Completion))
_TEXTS = [field.name for field in fields(Completion) if field.type is str]
_SHORT = 100  # texts so short mostly repeat, and one copy of each is kept
_SURROGATE = re.compile("[\ud800-\udfff]")


def order_file(folder: Path) -> Path:
    """Beside the store and not in it, so that copying in another's folder leaves it alone."""
    return folder.with_suffix(".order")


def run_mark() -> str:
    """What ends the names of the files that this run writes."""
    return (run_name() or "")[:6]


class Store:
    """Writes to `folder`, and also finds replies in the read-only `recordings` folders.

    Of two replies to one call, that which this store met first stands. The order file lists how
    far each file had been read when, so no file that is copied in displaces a reply in use.
    """

    def __init__(self, folder: Path, recordings: Sequence[Path] = ()) -> None:
        self.folder = folder
        self.damaged: list[str] = []  # lines that could not be read, as "file line N"
        self.failed_before: set[str] = set()  # keys with an error on file
        self._found: dict[str, Completion] = {}
        self._read_up_to: dict[Path, tuple[int, int]] = {}  # bytes and lines
        self._own: set[Path] = set()
        self._descriptor: int | None = None
        self._sources = {f"recordings-{at}": source for at, source in enumerate(recordings)}
        self._sources = {"own": folder} | {k: s for k, s in self._sources.items() if s != folder}
        for source in self._sources.values():
            declare_input(source)
        self._ordered: dict[Path, int] = {}  # the bytes of each file that the order file covers
        for line in _lines_of(order_file(folder)):
            with suppress(ValueError, KeyError, OSError):  # a torn line, or a file that has gone
                source_name, name, size = orjson.loads(line)
                self._read(path := self._sources[source_name] / name, size)
                self._ordered[path] = max(size, self._ordered.get(path, 0))
        self.refresh()

    def get(self, key: str) -> Completion | None:
        return self._found.get(key)

    def __len__(self) -> int:
        return len(self._found)

    def complaints(self) -> list[str]:
        count, first = len(self.damaged), self.damaged[:1]
        return [
            f"Unreadable lines in the store were passed over: {count}, first {f}." for f in first
        ]

    def refresh(self) -> None:
        """Take in what other processes have written since."""
        for source_name, source in self._sources.items():
            for path in sorted(set(source.glob("*.jsonl")) - self._own):
                self._read(path)
                if (size := self._read_up_to.get(path, (0, 0))[0]) > self._ordered.get(path, 0):
                    self._put_in_order(source_name, path, size)

    def _put_in_order(self, source_name: str, path: Path, size: int) -> None:
        self._ordered[path] = size
        with suppress(OSError):  # a workspace that cannot be written to can still be read
            self.folder.parent.mkdir(exist_ok=True)
            with order_file(self.folder).open("ab") as file:
                file.write(orjson.dumps([source_name, path.name, size]) + b"\n")

    def add(self, key: str, completion: Completion, **labels: object) -> None:
        """Append one line. An error is kept on file, but never counts as a reply."""
        for name in _TEXTS:
            if not (text := getattr(completion, name)).isascii():
                setattr(completion, name, _SURROGATE.sub("\ufffd", text))  # UTF-8 has no halves
        values = {name: getattr(completion, name) for name in _FIELDS}
        filled = {name: value for name, value in values.items() if value not in ("", None)}
        line = (
            orjson.dumps({"format": FORMAT, "key": key, **labels, "response": "", **filled}) + b"\n"
        )
        try:
            descriptor = self._open()
            while line:  # unbuffered, so that a killed process loses nothing
                line = line[os.write(descriptor, line) :]
        except OSError as error:
            self.close()  # the next line must not continue a torn one
            raise UserError(
                f"A reply could not be stored in {self.folder}: {error.strerror}. "
                "Earlier replies are safe. Put this right and run again."
            ) from None
        if not completion.error:
            self._found.setdefault(key, completion)

    def prepare(self) -> None:
        """Refuse a folder that cannot be written to, before a call is paid for."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not os.access(self.folder, os.W_OK):
            raise UserError(f"Replies cannot be stored in {self.folder}: it is not writable.")

    def close(self) -> None:
        if (descriptor := self._descriptor) is not None:
            self._descriptor = None
            with suppress(OSError):
                os.fsync(descriptor)
            os.close(descriptor)

    def _open(self) -> int:
        if self._descriptor is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            now = time.strftime("%Y%m%dT%H%M%S", time.gmtime())
            name = f"{now}-{uuid.uuid4().hex[:8]}{run_mark()}.jsonl"
            self._put_in_order("own", self.folder / name, sys.maxsize)
            self._own.add(self.folder / name)
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(self.folder / name, flags, 0o644)
        return self._descriptor

    def _read(self, path: Path, up_to: int = sys.maxsize) -> None:
        offset, number = self._read_up_to.get(path, (0, 0))
        if min(path.stat().st_size, up_to) <= offset:
            return
        with path.open("rb") as file:
            file.seek(offset)
            for line in file:
                # A line with no end was torn by a kill, or is still being written.
                if is_whole := line.endswith(b"\n"):
                    offset, number = offset + len(line), number + 1
                try:
                    record = orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
                    if record["format"] > FORMAT:
                        raise UserError(
                            f"{path} line {number + (not is_whole)} has format {record['format']}, "
                            f"but this release reads up to {FORMAT}. Upgrade reasonbook."
                        )
                    self._take(record)
                except (ValueError, KeyError, TypeError):
                    if is_whole and line.strip():
                        self.damaged.append(f"{path.name} line {number}")
                if not is_whole or offset >= up_to:
                    break
        self._read_up_to[path] = offset, number

    def _take(self, record: dict[str, Any]) -> None:
        key = record["key"]
        if record.get("error"):
            self.failed_before.add(key)
        elif key not in self._found:
            if not isinstance(record["response"], str):
                raise TypeError
            values = tuple(map(record.get, _FIELDS, _DEFAULTS))
            is_short = len(record["response"]) < _SHORT and "reasoning" not in record
            self._found[key] = (_shared_completion if is_short else _completion)(values)


def _completion(values: tuple[Any, ...]) -> Completion:
    kept: list[Any] = [sys.intern(v) if type(v) is str and len(v) < _SHORT else v for v in values]
    return Completion(*kept)


_shared_completion = lru_cache(maxsize=1 << 14)(_completion)


def _lines_of(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []
