"""The samples_TASK_DATE.jsonl that lm-eval writes with --log_samples."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product, takewhile
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.grids import lines_of
from helpers.benchmarks.files.json_records import document, parse
from helpers.benchmarks.files.key_cells import NO_KEY
from helpers.benchmarks.files.logs.sample import UNEXPECTED, Log, Sample, groupings
from helpers.benchmarks.files.option_columns import Letters
from helpers.benchmarks.files.rows import unpacked
from helpers.errors import UserError
from helpers.records import LETTERS
from helpers.workspace import declare_input

NAME = "lm-eval"
Entry = dict[str, Any]

_FILE = re.compile(r"samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)")
_QUESTIONS = ("question", "problem", "query", "input", "sentence")
_KEYS = ("answer", "label", "gold", "answer_right_ending")
_PASSAGES = ("passage", "context", "story", "premise", "hypothesis", "hint")
_NOT_GROUPS = {"id", "target", "solution", "answerKey", *_KEYS, *_QUESTIONS, *_PASSAGES}
_MATCHING = ("acc", "exact_match", "em", "acc_norm", "math_verify")  # of a reply with a key


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb'\{"doc_id": ?\d+, ?"doc": ?\{', file.read(100)))


def read(path: Path) -> Log:
    named = _FILE.fullmatch(path.stem)
    task, date = named.groups() if named else (path.stem, "")
    log = Log(task, _model(path, date), date)
    every = list(_entries(path, log))
    # Each filter lists the same replies again.
    entries = sorted({e["doc_id"]: e for e in reversed(every)}.values(), key=lambda e: e["doc_id"])
    log.scores = _own_scores(every)
    given = [name for name in _metrics(every) if name not in ("f1", "bypass")]  # no verdicts
    metric = next((m for m in given if all(e.get(m, 0) in (0, 1) for e in entries)), "")
    own_ids = {str(entry["doc"].get("id", "")) for entry in entries} - {""}
    choosing: list[tuple[Sample, Entry]] = []
    for entry in entries:
        id_ = str(entry["doc"]["id"] if len(own_ids) == len(entries) else entry["doc_id"])
        with log.setting_aside(f"{path.name} sample {id_}"):
            log.samples.append(sample := Sample(path.name, task, id_, *_sample(entry, metric)))
            if "answer" not in sample.item:
                choosing.append((sample, entry))
            elif sample.item["answer"] == NO_KEY or (given and not {*given} & {*_MATCHING}):
                sample.leave_to_the_log()
    if not metric and log.samples and log.samples[0].item.get("answer") == NO_KEY:
        raise UserError(
            f"{path.name}: {task} is measured by {', '.join(given) or 'nothing'}, which does not "
            "say whether a reply is right. Leave it out."
        )
    _find_keys(choosing, metric, log)
    return log


def samples(path: Path) -> list[Sample]:
    return read(path).samples


def _metrics(entries: list[Entry]) -> list[str]:
    names = dict.fromkeys([*_MATCHING, *(m for entry in entries for m in entry.get("metrics", []))])
    return [name for name in names if any(name in entry for entry in entries)]


def _own_scores(entries: list[Entry]) -> dict[str, list[float]]:
    scores = defaultdict(list)
    is_filtered = len({entry.get("filter") for entry in entries}) > 1
    for metric, entry in product(_metrics(entries), entries):
        if isinstance(value := entry.get(metric), int | float) and metric != "bypass":
            scores[f"{metric} ({entry.get('filter')})" if is_filtered else metric].append(value)
    return dict(scores)


def _entries(path: Path, log: Log) -> Iterator[Entry]:
    with path.open(encoding="utf-8", errors="replace") as file:
        for number, line in enumerate(lines_of(file, path.name), 1):
            if line.strip():
                with log.setting_aside(f"{path.name} line {number}"):
                    entry = parse(line, path.name, number)
                    yield entry | {"doc_id": int(entry["doc_id"]), "doc": dict(entry["doc"])}


def _model(path: Path, date: str) -> str:
    """From the results file of the same run, or else from the folder that lm-eval names for it."""
    folder = path.resolve().parent
    declare_input(results := folder / f"results_{date}.json")
    if results.is_file() and (name := document(results, "utf-8").get("model_name")):
        return str(name)
    return folder.name.replace("__", "/")


def _sample(entry: Entry, metric: str) -> tuple[Entry, list[Entry]]:
    doc, requests = entry["doc"], entry["arguments"]
    requests = [list(r.values()) for r in requests.values()] if type(requests) is dict else requests
    prompt, verdict = _prompt(requests[0][0]), entry.get(metric)
    own = doc.get("choices") or doc.get("options")
    question = next((doc[name] for name in _QUESTIONS if isinstance(doc.get(name), str)), None)
    item = {
        "question": question or prompt[-1]["content"],
        "context": next((doc[n] for n in ("passage", "context") if type(doc.get(n)) is str), None),
        "metadata": groupings({name: v for name, v in doc.items() if name not in _NOT_GROUPS}),
    }
    # Requests without a context only serve to normalise the others.
    asked = [at for at, request in enumerate(requests) if request[0] != ""] or range(len(requests))
    if len(requests[0]) > 1 and isinstance(requests[0][1], dict):  # the settings for generating
        item |= _generated_key(entry, own)
        texts = entry["resps"][0]
    elif len(requests) == 1 or len(asked) > len(LETTERS):  # the likelihoods are of no choice
        item["answer"], texts = NO_KEY, [""]
    else:
        scores = [score for _, score in zip(requests, entry["resps"], strict=True)]
        options = [requests[at][1].removeprefix(" ") for at in asked]
        likelihoods = [float(scores[at][0][0]) for at in asked]
        if metric == "acc_norm":
            likelihoods = [p / max(1, len(o)) for p, o in zip(likelihoods, options, strict=True)]
        if len(set(contexts := [str(requests[at][0]) for at in asked])) > 1:  # Winogrande
            shared = _shared_opening(contexts)
            options = [context.removeprefix(shared) for context in contexts]
            item["question"] = question or f"{shared}_{requests[asked[0]][1]}"
        entry["continuations"] = options = list(map(_shown, options))
        entry["chosen"] = likelihoods.index(max(likelihoods))
        if all(option.strip("().") in tuple(LETTERS) for option in options):
            own = own.get("text") if isinstance(own, dict) else own
            options = own if isinstance(own, list) and len(own) == len(options) else options
        item["options"], texts = list(map(_shown, options)), [LETTERS[entry["chosen"]]]
    return item, [
        {"response": text, "repeat": at, "is_correct": None if at else verdict, "prompt": prompt}
        for at, text in enumerate(texts)
    ]


def _shown(option: object) -> str:
    return str(option).strip() or "(nothing)"


def _shared_opening(texts: list[str]) -> str:
    """In whole words."""
    words = zip(*(re.findall(r"\S*\s", text) for text in texts), strict=False)
    return "".join(same[0] for same in takewhile(lambda column: len({*column}) == 1, words))


def _generated_key(entry: Entry, options: Any) -> Entry:
    doc, target = entry["doc"], str(entry["target"]).strip()
    if isinstance(doc.get("answer"), dict) and target == ",".join(doc["answer"]):  # DROP
        return {"answer": [", ".join(spans) for spans in doc["answers"]]}
    listed = unpacked(target)
    is_list = isinstance(listed, list) and {*map(type, listed)} == {str}
    if is_list and target not in doc.values():  # else the key itself is written as a list
        return {"answer": listed, "options": options}
    if isinstance(options, list) and target not in options and target.isdecimal():
        return {"answer": Letters(LETTERS[int(target)]), "options": options}
    is_letter = options and re.fullmatch(r"\(?[A-Z]\)?", target)
    key = Letters(target.strip("()")) if is_letter else target or NO_KEY
    return {"answer": key, "options": options}


def _find_keys(choosing: list[tuple[Sample, Entry]], metric: str, log: Log) -> None:
    """A task's target need not be its key. Take the first reading that gives the log's verdicts."""

    def labelled(entry: Entry) -> list[int]:  # TruthfulQA's target is always 0
        fields = [v for v in entry["doc"].values() if isinstance(v, dict) and "labels" in v]
        fields.sort(key=lambda field: list(map(_shown, field["choices"])) != entry["continuations"])
        labels = fields[0]["labels"]
        return [at for at, label in enumerate(labels) if label]

    def listed(value: Any) -> list[Any]:
        return value if isinstance(value := unpacked(value), list) else [value]

    def in_field(name: str, base: int) -> Callable[[Entry], list[int]]:
        return lambda entry: [int(at) - base for at in listed(entry["doc"][name])]

    def by_verdict(entry: Entry) -> list[int]:  # of two options, a wrong choice shows the key
        key = entry["chosen"] if entry[metric] else 1 - entry["chosen"]
        return [key] if len(entry["continuations"]) == 2 else []

    readings: list[Callable[[Entry], list[int]]] = [
        labelled,
        lambda entry: [int(at) for at in listed(entry["target"])],
        lambda entry: [entry["continuations"].index(str(entry["target"]).strip())],
        *(in_field(name, base) for name in _KEYS for base in (0, 1)),
        by_verdict,
    ]
    tried = ([_key(reading, entry, metric) for _, entry in choosing] for reading in readings)
    keys = max(tried, key=lambda keys: sum(map(bool, keys)))
    # A few samples without a key are faults of their own. Many mean that we misread the task.
    # Under exact_match the continuations are all right, and the test is greedy decoding.
    is_known = sum(map(bool, keys)) >= 0.75 * len(keys) and metric != "exact_match"
    for (sample, _), key in zip(choosing, keys, strict=True):
        sample.item["answer"] = Letters(key)
        if not is_known:
            sample.leave_to_the_log()
        elif not key:
            log.samples.remove(sample)
            log.faults.append(f"{sample.item_row().place}: its target is not among its options.")


def _key(reading: Callable[[Entry], list[int]], entry: Entry, metric: str) -> str:
    try:
        right = reading(entry)
    except UNEXPECTED:
        return ""
    agrees = metric not in entry or (entry["chosen"] in right) == bool(entry[metric])
    fits = all(0 <= at < len(entry["continuations"]) for at in right)
    return "/".join(LETTERS[at] for at in right) if agrees and fits else ""


def _prompt(argument: Any) -> list[Entry]:
    """A chat is logged as JSON inside a list."""
    if isinstance(argument, list):
        return list(json.loads(argument[0]))
    return [{"role": "user", "content": argument}]
