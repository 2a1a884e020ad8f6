"""Runs that look impossible, with the likely cause; and others' counts beside ours."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from helpers.benchmarks.files.remarks import listing, setting
from helpers.records import Benchmark

if TYPE_CHECKING:
    import pandas as pd

_FEWEST = 5  # replies, below which nothing is surprising


def run_warnings(scores: "pd.DataFrame", benchmarks: Mapping[str, Benchmark]) -> list[str]:
    """For a user's own files and paid runs. The catalogue's oddities are known, and documented."""
    own = [name for name, benchmark in benchmarks.items() if benchmark.notes]
    scores = scores[scores["benchmark"].isin(own) | (scores["origin"] == "api")]
    graded = scores[scores["final"] & (scores["status"] != "error")]
    return [
        sentence
        for name, rows in graded.groupby("benchmark", sort=False, observed=True)
        for sentence in _oddities(str(name), rows)
    ]


def _oddities(name: str, rows: "pd.DataFrame") -> Iterator[str]:
    rows = rows.assign(
        unparsed=rows["status"] == "unparsed",
        truncated=rows["status"] == "truncated",
        differs=(rows["rules"] - rows["published"]).abs(),
    )
    runs = rows.groupby(["model", "condition"], sort=False, observed=True)
    shares = runs[["unparsed", "truncated", "differs"]].mean()[runs.size() >= _FEWEST]

    def over(column: str, limit: float) -> str:
        found = shares[column][shares[column] > limit]
        return listing((f"{_run(*run)} {share:.0%}" for run, share in found.items()), 4)

    if len(rows) >= _FEWEST and not rows["correct"].any():
        first = rows.iloc[0]
        yield (
            f"{name}: no reply is right. For item {first['id']} the key is "
            f'"{first["answer"][:40]}" and the reply was read as "{first["extracted"][:40]}". The '
            "key or the replies may be in the wrong column, the ids may be shifted, or numbers "
            f"may stand for classes ({setting('labels')}) or for options ({setting('index_base')})."
        )
    if found := over("unparsed", 0.5):
        yield (
            f"{name}: no answer can be read in most replies ({found}). The replies may be in the "
            "wrong column, or the items may lack their options or be of another `kind`."
        )
    if found := over("truncated", 0.5):
        yield f"{name}: most replies were cut off before an answer ({found}). Allow more tokens."
    if found := over("differs", 0.15):
        yield (
            f"{name}: our rules often differ from the verdicts that came with the replies "
            f"({found}). The options may have been shown in another order, the key may need "
            "another kind of grading, or their grader may be at fault. "
            f"{setting('scorer', 'published')} uses theirs."
        )


def own_counts(scores: "pd.DataFrame", benchmarks: Mapping[str, Benchmark]) -> list[str]:
    """A sentence for each run in a user's files that came with verdicts."""
    own = [name for name, benchmark in benchmarks.items() if benchmark.notes]
    rows = scores[scores["benchmark"].isin(own) & scores["final"] & scores["published"].notna()]
    logged = [name for name in own if benchmarks[name].extras.get("several_tasks")]
    task = rows["id"].str.replace("/.*", "", regex=True).where(rows["benchmark"].isin(logged), "")
    rows = rows.assign(task=task)
    sentences = []
    keys = ["benchmark", "task", "model", "condition"]
    for (name, task, model, condition), run in rows.groupby(keys, observed=True):
        ours = f", {run['rules'].sum():,.0f} by our rules" if run["rules"].count() else ""
        sentences.append(
            f"{task or name}, {_run(model, condition)}: {run['published'].sum():,.0f} of "
            f"{len(run):,} by the file's own verdicts{ours or '; our rules cannot grade it'}."
        )
    return sentences


def _run(model: str, condition: str) -> str:
    return model if condition == "base" else f"{model} under {condition}"
