"""The samples_TASK_DATE.jsonl that lm-eval writes with --log_samples."""

import json
import re
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.json_records import document, json_records
from helpers.benchmarks.files.logs.sample import Sample, groupings
from helpers.errors import UserError
from helpers.records import LETTERS
from helpers.workspace import declare_input

NAME = "lm-eval"
_FILE = re.compile(r"samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)")
_QUESTIONS = ("question", "problem", "query", "input")
_NOT_GROUPS = {"id", "answer", "label", "target", "gold", "solution", *_QUESTIONS}


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb'\{"doc_id": ?\d+, ?"doc": ?\{', file.read(100)))


def samples(path: Path) -> list[Sample]:
    named = _FILE.fullmatch(path.stem)
    task, date = named.groups() if named else (path.stem, "")
    model = _model(path, date)
    entries: dict[int, dict[str, Any]] = {}
    for _, entry in json_records(path, "utf-8", None)[1]:
        entries.setdefault(entry["doc_id"], entry)  # each filter lists the same replies again
    own_ids = {str(entry["doc"].get("id", "")) for entry in entries.values()} - {""}
    found = []
    for position, entry in sorted(entries.items()):
        item, responses = _sample(entry, path)
        id_ = str(entry["doc"]["id"] if len(own_ids) == len(entries) else position)
        found.append(Sample(path.name, task, id_, item, [r | {"model": model} for r in responses]))
    return found


def _model(path: Path, date: str) -> str:
    """From the results file of the same run, or else from the folder that lm-eval names for it."""
    folder = path.resolve().parent
    declare_input(results := folder / f"results_{date}.json")
    if results.is_file() and (name := document(results, "utf-8").get("model_name")):
        return str(name)
    return folder.name.replace("__", "/")


def _sample(entry: dict[str, Any], path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    doc, requests = entry["doc"], entry["arguments"]
    requests = (
        [list(r.values()) for r in requests.values()] if isinstance(requests, dict) else requests
    )
    prompt = _prompt(requests[0][0])
    own = doc.get("choices") or doc.get("options")
    target = str(entry["target"]).strip()
    verdict = next((entry[m] for m in ("acc", "exact_match") if entry.get(m) in (0, 1)), None)
    if isinstance(entry["resps"][0][0], str):
        options, target = own, target.rpartition("#### ")[2]  # a worked solution ends in the key
        responses = [
            {"response": text, "repeat": repeat, "published": None if repeat else verdict}
            for repeat, text in enumerate(entry["resps"][0])
        ]
    else:
        # Requests without a context only serve to normalise the others.
        scored = [(r, s) for r, s in zip(requests, entry["resps"], strict=True) if r[0] != ""]
        if not 2 <= len(scored) <= len(LETTERS):
            raise UserError(
                f"{path.name}: this task scores {len(scored)} continuation(s) an item. Tasks can "
                f"be read that generate text, or that choose among 2 to {len(LETTERS)} options."
            )
        options = [request[1].strip() for request, _ in scored]
        if target.isdecimal() and int(target) < len(options):
            target = LETTERS[int(target)]
        if all(option.strip("()") in tuple(LETTERS) for option in options):
            options = own or options
        likelihoods = [float(score[0][0]) for _, score in scored]
        likeliest = LETTERS[likelihoods.index(max(likelihoods))]
        responses = [{"response": likeliest, "published": verdict}]
    question = next((doc[name] for name in _QUESTIONS if isinstance(doc.get(name), str)), None)
    item = {
        "question": question or prompt[-1]["content"],
        "context": next((doc[name] for name in ("passage", "context") if name in doc), None),
        "options": options,
        "answer": target,
        "groups": groupings({name: v for name, v in doc.items() if name not in _NOT_GROUPS}),
    }
    return item, [response | {"prompt": prompt} for response in responses]


def _prompt(argument: Any) -> list[dict[str, Any]]:
    """A chat is logged as JSON inside a list."""
    if isinstance(argument, list):
        return list(json.loads(argument[0]))
    return [{"role": "user", "content": argument}]
