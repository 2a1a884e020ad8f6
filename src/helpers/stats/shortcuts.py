"""What a rule of thumb scores with no model at all."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import betainc

from helpers.records import LETTERS, Benchmark, Item
from helpers.stats.clusters import Floats, by_cluster, effective_size
from helpers.stats.intervals import pooled
from helpers.stats.paired import holm
from helpers.stats.standing import commonest_key

_COLUMNS = ["benchmark", "shortcut", "n", "accuracy", "low", "high", "chance", "p"]
# A Chinese character, a number, or a word long enough to carry meaning.
_WORD = re.compile(r"[\u3400-\u9fff]|\d+|[^\W\d_\u3400-\u9fff]{3,}")


def shortcuts(benchmarks: Mapping[str, Benchmark], alpha: float = 0.05) -> pd.DataFrame:
    """A row for each benchmark and rule that applies to it. Ties get a blind pick's credit.

    `p` is the one-sided binomial test against chance, and each benchmark is one family.
    """
    rows = []
    for name, benchmark in benchmarks.items():
        for rule, items, credit, chance, tried in _rules(benchmark.items):
            hits, tries = by_cluster([item.cluster for item in items], credit, np.ones(len(items)))
            share, low, high = pooled(hits, tries).values()
            size = effective_size(hits, tries)
            p = betainc(max(share * size, 1e-12), (1 - share) * size + 1, chance)
            rows.append((name, rule, len(items), share, low, high, chance, min(1.0, tried * p)))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    table["p_holm"] = table.groupby("benchmark")["p"].transform(holm)
    return table.assign(beats_chance=table["p_holm"] < alpha)


def _rules(items: Sequence[Item]) -> Iterator[tuple[str, Sequence[Item], Floats, float, int]]:
    """Each rule, its items, its credit on each, chance, and of how many rules it is the best."""
    choices = [item for item in items if item.options and "+" not in item.answer]
    if choices:
        right = commonest_key(pd.Series([item.answer for item in choices]))
        most = max(len(item.options) for item in choices)
        yield "commonest key", choices, right.to_numpy(float), _chance(choices), most
    if others := [item for item in items if not item.options or "+" in item.answer]:
        keys = pd.Series([item.answer.strip().casefold() for item in others])
        right, kinds = commonest_key(keys, several=False), keys.nunique()
        rule = "commonest open answer" if choices else "commonest key"
        if kinds > 1:  # one key for all is a stand-in, such as "any valid plan"
            yield rule, others, right.to_numpy(float), 1 / kinds, kinds
    lengths = [(item, list(map(len, item.options))) for item in choices]
    asked = [_overlaps(i, f"{i.context} {i.question}") for i in choices if i.context or i.question]
    captioned = [_overlaps(item, item.caption) for item in choices if item.caption]
    rules = {"longest option": lengths, "question overlap": asked, "caption overlap": captioned}
    for rule, merits in rules.items():
        if able := [item for item, _ in merits]:
            yield rule, able, np.array([_credit(*each) for each in merits]), _chance(able), 1


def _overlaps(item: Item, text: str) -> tuple[Item, list[int]]:
    words = set(_WORD.findall(text.casefold()))
    return item, [len(words.intersection(_WORD.findall(each.casefold()))) for each in item.options]


def _credit(item: Item, merits: list[int]) -> float:
    best, keys = max(merits), item.answer.split("/")
    return sum(merits[LETTERS.index(key)] == best for key in keys) / merits.count(best)


def _chance(items: Sequence[Item]) -> float:
    return sum((item.answer.count("/") + 1) / len(item.options) for item in items) / len(items)
