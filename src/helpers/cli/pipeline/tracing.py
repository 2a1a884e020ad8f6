"""Noting which files a notebook reads and writes."""

import json
import os
import sys
from collections.abc import Callable
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_PACKAGE = f"{Path(__file__).resolve().parents[1]}{os.sep}"
_SYSTEM = ("/usr/", "/etc/", "/proc/", "/sys/", "/dev/", "/System/", "/Library/")


def watcher(trace: Path, workspace: Path) -> Callable[[str, tuple[Any, ...]], None]:
    """An audit hook that appends ["file", path] and ["glob", folder, pattern] lines to `trace`."""
    descriptor = os.open(trace, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    libraries = tuple(f"{folder}{os.sep}" for folder in {sys.prefix, sys.base_prefix})
    settings = (*_SYSTEM, f"{Path.home()}{os.sep}.", f"{Path.home() / 'Library'}{os.sep}")
    seen: set[tuple[str, ...]] = set()

    def matters(path: str) -> bool:
        if path.startswith(_PACKAGE):
            return True
        if path.startswith(libraries) or "site-packages" in path:
            return False
        return path.startswith(f"{workspace}{os.sep}") or not path.startswith(settings)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "pathlib.Path.glob", "pathlib.Path.rglob"):
            return
        if not isinstance(arguments[0], str | os.PathLike):
            return
        path = os.path.abspath(arguments[0])  # noqa: PTH100 (resolving links would be slow)
        if "__pycache__" in path:
            if not path.endswith(".pyc") or "-pytest-" in path:
                return
            path = source_from_cache(path)
        pattern = "" if event == "open" else "**/" * event.endswith("rglob") + str(arguments[1])
        entry = ("glob", path, pattern) if pattern else ("file", path)
        if entry not in seen and matters(path + os.sep * bool(pattern)):
            seen.add(entry)
            os.write(descriptor, json.dumps(entry).encode() + b"\n")

    return hook
