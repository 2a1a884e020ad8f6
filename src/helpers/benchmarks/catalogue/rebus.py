"""432 rebus puzzles with their skills and GPT-4o captions.

Lee, Ge, Wu, Kang, Darrell and Chan, "Puzzled by Puzzles: When Vision-Language Models Can't Take
a Hint" (2025).
"""

import json
from pathlib import Path

from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import Benchmark, Item, Media
from helpers.study.registry import benchmark
from helpers.workspace import DATA

CREDIT = "Lee et al. 2025, Kyunnilee/visual_puzzles (annotations MIT; images from ESL Vault)"
SKILLS = {  # in the order of the source's skill numbers
    "AN": "absence or negation",
    "FS": "font style and size",
    "IR": "image recognition",
    "LWM": "letter and word manipulation",
    "PW": "phonetics and wordplay",
    "QMR": "quantitative reasoning",
    "SPR": "spatial reasoning",
    "SS": "symbolic substitution",
    "TO": "text orientation",
    "TR": "text recognition",
    "VMCR": "visual metaphors and cultural references",
}


@benchmark("rebus")
def load(raw: Path) -> Benchmark:
    source = Source("rebus", raw)
    puzzles = source.read("dataset/answers.json")
    captions = {row["image"]: row["answer"] for row in source.read("dataset/gpt4o-caption.json")}
    codes = list(SKILLS)
    items = [
        Item(
            id=Path(puzzle["image"]).stem,
            answer=puzzle["answer"],
            kind="phrase",
            task="rebus",
            image=source.image(f"dataset/image/{puzzle['image']}"),
            caption=captions[puzzle["image"]],
            skills=tuple(codes[number] for number in sorted(set(puzzle["skills"]))),
            cluster=cluster_of(puzzle["answer"]),
        )
        for puzzle in puzzles
    ]
    return Benchmark("rebus", items, CREDIT, worked_examples(), extras={"skill_names": SKILLS})


def worked_examples() -> list[Item]:
    """Puzzles of our own, so that no test item is spent as an example."""
    folder = DATA / "builtin" / "rebus_examples"
    return [
        Item(
            id=example["id"],
            answer=example["answer"],
            kind="phrase",
            task="rebus",
            image=Media.from_file("image", folder / f"{example['id']}.png"),
            caption=example["caption"],
            reasoning=example["reasoning"],
        )
        for example in json.loads((folder / "examples.json").read_text(encoding="utf-8"))
    ]


@benchmark("rebus-mc")
def load_with_options(raw: Path, seed: int) -> Benchmark:
    return as_multiple_choice(load(raw), seed)
