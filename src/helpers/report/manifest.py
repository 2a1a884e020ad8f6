"""figures/manifest.json: which notebook made each figure and table, and from which benchmarks."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from helpers.workspace import Workspace

FORMAT = 1
_SUFFIXES = {"figure": (".pdf", ".png"), "table": (".csv", ".tex")}


def read_outputs(workspace: Workspace) -> dict[str, Any]:
    try:
        return dict(json.loads((workspace.figures / "manifest.json").read_bytes())["outputs"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def outputs_needing(workspace: Workspace, benchmarks: Collection[str]) -> list[str]:
    """The outputs of an earlier run that cannot be made again without these benchmarks."""
    return [
        name
        for name, output in read_outputs(workspace).items()
        if set(output["benchmarks"]) & set(benchmarks)
        and all(path.is_file() for path in _files(workspace, name, output))
    ]


def write_manifest(workspace: Workspace, parts: Mapping[str, Any], kept: Collection[str]) -> None:
    """List this run's outputs and the kept ones, and remove those that no notebook makes now."""
    before = read_outputs(workspace)
    outputs = {
        entry["name"]: {
            "notebook": notebook,
            **{k: entry[k] for k in ("kind", "caption", "benchmarks")},
        }
        for notebook, part in parts.items()
        for entry in part["entries"]
        if entry["kind"] in _SUFFIXES
    } | {name: before[name] for name in kept if name in before}
    for name in before.keys() - outputs.keys():
        for path in _files(workspace, name, before[name]):
            if path.resolve().is_relative_to(workspace.figures.resolve()):
                path.unlink(missing_ok=True)
    text = json.dumps(
        {"format": FORMAT, "outputs": outputs}, indent=1, sort_keys=True, ensure_ascii=False
    )
    workspace.figures.mkdir(parents=True, exist_ok=True)
    (workspace.figures / "manifest.json").write_text(text + "\n", encoding="utf-8", newline="\n")


def _files(workspace: Workspace, name: str, output: Mapping[str, Any]) -> list[Path]:
    return [workspace.figures / f"{name}{suffix}" for suffix in _SUFFIXES[output["kind"]]]
