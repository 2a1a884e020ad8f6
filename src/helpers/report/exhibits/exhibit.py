"""One entry of a study's `paper`: which rows it takes, and what its caption says of them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.errors import UserError, suggest
from helpers.report.exhibits.material import Material
from helpers.report.sentences import counted, listed
from helpers.report.table_description import Table
from helpers.report.venues import page_of
from helpers.stats import main_runs
from helpers.study.exhibit_spec import ExhibitSpec, model_groups


class NoDataError(Exception):
    """The study has nothing for this exhibit to show."""


class Exhibit:
    """A kind of exhibit calls `select`, and then sets the `title` and a `table` or `figures`.

    `frame` becomes the CSV. The sentences of `method` follow the title in the table's caption, and
    those of `figure_method` in the figure's; empty ones are dropped.
    """

    def __init__(self, material: Material, spec: ExhibitSpec) -> None:
        self.material, self.spec = material, spec
        self.names, self.page = material.chapter.names, page_of(material.chapter.venue)
        self.title = self.left_out = ""
        self.table: Table | None = None
        self.figures: Sequence[Figure] = ()
        self.method: Sequence[str] = ()
        self.figure_method: Sequence[str] = ()

    def select(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Keep the rows of the entry's benchmarks and models, in its order."""
        spec, material = self.spec, self.material
        if spec.benchmark:
            frame = _in_order(frame, "benchmark", spec.benchmark)
        if groups := model_groups(spec.models):
            present = set(frame["model"].unique())
            planned = [model.name for model in material.study.models]
            self.check("model", groups, {*self.names.models, *planned, *present})
            frame = _in_order(frame, "model", list(groups))
            frame = _in_order(
                frame, "benchmark", spec.benchmark or list(material.results.benchmarks)
            )
            frame = frame.assign(model_group=frame["model"].astype("str").map(groups))
            self.leave_out(frame["model"].nunique(), len(present))
        return self.keep(frame)

    def select_main_runs(self) -> pd.DataFrame:
        """The scores of each model's main condition, which depends on the models beside it."""
        material = self.material
        if not self.spec.models:
            return self.select(material.main)
        return self.keep(main_runs(self.select(material.scores), material.study.baseline))

    def keep(self, frame: pd.DataFrame) -> pd.DataFrame:
        """From now on the exhibit stands on these rows."""
        if frame.empty:
            raise NoDataError
        self.frame, self.benchmarks = frame, list(frame["benchmark"].unique())
        return frame

    def leave_out(self, shown: int, models: int) -> None:
        self.left_out = f"Models shown: {shown} of {models}." * (shown < models)

    def check(self, what: str, wanted: Iterable[str], known: Collection[str]) -> None:
        """Refuse a misspelt id. One that a missing source may hold passes."""
        if not self.material.missing and (unknown := [id for id in wanted if id not in known]):
            raise UserError(f'The study has no {what} "{unknown[0]}". {suggest(unknown[0], known)}')

    def on(self, benchmarks: Iterable[str] = ()) -> str:
        """These benchmarks, or its own: by name, or their number if they are many."""
        names = [self.names(name) for name in dict.fromkeys(benchmarks) or self.benchmarks]
        return listed(names, 4) if len(names) <= 4 else counted(len(names), "benchmark")

    def scorer(self) -> str:
        by_scorer = defaultdict(list)
        for name in self.benchmarks:
            by_scorer[self.names(self.material.results.scorer_of(name))].append(name)
        each = [f"{scorer} on {self.on(own)}" for scorer, own in by_scorer.items()]
        return f"Scorer: {'; '.join(each if len(each) > 1 else by_scorer)}."

    def credit(self) -> str:
        """Whose items and replies they are, for those of the catalogue."""
        material = self.material
        credits: dict[bool, dict[str, None]] = {True: {}, False: {}}
        for name in (name for name in self.benchmarks if name in material.public):
            source = re.split(r", | \(", material.results.benchmarks[name].credit)[0]
            source = "reasonbook" if name.startswith("builtin-") else source
            credits[name in material.imported][source] = None
        return " ".join(
            f"Items{' and replies' * imported}: {'; '.join(sources)}."
            for imported, sources in credits.items()
            if sources and sum(map(len, credits.values())) <= 4
        )

    def write(self) -> None:
        spec = self.spec
        ending = [spec.caption.strip(), self.credit()]
        self.material.chapter.exhibit(
            self.frame,
            spec.name,
            " ".join(filter(None, [*(self.method or self.figure_method), *ending])),
            title=(spec.title or self.title).rstrip(".") + ".",
            shown=self.table,
            figure=self.figures,
            figure_caption=" ".join(filter(None, [*self.figure_method, *ending])),
            answers=spec.answers,
            width=spec.width,
            benchmarks=self.material.needs(self.benchmarks),
        )


def _in_order(frame: pd.DataFrame, column: str, names: Sequence[str]) -> pd.DataFrame:
    place = pd.Index(dict.fromkeys(names)).get_indexer(frame[column])
    kept = np.flatnonzero(place >= 0)
    return frame.iloc[kept[place[kept].argsort(kind="stable")]]
