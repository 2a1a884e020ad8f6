"""An items file."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.errors import UserError
from helpers.files.export import write_items
from helpers.files.tables import Row, read_rows
from helpers.records import LETTERS, Benchmark, Item, Kind, Media
from helpers.study import BenchmarkSpec

__all__ = ["read_items", "write_items"]

KNOWN = {"reasoning", "task", "numbered", "groups", "extras", "media_keys",
         "id", "answer", "question", "context", "options", "kind", "image", "audio", "caption",
         "transcript", "skills", "human_accuracy", "human_n", *LETTERS}  # fmt: skip


def read_items(spec: BenchmarkSpec) -> Benchmark:
    assert spec.path is not None
    return Benchmark(spec.name, [_item(row, spec.path.parent) for row in read_rows(spec.path)])


def _item(row: Row, folder: Path) -> Item:
    options = tuple(row.values.get("options") or filter(None, map(row.text, LETTERS)))
    answer = row.text("answer")
    if options and not set(answer.split("/")) <= set(LETTERS[: len(options)]):
        raise UserError(
            f'{row.place}: answer "{answer}" is not one of the {len(options)} options '
            f"(A-{LETTERS[len(options) - 1]})"
        )
    kind: Kind = "choice" if options else "math" if re.search(r"^[-\d]|\\", answer) else "phrase"

    def media(kind: Any, name: str) -> Media:
        found = Media.from_file(kind, folder / name)
        return replace(found, key=row.values.get("media_keys", {}).get(found.key, found.key))

    def extra(value: Any) -> Any:
        if isinstance(value, dict) and set(value) in ({"image"}, {"audio"}):
            return media(*next(iter(value.items())))
        if isinstance(value, dict):
            return {name: extra(inner) for name, inner in value.items()}
        return tuple(map(extra, value)) if isinstance(value, list) else value

    return Item(
        id=row.text("id"),
        answer=answer,
        kind=row.values.get("kind") or kind,
        question=row.text("question"),
        context=row.text("context"),
        options=options,
        image=media("image", row.text("image")) if row.text("image") else None,
        audio=media("audio", row.text("audio")) if row.text("audio") else None,
        caption=row.text("caption"),
        transcript=row.text("transcript"),
        skills=tuple(row.values.get("skills", ())),
        human_accuracy=row.values.get("human_accuracy"),
        human_n=row.values.get("human_n"),
        reasoning=row.text("reasoning"),
        task=row.text("task"),
        numbered=bool(row.values.get("numbered")),
        groups=row.values.get("groups", {})
        | {column: row.text(column) for column in row.values if column not in KNOWN},
        extras={name: extra(value) for name, value in row.values.get("extras", {}).items()},
    )
