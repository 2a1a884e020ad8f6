"""Checksums of what a study's outputs were made from. They are the same on every machine."""

import hashlib
import os
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from helpers.errors import UserError
from helpers.records import Benchmark, file_digest
from helpers.study import Study, load_study
from helpers.study.handover import Handover
from helpers.workspace import DATA, Workspace, find_study

_RUN = ["benchmark", "model", "origin"]
_REPLY = ["id", "condition", "repeat", "turn", "response"]
# Not among a notebook's outputs, where a new signature would outdate all later notebooks.
_KEPT_DIGESTS = "stamps/reply_digests.json"


def describe_study(path: Path, *includers: Path) -> dict[str, Any]:
    study = load_study(path, includers)
    templates = [*sorted(study.prompts.glob("*.txt") if study.prompts else [])]
    templates += [spec.template for spec in study.own_conditions if spec.template]
    return {
        **_file(path, path.parent),
        "includes": [describe_study(find_study(name, path.parent), path) for name in study.include],
        "tables": [_file(table, path.parent) for table in study.tables],
        "plugins": [_file(plugin, path.parent) for plugin in study.plugins],
        "templates": [_file(template, path.parent) for template in dict.fromkeys(templates)],
    }


def describe_prompts(workspace: Workspace) -> list[dict[str, str]]:
    """Our templates, and the workspace's own if they are others."""
    folders = [
        folder for folder in (DATA, workspace.root / "data") if (folder / "prompts").is_dir()
    ]
    described = [_file(folder / "prompts", folder) for folder in folders]
    return list({entry["sha256"]: entry for entry in described}.values())


def describe_benchmarks(build: Handover, study_path: Path | None) -> dict[str, Any]:
    """For each benchmark: its items, the files that they came from, and each model's replies."""
    benchmarks, replies = build.load("benchmarks.pickle"), describe_replies(build)
    files: dict[str, list[dict[str, str]]] = defaultdict(list)
    study = load_study(study_path) if study_path else Study()
    entries = [(spec.name, spec.files()) for spec in study.benchmarks]
    entries += [(spec.benchmark, spec.files()) for spec in study.responses]
    entries += [(spec.benchmark, spec.files()) for spec in study.humans]
    for name, paths in entries if study_path else []:
        files[name] += [_file(path, Path(study_path or "").parent) for path in paths]
    return {
        name: {
            "items": len(benchmark.items),
            "items_sha256": _items_digest(benchmark),
            "credit": benchmark.credit,
            "files": _pinned(benchmark.credit) + files[name],
            "replies": replies.get(name, {}),
            "scorer": study.scorer_for(name) or benchmark.scorer or "rules",
        }
        for name, benchmark in benchmarks.items()
    }


def _file(path: Path, folder: Path) -> dict[str, str]:
    # A path that leaves the study's project would tell where things lie on this machine.
    relative = (
        Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else Path(path.name)
    )
    name = relative.as_posix() if relative.parts.count("..") <= 1 else path.name
    if path.is_file():
        return {"file": name, "sha256": file_digest(path)}
    digests = sorted(file_digest(inner) for inner in path.rglob("*") if inner.is_file())
    return {"file": name, "sha256": hashlib.sha256("".join(digests).encode()).hexdigest()}


def _pinned(credit: str) -> list[dict[str, str]]:
    """The lists of checksums for the public repositories that the credit names."""
    found = []
    for path in sorted((DATA / "sources").glob("*.sha256")):
        commit = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        if commit.rpartition("/")[0] in credit:
            found.append(_file(path, DATA.parent) | {"commit": commit})
    return found


def _items_digest(benchmark: Benchmark) -> str:
    digest = hashlib.sha256()
    for item in benchmark.items:
        media = [medium.key for medium in (*item.images, item.audio) if medium]
        fields = [item.id, item.context, item.question, *item.options, item.answer, *media]
        digest.update("\x1f".join(fields).encode() + b"\x1e")
    return digest.hexdigest()


def describe_replies(build: Handover) -> dict[str, dict[str, Any]]:
    """Each model's replies to each benchmark, counted and digested once for each set of replies."""
    signature = build.signature("replies.parquet")
    try:
        kept = build.load(_KEPT_DIGESTS)
    except (UserError, ValueError):  # not there yet, or cut short
        kept = {}
    if kept.get("signature") != signature:
        kept = {"signature": signature, "replies": _reply_digests(build)}
        build.save(_KEPT_DIGESTS, kept)
    return dict(kept["replies"])


def _reply_digests(build: Handover) -> dict[str, dict[str, Any]]:
    """Each reply's digest is added to its model's sum, so the order of arrival does not count."""
    sums: Counter[tuple[str, str]] = Counter()
    origins: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with (build.folder / "replies.parquet").open("rb") as file:
        for batch in pq.ParquetFile(file).iter_batches(20_000, columns=[*_RUN, *_REPLY]):
            fields = [batch[name].cast(pa.large_string()) for name in _REPLY]
            lines = pc.binary_join_element_wise(*fields, pa.scalar("\x1f", pa.large_string()))
            texts = lines.cast(pa.large_binary()).to_numpy(zero_copy_only=False)
            runs = batch.select(_RUN).to_pandas().groupby(_RUN, sort=False).indices
            for (benchmark, model, origin), rows in runs.items():
                digests = (hashlib.sha256(text).digest() for text in texts[rows])
                sums[benchmark, model] += sum(map(int.from_bytes, digests))
                origins[benchmark, model][origin] += len(rows)
    described: dict[str, dict[str, Any]] = defaultdict(dict)
    for (benchmark, model), total in sums.items():
        described[benchmark][model] = {
            **origins[benchmark, model],
            "digest": f"{total % 2**128:032x}",
        }
    return described
