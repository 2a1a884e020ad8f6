"""What a file or folder holds, as digests. Links are followed."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from helpers.records import file_digest

_SETTLED_NS = 2_000_000_000  # a file changed more lately could change again within one clock tick
_NOT_CONTENT = {"__pycache__", ".ipynb_checkpoints", ".git", "_bundled"}


def files_under(folder: Path) -> list[Path]:
    found: list[Path] = []
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        is_new = (real := os.path.realpath(parent)) not in seen
        seen.add(real)
        folders[:] = sorted(set(folders) - _NOT_CONTENT) if is_new else []
        found += [Path(parent, name) for name in sorted(names) if is_new]
    return found


def signature(path: Path) -> list[int] | None:
    """It differs after any write: no program can set the time of last change."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return [stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino]


class Digests:
    """With `memory`, a file is read again only if its signature has changed."""

    def __init__(self, memory: Path | None = None) -> None:
        self._memory = memory
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(memory.read_bytes()) if memory else {}

    def of(self, path: Path) -> Any:
        """A file's digest, a folder's digests by name, or None for what is not there."""
        if path.is_dir():
            return {str(f.relative_to(path)): self._of_file(f) for f in files_under(path)}
        return self._of_file(path)

    def _of_file(self, path: Path) -> str | None:
        if not (now := signature(path)) or not path.is_file():
            return None
        before, digest = self._known.get(str(path), (None, None))
        if before != now:
            digest = file_digest(path)
            if time.time_ns() - max(now[:2]) > _SETTLED_NS:
                self._known[str(path)] = now, digest
        return str(digest)

    def save(self) -> None:
        if self._memory:
            self._memory.write_text(json.dumps(self._known), encoding="utf-8")
