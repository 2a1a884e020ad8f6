"""GPT-4 on five exams: direct, step by step and concisely so, with ten samples an item.

Renze and Guven, "The Benefits of a Concise Chain of Thought on Problem-Solving in Large Language
Models" (2024).

Only each sample's letter was published. The samples are repeats. Their vote is a condition of its
own, as published, since the authors' way of breaking ties cannot be retraced.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from helpers.benchmarks.catalogue.agieval import as_labelled
from helpers.benchmarks.comparisons import Comparison
from helpers.benchmarks.sources import Source
from helpers.records import Benchmark, Item, Reply
from helpers.study.registry import benchmark

CREDIT = "Renze and Guven 2024, matthewrenze/jhu-concise-cot (BSD-2-Clause); items from AGIEval"
SAMPLES = 10
PROMPTS = {  # the source's name -> the condition of a sample, and of the vote
    "baseline": ("base", "vote"),
    "chain_of_thought": ("cot", "cot_vote"),
    "concise": ("concise_cot", "concise_cot_vote"),
}
_COT = "These exams are text alone, with no figure or speech. An item scores its ten samples' mean."
_VOTE = "A vote among ten samples needs no answer key, unlike the pass@3 that MathAll reports."
COMPARISONS = [
    Comparison("cot", "base", "cot", _COT),
    Comparison("concise_cot", "base", "cot", _COT),
    *(Comparison(vote, sample, "voting", _VOTE) for sample, vote in PROMPTS.values()),
]


@benchmark("concise-cot-logic", subject="logic", exams=("lsat-ar", "lsat-lr", "logiqa-en"))
@benchmark("concise-cot-math", subject="math", exams=("aqua-rat", "sat-math"))
def load(raw: Path, subject: str, exams: tuple[str, ...]) -> Benchmark:
    source, name = Source("concise-cot", raw), f"concise-cot-{subject}"
    paths = [
        path
        for prompt in PROMPTS
        for exam in exams
        for path in source.files
        if path.endswith(f"{prompt} - {exam}-100.csv")
    ]
    rows = [row for _, records in source.each(paths) for row in records]
    asked = {_id(row): row for row in rows}
    if subject == "logic":  # the source's own copies of a few of these lost options
        items = as_labelled(raw, exams, asked)
    else:
        items = [_item(row) for row in asked.values()]
    replies = [reply for row in rows for reply in _replies(name, row)]
    return Benchmark(name, items, CREDIT, published=replies, extras={"comparisons": COMPARISONS})


def _id(row: dict[str, str]) -> str:
    return f"{row['Exam'].removesuffix('-100')}-{row['Source Id']}"


def _item(row: dict[str, str]) -> Item:
    stem, _, choices = row["Problem"].partition("\n")[2].rpartition("\nChoices:\n")
    context, _, question = stem.removeprefix("Context: ").rpartition("Question: ")
    return Item(
        id=_id(row),
        answer=row["Correct Answer"],
        kind="choice",
        context=context.strip(),
        question=question,
        options=tuple(text.strip() for text in re.split(r"(?m)^  [A-E]: ", choices)[1:]),
        groups={"exam": row["Exam"].removesuffix("-100")},
    )


def _replies(name: str, row: dict[str, str]) -> Iterator[Reply]:
    sample, vote = PROMPTS[row["Prompt"]]
    said = [(sample, at, row[f"Answer {at + 1}"]) for at in range(SAMPLES)]
    for condition, repeat, letter in [*said, (vote, 0, row["Agent Answer"])]:
        reply = Reply(name, _id(row), "gpt-4", letter, condition, repeat)
        reply.published = letter == row["Correct Answer"]
        if row["Error"]:  # the provider's filter stopped one item
            reply.response, reply.finish_reason = "", "content_filter"
        yield reply
