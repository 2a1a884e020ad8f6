"""The numbers for running text, under keys such as `\\rb{mine/gpt-4o/accuracy}`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from helpers.report import number_forms as form
from helpers.report.exhibits.exhibit import Exhibit
from helpers.report.exhibits.material import Material
from helpers.report.exhibits.results_cells import TOTAL
from helpers.report.latex import key_of
from helpers.stats import accuracy, main_runs
from helpers.stats.accuracy import plain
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
        main = plain(main_runs(scores, material.study.baseline)[RUN].drop_duplicates())
        for row in runs.merge(main).sort_values("items", kind="stable").itertuples():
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
        if exhibit.spec.kind == "results" and len(exhibit.benchmarks) == 1:
            cells = exhibit.frame.query(
                "source == 'measured' and by not in ['condition', 'benchmark']"
            )
            cells = cells[cells["column"] != TOTAL].assign(benchmark=exhibit.benchmarks[0])
            for row in cells.merge(main).itertuples():
                path = (row.benchmark, row.model, f"{row.by}={row.column}")
                add(*path, accuracy=form.percent(row.accuracy))
    return dict(numbers)
