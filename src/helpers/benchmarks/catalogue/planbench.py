"""Planning problems with one example or none, and with retries after a validator's feedback.

Valmeekam et al., "PlanBench: An Extensible Benchmark for Evaluating Large Language Models on
Planning and Reasoning about Change" (2023), and its authors' later runs.

Many plans are valid, so only the published verdicts, which are the validator's, can grade these.
"""

import re
from pathlib import Path
from typing import Any

from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

CREDIT = "Valmeekam et al. 2023, karthikv792/LLMs-Planning (MIT)"
MODELS = {
    "llama-3.1-405b_aws": "llama-3.1-405b",
    "claude-3.5-sonnet_aws": "claude-3.5-sonnet",
    "gpt-4o_chat": "gpt-4o",
    "gpt-4_chat": "gpt-4",
    "o1-preview_chat": "o1-preview",
}
SHOTS = {"_zero_shot": "base", "": "in_context"}  # by the end of the file's name
PAIRED = range(2, 501)  # problem 1 is only ever an example there, and 501 never went without one
_EXAMPLE = (
    "The example is another problem with its plan, where the rebus paper shows one puzzle with "
    "its reasoning. The closing instruction differs between the two prompts too."
)
_FEEDBACK = "A validator says what is wrong with a plan; the rebus paper says only that it is."
_CHOSEN = " These 50 seem chosen from earlier failures, which lowers the first attempt."
_PROBLEM = re.compile(r"\[(?:STATEMENT|QUERY PROBLEM)\]\n")


@benchmark("planbench")
def load(raw: Path) -> Benchmark:
    source, items, replies = Source("planbench", raw), dict[str, Item](), []
    runs = {
        path: (model, condition)
        for folder, model in MODELS.items()
        for end, condition in SHOTS.items()
        for path in source.files
        if path.endswith(f"/blocksworld/{folder}/task_1_plan_generation{end}.json")
    }
    for (model, condition), (_, content) in zip(runs.values(), source.each(runs), strict=True):
        for row in content["instances"]:
            if row["instance_id"] in PAIRED:
                id_, text = str(row["instance_id"]), row["llm_raw_response"]
                if id_ not in items:
                    items[id_] = _item(id_, row["query"], row["ground_truth_plan"])
                replies.append(Reply("planbench", id_, model, text, condition, published=_ok(row)))
    comparison = Comparison("in_context", "base", "in_context", _EXAMPLE)
    return _benchmark("planbench", list(items.values()), replies, comparison)


@benchmark("planbench-hard", domain="blocksworld_hard")
@benchmark("planbench-blocksworld", domain="blocksworld", caveat=_CHOSEN)
@benchmark("planbench-logistics", domain="logistics")
@benchmark("planbench-mystery", domain="mystery_blocksworld")
def load_with_retries(raw: Path, domain: str, caveat: str = "") -> Benchmark:
    source, name, items, replies = Source("planbench", raw), f"planbench-{domain}", [], []
    (path,) = (p for p in source.files if f"/{domain}/" in p and "backprompting" in p)
    model = MODELS[Path(path).parent.name]
    for row in source.read(path)["instances"]:
        asked, plans = (
            [message["content"] for message in row["messages"] if message["role"] == role]
            for role in ("user", "assistant")
        )
        # The verdict is of the last plan, as a valid one ends the conversation. `steps` is off.
        valid = [False] * (len(plans) - 1) + [_ok(row)]
        id_ = str(row["instance_id"])
        items.append(_item(id_, asked[0], "any valid plan"))
        replies.append(Reply(name, id_, model, plans[0], published=valid[0]))
        replies += [
            Reply(name, id_, model, plan, "refinement", turn=turn, published=valid[turn])
            for turn, plan in enumerate(plans)
        ]
    comparison = Comparison("refinement", "base", "refinement", _FEEDBACK + caveat)
    return _benchmark(name, items, replies, comparison)


def _ok(row: dict[str, Any]) -> bool:
    return next(bool(row[key]) for key in ("llm_correct", "act_correct", "correct") if key in row)


def _item(id_: str, prompt: str, plan: str) -> Item:
    """The rules of the domain, and the last problem of the prompt: any other is an example."""
    rules, *_, problem = _PROBLEM.split(prompt)
    return Item(id_, plan.strip(), "phrase", question=problem.strip(), context=rules.strip())


def _benchmark(name: str, items: list[Item], replies: list[Reply], how: Comparison) -> Benchmark:
    return Benchmark(
        name,
        items,
        CREDIT,
        published=replies,
        cannot_ask="only its authors' validator can check a plan.",
        extras={"comparisons": [how]},
        scorer="published",
    )
