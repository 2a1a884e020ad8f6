"""The saved logs of other harnesses, as the rows of an items file or of a responses file."""

from collections.abc import Iterator
from pathlib import Path

from helpers.benchmarks.files.logs import inspect_ai, lm_eval
from helpers.benchmarks.files.logs.sample import Sample
from helpers.benchmarks.files.rows import Row
from helpers.errors import UserError
from helpers.workspace import declare_input

_HARNESSES = (inspect_ai, lm_eval)


def log_items(path: Path) -> list[Row] | None:
    """None if `path` is neither a log nor a folder of logs."""
    if (samples := _samples(path)) is None:
        return None
    rows: dict[str, Row] = {}
    for sample in samples:
        first = rows.setdefault(sample.id, sample.item_row())
        if first.values["question"] != sample.item["question"]:
            raise sample.item_row().problem(
                f"{first.place} has another question under this id. Name one log as the items."
            )
    return list(rows.values())


def log_responses(path: Path) -> Iterator[Row] | None:
    if (samples := _samples(path)) is None:
        return None
    return (row for sample in samples for row in sample.response_rows())


def _samples(path: Path) -> list[Sample] | None:
    declare_input(path)
    paths = sorted(path.glob("**/*")) if path.is_dir() else [path]
    logs = [(p, h) for p in paths if p.is_file() for h in _HARNESSES if h.is_log(p)]
    if not logs and path.is_dir():
        raise UserError(f"{path}: the folder holds no log of Inspect or lm-eval. Name a file.")
    samples: list[Sample] = []
    for log, harness in logs:
        try:
            samples += harness.samples(log)
        except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
            raise UserError(
                f"{log.name}: not laid out as the logs of {harness.NAME} that we know "
                f"({type(error).__name__}: {error}). Export id, model and response as a table."
            ) from None
    if logs and not samples:
        raise UserError(f"{path.name}: the log holds no samples. Run again with samples logged.")
    if len({sample.task for sample in samples}) > 1:  # each task counts its own ids
        for sample in samples:
            sample.id = f"{sample.task}/{sample.id}"
            sample.item["task"] = sample.task
    return samples if logs else None
