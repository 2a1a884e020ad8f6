"""The store: append-only JSON Lines, one file per writer, never rewritten."""

import os
import time
import uuid
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import orjson

from helpers.errors import UserError
from helpers.models.calls import Completion

FORMAT = 1
_FIELDS = tuple(field.name for field in fields(Completion))


class Store:
    """Writes to `folder`, and also finds replies in the read-only `recordings` folders."""

    def __init__(self, folder: Path, recordings: Sequence[Path] = ()) -> None:
        self.folder = folder
        self.damaged: list[str] = []  # lines that could not be read, as "file line N"
        self._found: dict[str, Completion] = {}
        self._descriptor: int | None = None
        for source in dict.fromkeys([folder, *recordings]):
            for path in sorted(source.glob("*.jsonl")):
                self._read(path)

    def get(self, key: str) -> Completion | None:
        return self._found.get(key)

    def __len__(self) -> int:
        return len(self._found)

    def add(self, key: str, completion: Completion, **labels: object) -> None:
        """Append one line. An error is kept on file, but never counts as a reply."""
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

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def _open(self) -> int:
        if self._descriptor is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            name = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:8]}.jsonl"
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
            self._descriptor = os.open(self.folder / name, flags, 0o644)
        return self._descriptor

    def _read(self, path: Path) -> None:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    record = orjson.loads(line)
                    version, key = int(record["format"]), record["key"]
                except (ValueError, KeyError, TypeError):
                    # A torn last line is a call that was in flight; it is simply made again.
                    if line.strip() and line.endswith(b"\n"):
                        self.damaged.append(f"{path.name} line {number}")
                    continue
                if version > FORMAT:
                    raise UserError(
                        f"{path} line {number} has format {version}, but this release reads up to "
                        f"{FORMAT}. Upgrade reasonbook."
                    )
                if not record.get("error") and key not in self._found:
                    self._found[key] = Completion(**{k: record[k] for k in _FIELDS if k in record})
