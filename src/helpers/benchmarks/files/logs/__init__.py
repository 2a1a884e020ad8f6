"""The saved logs of other harnesses, as the rows of an items file or of a responses file."""

from collections.abc import Mapping
from pathlib import Path

from helpers.benchmarks.files.key_cells import NO_KEY
from helpers.benchmarks.files.logs import inspect_ai, lm_eval
from helpers.benchmarks.files.logs.sample import UNEXPECTED, Log, Sample
from helpers.benchmarks.files.option_columns import key_parts, read_keys, read_options
from helpers.benchmarks.files.remarks import counted, listing, note, warn
from helpers.benchmarks.files.rows import Row
from helpers.errors import UserError

_HARNESSES = (inspect_ai, lm_eval)
Files = Mapping[Path, Mapping[str, str]]  # with the columns that each one's name gives


def log_items(files: Files) -> list[Row] | None:
    """None if these are neither logs nor folders of logs."""
    rows: dict[str, Row] = {}
    for sample in _samples(files):
        if sample.id not in rows or rows[sample.id].values["answer"] == NO_KEY:
            rows[sample.id] = sample.item_row()
    return list(rows.values()) or None


def log_responses(files: Files) -> list[Row] | None:
    return [row for sample in _samples(files) for row in sample.response_rows()] or None


def _samples(files: Files) -> list[Sample]:
    found = [
        (path, harness, fields)
        for given, fields in files.items()
        for path in (sorted(given.glob("**/*")) if given.is_dir() else [given])
        for harness in _HARNESSES
        if path.is_file() and harness.is_log(path)
    ]
    logs, refusals = [], []
    for path, harness, fields in found:
        try:
            logs.append((_sound(harness.read(path), path), fields))
        except UNEXPECTED as error:
            refusals.append(
                f"{path.name}: not laid out as the logs of {harness.NAME} that we know "
                f"({error}). Export id, model and response as a table."
            )
        except UserError as error:
            refusals.append(str(error))
    if refusals and not logs:
        raise UserError(refusals[0])
    named = [path for path in files if path.is_file()]
    tables = [p.name for p in named if p not in [f[0] for f in found] and p.suffix != ".json"]
    if logs and tables:
        warn(f"Only logs were read, not {listing(tables, 3)}. Give those an entry of their own.")
    for refusal in refusals:
        warn(f"Set aside, as 1 of {len(found)} logs: {refusal}")
    return _joined(logs)


def _sound(log: Log, path: Path) -> Log:
    """With those of its samples that can be read as items."""
    every, log.samples = log.samples, []
    for sample in every:
        with log.setting_aside((row := sample.item_row()).place):
            if options := read_options(row, []):
                read_keys([(row, key_parts(row, options), options)], None, "letters")
            elif not any(map(str.strip, map(str, sample.item["answer"]))):
                raise row.problem("it has no target.")
            row.prose("context")
            if not (row.text("question") or sample.item.get("image")):
                sample.item["question"] = f"(sample {sample.id})"
            log.samples.append(sample)
    if not log.samples and log.faults:
        raise ValueError(log.faults[0])
    if not log.samples:
        raise UserError(f"{path.name}: the log holds no samples. Run again with samples logged.")
    return log


def _joined(logs: list[tuple[Log, Mapping[str, str]]]) -> list[Sample]:
    """Of two runs of one model on one task, as after a retry, the later one stands."""
    several = len({log.task for log, _ in logs}) > 1
    questions: dict[str, Sample] = {}
    latest: dict[tuple[object, ...], tuple[str, Sample]] = {}
    replaced: list[str] = []
    for log, fields in logs:
        for sample in log.samples:
            if several:  # each task counts its own ids
                sample.id, sample.item["groups"] = f"{log.task}/{sample.id}", {"task": log.task}
            first = questions.setdefault(sample.id, sample)
            if first.item["question"] != sample.item["question"]:
                place = sample.item_row().place
                log.faults.append(f"{place}: {first.log} has another question under this id.")
                continue
            sample.responses = [{"model": log.model} | r | dict(fields) for r in sample.responses]
            key = (sample.id, log.model, sample.responses[0].get("repeat"), *fields.values())
            replaced += [f"{log.model} on {log.task}"] * (key in latest)
            if key not in latest or latest[key][0] <= log.date:
                latest[key] = log.date, sample
        said = f"{log.model} on {log.task}. The log's own count is {log.own_count() or 'missing'}."
        if any(sample.responses[0].get("verdict only") for sample in log.samples):
            said += " Our rules cannot grade this task, so the log's verdicts are used."
        note(f"{log.samples[0].log}: {said}")
        if log.faults:
            warn(f"Set aside: {counted(len(log.faults), 'sample')} of {log.task}. {log.faults[0]}")
    if replaced:
        warn(
            f"Set aside: {counted(len(replaced), 'sample')} that a later log answers again "
            f"({listing(replaced, 3)}). To keep both runs, give a path with {{condition}} in it."
        )
    return [sample for _, sample in latest.values()]
