"""What people say about items: their own answers, and tags for skills and reasoning type."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.collected_answers import NO_ANSWER as NO_ANSWER
from helpers.benchmarks.files.collected_answers import as_shown, person_key
from helpers.errors import UserError
from helpers.records import Item
from helpers.review.labels.journal import append_own, records
from helpers.workspace import Workspace


def save_answer(
    workspace: Workspace,
    benchmark: str,
    id: str,
    person: str,
    response: str,
    item: Item | None = None,
) -> None:
    """With `item`, the answer is tied to its content. An empty response withdraws an answer."""
    record = {"id": id, "person": person, "response": response} | (as_shown(item) if item else {})
    append_own(_folder(workspace, "humans", benchmark), "person", record)


def answers_of(workspace: Workspace, benchmark: str, person: str) -> dict[str, str]:
    """The person's latest response as it was given, by id."""
    lines = _lines(_folder(workspace, "humans", benchmark), "person", person)
    return {line.get("id", ""): line.get("response", "") for line in lines}


def save_tag(
    workspace: Workspace, benchmark: str, id: str, labeller: str, field: str, value: str
) -> None:
    record = {"id": id, "labeller": labeller, "field": field, "value": value}
    append_own(_folder(workspace, "tags", benchmark), "labeller", record)


def tags_of(workspace: Workspace, benchmark: str, labeller: str, field: str) -> dict[str, str]:
    """The labeller's latest value of `field`, by id. An empty value withdraws a tag."""
    lines = _lines(_folder(workspace, "tags", benchmark), "labeller", labeller)
    return {ln.get("id", ""): ln.get("value", "") for ln in lines if ln.get("field") == field}


def names_a_folder(benchmark: str) -> bool:
    path = Path(benchmark)
    return not (path.is_absolute() or ".." in path.parts or len(benchmark.encode()) > 255)


def _folder(workspace: Workspace, kind: str, benchmark: str) -> Path:
    if not names_a_folder(benchmark):
        raise UserError(f'"{benchmark}" cannot name a folder. Rename the benchmark in the study.')
    return workspace.labels / kind / benchmark


def _lines(folder: Path, column: str, name: str) -> Iterator[dict[str, Any]]:
    for path in filter(Path.is_file, sorted(folder.glob("*.jsonl"))):
        for _, line in records(path):
            if person_key(str(line.get(column))) == person_key(name):
                yield {key: str(value) for key, value in line.items()}
