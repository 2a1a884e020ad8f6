"""What people say about items: their own answers, and tags for skills and reasoning type."""

from pathlib import Path

from helpers.errors import UserError
from helpers.review.labels.journal import append, journal_path, records
from helpers.workspace import Workspace

NO_ANSWER = "?"  # scored as not correct: leaving hard items out would flatter people


def save_answer(workspace: Workspace, benchmark: str, id: str, person: str, response: str) -> None:
    path = _path(workspace, "humans", benchmark, person)
    append(path, {"id": id, "person": person, "response": response})


def answers_of(workspace: Workspace, benchmark: str, person: str) -> dict[str, str]:
    """The person's latest response, by id."""
    lines = _lines(_path(workspace, "humans", benchmark, person), "person", person)
    return {line.get("id", ""): line.get("response", "") for line in lines}


def save_tag(
    workspace: Workspace, benchmark: str, id: str, labeller: str, field: str, value: str
) -> None:
    path = _path(workspace, "tags", benchmark, labeller)
    append(path, {"id": id, "labeller": labeller, "field": field, "value": value})


def tags_of(workspace: Workspace, benchmark: str, labeller: str, field: str) -> dict[str, str]:
    """The labeller's latest value of `field`, by id. An empty value withdraws a tag."""
    lines = _lines(_path(workspace, "tags", benchmark, labeller), "labeller", labeller)
    return {ln.get("id", ""): ln.get("value", "") for ln in lines if ln.get("field") == field}


def _path(workspace: Workspace, kind: str, benchmark: str, person: str) -> Path:
    if Path(benchmark).is_absolute() or ".." in Path(benchmark).parts:
        raise UserError(f'"{benchmark}" cannot name a folder. Rename the benchmark in the study.')
    return journal_path(workspace.labels / kind / benchmark, person)


def _lines(path: Path, column: str, name: str) -> list[dict[str, str]]:
    # Where file names ignore case, "Ann" and "ann" share a file.
    found = records(path) if path.is_file() else iter(())
    return [
        {key: str(value) for key, value in line.items()}
        for _, line in found
        if line.get(column) == name
    ]
