"""`reasonbook score`: verdicts for two files, with no study, notebook or model."""

import sys
from contextvars import copy_context
from pathlib import Path
from typing import Any

from helpers.benchmarks import read_pair
from helpers.benchmarks.files.entry_tables import files_of
from helpers.benchmarks.files.remarks import AS_FLAGS
from helpers.benchmarks.run_checks import own_counts
from helpers.errors import UserError
from helpers.report.tables import for_readers, write_csv
from helpers.scoring.score_tables import score_benchmark
from helpers.stats import accuracy
from helpers.study.plugins import load_plugin

_FLAGS = {
    "items": ("index_base", "keys", "labels", "cluster", "scorer"),
    "responses": ("model", "condition", "cells"),
}


def score(items: Path, responses: Path, out: Path, **flags: Any) -> None:
    """`flags` are the command's options, such as index_base, model and items_encoding."""
    context = copy_context()
    context.run(AS_FLAGS.set, True)
    context.run(_score, items, responses, out, flags)


def _score(items: Path, responses: Path, out: Path, flags: dict[str, Any]) -> None:
    for path in [*files_of(items), *files_of(responses)]:
        if path.resolve() == out.resolve():
            raise UserError(f"--out would overwrite {path.name}. Name another file.")
    if out.is_dir() or out.suffix.lower() in (".xlsx", ".parquet", ".json", ".jsonl", ".tsv"):
        raise UserError(f"--out {out}: scores are written as CSV. Name a file such as scores.csv.")
    for plugin in flags.get("plugin") or []:
        load_plugin(plugin.resolve())
    benchmark = read_pair(items, responses, **{f"{f}_keys": _keys(f, flags) for f in _FLAGS})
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


def _keys(file: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The study keys that the flags stand for."""
    pairs = [pair.partition("=") for pair in flags.get(f"{file}_column") or []]
    if not all(theirs for _, _, theirs in pairs):
        raise UserError(f"--{file}-column takes OURS=YOURS, such as id=question_number.")
    keys = {key: flags.get(key) for key in _FLAGS[file]}
    keys |= {key: flags.get(f"{file}_{key}") for key in ("encoding", "sheet", "ignore")}
    keys["columns"] = {ours: theirs for ours, _, theirs in pairs}
    return {key: value for key, value in keys.items() if value is not None}
