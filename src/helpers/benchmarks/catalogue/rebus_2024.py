"""333 open-ended rebuses, with the published final answers of 17 models and of people.

Gritsevskiy et al., "REBUS: A Robust Evaluation Benchmark of Understanding Symbols" (2024).
"""

from pathlib import Path
from typing import Any

from helpers.benchmarks.sources import Source, cluster_of
from helpers.records import Benchmark, HumanAnswer, Item, Reply
from helpers.study.registry import benchmark

CREDIT = "Gritsevskiy et al. 2024, cvndsh/rebus (no licence stated)"
_ABOUT_THE_PUZZLE = {"Filename", "Theme", "Difficulty", "Solution", "Human"}
_GROUPS = {
    "Theme": "theme",
    "Difficulty": "difficulty",
    "Exact spelling?": "exact_spelling",
    "Specific reference": "specific_reference",
    "Reading?": "reading",
}
_KNOWN_AS = {  # in COLUMBUS, so that a model has one name and one colour
    "Gemini Pro 1.5": "gemini-1.5-pro",
    "Gemini Flash 1.5": "gemini-1.5-flash",
    "BLIP2-FLAN-T5-XXL": "blip-2_flan-t5-xxl",
}
_MARKS: dict[str, dict[str, Any]] = {  # what the authors wrote in place of an answer
    "[[NONE]]": {},
    "[[CONTENT FILTER]]": {"finish_reason": "content_filter"},
    "[[SKIPPED]]": {"error": "skipped by the benchmark's authors"},
}


@benchmark("rebus-2024")
def load(raw: Path) -> Benchmark:
    source = Source("rebus-2024", raw)
    puzzles = {row["Filename"]: row for row in source.read("data.csv")}
    benchmark = Benchmark(
        "rebus-2024", [], CREDIT, cannot_ask="its images are not in the catalogue."
    )
    for row in source.read("eval_results.csv"):
        id_, puzzle = Path(row["Filename"]).stem, puzzles[row["Filename"]]
        also = puzzle["Also accept"].strip()
        benchmark.items.append(
            Item(
                id=id_,
                answer=row["Solution"],  # data.csv misspells four solutions
                kind="phrase",
                task="rebus",
                groups={ours: puzzle[theirs].strip() for theirs, ours in _GROUPS.items()},
                extras={"image_missing": True} | ({"also_accept": (also,)} if also else {}),
                cluster=cluster_of(row["Solution"]),
            )
        )
        benchmark.published += [
            _reply(id_, model, text)
            for model, text in row.items()
            if model not in _ABOUT_THE_PUZZLE
        ]
        if row["Human"].strip():
            benchmark.humans.append(HumanAnswer(id_, row["Human"]))
    return benchmark


def _reply(id_: str, model: str, text: str) -> Reply:
    name = _KNOWN_AS.get(model) or model.lower().replace(" ", "-")
    return Reply("rebus-2024", id_, name, "" if text in _MARKS else text, **_MARKS.get(text, {}))
