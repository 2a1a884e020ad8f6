"""What every harness's log comes down to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from helpers.benchmarks.files.key_cells import NO_KEY
from helpers.benchmarks.files.rows import Row, Source
from helpers.errors import UserError

UNEXPECTED = (KeyError, IndexError, TypeError, AttributeError, ValueError)  # from a strange layout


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

    def leave_to_the_log(self) -> None:
        """For a task that rules cannot grade, such as one whose key is a set of tests."""
        self.item |= {"answer": NO_KEY, "options": None, "kind": "phrase"}
        for response in self.responses:
            response["verdict only"] = True

    def _row(self, values: dict[str, Any]) -> Row:
        source = Source(f"{self.log} sample", typed=True, logged=True)
        return Row(source, self.id, values | {"id": self.id})


@dataclass
class Log:
    task: str
    model: str
    date: str = ""
    samples: list[Sample] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # one for each sample that cannot be read
    scores: dict[str, list[float]] = field(default_factory=dict)  # its own, the first being used

    @contextmanager
    def setting_aside(self, place: str) -> Iterator[None]:
        """A sample that cannot be read is counted, and does not refuse the log."""
        try:
            yield
        except UserError as error:
            self.faults.append(str(error))
        except UNEXPECTED as error:
            self.faults.append(f"{place}: {type(error).__name__}: {error}")

    def own_count(self) -> str:
        return ", ".join(
            f"{sum(values):,.0f} of {len(values):,} by {name}"
            if {*values} <= {0, 1}
            else f"a mean of {sum(values) / len(values):.3f} by {name} (not a count)"
            for name, values in self.scores.items()
            if values
        )


def groupings(fields: dict[str, Any]) -> dict[str, Any]:
    """Of a sample's other fields, those short enough to name a group."""
    return {
        name: value
        for name, value in fields.items()
        if (isinstance(value, str | int) and len(str(value)) <= 60) or name == "skills"
    }
