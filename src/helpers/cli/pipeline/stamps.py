"""A stamp says what a notebook was given and what it made. While that holds, it need not run."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from helpers.cli.pipeline.digests import Digests, files_under, signature
from helpers.models.store import order_file, run_mark
from helpers.workspace import BUNDLED, Workspace

_NOT_OUTPUTS = {"notebooks", "stamps", "spent", "locks", "check", "paper.lock"}
_FOR_READERS = (".png", ".pdf", ".tex")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def _lines(log: Path) -> list[Any]:
    return [json.loads(line) for line in log.read_bytes().splitlines()]


class Stamp:
    def __init__(self, workspace: Workspace, notebook: Path, digests: Digests) -> None:
        self._workspace, self._digests = workspace, digests
        self._path = workspace.build / "stamps" / f"{notebook.stem}.json"
        self.declared = self._path.with_suffix(".declared")  # the kernel writes it
        self._part = workspace.build / "parts" / f"{notebook.stem}.json"
        # A notebook of ours owns the folder of its name, as 05_hard_subset does build/hard_subset.
        is_ours = (BUNDLED / "notebooks" / f"{notebook.stem}.ipynb").is_file()
        self._folder = workspace.build / notebook.stem[3:] if is_ours else None
        self._record = read_json(self._path)
        self.outputs: dict[str, Any] = self._record.get("outputs", {})

    def key(self, inputs: dict[str, Any], before: Sequence["Stamp"], *, whole: bool) -> str:
        """One digest of `inputs` and of what the notebooks `before` made: data, or the whole."""
        made = {
            path: digest
            for stamp in before
            for path, digest in stamp.outputs.items()
            if whole or not (path.endswith(_FOR_READERS) or path == str(stamp._part))
        }
        return hashlib.sha256(json.dumps([inputs, made], default=str).encode()).hexdigest()

    def holds(self, key: str) -> bool:
        files = self._record.get("declared", {}) | self.outputs
        return self._record.get("key") == key and all(
            self._digests.of(Path(path)) == digest for path, digest in files.items()
        )

    def clear(self) -> None:
        """Forget the last run. What one of our notebooks left in build/ goes too."""
        built = [p for p in map(Path, self.outputs) if p.is_relative_to(self._workspace.build)]
        for path in [self._path, self._part, *(built if self._folder else [])]:
            path.unlink(missing_ok=True)
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._record, self.outputs = {}, {}

    def write(self, key: str, also_made: Iterable[Path] = ()) -> None:
        made = {*map(Path, _lines(self._path.with_suffix(".written"))), *also_made}
        self.outputs = {str(p): self._digests.of(p) for p in sorted(made) if self._is_output(p)}
        declared = dict(_lines(self.declared))
        is_done = not read_json(self._part).get("incomplete")
        self._record = {"key": is_done and key, "declared": declared, "outputs": self.outputs}
        self._save()

    def accept_own_replies(self) -> None:
        """Replies stored by this very run cannot change what a notebook found before them."""
        declared, store = self._record.get("declared", {}), self._workspace.replies
        if str(store) in declared:
            own = {p.name: self._digests.of(p) for p in store.glob(f"*{run_mark()}.jsonl")}
            if own:
                declared[str(store)] = (declared[str(store)] or {}) | own
            declared[str(order_file(store))] = self._digests.of(order_file(store))
            self._save()

    def _is_output(self, path: Path) -> bool:
        return path.is_file() and not any(
            path.is_relative_to(self._workspace.build / name) for name in _NOT_OUTPUTS
        )

    def _save(self) -> None:
        self._path.write_text(json.dumps(self._record), encoding="utf-8")


def snapshot(workspace: Workspace) -> dict[Path, Any]:
    """To see afterwards what a notebook that ran alone has had other programs write."""
    places = [p for p in workspace.build.iterdir() if p.name not in _NOT_OUTPUTS]
    return {
        path: signature(path)
        for place in [*places, workspace.figures]
        for path in (files_under(place) if place.is_dir() else [place])
    }
