"""Logic exams: LSAT and LogiQA.

Zhong et al., "AGIEval: A Human-Centric Benchmark for Evaluating Foundation Models" (2023).
"""

import re
from pathlib import Path

from helpers.benchmarks.sources import Source
from helpers.records import LETTERS, Benchmark, Item


def load(raw: Path, name: str) -> Benchmark:
    items = [
        Item(
            id=str(number),
            answer=row["label"],
            kind="choice",
            context=row["passage"],
            question=row["question"],
            options=tuple(
                re.sub(rf"^\({letter}\)\s*|^{letter}\s+" if unbracketed else rf"^\({letter}\)\s*", "", text)
                for unbracketed in [not any(option.startswith("(") for option in row["options"])]
                for letter, text in zip(LETTERS, row["options"], strict=False)
            ),
            groups={"language": "zh" if name.endswith("zh") else "en"},
        )
        for number, row in enumerate(Source("agieval", raw).json_lines(f"data/v1/{name}.jsonl"), 1)
    ]
    licence = "MIT" if name.startswith("lsat") else "CC BY-NC-SA 4.0"
    return Benchmark(name, items, f"Zhong et al. 2023, ruixiangcui/AGIEval ({licence})")
