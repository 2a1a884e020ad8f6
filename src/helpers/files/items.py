"""An items file."""

import re
from pathlib import Path

from helpers.errors import UserError
from helpers.files.tables import Row, read_rows
from helpers.records import LETTERS, Benchmark, Item, Kind, Media
from helpers.study import BenchmarkSpec

KNOWN = {"id", "answer", "question", "context", "options", "kind", "image", "audio", "caption",
         "transcript", "skills", "human_accuracy", "human_n", *LETTERS}  # fmt: skip


def read_items(spec: BenchmarkSpec) -> Benchmark:
    assert spec.path is not None
    return Benchmark(spec.name, [_item(row, spec.path.parent) for row in read_rows(spec.path)])


def _item(row: Row, folder: Path) -> Item:
    options = tuple(row.values.get("options") or filter(None, map(row.text, LETTERS)))
    answer = row.text("answer")
    if options and answer not in tuple(LETTERS[: len(options)]):
        raise UserError(
            f'{row.place}: answer "{answer}" is not one of the {len(options)} options '
            f"(A-{LETTERS[len(options) - 1]})"
        )
    kind: Kind = "choice" if options else "math" if re.search(r"^[-\d]|\\", answer) else "phrase"
    return Item(
        id=row.text("id"),
        answer=answer,
        kind=row.values.get("kind") or kind,
        question=row.text("question"),
        context=row.text("context"),
        options=options,
        image=Media.from_file("image", folder / row.text("image")) if row.text("image") else None,
        audio=Media.from_file("audio", folder / row.text("audio")) if row.text("audio") else None,
        caption=row.text("caption"),
        transcript=row.text("transcript"),
        groups={column: row.text(column) for column in row.values if column not in KNOWN},
    )
