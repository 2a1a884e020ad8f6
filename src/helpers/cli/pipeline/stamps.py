"""A stamp says what a notebook was given and what it made. While that holds, it need not run."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from helpers.cli.pipeline.digests import Digests, files_under, signature
from helpers.models.store import order_file, run_mark
from helpers.workspace import BUNDLED, Workspace

_NOT_OUTPUTS = {"notebooks", "stamps", "spent", "locks", "check", "paper.lock"}


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, default=str).encode()).hexdigest()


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

    def data(self) -> dict[str, Any]:
        """The outputs that are for other notebooks, and not for readers."""
        for_readers = (".png", ".pdf", ".tex", str(self._part))
        return {path: its for path, its in self.outputs.items() if not path.endswith(for_readers)}

    def was_given(self, inputs: object) -> bool:
        return self._record.get("inputs") == _digest(inputs)

    def holds(self, inputs: object, made_before: object) -> bool:
        files = self._record.get("declared", {}) | self.outputs
        return (
            self.was_given(inputs)
            and self._record["made_before"] == _digest(made_before)
            and all(self._digests.of(Path(path)) == digest for path, digest in files.items())
        )

    def has_handed_over(self) -> bool:
        return bool(read_json(self._part).get("handed_over"))

    def clear(self) -> None:
        """Forget the last run. What one of our notebooks left in build/ goes too."""
        built = [p for p in map(Path, self.outputs) if p.is_relative_to(self._workspace.build)]
        for path in [self._path, self._part, *(built if self._folder else [])]:
            path.unlink(missing_ok=True)
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._record, self.outputs = {}, {}

    def write(self, inputs: object, made_before: object, also_made: Iterable[Path]) -> None:
        made = {*map(Path, _lines(self._path.with_suffix(".written"))), *also_made}
        self.outputs = {str(p): self._digests.of(p) for p in sorted(made) if self._is_output(p)}
        self._record = {
            "inputs": not read_json(self._part).get("incomplete") and _digest(inputs),
            "made_before": _digest(made_before),
            "declared": dict(_lines(self.declared)),
            "outputs": self.outputs,
        }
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
