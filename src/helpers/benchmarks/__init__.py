"""Loading a study's benchmarks, from the catalogue or from the user's files."""

import random
from dataclasses import dataclass, field, replace

from helpers.benchmarks.files.humans_file import add_humans
from helpers.benchmarks.files.items_file import read_items
from helpers.benchmarks.files.responses_file import read_responses
from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.errors import SourceUnavailable, UserError, suggest
from helpers.records import Benchmark
from helpers.study import BenchmarkSpec, Study
from helpers.study.registry import BENCHMARKS
from helpers.workspace import Workspace


@dataclass
class Loaded:
    benchmarks: dict[str, Benchmark] = field(default_factory=dict)
    unavailable: dict[str, SourceUnavailable] = field(default_factory=dict)

    def complaints(self) -> list[str]:
        """One sentence for each source that could not be had, and for answers set aside."""
        needing: dict[str, list[str]] = {}
        for name, error in self.unavailable.items():
            needing.setdefault(str(error), []).append(name)
        left = [f"{cause}. Left out: {', '.join(names)}." for cause, names in needing.items()]
        return left + [w for b in self.benchmarks.values() for w in b.extras.get("warnings", ())]


def load_benchmarks(study: Study, workspace: Workspace) -> Loaded:
    loaded = Loaded()
    for spec in study.benchmarks:
        try:
            benchmark = load_benchmark(spec, workspace)
        except SourceUnavailable as error:
            loaded.unavailable[spec.name] = error
            continue
        for responses in study.responses:
            if responses.benchmark == spec.name:
                benchmark.published += read_responses(responses, benchmark)
        humans = [entry for entry in study.humans if entry.benchmark == spec.name]
        loaded.benchmarks[spec.name] = _narrow(add_humans(benchmark, humans, workspace), spec)
    return loaded


def load_benchmark(spec: BenchmarkSpec, workspace: Workspace) -> Benchmark:
    """All of a benchmark, before `limit` and `sample`."""
    if spec.path:
        benchmark = read_items(spec)
    elif (source := spec.source or spec.name) in BENCHMARKS:
        benchmark = replace(BENCHMARKS[source](spec, workspace.raw), name=spec.name)
    else:
        raise UserError(
            f'The catalogue has no benchmark "{source}". {suggest(source, BENCHMARKS)} '
            "For your own items, give a `path`."
        )
    if not spec.published:
        benchmark.published = []
    for reply in benchmark.published:
        reply.benchmark = spec.name
    return as_multiple_choice(benchmark, spec.seed) if spec.form == "choice" else benchmark


def _narrow(benchmark: Benchmark, spec: BenchmarkSpec) -> Benchmark:
    items = benchmark.items[: spec.limit]
    if spec.sample and spec.sample < len(items):
        drawn = random.Random(spec.seed).sample(range(len(items)), spec.sample)
        items = [items[position] for position in sorted(drawn)]
    ids = {item.id for item in items}
    return replace(
        benchmark,
        items=items,
        published=[reply for reply in benchmark.published if reply.id in ids],
        humans=[answer for answer in benchmark.humans if answer.id in ids],
    )
