"""What a study's exhibits are made from, and the sentences that their captions share."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from matplotlib.figure import Figure

from helpers.errors import UserError, suggest
from helpers.report.chapter import Chapter, read_parts
from helpers.report.effects import all_effects
from helpers.report.exhibits.results_exhibit import model_groups
from helpers.report.results import Results
from helpers.report.sentences import counted, listed
from helpers.report.table_description import Table
from helpers.report.tables import read_csv
from helpers.report.venues import page_of
from helpers.stats.accuracy import plain
from helpers.stats.people import human_rates
from helpers.study.exhibit_spec import ExhibitSpec
from helpers.workspace import Workspace


@dataclass
class Exhibit:
    """`method` follows the title in the table's caption, and `figure_method` in the figure's."""

    frame: pd.DataFrame
    benchmarks: Collection[str]
    title: str
    method: Sequence[str] = ()
    table: Table | None = None
    figures: Sequence[Figure] = ()
    figure_method: Sequence[str] = ()


class Material:
    def __init__(self, results: Results, chapter: Chapter, alpha: float = 0.05) -> None:
        self.results, self.chapter, self.alpha = results, chapter, alpha
        self.study, self.names, self.page = results.study, chapter.names, page_of(chapter.venue)
        self.missing = {spec.name for spec in self.study.benchmarks} - set(chapter.covered)
        self._built = Workspace(results.build.folder.parent)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.results.scores()

    @cached_property
    def groups(self) -> pd.DataFrame:
        return self.results.groups()

    @cached_property
    def items(self) -> pd.DataFrame:
        return self.results.items()

    @cached_property
    def effects(self) -> pd.DataFrame:
        return plain(all_effects(self.results, alpha=self.alpha)).infer_objects()

    @cached_property
    def people(self) -> pd.DataFrame:
        """Each item's human rate, and the same by the lenient rules."""
        answers = self.results.humans()
        lenient = human_rates(self.items, answers.assign(correct=answers["lenient"]))
        return human_rates(self.items, answers).assign(lenient=lenient["human_accuracy"])

    @cached_property
    def _stems(self) -> dict[str, str]:
        parts = read_parts(self._built).values()
        return {e["name"]: e["stem"] for p in parts for e in p["entries"] if e["kind"] == "table"}

    def appendix(self, name: str) -> pd.DataFrame:
        """A table that an earlier notebook wrote in this run; with no rows, if none did."""
        if not (stem := self._stems.get(f"tables/{name}")):
            return pd.DataFrame(columns=["benchmark", "model"])
        table = read_csv(self._built.root / f"{stem}.csv")
        return table[table["benchmark"].isin(self.results.benchmarks)]

    def check(self, what: str, wanted: Iterable[str], known: Collection[str]) -> None:
        """Refuse a misspelt id. One that a missing source may hold passes."""
        if not self.missing and (unknown := [name for name in wanted if name not in known]):
            raise UserError(f'The study has no {what} "{unknown[0]}". {suggest(unknown[0], known)}')

    def select(self, frame: pd.DataFrame, spec: ExhibitSpec) -> tuple[pd.DataFrame, str]:
        """The rows of the exhibit's benchmarks and models, in its order, and what is left out."""
        if spec.benchmark:
            frame = _in_order(frame, "benchmark", spec.benchmark)
        if not spec.model_ids:
            return frame, ""
        present = set(frame["model"].unique())
        known = {*self.names.models, *(model.name for model in self.study.models), *present}
        self.check("model", spec.model_ids, known)
        frame = _in_order(frame, "model", spec.model_ids)
        frame = _in_order(frame, "benchmark", spec.benchmark or list(self.results.benchmarks))
        shown = frame["model"].nunique()
        rest = f"Models shown: {shown} of {len(present)}."
        group = frame["model"].astype("str").map(model_groups(spec.models))
        return frame.assign(model_group=group), rest * (shown < len(present))

    def on(self, benchmarks: Iterable[str]) -> str:
        """The benchmarks by name, or their number if they are many."""
        names = [self.names(name) for name in dict.fromkeys(benchmarks)]
        return listed(names, 4) if len(names) <= 4 else counted(len(names), "benchmark")

    def scorer(self, benchmarks: Iterable[str]) -> str:
        by_scorer: dict[str, list[str]] = {}
        for name in dict.fromkeys(benchmarks):
            by_scorer.setdefault(self.names(self.results.scorer_of(name)), []).append(name)
        if len(by_scorer) == 1:
            return f"Scorer: {next(iter(by_scorer))}."
        return f"Scorer: {'; '.join(f'{s} on {self.on(on)}' for s, on in by_scorer.items())}."

    def data(self, benchmarks: Iterable[str]) -> str:
        """Whose items and replies they are, for those of the catalogue."""
        public = {spec.name for spec in self.study.benchmarks if not spec.path}
        credits: dict[bool, dict[str, None]] = {True: {}, False: {}}
        for name in (name for name in benchmarks if name in public):
            source = re.split(r", | \(", self.results.benchmarks[name].credit)[0]
            source = "reasonbook" if name.startswith("builtin-") else source
            credits[name in self._imported][source] = None
        return " ".join(
            f"Items{' and replies' * imported}: {'; '.join(sources)}."
            for imported, sources in credits.items()
            if sources and sum(map(len, credits.values())) <= 4
        )

    @cached_property
    def _imported(self) -> set[str]:
        """The benchmarks that came with replies, to which the study has added none of its own."""
        imported = self.scores.loc[self.scores["origin"] == "imported", "benchmark"].unique()
        return set(imported) - {entry.benchmark for entry in self.study.responses}

    def needs(self, benchmarks: Iterable[str]) -> set[str]:
        """Exhibits that we choose depend on which sources could be had, so they need them all."""
        public = {spec.name for spec in self.study.benchmarks if not spec.path} - self.missing
        return {*benchmarks, *(() if self.study.paper else public)}

    def add(self, exhibit: Exhibit, spec: ExhibitSpec) -> None:
        """Write the exhibit's files, with its caption."""
        ending = [spec.caption.strip(), self.data(exhibit.benchmarks)]
        self.chapter.exhibit(
            exhibit.frame,
            spec.name,
            " ".join(filter(None, [*(exhibit.method or exhibit.figure_method), *ending])),
            title=(spec.title or exhibit.title).rstrip(".") + ".",
            shown=exhibit.table,
            figure=exhibit.figures,
            figure_caption=" ".join(filter(None, [*exhibit.figure_method, *ending])),
            answers=spec.answers,
            width=spec.width,
            benchmarks=self.needs(exhibit.benchmarks),
        )


def _in_order(frame: pd.DataFrame, column: str, names: Sequence[str]) -> pd.DataFrame:
    place = pd.Index(dict.fromkeys(names)).get_indexer(frame[column])
    return frame[place >= 0].iloc[place[place >= 0].argsort(kind="stable")]
