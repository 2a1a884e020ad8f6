"""500 of Braingle's maths and logic puzzles, with and without their hints, under two wordings.

The replies are DeepSeek-R1's and o3's, from stephenxia1/brainteasers. The answer keys are prose,
so the verdicts are the published ones, which o3 gave as judge.
"""

from pathlib import Path
from typing import Any

from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

NAME = "brainteasers"
CREDIT = "stephenxia1/brainteasers (no licence stated; the puzzles are Braingle's)"
MODELS = {"DSReason": "deepseek-r1", "GPT-o3": "o3"}
PROMPTS = {
    "basicprompt": "base",
    "hintPrompt": "hint",
    "hint_prompt": "hint",
    "mathPrompt": "prompt_math",
    "combinedhintPrompt": "prompt_math_hint",
}
HINTED = {"hint", "prompt_math_hint"}
_JUDGED = "o3 judged every reply, its own too, and lacks 239 of its 2,000, probably hard ones."
_HINT = f"A hint is about the puzzle itself, where the rebus paper names skills. {_JUDGED}"
COMPARISONS = [
    Comparison("hint", "base", "skills", _HINT),
    Comparison("prompt_math_hint", "prompt_math", "skills", _HINT),
    Comparison("prompt_math", "base", "prompt", f"The wordings are the source's own. {_JUDGED}"),
]


@benchmark(NAME)
def load(raw: Path) -> Benchmark:
    source = Source(NAME, raw)
    rows = [  # the same IDs serve maths and logic
        (f"{file.parts[-3].lower()}-{int(row['ID']):03}", PROMPTS[row["PromptType"]], row)
        for file, records in source.each(source.files)
        for row in records
    ]
    items = {id_: _item(id_, row) for id_, condition, row in rows if condition == "base"}
    replies = [_reply(*entry) for entry in sorted(rows, key=lambda entry: entry[1])]
    return Benchmark(
        NAME,
        [items[id_] for id_ in sorted(items)],
        CREDIT,
        published=replies,
        cannot_ask="its answer keys are prose, which rules cannot grade.",
        extras={"comparisons": COMPARISONS},
        scorer="published",
    )


def _item(id_: str, row: dict[str, Any]) -> Item:
    topic = id_.partition("-")[0]
    return Item(id_, row["Human Solution"], "phrase", row["Question"], groups={"topic": topic})


def _reply(id_: str, condition: str, row: dict[str, Any]) -> Reply:
    """An empty cell is NaN in these files."""
    text = row["Response"] if isinstance(row["Response"], str) else ""
    verdict = {"1": True, "0": False}.get(row["correctness"])
    reply = Reply(NAME, id_, MODELS[row["Model"]], text, condition, published=verdict)
    if condition in HINTED and not isinstance(row["Hint"], str):
        reply.error = "this puzzle has no hint to give"
    return reply
