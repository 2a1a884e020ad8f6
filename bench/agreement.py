"""Our verdicts on free prose, beside those that came with it. The rules were developed on the
even-numbered items of each corpus, so the odd-numbered ones are held out."""

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from helpers.benchmarks.sources import Source
from helpers.records import Item, Reply
from helpers.scoring import score_reply
from helpers.workspace import Workspace

Case = tuple[str, Item, str, bool]  # the corpus, the item, the reply and the published verdict


def cases(raw: Path) -> Iterator[Case]:
    gsm8k = Source("gsm8k", raw)
    for number, row in enumerate(gsm8k.json_lines(*gsm8k.files)):
        item = Item(str(number), row.pop("ground_truth"), "math", row.pop("question"))
        yield from (("GSM8K", item, run["solution"], run["is_correct"]) for run in row.values())
    source = Source("plan-and-solve", raw)
    for path in source.files:
        text = source.fetch(path).read_text(encoding="utf-8").strip().rstrip(",]")
        name = f"Plan-and-Solve, {Path(path).name.split('-')[0]}"
        for number, row in enumerate(json.loads(text + "]")):  # a file may lack its bracket
            key = row["answer"]
            item = (
                Item(str(number), key, "phrase", row["question"])
                if isinstance(key, str)
                else Item(str(number), f"{key:.10g}", "math", row["question"])
            )
            yield name, item, row["chain-of-thought"], row["ans"]


def agreement(raw: Path) -> pd.DataFrame:
    rows = []
    for corpus, item, text, theirs in cases(raw):
        verdict = score_reply(item, Reply(corpus, item.id, "", text))
        ours, was_read = verdict.status == "correct", bool(verdict.extracted)
        rows.append(
            {
                "corpus": corpus,
                "held_out": int(item.id) % 2 == 1,
                "agreement": ours == theirs,
                "right_credited": ours if theirs else None,
                "false_credit": None if theirs else ours,
                "read": was_read,
                "agreement_where_read": ours == theirs if was_read else None,
            }
        )
    halves = (
        pd.DataFrame(rows).set_index(["corpus", "held_out"]).astype(float).groupby(level=[0, 1])
    )
    return halves.mean().assign(n=halves.size())


def main() -> int:
    print(agreement(Workspace(Path.cwd()).raw).to_string(float_format="{:.1%}".format))
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
