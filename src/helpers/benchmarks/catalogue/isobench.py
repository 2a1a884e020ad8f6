"""1,153 problems in five tasks, each put to two models as an image and as exact text.

Fu et al., "IsoBench: Benchmarking Multimodal Foundation Models on Isomorphic Representations"
(2024), with its authors' later runs.

The prompts ask for no form of answer, so the published verdicts are the default. Their parser
forces every reply onto a choice.
"""

from pathlib import Path

from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

NAME = "isobench"
CREDIT = "Fu et al. 2024, IsoBench/IsoBench-Eval (Apache-2.0)"
CONDITIONS = {"image": "base", "text": "exact_text"}
_EXACT = (
    "The text is an exact representation (a matrix, a formula, a game's moves), where the rebus "
    "paper has a model's caption. The two prompts are worded differently too."
)


@benchmark(NAME)
def load(raw: Path) -> Benchmark:
    source, items, replies = Source(NAME, raw), dict[str, Item](), []
    for file, rows in source.each(source.files):
        model, task = file.parent.name, file.stem
        for row in rows:
            id_, run = f"{task}-{row['sample_index']:03}", row["evaluation"]
            text, condition = run["model_response"], CONDITIONS[row["modality"]]
            replies.append(Reply(NAME, id_, model, text, condition, published=run["is_correct"]))
            if row["modality"] == "text":
                items[id_] = Item(
                    id=id_,
                    answer=str(run["ground_truth"]),
                    kind="math" if isinstance(run["ground_truth"], int) else "phrase",
                    question=run["input_prompt"],
                    groups={"task": task},
                    extras={"image_missing": True},
                    cluster=cluster_of(run["input_prompt"]),
                )
    return Benchmark(
        NAME,
        list(items.values()),
        CREDIT,
        published=sorted(replies, key=lambda reply: reply.condition),
        cannot_ask="its images are not in the catalogue.",
        extras={"comparisons": [Comparison("exact_text", "base", "caption", _EXACT)]},
        scorer="published",
    )
