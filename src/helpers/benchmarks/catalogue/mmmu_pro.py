"""GPT-4o on 1,730 college questions: direct or step by step, typed or inside a screenshot.

Yue et al., "MMMU-Pro: A More Robust Multi-discipline Multimodal Understanding Benchmark" (2024).

Their grader picks an option at random where it cannot read a reply, so our rules grade these.
"""

import ast
from pathlib import Path
from typing import Any

from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

NAME = "mmmu-pro"
CREDIT = "Yue et al. 2024, MMMU-Benchmark/MMMU (Apache-2.0)"
RUNS = {
    "standard(10 options)_direct": "base",
    "standard(10 options)_cot": "cot",
    "vision_direct": "screenshot",
    "vision_cot": "screenshot_cot",
}
_SCREENSHOT = (
    "The question is moved into the image, as in MathAll's visual-only setting, but there is no "
    "speech and no input is taken away. The instructions differ a little too."
)
_COT = "The questions are of 30 college subjects, with no speech."
COMPARISONS = [
    Comparison("screenshot", "base", "modality", _SCREENSHOT),
    Comparison("screenshot_cot", "cot", "modality", _SCREENSHOT),
    Comparison("cot", "base", "cot", _COT),
    Comparison("screenshot_cot", "screenshot", "cot", _COT),
]


@benchmark(NAME)
def load(raw: Path) -> Benchmark:
    files = Source(NAME, raw).each(f"mmmu-pro/output/gpt-4o_{run}.jsonl" for run in RUNS)
    runs = {RUNS[file.stem.removeprefix("gpt-4o_")]: rows for file, rows in files}
    replies = [
        Reply(NAME, row["id"], "gpt-4o", row["response"], condition, published=row["if_right"])
        for condition, rows in runs.items()
        for row in rows
    ]
    return Benchmark(
        NAME,
        [_item(row) for row in runs["base"]],
        CREDIT,
        published=replies,
        cannot_ask="its images are not in the catalogue.",
        extras={"comparisons": COMPARISONS},
    )


def _item(row: dict[str, Any]) -> Item:
    options = ast.literal_eval(row["options"])
    return Item(
        id=row["id"],
        answer=row["answer"],
        kind="choice",
        question=row["question"],
        options=tuple(options[0] if isinstance(options[0], list) else options),  # one is nested
        groups={"subject": row["subject"].replace("_", " "), "difficulty": row["topic_difficulty"]},
        extras={"image_missing": True},
    )
