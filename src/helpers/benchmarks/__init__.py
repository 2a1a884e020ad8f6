"""Loading a study's benchmarks, from the catalogue or from the user's files."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from helpers.benchmarks.choice_draw import in_choice_form
from helpers.benchmarks.files.attachments import missing_media
from helpers.benchmarks.files.entry_tables import Tabular
from helpers.benchmarks.files.groupings import with_clusters
from helpers.benchmarks.files.humans_file import add_humans
from helpers.benchmarks.files.items_file import read_items
from helpers.benchmarks.files.responses_file import read_responses
from helpers.errors import SourceUnavailable, UserError, suggest
from helpers.records import Benchmark
from helpers.study import BenchmarkSpec, ResponsesSpec, Study
from helpers.study.garbage import collector_paused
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


@collector_paused()
def load_benchmarks(study: Study, workspace: Workspace) -> Loaded:
    loaded = Loaded()
    for spec in study.benchmarks:
        spec = spec.model_copy(update={"scorer": study.scorer_for(spec.name)})
        runs = [entry for entry in study.responses if entry.benchmark == spec.name]
        humans = [entry for entry in study.humans if entry.benchmark == spec.name]
        try:
            benchmark = load_benchmark(spec, workspace, has_answers=bool(runs or humans))
        except SourceUnavailable as error:
            loaded.unavailable[spec.name] = error
            continue
        for responses in runs:
            benchmark.published += read_responses(responses, benchmark)
        benchmark = _narrow(add_humans(benchmark, humans, workspace), spec)
        asked = {m for run in study.all_runs() if spec.name in run.benchmarks for m in run.models}
        if asked and not benchmark.cannot_ask:
            _prepare_for(asked, benchmark)
        loaded.benchmarks[spec.name] = benchmark
    return loaded


def read_pair(
    items: "str | Tabular",
    responses: "str | Tabular",
    *,
    items_keys: Mapping[str, Any] | None = None,
    responses_keys: Mapping[str, Any] | None = None,
) -> Benchmark:
    """Items and their replies, from paths or DataFrames. The keys are a study's."""
    items, responses = (Path(t) if isinstance(t, str) else t for t in (items, responses))
    name = (items.resolve().stem if isinstance(items, Path) else "") or "items"
    try:
        spec = BenchmarkSpec.model_validate({"name": name, **(items_keys or {})})
        entry = ResponsesSpec.model_validate(
            {"benchmark": spec.name, "path": ".", **(responses_keys or {})}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f'"{problem["loc"][0]}": {problem["msg"]}.') from None
    benchmark = _clustered(read_items(spec, items), spec)
    benchmark.published = read_responses(entry, benchmark, responses)
    return _narrow(benchmark, spec) if spec.limit or spec.sample else benchmark


def _prepare_for(asked: set[str], benchmark: Benchmark) -> None:
    """Models that are asked need the items' media, and rows of their own."""
    if causes := missing_media(benchmark.items + benchmark.examples):
        raise UserError(f"{causes[0]} Models cannot be asked without it.")
    for model in sorted(asked & {reply.model for reply in benchmark.published}):
        benchmark.warnings.append(
            f'{benchmark.name}: "{model}" is asked, and also has replies from a file. Those are '
            f'shown as "{model} (imported)".'
        )
        for reply in benchmark.published:
            if reply.model == model:
                reply.model = f"{model} (imported)"


def _clustered(benchmark: Benchmark, spec: BenchmarkSpec) -> Benchmark:
    if spec.cluster:
        headings = benchmark.extras.get("headings", {})
        benchmark.items = with_clusters(benchmark.items, spec.cluster, headings)
    return benchmark


def load_benchmark(
    spec: BenchmarkSpec, workspace: Workspace, *, has_answers: bool = False
) -> Benchmark:
    """All of a benchmark, before `limit` and `sample`."""
    if spec.path:
        benchmark = read_items(spec, store=workspace.replies)
    elif (source := spec.source or spec.name) in BENCHMARKS:
        benchmark = replace(BENCHMARKS[source](spec, workspace.raw), name=spec.name)
    else:
        raise UserError(
            f'The catalogue has no benchmark "{source}". {suggest(source, BENCHMARKS)} '
            "For your own items, give a `path`."
        )
    benchmark = _clustered(benchmark, spec)
    if not spec.published:
        benchmark.published = []
    for reply in benchmark.published:
        reply.benchmark = spec.name
    if spec.form == "choice":
        return in_choice_form(benchmark, spec, workspace, has_answers=has_answers)
    return benchmark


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
