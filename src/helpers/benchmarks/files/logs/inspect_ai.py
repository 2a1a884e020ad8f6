"""Inspect's logs: a .eval archive or one .json document."""

import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.json_records import document, parse
from helpers.benchmarks.files.logs.sample import Sample, groupings
from helpers.errors import UserError

NAME = "Inspect"
_VERDICTS: dict[str, bool] = {"C": True, "I": False, "N": False, "1": True, "0": False}


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        opening = re.match(rb'\s*\{\s*"version":[^{]*"eval":\s*\{', file.read(500))
    return path.suffix.lower() == ".eval" or bool(opening)


def samples(path: Path) -> list[Sample]:
    if path.suffix.lower() == ".eval":
        entries = _archive(path)
        header = next(entries)
    else:
        header = document(path, "utf-8")
        entries = iter(header.get("samples") or [])
    run = header["eval"]
    found = [_sample(path.name, run["task"], run["model"], entry) for entry in entries]
    # An archive lists samples as they finished.
    order = {str(id_): at for at, id_ in enumerate(run["dataset"].get("sample_ids") or [])}
    return sorted(found, key=lambda s: (order.get(s.id, 0), s.responses[0]["repeat"]))


def _archive(path: Path) -> Iterator[Any]:
    """The header, then each sample."""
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
                if archive.getinfo(name).file_size > limits.WHOLE_BYTES:
                    raise UserError(
                        f"{path.name}: {name} unpacks to more than the limit of "
                        f"{limits.WHOLE_BYTES:,} bytes. Export the responses as a table."
                    )
                yield parse(archive.read(name).decode(), f"{path.name} {name}")
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(
            f"{path.name}: not a readable Inspect log ({error}). Copy it again after the run."
        ) from None


def _sample(log: str, task: str, model: str, entry: dict[str, Any]) -> Sample:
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
    item = {
        "question": text(asked),
        "options": entry.get("choices"),
        "answer": entry["target"],
        "image": next(iter(parts(asked, "image")), None),
        "audio": next(iter(parts(asked, "audio")), None),
        "groups": groupings(entry.get("metadata") or {}),
    }
    output, usage = entry["output"], entry["output"].get("usage") or {}
    choice = next(iter(output.get("choices") or []), {"message": {"content": ""}})
    messages = entry.get("messages") or []
    prompt = messages[:-1] if messages and messages[-1]["role"] == "assistant" else messages
    score = next((given.get("value") for given in (entry.get("scores") or {}).values()), None)
    # A limit that ended the sample before any reply is the model's failure, not the endpoint's.
    finish = choice.get("stop_reason") or ("length" if entry.get("limit") else "")
    response = {
        "model": model,
        "response": text(choice["message"]["content"]),
        "reasoning": text(choice["message"]["content"], "reasoning"),
        "repeat": entry["epoch"] - 1,
        "finish_reason": finish,
        "error": (entry.get("error") or {}).get("message", "")[-300:],
        "prompt": [{"role": m["role"], "content": text(m["content"])} for m in prompt],
        "published": _VERDICTS.get(str(score).removesuffix(".0")),
        "input_tokens": usage.get("input_tokens"),
        "output_tokens": usage.get("output_tokens"),
        "shown options": entry.get("choices") or (),
    }
    return Sample(log, task, str(entry["id"]), item, [response])
