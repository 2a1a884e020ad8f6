"""What earlier notebooks made of a study, as long frames."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import pandas as pd

from helpers.errors import UserError, suggest
from helpers.records import Benchmark, Item, Media, Message, Messages
from helpers.report.manifest import models_in_order
from helpers.report.style import ModelColours
from helpers.scoring.scorers import chosen_scorers
from helpers.study import Study
from helpers.study.handover import Handover

Selection = str | Collection[str] | None

_ITEM_COLUMNS: dict[str, tuple[Callable[[Item], object], str]] = {
    **{name: (attrgetter(name), "str") for name in ["id", "kind", "question", "context", "answer"]},
    "n_options": (lambda item: len(item.options), "int64"),
    "skills": (attrgetter("skills"), "object"),
    "has_image": (lambda item: bool(item.image), "bool"),
    "has_audio": (lambda item: bool(item.audio), "bool"),
    **{name: (attrgetter(name), "float64") for name in ["human_accuracy", "human_n"]},
}


class Results:
    """`benchmarks` and `models` narrow what it gives to those named."""

    def __init__(
        self, study: Study, build: Handover, benchmarks: Selection = None, models: Selection = None
    ) -> None:
        self.study, self.build = study, build
        self._only: dict[str, list[str]] = {}
        if benchmarks:
            self._narrow("benchmark", benchmarks, [spec.name for spec in study.benchmarks])
        if models:
            self._narrow("model", models, build.load("models.json"))

    def _narrow(self, column: str, names: str | Collection[str], known: list[str]) -> None:
        self._only[column] = [names] if isinstance(names, str) else list(names)
        for name in self._only[column]:
            if name not in known:
                raise UserError(f'The study has no {column} "{name}". {suggest(name, known)}')

    def _narrowed(self, frame: pd.DataFrame) -> pd.DataFrame:
        for column in self._only.keys() & set(frame):
            frame = frame[frame[column].isin(self._only[column])]
        return frame

    @cached_property
    def benchmarks(self) -> dict[str, Benchmark]:
        """The benchmarks that could be had. Their imported replies are in `replies()`."""
        loaded = self.build.load("benchmarks.pickle")
        return {
            name: loaded[name] for name in loaded if name in self._only.get("benchmark", loaded)
        }

    def item(self, benchmark: str, id: str) -> Item:
        return self._items[benchmark, id]

    @cached_property
    def _items(self) -> dict[tuple[str, str], Item]:
        return {(name, item.id): item for name, b in self.benchmarks.items() for item in b.items}

    def items(self) -> pd.DataFrame:
        """One row an item."""
        columns = {"benchmark": pd.Series([name for name, _ in self._items], dtype="str")}
        for name, (value_of, kind) in _ITEM_COLUMNS.items():
            columns[name] = pd.Series(list(map(value_of, self._items.values())), dtype=kind)
        return pd.DataFrame(columns)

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

    def replies(
        self, columns: Sequence[str] | None = None, *, rows: Sequence[int] | None = None
    ) -> pd.DataFrame:
        """One row a reply, with the fields of `Reply`. Its index is that of `scores()`."""
        if rows is not None:
            return self.build.some_replies(list(map(int, rows)), columns).rename_axis("reply")
        return self.build.load("replies.parquet", columns).rename_axis("reply")

    def scores(self, *, all_turns: bool = False, categorical: bool = False) -> pd.DataFrame:
        """One row a reply; of a conversation with retries only the last, unless `all_turns`.

        With `categorical`, text comes as sorted categories, which is far quicker in a large study.
        """
        scores = self._narrowed(
            self.build.categorical_scores() if categorical else self.build.load("scores.parquet")
        )
        return scores if all_turns or scores["final"].all() else scores[scores["final"]]

    @cached_property
    def scorers(self) -> dict[str, str]:
        """The columns of `scores()` that hold a scorer's verdicts, by the scorer's label."""
        if (self.build.folder / "scorers.json").is_file():
            return dict(self.build.load("scorers.json"))
        return {"rules": "correct"}  # a released copy of 03_scoring writes no such file

    def scorer_of(self, benchmark: str) -> str:
        """The label of the scorer whose verdicts are in `correct`."""
        column = self._chosen.get(benchmark)
        return next((label for label, its in self.scorers.items() if its == column), "rules")

    @cached_property
    def _chosen(self) -> dict[str, str]:
        return chosen_scorers(self.benchmarks, self.study)

    def humans(self) -> pd.DataFrame:
        """People's answers: benchmark, id, person, response, count, chosen, correct, lenient."""
        return self._narrowed(self.build.load("humans.parquet"))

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
        return ModelColours(models_in_order(self.build))
