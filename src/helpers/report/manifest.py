"""figures/manifest.json, which says what each output was made from, and figures/numbers.tex."""

import json
from collections.abc import Collection, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from helpers.report.latex import numbers_tex
from helpers.report.provenance import describe_benchmarks, describe_prompts, describe_study
from helpers.study.handover import Handover
from helpers.workspace import Workspace

FORMAT = 1
_SUFFIXES = {"figure": (".pdf", ".png"), "table": (".csv", ".tex")}
_DESCRIBED = ("notebook", "kind", "caption", "benchmarks", "suffixes")


def _read(workspace: Workspace, section: str) -> dict[str, Any]:
    try:
        return dict(json.loads((workspace.figures / "manifest.json").read_bytes())[section])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def read_outputs(workspace: Workspace) -> dict[str, Any]:
    return _read(workspace, "outputs")


def outputs_needing(workspace: Workspace, benchmarks: Collection[str]) -> list[str]:
    """The outputs of an earlier run that cannot be made again without these benchmarks."""
    return [
        name
        for name, output in read_outputs(workspace).items()
        if set(output["benchmarks"]) & set(benchmarks)
        and all(path.is_file() for path in _files(workspace, name, output))
    ]


def outputs_of_study(workspace: Workspace, study: Path) -> list[str] | None:
    """What an earlier run of this very study made, if the manifest is of one."""
    is_same = _read(workspace, "study") == describe_study(study)
    return list(read_outputs(workspace)) if is_same else None


def earlier_models(workspace: Workspace) -> list[str]:
    places = _read(workspace, "models")
    return sorted(places, key=places.__getitem__)


def models_in_order(build: Handover) -> list[str]:
    """A model's place gives its colour, which must not shift while a source is missing."""
    earlier = build.load("data.json").get("earlier_models", [])
    ours = build.load("models.json") if (build.folder / "models.json").is_file() else []
    return list(dict.fromkeys([*earlier, *ours]))


def write_manifest(
    workspace: Workspace,
    parts: Mapping[str, Any],
    kept: Collection[str],
    study: Path | None = None,
) -> None:
    """List this run's outputs and the kept ones, and remove those that no notebook makes now.

    Numbers that need a benchmark that could not be had keep their earlier values too.
    """
    entries = [{**e, "notebook": name} for name, part in parts.items() for e in part["entries"]]
    build, before = Handover(workspace.build), read_outputs(workspace)
    is_built = (workspace.build / "replies.parquet").is_file()
    missing = set(build.load("data.json")["unavailable"] if is_built else ())
    outputs = {
        _name(entry): {key: entry[key] for key in _DESCRIBED if key in entry}
        for entry in entries
        if entry.get("stem", "").startswith("figures/")
    } | {name: before[name] for name in kept if name in before}
    numbers = {
        entry["name"]: {key: entry[key] for key in ("notebook", "value", "benchmarks")}
        for entry in entries
        if entry["kind"] == "number"
    } | {n: old for n, old in _read(workspace, "numbers").items() if missing & {*old["benchmarks"]}}
    benchmarks = describe_benchmarks(build, study) if is_built else {}
    benchmarks |= {n: old for n, old in _read(workspace, "benchmarks").items() if n in missing}

    for name in before.keys() - outputs.keys():
        for path in _files(workspace, name, before[name]):
            if path.resolve().is_relative_to(workspace.figures.resolve()):
                path.unlink(missing_ok=True)
    manifest = {
        "format": FORMAT,
        "version": version("reasonbook"),
        "study": study and describe_study(study),
        "prompts": describe_prompts(workspace),
        "benchmarks": benchmarks,
        "models": {
            model: at for at, model in enumerate(models_in_order(build) if is_built else [])
        },
        "outputs": outputs,
        "numbers": numbers,
    }
    workspace.figures.mkdir(parents=True, exist_ok=True)
    for name, text in {
        "manifest.json": json.dumps(manifest, indent=1, sort_keys=True, ensure_ascii=False) + "\n",
        "numbers.tex": numbers_tex({name: entry["value"] for name, entry in numbers.items()}),
    }.items():
        (workspace.figures / name).write_text(text, encoding="utf-8", newline="\n")


def _files(workspace: Workspace, name: str, output: Mapping[str, Any]) -> list[Path]:
    suffixes = output.get("suffixes") or _SUFFIXES[output["kind"]]
    return [workspace.figures / f"{name}{suffix}" for suffix in suffixes]


def _name(entry: Mapping[str, Any]) -> str:
    return str(entry["stem"]).removeprefix("figures/")
