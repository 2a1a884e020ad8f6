"""1,008 four-option rebuses, with the published replies of eight models and two people.

Kraaijveld, Jiang, Ma and Ilievski, "COLUMBUS: Evaluating COgnitive Lateral Understanding through
Multiple-choice reBUSes" (2025).
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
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
_OPTIONS = re.compile(r"^\(A\) (.*) \(B\) (.*) \(C\) (.*) \(D\) (.*?)(?: Answer:)?$", re.MULTILINE)
_END_OF_ECHO = re.compile(r"\[/INST\]|<\|im_start\|> ?assistant\n")

Row = dict[str, Any]


@benchmark("columbus")
def load(raw: Path) -> Benchmark:
    source = Source("columbus", raw)
    paths = [path for path in source.files if path.startswith("results/analysis/")]
    source.fetch_all(["benchmark.json", *paths])
    items = {item.id: item for item in (_item(source, r) for r in source.json("benchmark.json"))}
    extras = {"comparisons": COMPARISONS, "baselines": BASELINES}
    benchmark = Benchmark("columbus", list(items.values()), CREDIT, extras=extras)
    for path in sorted(paths, key=lambda path: path[-6]):  # by prompt, so that base comes first
        name, _, number = Path(path).stem.rpartition("_")
        content, model = source.json(path), name.removesuffix("_prompt")
        if name == "human_participant":
            benchmark.humans += [_human(items[_id(row)], row, number) for row in content]
            continue
        condition = (WITHOUT_IMAGE if model == "mistral-7b" else PROMPTS)[number]
        runs = content if model == "closed_source" else {model: content["results"]}
        for model, rows in runs.items():
            benchmark.published += [
                _reply(item, row, model, condition) for item, row in _matched(rows, items)
            ]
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
    return PureWindowsPath(row["image"]).stem  # some runs were made on Windows


def _shown(row: Row) -> tuple[tuple[str, ...], str]:
    """The options and key that the model saw. Each run shuffled them in its own way."""
    options: tuple[str, ...] = _OPTIONS.findall(row["prompt"])[-1]
    return options, next(iter(row.get("answer") or row["correct"]))


def _matched(rows: list[Row], items: dict[str, Item]) -> Iterator[tuple[Item, Row]]:
    """Each row with its item. In the closed-source file, some rows' `image` is that of another
    puzzle than their prompt and reply, so those are placed by the answer that was asked for."""
    unclaimed, strays = dict(items), []
    for row in rows:
        item, (options, key) = items[_id(row)], _shown(row)
        if set(options) == set(item.options) and options[LETTERS.index(key)] == _solution(item):
            yield unclaimed.pop(item.id), row
        else:
            strays.append((row, options[LETTERS.index(key)]))
    by_solution = defaultdict(list)
    for item in unclaimed.values():
        by_solution[_solution(item)].append(item)
    for row, solution in strays:
        yield by_solution[solution].pop(0), row


def _solution(item: Item) -> str:
    return item.option(item.answer)


def _reply(item: Item, row: Row, model: str, condition: str) -> Reply:
    # `output` is the authors' extraction where there is a `raw_output`, which may echo the prompt.
    field = next((name for name in row if name.endswith(("_response", "raw_output"))), "output")
    text = _END_OF_ECHO.split(row[field])[-1].removesuffix("</s>").strip()
    reply = Reply("columbus", item.id, model, text, condition)
    if "label" in row:
        reply.published = row["label"] == "correct"
    if (shown := _shown(row)) != (item.options, item.answer):
        reply.options, reply.answer = shown
    return reply


def _human(item: Item, row: Row, person: str) -> HumanAnswer:
    letter = LETTERS[item.options.index(row["output"])]
    return HumanAnswer(item.id, letter, f"person {person}", correct=row["is_correct"])
