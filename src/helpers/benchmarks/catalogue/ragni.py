"""The 64 forms of the syllogism, with 139 people's answers and twelve models' published rates.

People: the Ragni2016 data of CCOBRA. Models: Bertolazzi, Gatt and Bernardi, "A Systematic Analysis
of Large Language Models as Soft Reasoners: The Case of Syllogistic Inferences" (2024).

The nouns varied between people, so an item is a form, such as AI2: the two premises' moods and
the figure. Our own nouns stand in for the terms when a model is asked.
"""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product
from pathlib import Path

from helpers.benchmarks.sources import Source
from helpers.records import LETTERS, Benchmark, HumanAnswer, Item
from helpers.study.registry import benchmark

NAME = "ragni-syllogisms"
CREDIT = (
    "CognitiveComputationLab/ccobra, Ragni2016 (MIT); published rates from Bertolazzi et al. 2024, "
    "leobertolazzi/soft-syllogistic-reasoners (CC BY-SA 4.0)"
)
ANSWERS_FILE, RATES_FILE = "benchmarks/syllogistic/data/Ragni2016.csv", "results/believable.csv"
RATES_SETTING, ITEMS_A_FORM = "zero-shot-cot", 10
RATES_NOTE = f"Bertolazzi et al. 2024, {RATES_SETTING}, the same forms in other words"

MOODS = {"All": "A", "Some": "I", "No": "E", "Some not": "O"}
# Both sources number the figures in this way, which is not the logic books' way.
FIGURES = {"1": ("ab", "bc"), "2": ("ba", "cb"), "3": ("ab", "cb"), "4": ("ba", "bc")}
# A statement is a mood and two terms: "Oca" says that some c are not a.
CONCLUSIONS = [mood + terms for mood in "AIOE" for terms in ("ac", "ca")]
WORDING = {
    "A": "All {} are {}.",
    "I": "Some {} are {}.",
    "O": "Some {} are not {}.",
    "E": "No {} are {}.",
}
NOUNS = (
    "archers", "bakers", "campers", "dancers", "farmers", "gardeners", "hikers", "jugglers",
    "knitters", "painters", "readers", "rowers", "sailors", "singers", "tailors", "writers",
)  # fmt: skip


@benchmark("ragni-syllogisms")
def load(raw: Path) -> Benchmark:
    humans = [_answer(row) for row in Source("ragni", raw).read(ANSWERS_FILE)]
    items = [_item("".join(form), humans) for form in product("AIEO", "AIEO", FIGURES)]
    rates = [
        (row["model"], item.id, float(row[item.id]), ITEMS_A_FORM)
        for row in Source("soft-syllogistic", raw).read(RATES_FILE)
        if row["setting"] == RATES_SETTING
        for item in items
    ]
    extras = {"published_rates": rates, "published_rates_note": RATES_NOTE}
    return Benchmark(NAME, items, CREDIT, humans=humans, extras=extras)


def valid_conclusions(form: str) -> list[str]:
    """Those that hold in every world where the premises do and no term is empty."""
    first, second = _premises(form)
    worlds = [truths for truths in _worlds() if first in truths and second in truths]
    return [claim for claim in CONCLUSIONS if all(claim in truths for truths in worlds)]


def _premises(form: str) -> list[str]:
    return [mood + terms for mood, terms in zip(form[:2], FIGURES[form[2]], strict=True)]


@cache
def _worlds() -> list[set[str]]:
    """The true statements of each world. A world is settled by which kinds of individual exist."""
    kinds = ["a", "b", "c", "ab", "ac", "bc", "abc"]
    worlds = []
    for world in (w for size in range(1, len(kinds) + 1) for w in combinations(kinds, size)):
        if set("".join(world)) == set("abc"):
            truths = set()
            for x, y in product("abc", repeat=2):
                inside = [y in kind for kind in world if x in kind]
                truths |= {"AO"[not all(inside)] + x + y, "IE"[not any(inside)] + x + y}
            worlds.append(truths)
    return worlds


def _item(form: str, humans: list[HumanAnswer]) -> Item:
    rng = random.Random(form)
    nouns = dict(zip("abc", sorted(NOUNS, key=lambda _: rng.random()), strict=False))

    def in_words(statement: str) -> str:
        return WORDING[statement[0]].format(nouns[statement[1]], nouns[statement[2]])

    valid = valid_conclusions(form)
    keys = [LETTERS[CONCLUSIONS.index(claim)] for claim in valid] or [LETTERS[len(CONCLUSIONS)]]
    given = Counter(answer.response for answer in humans if answer.id == form)
    return Item(
        id=form,
        answer="/".join(keys),
        kind="choice",
        context=" ".join(map(in_words, _premises(form))),
        question="Each of these groups has members. Which conclusion must be true?",
        options=(*map(in_words, CONCLUSIONS), "No valid conclusion follows."),
        human_accuracy=sum(given[key] for key in keys) / given.total(),
        human_n=given.total(),
        groups={
            "reasoning_type": "deductive",
            "figure": form[2],
            "conclusion": "valid" if valid else "none",
        },
    )


def _answer(row: dict[str, str]) -> HumanAnswer:
    """A row reads `Some;models;managers/All;models;clerks`, answered `Some;managers;clerks`."""
    (mood_1, *first), (mood_2, *second) = (part.split(";") for part in row["task"].split("/"))
    term = dict.fromkeys(first, "a") | dict.fromkeys(second, "c")
    term |= dict.fromkeys(set(first) & set(second), "b")
    order = tuple("".join(term[noun] for noun in premise) for premise in (first, second))
    figure = next(number for number, terms in FIGURES.items() if terms == order)
    mood, *nouns = row["response"].split(";")
    claim = MOODS.get(mood, "") + "".join(term[noun] for noun in nouns)
    position = len(CONCLUSIONS) if mood == "NVC" else CONCLUSIONS.index(claim)
    return HumanAnswer(MOODS[mood_1] + MOODS[mood_2] + figure, LETTERS[position], row["id"])
