"""Items of a user's file that the first release posed otherwise, in a workspace that it filled."""

from dataclasses import replace
from pathlib import Path

import orjson

from helpers.records import Benchmark
from helpers.study import BenchmarkSpec
from helpers.workspace import Workspace, declare_input


def with_released_prompts(
    benchmark: Benchmark, spec: BenchmarkSpec, workspace: Workspace
) -> Benchmark:
    """Keep the prompts whose replies are stored. Where they were wrong, say what that will cost."""
    keys = benchmark.extras.pop("released_keys", {})
    example_keys = benchmark.extras.pop("released_example_keys", {})
    shown = benchmark.extras.pop("newly_shown", "")
    if keys and spec.form == "choice":
        shown = shown or "options drawn from the keys, not from whole solutions"
    if not (keys or example_keys or shown) or not _was_asked(spec.name, workspace.replies):
        return benchmark
    if shown:
        benchmark.warnings.append(
            f"{spec.name}: its prompts now show {shown}. Replies that the first release stored "
            "for other prompts do not apply, so those calls are made and paid for once more. "
            "`reasonbook ask --dry-run` gives the cost."
        )
    kept = 0
    for at, item in enumerate(benchmark.items):
        if (kind := keys.get(item.id, {}).get("kind", item.kind)) != item.kind:
            extras = {**item.extras, "quantity": item.kind == "math"}
            benchmark.items[at], kept = replace(item, kind=kind, extras=extras), kept + 1
    benchmark.examples = [replace(e, **example_keys.get(e.id, {})) for e in benchmark.examples]
    if kept:
        benchmark.notes.append(
            f"{spec.name}: {kept:,} items keep the prompt to which replies are stored, and are "
            "graded by their final answer. Another `kind` would ask them anew."
        )
    return benchmark


def _was_asked(name: str, store: Path) -> bool:
    """Later releases sign the lines that they store."""
    declare_input(store)
    label = b'"benchmark":' + orjson.dumps(name)
    for path in store.glob("*.jsonl"):
        with path.open("rb") as file:
            if any(label in line and b'"stored_by":' not in line for line in file):
                return True
    return False
