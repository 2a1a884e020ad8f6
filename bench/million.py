"""`reasonbook paper` on made-up stored replies: ten models under two conditions."""

import random
import tempfile
from pathlib import Path

import orjson

from bench.measure import reasonbook, sum_item, verdict, write_study
from bench.server import Server
from helpers.benchmarks import load_benchmarks
from helpers.conditions import Setting, find_condition
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.models.calls import call_keys
from helpers.models.conversation import open_threads
from helpers.models.store import FORMAT
from helpers.study import Study, load_study
from helpers.workspace import Workspace

SIZES = (100_000, 1_000_000)
MODELS, CONDITIONS = 10, ["base", "cot"]
FORMS = ["{}", "Answer: {}", "The answer is ({}).", "I added the two numbers.\nAnswer: **{}**"]


def ease(number: int) -> float:
    return 0.2 + 0.7 * (number * 37 % 100) / 100


def make_study(folder: Path, url: str, replies: int) -> None:
    def item(number: int) -> dict[str, object]:
        people = {"human_accuracy": round(ease(number), 2), "human_n": 100}
        return sum_item(number) | people | {"topic": f"topic {number % 7}"}

    models = [{"name": f"m{n}", "model": f"m{n}", "base_url": url} for n in range(MODELS)]
    items = map(item, range(replies // MODELS // len(CONDITIONS)))
    write_study(folder, items, models=models, conditions=CONDITIONS)
    fill_store(load_study(folder / "study.yaml"), Workspace(folder / "out"))


def fill_store(study: Study, workspace: Workspace) -> None:
    benchmark = load_benchmarks(study, workspace).benchmarks["sums"]
    setting, limits = Setting(benchmark, Templates(), lambda *_: []), (len(benchmark.items),)
    threads = [
        thread
        for condition in map(find_condition, CONDITIONS)
        for thread in open_threads(condition, setting, limits, [], is_local=False, samples=False)
    ]
    dice = random.Random(0)
    workspace.replies.mkdir(parents=True)
    for rank, spec in enumerate(study.models):
        keys = call_keys(spec.identity(), (thread.call for thread in threads))
        with (workspace.replies / f"{spec.name}.jsonl").open("wb") as file:
            for key, thread in zip(keys, threads, strict=True):
                item, call = thread.item, thread.call
                knows = dice.random() < (item.human_accuracy or 0) * (0.5 + rank / 20)
                text = dice.choice(FORMS).format(item.answer if knows else dice.choice("ABCD"))
                line = {
                    "format": FORMAT, "key": key, "model": spec.name, "benchmark": call.benchmark,
                    "id": call.id, "condition": call.condition, "repeat": 0, "turn": 0,
                    "origin": "api", "response": text, "finish_reason": "stop",
                    "input_tokens": 40, "output_tokens": len(text), "cost_usd": 1e-5 * (rank + 1),
                }  # fmt: skip
                file.write(orjson.dumps(line) + b"\n")


def main(sizes: tuple[int, int] = SIZES) -> int:
    results = []
    with tempfile.TemporaryDirectory() as scratch, Server(0) as server:
        for replies in sizes:
            make_study(folder := Path(scratch, str(replies)), server.url, replies)
            results.append(measured := reasonbook("paper", folder))
            with (folder / "out" / "build" / "scores.csv").open("rb") as scores:
                if server.arrivals or sum(1 for _ in scores) != replies + 1:
                    raise UserError("The stored replies were not all found and scored")
            notebooks = [" ".join(line.split()) for line in measured.output.splitlines()]
            print(f"{replies:>9,} replies: {measured.seconds:.0f} s, {measured.megabytes:,.0f} MB")
            print("  " + "; ".join(line for line in notebooks if line.endswith(" s")), flush=True)
    small, large = results
    print(f"Ten times the replies take {large.seconds / small.seconds:.1f} times as long")
    holds = large.seconds <= min(300, 12 * small.seconds) and large.megabytes <= 4000
    return verdict("5 minutes, 4 GB and at most 12 times as long", holds)
