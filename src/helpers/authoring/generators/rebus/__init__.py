"""Rebus puzzles of our own. A picture and its caption come from one scene, so they agree."""

import json
import random
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import yaml

from helpers.authoring.generators.rebus.scenes import Scene, caption, icon_name, leaves
from helpers.benchmarks.catalogue.rebus import SKILLS, worked_examples
from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.errors import UserError
from helpers.records import LETTERS, Benchmark, Item, Media
from helpers.workspace import DATA

CREDIT = "Built in: model-written puzzles with model-labelled skills"
STYLE = 1  # part of each picture's key: raise it when the same scene is drawn differently


def generate(*, seed: int = 0, size: int | None = None) -> Benchmark:
    """`size` of the puzzles (by default all), in an order drawn with `seed`."""
    puzzles = _read("puzzles")
    if size is not None and size > len(puzzles):
        raise UserError(
            f"There are {len(puzzles)} built-in rebuses, so `size` cannot be {size}. "
            "Lower it or leave it out."
        )
    items = [_item(f"rebus-{number:03}", *row) for number, row in enumerate(puzzles, 1)]
    random.Random(seed).shuffle(items)
    return Benchmark(
        "builtin-rebus", items[:size], CREDIT, worked_examples(), extras={"skill_names": SKILLS}
    )


def with_decoys(benchmark: Benchmark, seed: int) -> Benchmark:
    """Multiple choice among phrases that share the picture's words as much as the answer does.

    Other puzzles' answers, as in builtin-rebus-mc, leave the right one to be found by its words.
    """
    decoys, rng = _read("decoys"), random.Random(seed)
    items: list[Item] = []
    places: list[int] = []
    for item in benchmark.items:
        places = places or rng.sample(range(4), 4)  # each letter is right once in four items
        answer, place = item.answer.split("/")[0], places.pop()
        options = rng.sample(decoys[answer], 3)
        options.insert(place, answer)
        items.append(replace(item, kind="choice", options=tuple(options), answer=LETTERS[place]))
    examples = as_multiple_choice(replace(benchmark, items=[]), seed).examples
    return replace(benchmark, items=items, examples=examples)


@cache
def _read(name: str) -> Any:
    text = (DATA / "builtin" / "rebus" / f"{name}.yaml").read_bytes()
    return yaml.load(text, yaml.CBaseLoader)  # all is text: "NO" and "4" are things to draw


def _item(id_: str, answer: str, skills: str, scene: Scene) -> Item:
    seeing = {"IR" if icon_name(leaf) else "TR" for leaf in leaves(scene)}
    recipe = json.dumps(["rebus", STYLE, scene])
    return Item(
        id=id_,
        answer=answer,
        kind="phrase",
        task="rebus",
        image=Media.derived("image", f"built-in {id_}", recipe, partial(_write, scene)),
        caption=caption(scene),
        skills=tuple(sorted(seeing | set(skills.split()))),
    )


def _write(scene: Scene, path: Path) -> None:
    from helpers.authoring.generators.rebus.puzzle_drawing import picture

    picture(scene).save(path)
