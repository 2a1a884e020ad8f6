"""A second try at 300 logic exam items after a wrong answer, with graded guidance.

Renze and Guven, "Self-Reflection in LLM Agents: Effects on Problem-Solving Performance" (2024).

Only items that were wrong at first were asked again. So each condition is a conversation that
opens with the first reply, and goes on to a second turn where that was wrong.
"""

from itertools import product
from pathlib import Path

from helpers.benchmarks.catalogue.agieval import as_labelled
from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source
from helpers.records import Benchmark, Reply
from helpers.study.registry import benchmark

NAME = "self-reflection"
CREDIT = "Renze and Guven 2024, matthewrenze/self-reflection (BSD-2-Clause); items from AGIEval"
EXAMS = ["lsat-ar", "lsat-lr", "logiqa-en"]
MODELS = {
    "gpt-4": "gpt-4",
    "claude-3-opus-20240229": "claude-3-opus",
    "gemini-1.5-pro-preview-0409": "gemini-1.5-pro",
}
GUIDANCE = ["keywords", "advice", "instructions", "explanation", "solution", "composite"]
REFLECTING = {agent: f"reflect_{agent}" for agent in [*GUIDANCE, "unredacted"]}
AGENTS = {"baseline": "base", "retry": "retry"} | REFLECTING
_RETRY = (
    "There is one retry, which does not show the model its first reply. The rebus paper allows "
    "five, with the whole conversation."
)
_GUIDED = (
    "The rebus paper names an item's skills before the first try. Here guidance comes after a "
    "wrong answer, and was written with the answer key in view and then redacted (but for the "
    "unredacted level). It is oracle feedback, so it is compared with a bare retry."
)
COMPARISONS = [
    Comparison("retry", "base", "refinement", _RETRY),
    *(Comparison(name, "retry", "skills", _GUIDED) for name in REFLECTING.values()),
]


@benchmark(NAME)
def load(raw: Path) -> Benchmark:
    source = Source(NAME, raw)
    tables = {file.name: rows for file, rows in source.each(source.files)}
    replies = []
    for (model, name), (agent, condition) in product(MODELS.items(), AGENTS.items()):
        for turn, run in enumerate(dict.fromkeys(["baseline", agent])):
            for exam in EXAMS:
                for row in tables[f"{model} - {run} - {exam}-100.csv"]:
                    id_, right = f"{exam}-{row['source_id']}", row["score"] == "1"
                    replies.append(
                        Reply(NAME, id_, name, row["response"], condition, 0, turn, published=right)
                    )
    items = as_labelled(raw, EXAMS, {reply.id for reply in replies})
    return Benchmark(NAME, items, CREDIT, published=replies, extras={"comparisons": COMPARISONS})
