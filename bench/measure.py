"""Timing a whole process, and what the benchmarks of the runner share."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import yaml

from helpers.errors import UserError


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the process and all its children together
    output: str


def measure(command: Sequence[object], folder: Path, **variables: str) -> Measured:
    # Without cached bytecode, every program would be timed on compiling its imports.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    before, started, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=environment | variables, stdout=log, stderr=log
        )
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.Error):
                family = [watched, *watched.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        seconds, after = time.perf_counter() - started, os.times()
        log.seek(0)
        output = log.read().decode(errors="replace")
    if process.returncode:
        raise UserError(f"{' '.join(map(str, command))} failed:\n{output[-2000:]}")
    return Measured(seconds, sum(after[2:4]) - sum(before[2:4]), peak / 1e6, output)


def reasonbook(verb: str, folder: Path) -> Measured:
    return measure([sys.executable, "-m", "helpers", verb, "study.yaml", "--out", "out"], folder)


def write_study(folder: Path, items: Iterable[dict[str, Any]], **study: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = list(items)
    with (folder / "items.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    content = {"benchmarks": [{"name": "sums", "path": "items.csv"}], **study}
    (folder / "study.yaml").write_text(yaml.safe_dump(content), encoding="utf-8")


def sum_item(number: int) -> dict[str, Any]:
    total = number + number % 97
    options = {letter: total + at - number % 4 for at, letter in enumerate("ABCD")}
    question = f"What is {number} + {number % 97}?"
    return {"id": f"q{number}", "question": question, **options, "answer": "ABCD"[number % 4]}


def stored_lines(folder: Path) -> int:
    files = (folder / "out" / "data" / "replies").glob("*.jsonl")
    return sum(b'"error"' not in line for file in files for line in file.read_bytes().splitlines())


def verdict(goal: str, holds: bool) -> int:
    print(f"Goal, {goal}: {'met' if holds else 'NOT MET'}")
    return int(not holds)
