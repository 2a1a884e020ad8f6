"""The files of one run of interactive/curate_items: what it reads and where it writes."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.authoring.curation.split import Split
from helpers.benchmarks import load_benchmark
from helpers.benchmarks.files.items_file import write_items
from helpers.conditions.templates import Templates, study_templates
from helpers.errors import UserError, suggest
from helpers.models.calls import Completion
from helpers.records import Benchmark, Messages
from helpers.report.chapter import file_name
from helpers.report.tables import write_csv
from helpers.review.labels.tag_files import read_tags, tags_in_workspace
from helpers.study import BenchmarkSpec, Study, load_study
from helpers.study.model_spec import ModelSpec
from helpers.study.registry import BENCHMARKS
from helpers.workspace import Workspace, find_study, find_workspace

DROPS = ("errors", "warnings", "exact", "near")
PARTS = ("test", "dev", "removed")
TABLES = ("findings", "labellers", "agreement")


@dataclass
class Job:
    benchmark: Benchmark
    drop: list[str]
    root: Path  # where relative paths start
    folder: Path
    study: Study
    workspace: Workspace  # holds downloads, stored tags and the tagger's replies

    @property
    def tagger(self) -> ModelSpec | None:
        return self.study.model(self.study.tagger) if self.study.tagger else None

    @property
    def templates(self) -> Templates:
        return study_templates(self.study.prompts, self.workspace)

    def wording(self, id_: str) -> str:
        item = next(item for item in self.benchmark.items if item.id == id_)
        text = " ".join(filter(None, [item.context, item.question, " / ".join(item.options)]))
        return f"[{id_}] {text[:1000]}"

    def read_tags(
        self, tags: str | None, controls: str | None
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The files that are named, or else those in the study's workspace."""
        stored = tags_in_workspace(self.workspace, self.benchmark.name)
        return (
            read_tags([self.root / Path(str(tags)).expanduser()]) if tags else stored[0],
            read_tags([self.root / Path(str(controls)).expanduser()]) if controls else stored[1],
        )

    def ask(self, model: str, conversations: Sequence[Messages], **labels: Any) -> list[Completion]:
        from helpers.models.inference import ask_about
        from helpers.models.runner import Runner

        runner = Runner(self.study, self.workspace)
        try:
            return ask_about(runner, model, conversations, benchmark=self.benchmark.name, **labels)
        finally:
            runner.close()

    def write(
        self, split: Split, reasons: Mapping[str, str], tables: Mapping[str, pd.DataFrame]
    ) -> str:
        """Write the three items files and the tables. Returns the entry for a study."""
        removed = [
            replace(item, groups={**item.groups, "removed_because": reasons[item.id]})
            for item in self.benchmark.items
            if item.id in reasons
        ]
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            for part, items in zip(PARTS, [split.test, split.dev, removed], strict=True):
                write_items(items, self.folder / f"{part}.jsonl")
            for name, table in tables.items():
                write_csv(table, self.folder / f"{name}.csv")
        except OSError as error:
            raise UserError(
                f"{self.folder} cannot be written ({error.strerror}). Choose another `out`."
            ) from None
        if not split.test:
            return f"Nothing is left to test. See {self.folder / 'removed.jsonl'}."
        entry = {"name": self.benchmark.name, "path": str(self.folder / "test.jsonl")}
        entry |= {"examples": str(self.folder / "dev.jsonl")} if split.dev else {}
        return f"For a study:\n\nbenchmarks:\n  - {json.dumps(entry, ensure_ascii=False)}"


def locate(study: str | None, out: str | None = None) -> tuple[Path, Study, Workspace]:
    """Where relative paths start, and the study with its workspace. The study that `make explore`
    was given keeps the workspace that it has there.
    """
    here = Path.cwd()
    root = next((f.parent for f in [here, here.parent] if f.name == "notebooks"), here)
    if not study:
        return root, Study(), Workspace(root)
    path = find_study(str(study), root)
    if not out and str(path) == os.environ.get("REASONBOOK_STUDY"):
        out = os.environ.get("REASONBOOK_OUT")
    return root, load_study(path), find_workspace(path, out, root)


def open_job(
    items: str, *, out: str | None, study: str | None, drop: str | list[str] | None
) -> Job:
    wanted = re.findall(r"\w+", str(drop or ""))
    if unknown := [word for word in wanted if word not in DROPS]:
        raise UserError(f'`drop` cannot be "{unknown[0]}". {suggest(unknown[0], DROPS)}')
    root, plan, workspace = locate(study or os.environ.get("REASONBOOK_STUDY"))
    spec = _find_items(str(items), plan, root)
    is_explored = "REASONBOOK_OUT" in os.environ
    usual = (workspace.root / "data" if is_explored else root / "results") / "curated"
    folder = (root / Path(str(out)).expanduser() if out else usual / file_name(spec.name)).resolve()
    if spec.path and spec.path.parent == folder and spec.path.stem in (*PARTS, *TABLES):
        raise UserError(f"{spec.path} would be overwritten. Choose another folder as `out`.")
    return Job(load_benchmark(spec, workspace), wanted, root, folder, plan, workspace)


def _find_items(items: str, study: Study, root: Path) -> BenchmarkSpec:
    named = {spec.name: spec for spec in study.benchmarks}
    if items in named:
        return named[items]
    if (path := root / Path(items).expanduser()).is_file():
        return BenchmarkSpec(name=path.stem, path=path)
    if items in BENCHMARKS:
        return BenchmarkSpec(name=items)
    raise UserError(
        f'`items` is "{items}", which is neither a file (looked for {path}) nor a benchmark. '
        + suggest(items, [*named, *BENCHMARKS])
    )
