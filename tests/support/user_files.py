"""Writing small files and reading them as a study would."""

import csv
import io
import json

import openpyxl
import pandas as pd

from helpers.benchmarks import load_benchmarks, read_pair
from helpers.benchmarks.files.items_file import read_items
from helpers.benchmarks.files.responses_file import read_responses
from helpers.scoring.frames import score_replies
from helpers.study import BenchmarkSpec, ResponsesSpec, load_study
from helpers.workspace import Workspace


def save(folder, content, name="items.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def as_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def benchmark_of(path, **keys):
    return read_items(BenchmarkSpec(name="mine", path=path, **keys))


def items_of(path, **keys):
    return benchmark_of(path, **keys).items


def replies_of(path, benchmark, **keys):
    return read_responses(ResponsesSpec(benchmark="mine", path=path, **keys), benchmark)


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def verdicts(items, responses):
    """Of one reply to each item, which count from 1."""
    frame = pd.DataFrame({"response": list(responses), "model": "m"})
    benchmark = read_pair(items, frame.assign(id=range(1, len(frame) + 1)))
    return list(score_replies({benchmark.name: benchmark}, benchmark.published)["correct"])


def study_of(folder, items, *responses, **keys):
    """The one benchmark of a study with these entries, as it is loaded."""
    entries = {"responses": [{"benchmark": "mine"} | entry for entry in responses]}
    study = {"benchmarks": [{"name": "mine"} | items]} | entries | keys
    path = save(folder, json.dumps(study), "study.yaml")
    return load_benchmarks(load_study(path), Workspace(folder)).benchmarks["mine"]
