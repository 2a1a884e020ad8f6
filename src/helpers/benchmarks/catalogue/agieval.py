"""Logic exams: LSAT and LogiQA.

Zhong et al., "AGIEval: A Human-Centric Benchmark for Evaluating Foundation Models" (2023).
"""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import LETTERS, Benchmark, Item
from helpers.study.registry import benchmark


@benchmark("lsat-lr", name="lsat-lr")
@benchmark("lsat-ar", name="lsat-ar")
@benchmark("logiqa-en", name="logiqa-en")
@benchmark("logiqa-zh", name="logiqa-zh")
def load(raw: Path, name: str) -> Benchmark:
    items = [_item(name, line, row) for line, row in enumerate(_rows(raw, name), 1)]
    licence = "MIT" if name.startswith("lsat") else "CC BY-NC-SA 4.0"
    return Benchmark(name, items, f"Zhong et al. 2023, ruixiangcui/AGIEval ({licence})")


def as_labelled(raw: Path, exams: Iterable[str], ids: Container[str]) -> list[Item]:
    """Items as others put them to models: each option at the letter that it bears.

    A few LogiQA items list their options as (A), (C), (B), (D). An id is EXAM-LINE.
    """
    return [
        replace(
            _item(exam, line, row),
            id=f"{exam}-{line}",
            answer=row["label"],
            options=_without_labels(sorted(row["options"], key=lambda text: text.lstrip("("))),
            groups={"exam": exam},
        )
        for exam in exams
        for line, row in enumerate(_rows(raw, exam), 1)
        if f"{exam}-{line}" in ids
    ]


def _rows(raw: Path, exam: str) -> Any:
    return Source("agieval", raw).read(f"data/v1/{exam}.jsonl")


def _item(exam: str, line: int, row: dict[str, Any]) -> Item:
    return Item(
        id=str(line),
        answer=_place_of(row["label"], row["options"]),
        kind="choice",
        context=row["passage"],
        question=row["question"],
        options=_without_labels(row["options"]),
        groups={"language": "zh" if exam.endswith("zh") else "en"},
        cluster=cluster_of(row["passage"]),
    )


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
