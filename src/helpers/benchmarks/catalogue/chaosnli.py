"""Entailment and abduction items with a hundred people's votes on each.

Nie, Zhou and Bansal, "What Can We Learn from Collective Human Opinions on Natural Language
Inference Data?" (2020).

The key is the original data set's label, not the voters' majority. A key taken from the votes
would make people right by definition, and no item could be hard for them.
"""

from pathlib import Path
from typing import Any

from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import Benchmark, HumanAnswer, Item
from helpers.study.registry import benchmark

CREDIT = (
    "Nie et al. 2020, via xfactlab/emnlp2023-LLM-Disagreement (CC BY-NC 4.0); "
    "the key is the original label"
)
LETTER_OF = {"1": "A", "2": "B", "e": "A", "n": "B", "c": "C"}


@benchmark("chaosnli-alphanli", name="alphanli")
@benchmark("chaosnli-snli", name="snli")
@benchmark("chaosnli-mnli", name="mnli")
def load(raw: Path, name: str) -> Benchmark:
    rows = Source("chaosnli", raw).read(f"inputs/dict_{name}.json").values()
    votes = [
        HumanAnswer(row["uid"], LETTER_OF[label], count=count)
        for row in rows
        for label, count in row["label_counter"].items()
    ]
    return Benchmark(f"chaosnli-{name}", [_item(row) for row in rows], CREDIT, humans=votes)


def _item(row: dict[str, Any]) -> Item:
    if abductive := "observation" in row:
        context = "Beginning: {}\nEnding: {}".format(*row["observation"])
        question, options = "What more likely happened in between?", tuple(row["hypothesis"])
    else:
        context = f"Premise: {row['premise']}\nHypothesis: {row['hypothesis']}"
        question = "Given the premise, is the hypothesis true?"
        options = ("Yes", "It is not possible to tell", "No")
    key, votes = str(row["old_label"]), row["label_counter"]
    return Item(
        id=row["uid"],
        answer=LETTER_OF[key],
        kind="choice",
        context=context,
        question=question,
        options=options,
        human_accuracy=votes.get(key, 0) / sum(votes.values()),
        human_n=sum(votes.values()),
        groups={
            "reasoning_type": "abductive" if abductive else "deductive",
            "majority": "backs the key" if str(row["majority_label"]) == key else "differs",
        },
        cluster=cluster_of(row.get("premise", "")),
    )
