"""Inspect's logs: a .eval archive or one .json document."""

import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.json_records import document, parse
from helpers.benchmarks.files.key_cells import looks_like_maths
from helpers.benchmarks.files.logs.sample import Log, Sample, groupings
from helpers.benchmarks.files.option_columns import Letters
from helpers.benchmarks.files.rows import number
from helpers.errors import UserError
from helpers.records import LETTERS

NAME = "Inspect"
_VALUES = {"c": 1.0, "p": 0.5, "i": 0.0, "n": 0.0, "true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_INPUT_TOKENS = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
_MATCHING = ("match", "choice", "includes", "exact", "answer", "pattern", "f1")  # a reply to a key


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        opening = re.match(rb'\s*\{\s*"version":[^{]*"eval":\s*\{', file.read(500))
    return path.suffix.lower() == ".eval" or bool(opening)


def read(path: Path) -> Log:
    if path.suffix.lower() == ".eval":
        entries = _archive(path)
        header = parse(*next(entries))
    else:
        header = document(path, "utf-8")
        entries = iter(header.get("samples") or [])
    run = header["eval"]
    log = Log(run.get("task", ""), run.get("model", ""), run.get("created", ""))
    for entry in entries:
        with log.setting_aside(path.name):
            entry = parse(*entry) if isinstance(entry, tuple) else entry
            with log.setting_aside(f"{path.name} sample {entry.get('id')}"):
                log.samples.append(_sample(path.name, log, entry))
    # An archive lists samples as they finished.
    order = {str(id_): at for at, id_ in enumerate(run["dataset"].get("sample_ids") or [])}
    log.samples.sort(key=lambda s: (order.get(s.id, 0), s.responses[0]["repeat"]))
    if log.scores and not _rules_can_grade(log):
        for sample in log.samples:
            sample.leave_to_the_log()
    return log


def samples(path: Path) -> list[Sample]:
    return read(path).samples


def _rules_can_grade(log: Log) -> bool:
    """Not where the target is code, a rubric or nothing, as under most scorers of a task's own."""
    scorer = next(iter(log.scores)).rpartition("/")[2]
    fitting = 0
    for sample in log.samples:
        target = sample.item["answer"]
        keys = target if isinstance(target, list) else [target]
        is_plain = "```" not in sample.responses[0]["response"] and all(
            looks_like_maths(key) and not re.search(r"\n|==|return ", key) for key in keys
        )
        fitting += any(keys) and bool(sample.item["options"] or scorer in _MATCHING or is_plain)
    return fitting > 0.8 * len(log.samples) or (fitting > 0 and scorer in _MATCHING)


def _scores(entry: dict[str, Any]) -> dict[str, float]:
    """Each scorer's value, as Inspect's own metrics read it."""
    found = {}
    for scorer, score in (entry.get("scores") or {}).items():
        value = score.get("value")
        for part, inner in value.items() if isinstance(value, dict) else [("", value)]:
            if (amount := _VALUES.get(str(inner).lower(), number(str(inner)))) is not None:
                found[f"{scorer} {part}".strip()] = amount
    return found


def _archive(path: Path) -> Iterator[Any]:
    """The text and the place of the header, and then of each sample."""
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            names = dict.fromkeys(archive.namelist())  # a sample that was retried is there twice
            header = "header.json" if "header.json" in names else "_journal/start.json"
            for name in [header, *(n for n in names if re.fullmatch(r"samples/.+\.json", n))]:
                size, place = archive.getinfo(name).file_size, f"{path.name} {name}"
                remedy = "Export the responses as a table."
                limits.check(size, limits.WHOLE_BYTES, "unpacked bytes", place, remedy)
                yield archive.read(name).decode(), place
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(
            f"{path.name}: not a readable Inspect log ({error}). Copy it again after the run."
        ) from None


def _sample(name: str, log: Log, entry: dict[str, Any]) -> Sample:
    def parts(content: Any, kind: str) -> list[str]:
        listed = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
        values = [part[kind] for part in listed if part["type"] == kind]
        attached = entry.get("attachments") or {}
        return [attached.get(value.removeprefix("attachment://"), value) for value in values]

    def text(content: Any, kind: str = "text") -> str:
        return "\n".join(parts(content, kind))

    asked = entry["input"]
    if not isinstance(asked, str):
        asked = [message for message in asked if message["role"] == "user"][-1]["content"]
    target, options, images = entry["target"], entry.get("choices"), parts(asked, "image")
    letters = sorted(target) if isinstance(target, list) else re.split(r"[ ,]+", target)
    if options and all(letter in tuple(LETTERS[: len(options)]) for letter in letters):
        target = Letters("+".join(letters))
    item = {
        "question": text(asked),
        "options": options,
        "answer": target,
        "image": images if len(images) > 1 else next(iter(images), None),
        "audio": next(iter(parts(asked, "audio")), None),
        "metadata": groupings(entry.get("metadata") or {}),
    }
    output, usage = entry["output"], entry["output"].get("usage") or {}
    choice: Any = next(iter(output.get("choices") or []), {"message": {"content": ""}})
    calls = choice["message"].get("tool_calls") or []
    submitted = [str(c["arguments"].get("answer", "")) for c in calls if c["function"] == "submit"]
    messages = entry.get("messages") or []
    prompt = messages[:-1] if messages and messages[-1]["role"] == "assistant" else messages
    scores = _scores(entry)
    score = scores.get(next(iter(log.scores or scores), ""))
    # Inspect counts the tokens that were cached apart from the others.
    read = [usage[n] for n in _INPUT_TOKENS if usage.get(n) is not None]
    # A limit that ended the sample before any reply is the model's failure, not the endpoint's.
    finish = choice.get("stop_reason") or ("length" if entry.get("limit") else "")
    # An agent's last message is a call of its submit tool.
    said = output.get("completion") or "".join(submitted) or choice["message"]["content"]
    response = {
        "response": text(said),
        "reasoning": text(choice["message"]["content"], "reasoning"),
        "repeat": entry["epoch"] - 1,
        "finish_reason": finish,
        "error": (entry.get("error") or {}).get("message", "")[-300:],
        "prompt": [{"role": m["role"], "content": text(m["content"])} for m in prompt],
        "is_correct": None if score is None else score == 1,
        "input_tokens": sum(read) if read else None,
        "output_tokens": usage.get("output_tokens"),
        "shown options": entry.get("choices") or (),
    }
    sample = Sample(name, log.task, str(entry["id"]), item, [response])
    for scorer, value in scores.items():
        log.scores.setdefault(scorer, []).append(value)
    return sample
