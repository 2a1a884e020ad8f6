"""A user's table as rows of values, each with its place in the file."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers.errors import UserError


@dataclass(frozen=True)
class Row:
    place: str  # "items.csv row 14"
    values: dict[str, Any]

    def text(self, column: str) -> str:
        value = self.values.get(column)
        return "" if value is None else str(value).strip()


def read_rows(path: Path) -> list[Row]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{path}: cannot be read: {error}") from None
    if path.suffix == ".jsonl":
        records = [
            (n, json.loads(line)) for n, line in enumerate(text.split("\n"), 1) if line.strip()
        ]
    elif path.suffix == ".json":
        records = list(enumerate(json.loads(text), 1))
    else:
        reader = csv.DictReader(io.StringIO(text), delimiter="\t" if path.suffix == ".tsv" else ",")
        records = list(enumerate(reader, 2))
    return [Row(f"{path.name} row {number}", values) for number, values in records]
