"""`reasonbook score`: verdicts for two files, with no study, notebook or model."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from helpers.benchmarks import read_pair
from helpers.benchmarks.files.remarks import AS_FLAGS
from helpers.benchmarks.run_checks import own_counts
from helpers.errors import UserError
from helpers.report.tables import for_readers, write_csv
from helpers.scoring.score_tables import score_benchmark
from helpers.stats import accuracy
from helpers.study.plugins import load_plugin
from helpers.workspace import LISTENERS, declare_input

_FLAGS = {
    "items": ("index_base", "keys", "labels", "cluster", "scorer"),
    "responses": ("model", "condition", "cells"),
}


def score(items: Path, responses: Path, out: Path, **flags: Any) -> None:
    """`flags` are the command's options, such as index_base, model and items_encoding."""
    if out.is_dir() or out.suffix.lower() in (".xlsx", ".parquet", ".json", ".jsonl", ".tsv"):
        raise UserError(f"--out {out}: scores are written as CSV. Name a file such as scores.csv.")
    for plugin in flags.get("plugin") or []:
        load_plugin(plugin.resolve())
    keys = {f"{file}_keys": _keys(file, flags) for file in _FLAGS}
    with _on_the_command_line(out):
        declare_input(responses)  # refused before the items are read in vain
        benchmark = read_pair(items, responses, **keys)
        print(*benchmark.notes, "", sep="\n")
        scores, warnings = score_benchmark(benchmark, flags.get("scorer"))
    counts = own_counts(scores, {benchmark.name: benchmark})
    benchmark.published.clear()
    out.parent.mkdir(parents=True, exist_ok=True)
    write_csv(scores := scores.drop(columns="benchmark"), out)

    final = scores[scores["final"]]
    summary = accuracy(final, ["model", "condition"])
    if len(summary):
        print(for_readers(summary.drop(columns=["items", "chance"])).to_string(index=False))
    statuses = sorted(final["status"].value_counts().items())
    print(", ".join(f"{count:,} {status}" for status, count in statuses))
    if unanswered := len(benchmark.items) - final["id"].nunique():
        print(f"{unanswered:,} of the {len(benchmark.items):,} items have no response.")
    print(*counts, f"Scorer: {', '.join(final['scorer'].unique())}", f"Scores: {out}", sep="\n")
    sys.stdout.flush()
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


@contextmanager
def _on_the_command_line(out: Path) -> Iterator[None]:
    """Within the block, remedies are worded as flags, and `out` may not be among the inputs."""

    def refuse(path: Path) -> None:
        if path.resolve() == out.resolve():
            raise UserError(f"--out would overwrite {path.name}. Name another file.")

    LISTENERS.append(refuse)
    token = AS_FLAGS.set(True)
    try:
        yield
    finally:
        AS_FLAGS.reset(token)
        LISTENERS.remove(refuse)


def _keys(file: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The study keys that the flags stand for."""
    pairs = [pair.partition("=") for pair in flags.get(f"{file}_column") or []]
    if not all(theirs for _, _, theirs in pairs):
        raise UserError(f"--{file}-column takes OURS=YOURS, such as id=question_number.")
    keys = {key: flags.get(key) for key in _FLAGS[file]}
    keys |= {key: flags.get(f"{file}_{key}") for key in ("encoding", "sheet", "ignore")}
    keys["columns"] = {ours: theirs for ours, _, theirs in pairs}
    return {key: value for key, value in keys.items() if value is not None}
