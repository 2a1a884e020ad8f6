"""`reasonbook score`: verdicts for two files, with no study, notebook or model."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.items_file import read_items
from helpers.benchmarks.files.responses_file import read_responses
from helpers.errors import UserError
from helpers.report.tables import for_readers, write_csv
from helpers.scoring.frames import score_replies
from helpers.stats import accuracy
from helpers.study import BenchmarkSpec, ResponsesSpec


def score(items: Path, responses: Path, out: Path, **flags: Any) -> None:
    """`flags` are the command's options, such as index_base, model and items_encoding."""
    for path in (items, responses):
        if not path.exists():
            raise UserError(f"{path}: the file does not exist")
        if path.resolve() == out.resolve():
            raise UserError(f"--out would overwrite {path}. Name another file.")
    if out.is_dir() or out.suffix.lower() in (".xlsx", ".parquet", ".json", ".jsonl", ".tsv"):
        raise UserError(f"--out {out}: scores are written as CSV. Name a file such as scores.csv.")
    name = items.resolve().stem
    with _reading("items", flags) as keys:
        spec = BenchmarkSpec(name=name, path=items, index_base=flags.get("index_base"), **keys)
        benchmark = read_items(spec)
    with _reading("responses", flags) as keys:
        entry = ResponsesSpec(benchmark=name, path=responses, model=flags.get("model"), **keys)
        replies = read_responses(entry, benchmark)
    scores = score_replies({name: benchmark}, replies).drop(columns="benchmark")
    del replies
    out.parent.mkdir(parents=True, exist_ok=True)
    write_csv(scores, out)
    final = scores[scores["final"]]
    summary = accuracy(final, ["model", "condition"])
    if len(summary):
        print(for_readers(summary.drop(columns=["items", "chance"])).to_string(index=False))
    counts = final["status"].value_counts()
    print(", ".join(f"{count:,} {status}" for status, count in sorted(counts.items())))
    if unanswered := len(benchmark.items) - final["id"].nunique():
        print(f"{unanswered:,} of the {len(benchmark.items):,} items have no response.")
    print(f"Scores: {out}")


@contextmanager
def _reading(file: str, flags: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The study keys that the flags stand for. Remedies are reworded from keys to flags."""
    pairs = [pair.partition("=") for pair in flags.get(f"{file}_column") or []]
    if not all(theirs for _, _, theirs in pairs):
        raise UserError(f"--{file}-column takes OURS=YOURS, such as id=question_number.")
    try:
        yield {
            "encoding": flags.get(f"{file}_encoding"),
            "sheet": flags.get(f"{file}_sheet"),
            "columns": {ours: theirs for ours, _, theirs in pairs},
        }
    except UserError as error:
        message = re.sub(r"`columns: \{(\w+): (.*?)\}`", rf'--{file}-column "\1=\2"', str(error))
        message = re.sub(r"`(encoding|sheet):`", rf"--{file}-\1", message)
        message = re.sub(r"`index_base: (\d)`", r"--index-base \1", message)
        raise UserError(message.replace("`model:`", "--model")) from None
