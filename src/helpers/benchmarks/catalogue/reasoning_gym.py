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
    source.fetch_all(source.files)
    items: dict[str, Item] = {}
    replies = []
    for path in source.files:
        run = Path(path).parts[-3]  # PROVIDER_MODEL_DATE_TIME
        model, task = run.split("_")[1], Path(path).stem
        # Some questions repeat within a task, so an item is known by its position.
        for position, result in enumerate(source.json(path)["results"], 1):
            item = Item(
                id=f"{task}-{position:02}",
                answer=result["expected_answer"],
                kind="math" if task in NUMERIC_TASKS else "phrase",
                question=result["question"],
                groups={"task": task},
                cluster=cluster_of(result["question"]),
            )
            items.setdefault(item.id, item)
            replies += [
                Reply(
                    NAME,
                    item.id,
                    model,
                    trial["full_model_response"] or "",
                    repeat=repeat,
                    published=trial["score"] == 1,
                )
                for repeat, trial in enumerate(result["completions"])
            ]
    return Benchmark(
        NAME, sorted(items.values(), key=lambda item: item.id), CREDIT, published=replies
    )
