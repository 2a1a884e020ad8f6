"""The numbers for running text, under keys such as `\\rb{mine/gpt-4o/accuracy}`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

from helpers.report import number_forms as form
from helpers.report.exhibits.material import Exhibit, Material
from helpers.report.exhibits.results_exhibit import TOTAL
from helpers.report.latex import key_of
from helpers.stats import accuracy, main_runs
from helpers.stats.standing import RUN


def keyed_numbers(material: Material, exhibits: Iterable[Exhibit]) -> dict[str, dict[str, str]]:
    """For each benchmark, its numbers by key. Shares are in percent, with one decimal."""
    numbers: dict[str, dict[str, str]] = defaultdict(dict)

    def add(*path: str, **values: str) -> None:
        for name, text in values.items():
            numbers[path[0]][key_of(*path, name.replace("_", "-"))] = text

    def add_accuracy(row: Any, *path: str) -> None:
        shares = {name: form.percent(getattr(row, name)) for name in ("accuracy", "low", "high")}
        add(*path, n=form.count(row.n), **shares)

    for name, benchmark in material.results.benchmarks.items():
        add(name, items=form.count(len(benchmark.items)))
    for name, share in material.people.groupby("benchmark")["human_accuracy"].mean().items():
        add(name, people=form.percent(share))
    if len(scores := material.scores):
        runs = accuracy(scores, RUN, interval=material.study.interval)
        main = main_runs(scores, material.study.baseline)[RUN].drop_duplicates()
        is_main = pd.MultiIndex.from_frame(runs[RUN]).isin(pd.MultiIndex.from_frame(main))
        for row in runs[is_main].sort_values("items", kind="stable").itertuples():
            add_accuracy(row, row.benchmark, row.model)
            add(row.benchmark, chance=form.percent(row.chance))
        has_several = runs.groupby("benchmark")["condition"].transform("nunique") > 1
        for row in runs[has_several].itertuples():
            add_accuracy(row, row.benchmark, row.model, row.condition)

    is_usual = ~material.effects.duplicated(RUN)
    for row, usual in zip(material.effects.itertuples(), is_usual, strict=True):
        add(
            row.benchmark,
            row.model,
            row.condition + f"-vs-{row.baseline}" * (not usual),
            delta=form.points(row.delta),
            delta_low=form.points(row.low),
            delta_high=form.points(row.high),
            p=form.p_value(row.p_holm),
        )
    for exhibit in exhibits:
        if "by" in exhibit.frame and len(exhibit.benchmarks) == 1:
            cells = exhibit.frame.query("source == 'measured' and by != 'condition'")
            cells = cells[(cells["column"] != TOTAL) & (cells["by"] != "benchmark")]
            (name,) = exhibit.benchmarks
            own = main.loc[main["benchmark"] == name, RUN[1:]].astype("str")
            for row in cells.merge(own).itertuples():
                path = (name, row.model, f"{row.by}={row.column}")
                add(*path, accuracy=form.percent(row.accuracy))
    return dict(numbers)
