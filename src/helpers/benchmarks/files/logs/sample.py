"""What every harness's log comes down to."""

from dataclasses import dataclass
from typing import Any

from helpers.benchmarks.files.rows import Row, Source


@dataclass
class Sample:
    log: str
    task: str
    id: str
    item: dict[str, Any]  # by the columns of an items file
    responses: list[dict[str, Any]]  # by the columns of a responses file

    def item_row(self) -> Row:
        return self._row(self.item)

    def response_rows(self) -> list[Row]:
        return list(map(self._row, self.responses))

    def _row(self, values: dict[str, Any]) -> Row:
        return Row(Source(f"{self.log} sample", typed=True), self.id, values | {"id": self.id})


def groupings(fields: dict[str, Any]) -> dict[str, Any]:
    """Of a sample's other fields, those short enough to name a group."""
    return {
        name: value
        for name, value in fields.items()
        if isinstance(value, str | int) and len(str(value)) <= 60
    }
