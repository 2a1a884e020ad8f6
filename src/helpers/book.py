"""A notebook's handle on its study: `Results` to read, `Chapter` to write and `Asking` to ask."""

import os
from pathlib import Path

from helpers.conditions import define_conditions
from helpers.conditions.templates import study_templates
from helpers.models.asking import Asking
from helpers.records import Benchmark
from helpers.report.chapter import Chapter
from helpers.report.manifest import earlier_models, outputs_needing, outputs_of_study
from helpers.report.names import Names
from helpers.report.results import Results, Selection
from helpers.report.style import apply_style
from helpers.study import load_study
from helpers.study.handover import Handover
from helpers.workspace import Workspace, find_study, find_workspace


def open_book(
    study: str | None = None,
    out: str | None = None,
    *,
    notebook: str = "",
    title: str = "",
    benchmarks: Selection = None,
    models: Selection = None,
) -> "Book":
    """Open a study by name or path. With `notebook`, what is shown also goes into the report."""
    here = Path.cwd()
    root = next((f.parent for f in [here, here.parent] if f.name == "notebooks"), here)
    path = find_study(study or os.environ.get("REASONBOOK_STUDY") or "default", root)
    workspace = find_workspace(path, out or os.environ.get("REASONBOOK_OUT"), root)
    apply_style()
    return Book(path, workspace, notebook, title or notebook, benchmarks, models)


class Book(Results, Chapter, Asking):
    def __init__(
        self,
        study_path: Path,
        workspace: Workspace,
        notebook: str,
        title: str,
        benchmarks: Selection = None,
        models: Selection = None,
    ) -> None:
        self.study_path = study_path
        Results.__init__(
            self, load_study(study_path), Handover(workspace.build), benchmarks, models
        )
        Chapter.__init__(self, workspace, notebook, title)
        is_asked = notebook[:2] not in ("01", "02") and (workspace.build / "models.json").is_file()
        known = self.build.load("models.json") if is_asked else ()
        self.use_names(Names(self.study, known), self.study.venue)
        define_conditions(self.study)
        self.templates = study_templates(self.study.prompts, workspace)
        if not notebook.startswith("01"):
            self._take_stock()

    def keep_benchmarks(
        self, benchmarks: dict[str, Benchmark], unavailable: dict[str, str]
    ) -> None:
        """Hand the data on. `unavailable` says where each missing benchmark was looked for."""
        self.build.save_benchmarks(benchmarks)
        kept = outputs_needing(self.workspace, unavailable) if unavailable else []
        stock = {"available": list(benchmarks), "unavailable": unavailable, "kept": kept}
        # What is made only because others are missing must not join a full run's figures.
        known = outputs_of_study(self.workspace, self.study_path) if kept else None
        notes = [note for benchmark in benchmarks.values() for note in benchmark.notes]
        stock["earlier_models"] = earlier_models(self.workspace) if kept else []
        self.build.save("data.json", stock | {"known": known, "notes": notes})
        vars(self).pop("benchmarks", None)  # read back, as later notebooks will read them
        self._take_stock()

    def _take_stock(self) -> None:
        stock = self.build.load("data.json")
        self.covered, self.kept = stock["available"], stock["kept"]
        self.known = stock.get("known")
        self.unavailable: list[str] = list(stock["unavailable"])
