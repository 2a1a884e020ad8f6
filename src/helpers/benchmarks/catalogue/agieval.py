"""Logic exams: LSAT and LogiQA.

Zhong et al., "AGIEval: A Human-Centric Benchmark for Evaluating Foundation Models" (2023).
"""

import re
from pathlib import Path

from helpers.benchmarks.sources import Source
from helpers.records import LETTERS, Benchmark, Item
from helpers.study.registry import benchmark


@benchmark("lsat-lr", name="lsat-lr")
@benchmark("lsat-ar", name="lsat-ar")
@benchmark("logiqa-en", name="logiqa-en")
@benchmark("logiqa-zh", name="logiqa-zh")
def load(raw: Path, name: str) -> Benchmark:
    items = [
        Item(
            id=str(number),
            answer=row["label"],
            kind="choice",
            context=row["passage"],
            question=row["question"],
            options=_without_labels(row["options"]),
            groups={"language": "zh" if name.endswith("zh") else "en"},
        )
        for number, row in enumerate(Source("agieval", raw).json_lines(f"data/v1/{name}.jsonl"), 1)
    ]
    licence = "MIT" if name.startswith("lsat") else "CC BY-NC-SA 4.0"
    return Benchmark(name, items, f"Zhong et al. 2023, ruixiangcui/AGIEval ({licence})")


def _without_labels(options: list[str]) -> tuple[str, ...]:
    """Options open with "(A)", or in a few items with a bare "A "."""
    bracketed = any(option.startswith("(") for option in options)
    return tuple(
        re.sub(rf"^\({letter}\)\s*" if bracketed else rf"^{letter}\s+", "", text)
        for letter, text in zip(LETTERS, options, strict=False)
    )
