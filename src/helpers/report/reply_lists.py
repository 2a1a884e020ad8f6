"""What the report page needs to list the replies behind a cell. report.js picks and pairs them.

Each reply is written once, with its run, however many cells it counts in.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from helpers.report.names import Names
from helpers.report.results import Results

QUESTION_CHARACTERS = 60  # from its start, and again from its end
END_CHARACTERS, SHORTEST_END = 240, 60
ALL_ENDS = 40_000_000  # characters; a larger study gets shorter ends
_RUN = ["benchmark", "model", "condition"]
_NAMED = [*_RUN, "baseline", "group", "scorer"]
_SHOWN = ["id", "repeat", "answer", "extracted", "rule", "status"]


def reply_lists(
    results: Results, exhibits: Sequence[Mapping[str, Any]]
) -> Iterator[tuple[str, Any]]:
    """Named files: cells-N for exhibit N, and the run-N and items-N that they point to."""
    runs: dict[tuple[str, str, str], str] = {}
    items: dict[str, str] = {}
    name_of = Names(results.study, results.build.load("models.json"))

    def sources(cell: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        for benchmark, condition in cell["conditions"].items():
            scorer = results.scorer_of(benchmark) if cell["scorer"] == "correct" else cell["scorer"]
            source = {"benchmark": benchmark, "condition": condition, "scorer": scorer}
            source["items"] = items.setdefault(benchmark, f"items-{len(items)}")
            other = cell["baseline"] or cell["paired_with"]
            for side, name in {"run": condition, "other": other}.items():
                if name:
                    key = benchmark, cell["model"], name
                    source[side] = runs.setdefault(key, f"run-{len(runs)}")
            yield source

    for at, exhibit in enumerate(exhibits):
        if cells := [{**cell, "sources": [*sources(cell)]} for cell in exhibit["cells"]]:
            about = [*cells, *(source for cell in cells for source in cell["sources"])]
            ids = {entry[key] for entry in about for key in _NAMED if entry.get(key)}
            names = [(id_, name_of(id_)) for id_ in sorted(ids)]
            yield f"cells-{at}", {"cells": cells, "names": names}
    if runs:
        cells = [cell for exhibit in exhibits for cell in exhibit["cells"]]
        yield from _items(results, items, {cell["grouping"] for cell in cells})
        yield from _runs(results, runs, sorted({cell["scorer"] for cell in cells}))


def _items(
    results: Results, files: Mapping[str, str], groupings: set[str]
) -> Iterator[tuple[str, Any]]:
    groups = results.groups()
    groups = groups[groups["grouping"].isin(groupings)]
    for benchmark, name in files.items():
        own = groups[groups["benchmark"] == benchmark].groupby(["grouping", "group"])["id"]
        items = results.benchmarks[benchmark].items
        questions = [(item.id, _ends_of(item.question)) for item in items]
        yield name, {"questions": questions, "groups": [(*key, list(ids)) for key, ids in own]}


def _ends_of(text: str) -> str:
    start, end = text[:QUESTION_CHARACTERS], text[-QUESTION_CHARACTERS:]
    return f"{start} … {end}" if len(text) > 2 * QUESTION_CHARACTERS else text


def _runs(
    results: Results, files: Mapping[tuple[str, str, str], str], scorers: list[str]
) -> Iterator[tuple[str, Any]]:
    scores = Results(results.study, results.build).scores(categorical=True)
    rows_of = scores.groupby(_RUN).indices
    length = int(np.clip(ALL_ENDS // len(scores), SHORTEST_END, END_CHARACTERS))
    ends = _reply_ends(results, length)
    shown = {column: scores[column].astype(object).to_numpy() for column in _SHOWN}
    verdicts = {scorer: scores[scorer].to_numpy(float) for scorer in scorers}
    for run, name in files.items():
        rows = rows_of[run]
        content = {column: values[rows].tolist() for column, values in shown.items()}
        content["verdicts"] = {scorer: values[rows].tolist() for scorer, values in verdicts.items()}
        yield (
            name,
            {**content, "end": ends.take(scores.index[rows].to_numpy()).to_pylist(), "cut": length},
        )


def _reply_ends(results: Results, length: int) -> pa.Array:
    """The end of every reply, with only a batch of whole ones in memory."""
    with pq.ParquetFile(results.build.folder / "replies.parquet", buffer_size=1 << 20) as file:
        batches = file.iter_batches(2000, columns=["response"])
        trimmed = (pc.utf8_rtrim_whitespace(batch["response"]) for batch in batches)
        return pa.concat_arrays([pc.utf8_slice_codeunits(texts, -length) for texts in trimmed])
