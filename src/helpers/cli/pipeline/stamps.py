"""A stamp holds the state of all that a notebook touched. While that holds, it need not run."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from helpers.workspace import Workspace


class Stamp:
    def __init__(self, workspace: Workspace, notebook: Path, study: Path) -> None:
        self._workspace = workspace
        self._notebook = notebook
        self._path = workspace.build / "stamps" / f"{notebook.stem}.json"
        self.trace = self._path.with_suffix(".trace")
        # Installing or removing a package changes the time of the folder that holds them.
        packages = [
            Path(f).stat().st_mtime_ns
            for f in sys.path
            if f.endswith("-packages") and Path(f).is_dir()
        ]
        mirror = os.environ.get("REASONBOOK_MIRROR", "") if notebook.stem.startswith("01") else ""
        self._setting = [
            str(notebook),
            str(study),
            str(workspace.root),
            mirror,
            sys.version,
            packages,
        ]
        self._source = _state(notebook)  # taken now: an edit made during the run must count

    def holds(self) -> bool:
        try:
            stamp = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            return False
        return (
            stamp["setting"] == self._setting
            and all(_listing(folder, pattern) == names for folder, pattern, names in stamp["globs"])
            and all(_unchanged(Path(path), state) for path, state in stamp["files"].items())
        )

    def clear(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.unlink(missing_ok=True)

    def write(self) -> None:
        entries = [json.loads(line) for line in self.trace.read_bytes().splitlines()]
        manifest = str(self._workspace.figures / "manifest.json")  # 01 reads what 15 writes
        paths = {entry[1] for entry in entries if entry[0] == "file"}
        paths -= {manifest} if self._notebook.stem.startswith("01") else set()
        files = {path: _state(Path(path)) for path in sorted(paths)}
        globs = [
            (*entry[1:], _listing(*entry[1:]))
            for entry in entries
            # The first stored reply to a call stands, so new files there change no result.
            if entry[0] == "glob" and Path(entry[1]).parts[-2:] != ("data", "replies")
        ]
        stamp = {
            "setting": self._setting,
            "files": files | {str(self._notebook): self._source},
            "globs": globs,
        }
        self._path.write_text(json.dumps(stamp), encoding="utf-8")


def _listing(folder: str, pattern: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).glob(pattern))


def _state(path: Path) -> list[Any] | None:
    if not path.is_file():
        return None
    stat = path.stat()
    with path.open("rb") as file:
        return [stat.st_size, stat.st_mtime_ns, hashlib.file_digest(file, "sha256").hexdigest()]


def _unchanged(path: Path, state: list[Any] | None) -> bool:
    if state is None or not path.is_file():
        return state is None and not path.is_file()
    stat = path.stat()
    if stat.st_size != state[0]:
        return False
    return bool(stat.st_mtime_ns == state[1] or (_state(path) or state)[2] == state[2])


def any_is_back(locations: Iterable[str]) -> bool:
    """Whether a source that was missing can be had now. It answers within two seconds."""
    urls = {place for place in locations if place.startswith(("http://", "https://"))}
    if any(Path(place).is_file() for place in set(locations) - urls):
        return True
    if not urls:
        return False
    import threading
    import time
    from urllib.request import Request, urlopen

    back = threading.Event()

    def probe(url: str) -> None:
        try:
            with urlopen(Request(url, method="HEAD"), timeout=1.5):
                back.set()
        except Exception:  # however it fails, the source is still missing
            return

    probes = [threading.Thread(target=probe, args=[url], daemon=True) for url in urls]
    deadline = time.monotonic() + 1.5
    for thread in probes:
        thread.start()
    for thread in probes:
        thread.join(max(0, deadline - time.monotonic()))
    return back.is_set()
