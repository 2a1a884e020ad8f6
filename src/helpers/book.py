"""A notebook's handle on its study: what earlier notebooks made, and where its own work goes."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from helpers.conditions.templates import study_templates
from helpers.handover import Handover
from helpers.records import Benchmark, Item, Media, Message, Messages
from helpers.report.chapter import Chapter
from helpers.report.style import ModelColours, apply_style
from helpers.study import load_study
from helpers.workspace import Workspace, find_study, find_workspace

if TYPE_CHECKING:
    from helpers.models.calls import Completion
    from helpers.models.runner import Runner

_ITEM_COLUMNS = {
    **dict.fromkeys(["benchmark", "id", "kind", "question", "context", "answer"], "str"),
    "n_options": "int64",
    "skills": "object",
    "has_image": "bool",
    "has_audio": "bool",
    "human_accuracy": "float64",
    "human_n": "float64",
}


def open_book(
    study: str | None = None, out: str | None = None, *, notebook: str = "", title: str = ""
) -> "Book":
    """Open a study by name or path. With `notebook`, what is shown also goes into the report."""
    here = Path.cwd()
    root = next((f.parent for f in [here, here.parent] if f.name == "notebooks"), here)
    path = find_study(study or os.environ.get("REASONBOOK_STUDY") or "default", root)
    workspace = find_workspace(path, out or os.environ.get("REASONBOOK_OUT"), root)
    apply_style()
    return Book(path, workspace, notebook, title or notebook)


class Book(Chapter):
    def __init__(self, study_path: Path, workspace: Workspace, notebook: str, title: str) -> None:
        self.study_path = study_path
        self.study = load_study(study_path)
        self.templates = study_templates(self.study.prompts, workspace)
        self.build = Handover(workspace.build)
        super().__init__(workspace, notebook, title)
        if not notebook.startswith("01"):
            self._take_stock()

    def keep_benchmarks(
        self, benchmarks: dict[str, Benchmark], unavailable: dict[str, str]
    ) -> None:
        """Hand the data on. `unavailable` says where each missing benchmark was looked for."""
        from helpers.report.manifest import outputs_needing

        self.build.save_benchmarks(benchmarks)
        kept = outputs_needing(self.workspace, unavailable) if unavailable else []
        self.build.save(
            "data.json", {"available": list(benchmarks), "unavailable": unavailable, "kept": kept}
        )
        self.benchmarks = benchmarks
        self._take_stock()

    def _take_stock(self) -> None:
        stock = self.build.load("data.json")
        self.covered, self.kept = stock["available"], stock["kept"]
        self.unavailable: list[str] = list(stock["unavailable"])

    @cached_property
    def benchmarks(self) -> dict[str, Benchmark]:
        """The benchmarks that could be had. Their imported replies are in `replies()`."""
        return dict(self.build.load("benchmarks.pickle"))

    def item(self, benchmark: str, id: str) -> Item:
        return self._items[benchmark, id]

    @cached_property
    def _items(self) -> dict[tuple[str, str], Item]:
        return {(name, item.id): item for name, b in self.benchmarks.items() for item in b.items}

    def items(self) -> pd.DataFrame:
        """One row an item."""
        rows = [
            (
                name,
                i.id,
                i.kind,
                i.question,
                i.context,
                i.answer,
                len(i.options),
                i.skills,
                bool(i.image),
                bool(i.audio),
                i.human_accuracy,
                i.human_n,
            )
            for (name, _), i in self._items.items()
        ]
        return pd.DataFrame(rows, columns=list(_ITEM_COLUMNS)).astype(_ITEM_COLUMNS)

    def groups(self) -> pd.DataFrame:
        """One row for each group that an item is in: benchmark, id, grouping, group.

        The groupings are the item's own, "skill" (an item may have several) and "options".
        """
        rows = [
            (name, item.id, grouping, group)
            for (name, _), item in self._items.items()
            for grouping, group in [
                *item.groups.items(),
                *(("skill", skill) for skill in item.skills),
                ("options", str(len(item.options) or "none")),
            ]
            if group != ""
        ]
        return pd.DataFrame(
            rows, columns=["benchmark", "id", "grouping", "group"], dtype="str"
        ).drop_duplicates()

    def replies(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """One row a reply, with the fields of `Reply`. Its index is that of `scores()`."""
        return self.build.load("replies.parquet", columns).rename_axis("reply")

    def scores(self, *, all_turns: bool = False) -> pd.DataFrame:
        """One row a reply; of a conversation with retries only the last, unless `all_turns`."""
        scores = self.build.load("scores.parquet")
        return scores if all_turns else scores[scores["final"]]

    def humans(self) -> pd.DataFrame:
        """People's answers: benchmark, id, person, response, count, chosen, correct, lenient."""
        return self.build.load("humans.parquet")

    def messages(self, prompt: str) -> Messages:
        """A reply's `prompt` with its images and sounds. Imported replies may have none."""

        def part(value: Any) -> str | Media:
            return value if isinstance(value, str) else self._media[next(iter(value.values()))]

        return tuple(
            Message(role, tuple(map(part, parts))) for role, parts in json.loads(prompt or "[]")
        )

    @cached_property
    def _media(self) -> dict[str, Media]:
        return dict(self.build.load("media.pickle"))

    @cached_property
    def colours(self) -> ModelColours:
        return ModelColours(self.build.load("models.json"))

    @cached_property
    def runner(self) -> "Runner":
        from helpers.models.runner import Runner

        return Runner(self.study, self.workspace)

    def ask(
        self, model: str, conversations: Sequence[Messages], **labels: Any
    ) -> list["Completion"]:
        """Side questions to a model of the study, stored like any call. See `ask_about`."""
        from helpers.inference import ask_about

        completions = ask_about(self.runner, model, conversations, **labels)
        if any(completion.error for completion in completions):
            self.run_again_next_time()
        return completions
