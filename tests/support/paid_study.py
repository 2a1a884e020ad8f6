"""A small study against a loopback endpoint, for the tests of the runner."""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

from helpers.cli import main
from helpers.models.calls import Call
from helpers.models.runner import Runner
from helpers.records import user
from helpers.study import Study
from helpers.workspace import Workspace

PRICED = {"input_price": 1.0, "output_price": 10.0}  # $0.0002 a call of the fake endpoint


def number(request):
    return int(re.search(r"Question (\d+)", request.text)[1])


def by_number(request):
    """A model that is right on two items in three."""
    return f"Answer: {'AAB'[number(request) % 3]}"


def questions(count, **settings):
    return [Call((user(f"Question {n}"),), "b", str(n), "base", **settings) for n in range(count)]


def open_runner(folder, url, study=None, **model):
    entry = {"name": "m", "model": "m", "base_url": url, **model}
    study = Study.model_validate({"models": [entry], "use_recordings": False, **(study or {})})
    return Runner(study, Workspace(folder)), study.models[0]


def ask(folder, url, calls=1, study=None, **model):
    runner, spec = open_runner(folder, url, study, **model)
    try:
        calls = questions(calls) if isinstance(calls, int) else calls
        return [completion for _, completion in runner.ask(spec, calls)]
    finally:
        runner.close()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@dataclass
class OnDisk:
    """A study file with `count` items, and its workspace."""

    folder: Path

    def write(self, url, count, study=None, **model):
        self.folder.mkdir(exist_ok=True)
        rows = [f"{n},Question {n},yes,no,A" for n in range(count)]
        (self.folder / "items.csv").write_text("\n".join(["id,question,A,B,answer", *rows]))
        content = {
            "benchmarks": [{"name": "b", "path": "items.csv"}],
            "models": [{"name": "m", "model": "m", "base_url": url, **model}],
            "use_recordings": False,
            **(study or {}),
        }
        (self.folder / "study.yaml").write_text(yaml.safe_dump(content))
        return self

    def arguments(self, command="ask"):
        return [command, str(self.folder / "study.yaml"), "--out", str(self.folder / "out")]

    def ask(self, *options):
        return main([*self.arguments(), *options])

    def start(self, **options):
        command = [sys.executable, "-m", "helpers", *self.arguments()]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)

    def replies(self):
        """The store's whole lines that are not errors."""
        files = sorted((self.folder / "out" / "data" / "replies").glob("*.jsonl"))
        lines = [line for file in files for line in file.read_bytes().split(b"\n")[:-1]]
        return [record for record in map(json.loads, lines) if "error" not in record]

    def scores(self):
        """Every item's verdict, from the store alone."""
        from helpers.benchmarks import load_benchmarks
        from helpers.conditions.templates import Templates
        from helpers.models.inference import collect
        from helpers.scoring import is_right, score_reply
        from helpers.study import load_study

        study, workspace = load_study(self.folder / "study.yaml"), Workspace(self.folder / "out")
        benchmarks = load_benchmarks(study, workspace).benchmarks
        runner = Runner(study, workspace, dry_run=True)
        items = {item.id: item for item in benchmarks["b"].items}
        replies = collect(runner, benchmarks, Templates(), is_right).replies
        return [(reply.id, score_reply(items[reply.id], reply).status) for reply in replies]
