"""`reasonbook.score`: verdicts for two tables, with no study, workspace or model."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from helpers.benchmarks import read_pair
from helpers.benchmarks.run_checks import run_warnings
from helpers.errors import UserError
from helpers.records import Benchmark
from helpers.scoring.frames import score_replies
from helpers.scoring.scorers import choose, chosen_scorers
from helpers.study import Study

Table: TypeAlias = pd.DataFrame | str | Path


def score(
    items: Table,
    responses: Table,
    *,
    scorer: str | None = None,
    items_keys: Mapping[str, Any] | None = None,
    responses_keys: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """One row a reply, with the items' groupings as columns; of a conversation, the last turn.

    The keys are those of a study's entries, such as `columns` and `cluster`. How each table was
    read is in `.attrs["notes"]`.
    """
    benchmark = read_pair(
        items, responses, items_keys=items_keys or {}, responses_keys=responses_keys or {}
    )
    scores, doubts = score_benchmark(benchmark, scorer or (items_keys or {}).get("scorer"))
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    groups = pd.DataFrame({item.id: item.groups for item in benchmark.items}).T
    groups = groups.rename(columns=lambda name: f"item_{name}" if name in scores else name)
    scores = scores[scores["final"]].join(groups, on="id")
    scores.attrs["notes"] = benchmark.notes
    return scores


def score_benchmark(benchmark: Benchmark, scorer: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The scores of the replies that came with it, and warnings about them."""
    benchmarks = {benchmark.name: benchmark}
    chosen = chosen_scorers(benchmarks, Study(scorer=scorer))
    if "reviewed" in chosen.values():
        raise UserError('The scorer "reviewed" needs a study, whose workspace holds the labels.')
    scores = score_replies(benchmarks, benchmark.published, chosen)
    return scores, [*benchmark.warnings, *choose(scores, chosen), *run_warnings(scores, benchmarks)]
