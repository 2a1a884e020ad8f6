"""`reasonbook score`: verdicts for two files, with no study, notebook or model."""

from pathlib import Path

from helpers.errors import UserError
from helpers.files.items import read_items
from helpers.files.responses import read_responses
from helpers.report.tables import for_readers, write_csv
from helpers.scoring.frames import score_replies
from helpers.stats import accuracy
from helpers.study import BenchmarkSpec, ResponsesSpec


def score(items: Path, responses: Path, out: Path) -> None:
    for path in (items, responses):
        if not path.exists():
            raise UserError(f"{path}: the file does not exist")
        if path.resolve() == out.resolve():
            raise UserError(f"--out would overwrite {path}. Name another file.")
    benchmark = read_items(BenchmarkSpec(name=items.stem, path=items))
    replies = read_responses(ResponsesSpec(benchmark=benchmark.name, path=responses), benchmark)
    scores = score_replies({benchmark.name: benchmark}, replies).drop(columns="benchmark")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_csv(scores, out)
    summary = accuracy(scores[scores["final"]], ["model", "condition"])
    print(for_readers(summary.drop(columns=["items", "chance"])).to_string(index=False))
    print(f"Scores: {out}")
