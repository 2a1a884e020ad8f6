"""1,008 four-option rebuses, with the published replies of eight models and two people.

Kraaijveld, Jiang, Ma and Ilievski, "COLUMBUS: Evaluating COgnitive Lateral Understanding through
Multiple-choice reBUSes" (2025).
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import LETTERS, Benchmark, HumanAnswer, Item, Reply
from helpers.study.registry import benchmark

CREDIT = "Kraaijveld et al. 2025, koen-47/COLUMBUS (MIT)"
PROMPTS = {"1": "base", "2": "prompt_rebus_defined", "3": "prompt_elements", "4": "prompt_layout"}
# Mistral has no eyes: under prompts 3 and 4 it got the description alone.
WITHOUT_IMAGE = {"3": "elements_only", "4": "layout_only"}
_DESCRIBED = (
    "The description is exact, from the program that drew the puzzle, and stands beside the image "
    "where the rebus paper's caption replaces it. Only Mistral has no image."
)
COMPARISONS = [
    Comparison("prompt_rebus_defined", "base", "prompt", "The prompt says what a rebus is."),
    Comparison("prompt_elements", "base", "caption", _DESCRIBED),
    Comparison("prompt_layout", "base", "caption", _DESCRIBED),
    Comparison("layout_only", "elements_only", "caption", _DESCRIBED),
]
BASELINES = {comparison.condition: comparison.baseline for comparison in COMPARISONS}
_OPTIONS = re.compile(r"\n\(A\) (.*?) \(B\) (.*?) \(C\) (.*?) \(D\) (.*?)(?: Answer:)?$", re.M)
_END_OF_ECHO = re.compile(r"\[/INST\]|<\|im_start\|> ?assistant\n")

Row = dict[str, Any]
Shown = tuple[tuple[str, ...], str]  # the options and key, which each run shuffled in its own way


@benchmark("columbus")
def load(raw: Path) -> Benchmark:
    source = Source("columbus", raw)
    paths = [path for path in source.files if path.startswith("results/analysis/")]
    items = {item.id: item for item in (_item(source, r) for r in source.read("benchmark.json"))}
    extras = {"comparisons": COMPARISONS, "baselines": BASELINES}
    benchmark = Benchmark("columbus", list(items.values()), CREDIT, extras=extras)
    # By prompt, so that base comes first.
    for file, content in source.each(sorted(paths, key=lambda path: path[-6])):
        name, _, number = file.stem.rpartition("_")
        model = name.removesuffix("_prompt")
        if name == "human_participant":
            benchmark.humans += [_human(items[_id(row)], row, number) for row in content]
            continue
        condition = (WITHOUT_IMAGE if model == "mistral-7b" else PROMPTS)[number]
        runs = content if model == "closed_source" else {model: content["results"]}
        for model, rows in runs.items():
            benchmark.published += [_reply(*m, model, condition) for m in _matched(rows, items)]
    return benchmark


def _item(source: Source, row: Row) -> Item:
    return Item(
        id=_id(row),
        answer=next(iter(row["correct"])),
        kind="choice",
        task="rebus",
        options=tuple(row["options"].values()),
        image=source.image(f"results/benchmark/images/{row['image']}"),
        groups={
            "content": "icons" if row["is_icon"] else "text",
            "has_twin": "yes" if row["is_overlap"] else "no",  # drawn both with icons and without
        },
        cluster=cluster_of(next(iter(row["correct"].values()))),
    )


def _id(row: Row) -> str:
    name: str = row["image"].replace("\\", "/")  # some runs were made on Windows
    return name.rpartition("/")[2].removesuffix(".png")


def _matched(rows: list[Row], items: dict[str, Item]) -> Iterator[tuple[Item, Row, Shown]]:
    """Each row with its item. In the closed-source file, some rows' `image` is that of another
    puzzle than their prompt and reply, so those are placed by the answer that was asked for."""
    unclaimed, strays = dict(items), []
    for row in rows:
        item, options = items[_id(row)], _OPTIONS.findall(row["prompt"])[-1]
        key = next(iter(row.get("answer") or row["correct"]))
        if set(options) == set(item.options) and options[LETTERS.index(key)] == _solution(item):
            yield unclaimed.pop(item.id), row, (options, key)
        else:
            strays.append((row, options, key))
    by_solution = defaultdict(list)
    for item in unclaimed.values():
        by_solution[_solution(item)].append(item)
    for row, options, key in strays:
        yield by_solution[options[LETTERS.index(key)]].pop(0), row, (options, key)


def _solution(item: Item) -> str:
    return item.option(item.answer)


def _reply(item: Item, row: Row, shown: Shown, model: str, condition: str) -> Reply:
    # `output` is the authors' extraction where there is a `raw_output`, which may echo the prompt.
    field = next((name for name in row if name.endswith(("_response", "raw_output"))), "output")
    text = _END_OF_ECHO.split(row[field])[-1].removesuffix("</s>").strip()
    reply = Reply("columbus", item.id, model, text, condition)
    if "label" in row:
        reply.published = row["label"] == "correct"
    if shown != (item.options, item.answer):
        reply.options, reply.answer = shown
    return reply


def _human(item: Item, row: Row, person: str) -> HumanAnswer:
    letter = LETTERS[item.options.index(row["output"])]
    return HumanAnswer(item.id, letter, f"person {person}", correct=row["is_correct"])
