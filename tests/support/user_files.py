"""Writing small files and reading them as a study would."""

import csv
import io

import openpyxl

from helpers.benchmarks.files.items_file import read_items
from helpers.benchmarks.files.responses_file import read_responses
from helpers.study import BenchmarkSpec, ResponsesSpec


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
