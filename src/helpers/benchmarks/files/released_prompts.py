"""Items of a user's file that the first release posed otherwise, in a workspace that it filled."""

import re
from dataclasses import replace
from pathlib import Path

import orjson

from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.item_drafts import Draft, stated_kind
from helpers.benchmarks.files.key_cells import looks_like_maths
from helpers.benchmarks.files.layouts import NEWER_HEADINGS, NEWER_OPTIONS
from helpers.benchmarks.files.option_columns import option_columns
from helpers.benchmarks.files.remarks import note, warn
from helpers.benchmarks.files.rows import names_in
from helpers.records import Benchmark, Item
from helpers.study import BenchmarkSpec
from helpers.workspace import declare_input


def keep_released_prompts(
    benchmark: Benchmark, drafts: list[Draft], spec: BenchmarkSpec, store: Path
) -> None:
    """Keep the prompts whose replies are stored. Where they were wrong, say what that will cost.

    `drafts` are those of the items, and then of the examples.
    """
    items, count = benchmark.items, len(benchmark.items)
    shown = _newly_shown(drafts[:count], items, spec)
    if not (shown or any(draft.as_released for draft in drafts)) or not _was_asked(
        spec.name, store
    ):
        return
    if shown:
        warn(
            f"{spec.name}: its prompts now show {shown}. Replies that the first release stored "
            "for other prompts do not apply, so those calls are made and paid for once more. "
            "`reasonbook ask --dry-run` gives the cost."
        )
    pairs = zip(items + benchmark.examples, drafts, strict=True)
    every = [
        _as_released(item, draft, spec) if draft.as_released else item for item, draft in pairs
    ]
    benchmark.items, benchmark.examples = every[:count], every[count:]
    if kept := sum(now.kind != then.kind for now, then in zip(items, every, strict=False)):
        note(
            f"{spec.name}: {kept:,} items keep the prompt to which replies are stored, and are "
            "graded by their final answer. Another `kind` would ask them anew."
        )


def _newly_shown(drafts: list[Draft], items: list[Item], spec: BenchmarkSpec) -> str:
    """What the first release left out of these items' prompts."""
    source = drafts[0].row.source
    for role, headings in NEWER_HEADINGS.items():
        if plain_name(source.heading(role)) in headings.split():
            return f'the column "{source.heading(role)}"'
    if any(item.images_at_marks for item in items):
        return "all their images"
    lettered = option_columns(names_in(draft.row for draft in drafts))
    had_options = "options" in source.headings or (
        lettered and not re.match(NEWER_OPTIONS, lettered[0])
    )
    if not had_options and any(item.options for item in items):
        return "their options"
    is_sheet = source.path and source.path.suffix.lower() == ".xlsx"
    if is_sheet and any(re.fullmatch(r"[-\d.]+%", o) for item in items for o in item.options):
        return "percentages as the sheet does"
    is_redrawn = spec.form == "choice" and any(draft.as_released for draft in drafts)
    return "options drawn from the keys, not from whole solutions" if is_redrawn else ""


def _as_released(item: Item, draft: Draft, spec: BenchmarkSpec) -> Item:
    """With the fields that the first release took from the whole cell of the key."""
    key, row = draft.as_released, draft.row
    kind = stated_kind(row, spec) or ("math" if looks_like_maths(key) else "phrase")
    fields = {"answer": key, "kind": kind, "reasoning": row.paragraphs("reasoning")}
    hints = {"as_example": fields} | ({"quantity": True} if item.kind == "math" else {})
    return replace(item, kind=kind, extras={**item.extras, **hints})


def _was_asked(name: str, store: Path) -> bool:
    """Later releases sign the lines that they store."""
    declare_input(store)
    label = b'"benchmark":' + orjson.dumps(name)
    for path in store.glob("*.jsonl"):
        with path.open("rb") as file:
            if any(label in line and b'"stored_by":' not in line for line in file):
                return True
    return False
