"""Logic exams: LSAT and LogiQA.

Zhong et al., "AGIEval: A Human-Centric Benchmark for Evaluating Foundation Models" (2023).
"""

import re
from dataclasses import replace
from pathlib import Path

from helpers.benchmarks.sources import Source, cluster_of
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
            answer=_place_of(row["label"], row["options"]),
            kind="choice",
            context=row["passage"],
            question=row["question"],
            options=_without_labels(row["options"]),
            groups={"language": "zh" if name.endswith("zh") else "en"},
            cluster=cluster_of(row["passage"]),
        )
        for number, row in enumerate(Source("agieval", raw).json_lines(f"data/v1/{name}.jsonl"), 1)
    ]
    licence = "MIT" if name.startswith("lsat") else "CC BY-NC-SA 4.0"
    return Benchmark(name, items, f"Zhong et al. 2023, ruixiangcui/AGIEval ({licence})")


def as_labelled(raw: Path, exam: str) -> list[Item]:
    """An exam's items as others put them to models: each option at the letter that it bears.

    A few LogiQA items list their options as (A), (C), (B), (D). An id is EXAM-LINE.
    """
    rows = Source("agieval", raw).json_lines(f"data/v1/{exam}.jsonl")
    return [
        replace(
            item,
            id=f"{exam}-{item.id}",
            answer=row["label"],
            options=_without_labels(sorted(row["options"], key=lambda text: text.lstrip("("))),
            groups={"exam": exam},
        )
        for item, row in zip(load(raw, exam).items, rows, strict=True)
    ]


def _place_of(label: str, options: list[str]) -> str:
    """The key names an option by the label that it bears, which is not always its place."""
    places = [at for at, text in enumerate(options) if re.match(rf"\(?{label}[)．]", text)]
    return LETTERS[places[0]] if len(places) == 1 else label


def _without_labels(options: list[str]) -> tuple[str, ...]:
    """Options open with "(A)", or in a few items with a bare "A "."""
    bracketed = any(option.startswith("(") for option in options)
    return tuple(
        re.sub(rf"^\({letter}\)\s*" if bracketed else rf"^{letter}\s+", "", text)
        for letter, text in zip(LETTERS, options, strict=False)
    )
