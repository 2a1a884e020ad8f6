"""Items of a user's file that the first release posed otherwise, in a workspace that it filled."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from helpers.records import Benchmark, Item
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
    kept = sum(keys[item.id]["kind"] != item.kind for item in benchmark.items if item.id in keys)
    benchmark.items = [_as_released(item, keys) for item in benchmark.items]
    benchmark.examples = [_as_released(item, example_keys) for item in benchmark.examples]
    if kept:
        benchmark.notes.append(
            f"{spec.name}: {kept:,} items keep the prompt to which replies are stored, and are "
            "graded by their final answer. Another `kind` would ask them anew."
        )
    return benchmark


def _as_released(item: Item, keys: dict[str, dict[str, Any]]) -> Item:
    if not (fields := keys.get(item.id)):
        return item
    hints = {"as_example": fields} | ({"quantity": True} if item.kind == "math" else {})
    return replace(item, kind=fields["kind"], extras={**item.extras, **hints})


def _was_asked(name: str, store: Path) -> bool:
    """Later releases sign the lines that they store."""
    declare_input(store)
    label = b'"benchmark":' + orjson.dumps(name)
    for path in store.glob("*.jsonl"):
        with path.open("rb") as file:
            if any(label in line and b'"stored_by":' not in line for line in file):
                return True
    return False
