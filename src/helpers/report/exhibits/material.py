"""What a study's exhibits are made from. Each frame is made once, when it is first wanted."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.report.chapter import Chapter, entries_of, read_parts
from helpers.report.effects import all_effects
from helpers.report.results import Results
from helpers.report.tables import read_csv
from helpers.stats import main_runs
from helpers.stats.clusters import units_of
from helpers.stats.people import human_rates
from helpers.workspace import Workspace


class Material:
    def __init__(self, results: Results, chapter: Chapter, alpha: float = 0.05) -> None:
        self.results, self.chapter, self.alpha = results, chapter, alpha
        self.study = results.study
        self.missing = {spec.name for spec in self.study.benchmarks} - set(chapter.covered)
        self.public = {spec.name for spec in self.study.benchmarks if not spec.path} - self.missing
        self._built = Workspace(results.build.folder.parent)

    @cached_property
    def scores(self) -> pd.DataFrame:
        scores = self.results.scores(categorical=True)
        has_clusters = not np.array_equal(*units_of(scores))  # if not, they need not be counted
        return scores if has_clusters else scores.drop(columns="cluster", errors="ignore")

    @cached_property
    def main(self) -> pd.DataFrame:
        return main_runs(self.scores, self.study.baseline)

    @cached_property
    def groups(self) -> pd.DataFrame:
        return self.results.groups()

    @cached_property
    def items(self) -> pd.DataFrame:
        return self.results.items()

    @cached_property
    def effects(self) -> pd.DataFrame:
        return all_effects(self.results, alpha=self.alpha).infer_objects()

    @cached_property
    def people(self) -> pd.DataFrame:
        """Each item's human rate, and the same by the lenient rules."""
        answers = self.results.humans()
        lenient = human_rates(self.items, answers.assign(correct=answers["lenient"]))
        return human_rates(self.items, answers).assign(lenient=lenient["human_accuracy"])

    @cached_property
    def _stems(self) -> dict[str, str]:
        return {
            entry["name"]: entry["stem"] for entry in entries_of(read_parts(self._built), "table")
        }

    def appendix(self, name: str) -> pd.DataFrame:
        """A table that an earlier notebook wrote in this run; with no rows, if none did."""
        if not (stem := self._stems.get(f"tables/{name}")):
            return pd.DataFrame(columns=["benchmark", "model"])
        table = read_csv(self._built.root / f"{stem}.csv")
        return table[table["benchmark"].isin(self.results.benchmarks)]

    @cached_property
    def imported(self) -> set[str]:
        """The benchmarks that came with replies, to which the study has added none of its own."""
        imported = self.scores.loc[self.scores["origin"] == "imported", "benchmark"].unique()
        return set(imported) - {entry.benchmark for entry in self.study.responses}

    def needs(self, benchmarks: Iterable[str]) -> set[str]:
        """Exhibits that we choose depend on which sources could be had, so they need them all."""
        return {*benchmarks, *(() if self.study.paper else self.public)}
