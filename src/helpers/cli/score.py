"""`reasonbook score`: verdicts for two files, with no study, notebook or model."""

import re
import sys
from pathlib import Path
from typing import Any

from helpers.benchmarks import read_pair
from helpers.benchmarks.files.entry_tables import files_of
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
    files = {"items": list(files_of(items)), "responses": list(files_of(responses))}
    for path in files["items"] + files["responses"]:
        if path.resolve() == out.resolve():
            raise UserError(f"--out would overwrite {path.name}. Name another file.")
    if out.is_dir() or out.suffix.lower() in (".xlsx", ".parquet", ".json", ".jsonl", ".tsv"):
        raise UserError(f"--out {out}: scores are written as CSV. Name a file such as scores.csv.")
    for plugin in flags.get("plugin") or []:
        load_plugin(plugin.resolve())
    keys = {f"{file}_keys": _keys(file, flags) for file in _FLAGS}
    try:
        benchmark = read_pair(items, responses, **keys)
    except UserError as error:
        raise UserError(_with_flags(str(error), files)) from None
    print(*(_with_flags(note, files) for note in benchmark.notes), "", sep="\n")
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
        print(f"Warning: {_with_flags(warning, files)}", file=sys.stderr)


def _keys(file: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The study keys that the flags stand for."""
    pairs = [pair.partition("=") for pair in flags.get(f"{file}_column") or []]
    if not all(theirs for _, _, theirs in pairs):
        raise UserError(f"--{file}-column takes OURS=YOURS, such as id=question_number.")
    keys = {key: flags.get(key) for key in _FLAGS[file]}
    keys |= {key: flags.get(f"{file}_{key}") for key in ("encoding", "sheet", "ignore")}
    keys["columns"] = {ours: theirs for ours, _, theirs in pairs}
    return {key: value for key, value in keys.items() if value is not None}


def _with_flags(message: str, files: dict[str, list[Path]]) -> str:
    """Remedies reworded from study keys to flags, for the file that the message begins with."""
    names = "|".join(re.escape(path.name) for path in files["items"])
    of_items = re.match(rf"(\S*/)?({names})[ :]", message) or "`columns: {answer" in message
    of_replies = re.search(r"`columns: \{(response|is_correct)|`ignore: ", message)
    file = "items" if of_items and not of_replies else "responses"
    message = re.sub(r"`columns: \{(\w+): (.*?)\}`", rf'--{file}-column "\1=\2"', message)
    message = re.sub(r"`ignore: \[(.*?)\]`", rf'--{file}-ignore "\1"', message)
    message = re.sub(r"`(encoding|sheet):`", rf"--{file}-\1", message)
    message = re.sub(r"`(keys|cells|labels|scorer|model|cluster)(?::( \w+)?)?`", r"--\1\2", message)
    return re.sub(r"`index_base: (\d)`", r"--index-base \1", message)
