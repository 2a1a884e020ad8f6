"""A second try at 300 logic exam items after a wrong answer, with graded guidance.

Renze and Guven, "Self-Reflection in LLM Agents: Effects on Problem-Solving Performance" (2024).

Only items that were wrong at first were asked again. So each condition is a conversation that
opens with the first reply, and goes on to a second turn where that was wrong.
"""

from dataclasses import replace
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
AGENTS = {"retry": "retry"} | {agent: f"reflect_{agent}" for agent in [*GUIDANCE, "unredacted"]}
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
    *(Comparison(name, "retry", "skills", _GUIDED) for name in AGENTS.values() if name != "retry"),
]


@benchmark(NAME)
def load(raw: Path) -> Benchmark:
    source = Source(NAME, raw)
    source.fetch_all(source.files)

    def run(model: str, agent: str, turn: int) -> list[Reply]:
        return [
            Reply(
                NAME,
                f"{exam}-{row['source_id']}",
                MODELS[model],
                row["response"],
                AGENTS.get(agent, "base"),
                turn=turn,
                published=row["score"] == "1",
            )
            for exam in EXAMS
            for row in source.csv(f"data/details/{model} - {agent} - {exam}-100.csv")
        ]

    replies = []
    for model in MODELS:
        replies += (first := run(model, "baseline", 0))
        for agent, condition in AGENTS.items():
            replies += [replace(reply, condition=condition) for reply in first]
            replies += run(model, agent, 1)
    asked = {reply.id for reply in replies}
    items = [item for exam in EXAMS for item in as_labelled(raw, exam) if item.id in asked]
    return Benchmark(NAME, items, CREDIT, published=replies, extras={"comparisons": COMPARISONS})
