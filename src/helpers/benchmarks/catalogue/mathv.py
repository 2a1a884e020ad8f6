"""3,040 competition problems with figures, and nine published runs.

Wang et al., "Measuring Multimodal Mathematical Reasoning with MATH-Vision Dataset" (2024).
"""

import re
from pathlib import Path

from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

CREDIT = "Wang et al. 2024, mathllm/MATH-V (MIT)"
RUNS = {  # file name -> model, condition
    "Gemini-Pro": ("gemini-pro", "base"),
    "Gemini-Pro-CoT": ("gemini-pro", "cot"),
    "Qwen-VL-Max": ("qwen-vl-max", "base"),
    "Qwen-VL-Max-CoT": ("qwen-vl-max", "cot"),
    "InternLM-XComposer2-VL": ("internlm-xcomposer2-vl", "base"),
    "InternLM-XComposer2-VL-CoT": ("internlm-xcomposer2-vl", "cot"),
    "LLaVA-v1.5-13B": ("llava-v1.5-13b", "base"),
    "ChatGPT3.5-CoT (Text+Image Caption)": ("chatgpt-3.5", "caption_only"),
    "GPT4-CoT (Text Only)": ("gpt-4", "text_only"),
}
_COT = "MathAll draws on these items, which here have printed figures and no speech."


@benchmark("mathv", split="test")
@benchmark("mathv-mini", split="testmini")
def load(raw: Path, split: str) -> Benchmark:
    source = Source("mathv", raw)
    name = "mathv" if split == "test" else "mathv-mini"
    items = [
        Item(
            id=row["id"],
            answer=row["answer"].strip(),
            kind="math",
            question=re.sub(r"<image\d+>", "", row["question"]).strip(),
            options=tuple(row["options"]),
            image=source.image(row["image"]) if row["image"] in source.files else None,
            groups={"subject": row["subject"], "level": str(row["level"])},
            extras={} if row["image"] in source.files else {"image_missing": True},
        )
        for row in source.read(f"data/{split}.jsonl")
    ]
    ids = {item.id for item in items}
    outputs = [path for path in source.files if path.startswith("outputs/")]
    replies = [
        Reply(name, row["id"], model, row["response"] or "", condition, published=row["correct"])
        for file, rows in source.each(outputs)
        for model, condition in [RUNS[file.stem]]
        for row in rows
        if row["id"] in ids
    ]
    cannot_ask = "only the images of mathv-mini are in the catalogue." if split == "test" else ""
    extras = {"comparisons": [Comparison("cot", "base", "cot", _COT)]}
    return Benchmark(name, items, CREDIT, published=replies, cannot_ask=cannot_ask, extras=extras)
