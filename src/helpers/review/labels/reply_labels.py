"""Labels on replies: the kind of error, a verdict that overrules the scorer's, and a note."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

import orjson
import pandas as pd
from pydantic import BaseModel, ValidationError

from helpers.benchmarks.files.collected_answers import person_key
from helpers.errors import UserError
from helpers.records import Item
from helpers.review.labels.journal import append_own, records
from helpers.stats.accuracy import plain
from helpers.study.handover import Handover
from helpers.workspace import Workspace, declare_input

ERROR_TYPES = {
    "visual perception": "something in the image was misread or missed",
    "cross-modal integration": "text, image and audio were each taken in, but not put together",
    "planning": "the problem was understood, but the way chosen cannot solve it",
    "contradiction": "a step or the final answer goes against what the reply said before",
    "calculation": "the method is sound, but the arithmetic or algebra slipped",
    "hallucinated input": "the reply relies on something that the problem does not contain",
    "wrong key": "the reply is right, and the benchmark's answer is not",
}
IDENTITY = ["benchmark", "id", "model", "condition", "repeat", "turn"]


class Label(BaseModel):
    """All that one labeller says of one reply. A later line replaces an earlier one."""

    benchmark: str
    id: str
    model: str
    condition: str
    repeat: int
    turn: int
    fingerprint: str
    labeller: str
    by: Literal["person", "model"] = "person"
    error_type: str = ""
    verdict: Literal[0, 1] | None = None  # None leaves the scorer's verdict as it is
    note: str = ""

    def says_something(self) -> bool:
        return bool(self.error_type or self.note) or self.verdict is not None


def fingerprint(item: Item, response: str) -> str:
    """Ids are reused and many replies are one letter, so the item's content counts too."""
    media = [part.key for part in (*item.images, item.audio) if part]
    content = [item.context, item.question, item.options, item.answer, media, response]
    return hashlib.sha256(orjson.dumps(content)).hexdigest()[:16]


def save_label(workspace: Workspace, label: Label) -> None:
    append_own(workspace.labels / "errors", "labeller", label.model_dump())


def read_labels(workspace: Workspace) -> list[Label]:
    """The labels that stand."""
    declare_input(workspace.labels / "errors")
    latest: dict[tuple[object, ...], Label] = {}
    for path in sorted((workspace.labels / "errors").glob("*.jsonl")):
        for place, record in records(path):
            try:
                label = Label.model_validate(record)
            except ValidationError as error:
                first = error.errors()[0]
                raise UserError(
                    f'{place}: "{first["loc"][0]}": {first["msg"]}. Mend or delete that line.'
                ) from None
            key = (*(getattr(label, name) for name in IDENTITY), label.fingerprint)
            latest[*key, person_key(label.labeller), label.by] = label
    return [label for label in latest.values() if label.says_something()]


def attach(
    labels: Iterable[Label],
    scores: pd.DataFrame,
    responses: Callable[[], pd.Series],
    item: Callable[[str, str], Item],
) -> pd.DataFrame:
    """One row for each label whose reply is in `scores`, with that row's index in `reply`."""
    frame = pd.DataFrame([label.model_dump() for label in labels], columns=list(Label.model_fields))
    frame = frame.astype(
        dict.fromkeys(frame, "str") | {"repeat": "int64", "turn": "int64", "verdict": "float64"}
    )
    candidates = plain(scores.loc[scores["id"].isin(frame["id"]), IDENTITY])
    found = frame.merge(candidates.reset_index(names="reply"), on=IDENTITY)
    if found.empty:
        return found
    texts = responses().loc[found["reply"]]
    items = map(item, found["benchmark"], found["id"])
    # The first release read one image of an item, so its labels name only that one.
    fits = [
        mark in (fingerprint(its, text), fingerprint(replace(its, more_images=()), text))
        for mark, its, text in zip(found["fingerprint"], items, texts, strict=True)
    ]
    same = found[fits].drop_duplicates(["reply", "labeller", "by"], keep="last")
    return same.sort_values(["reply", "labeller"], ignore_index=True)


def overruled(
    workspace: Workspace, scores: pd.DataFrame, responses: Callable[[], pd.Series]
) -> pd.Series:
    """People's verdicts, 0 or 1, by the index of `scores`. NaN where there is none, or a tie."""
    labels = [
        label
        for label in read_labels(workspace)
        if label.verdict is not None and label.by == "person"
    ]
    if not labels:
        return pd.Series(float("nan"), index=scores.index)
    benchmarks = Handover(workspace.build).load("benchmarks.pickle")
    items = {(name, item.id): item for name, b in benchmarks.items() for item in b.items}
    found = attach(labels, scores, responses, lambda *key: items[key])
    share = found.groupby("reply")["verdict"].mean()
    return share[share != 0.5].round().reindex(scores.index).rename(None)
