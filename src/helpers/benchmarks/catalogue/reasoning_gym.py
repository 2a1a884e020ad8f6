"""Nine Reasoning Gym tasks, with the published replies and scores of ten models.

Stojanovski et al., "Reasoning Gym: Reasoning Environments for Reinforcement Learning with
Verifiable Rewards" (2025).
"""

from pathlib import Path

from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

NAME = "reasoning-gym"
CREDIT = "open-thought/reasoning-gym-eval (Apache-2.0)"
NUMERIC_TASKS = {"aiw", "circuit_logic", "number_sequence", "self_reference"}


@benchmark("reasoning-gym")
def load(raw: Path) -> Benchmark:
    source = Source("reasoning-gym", raw)
    items: dict[str, Item] = {}
    replies = []
    for file, content in source.each(source.files):
        model, task = file.parts[-3].split("_")[1], file.stem  # PROVIDER_MODEL_DATE_TIME
        # Some questions repeat within a task, so an item is known by its position.
        for position, result in enumerate(content["results"], 1):
            if (id_ := f"{task}-{position:02}") not in items:
                items[id_] = Item(
                    id=id_,
                    answer=result["expected_answer"],
                    kind="math" if task in NUMERIC_TASKS else "phrase",
                    question=result["question"],
                    groups={"task": task},
                    cluster=cluster_of(result["question"]),
                )
            for repeat, trial in enumerate(result["completions"]):
                text, right = trial["full_model_response"] or "", trial["score"] == 1
                replies.append(Reply(NAME, id_, model, text, repeat=repeat, published=right))
    return Benchmark(NAME, [items[id_] for id_ in sorted(items)], CREDIT, published=replies)
