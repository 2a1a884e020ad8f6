"""What a benchmark says about the conditions of the replies that come with it."""

from typing import Literal, NamedTuple

Ablation = Literal[
    "caption", "skills", "in_context", "refinement", "modality", "cot", "voting", "prompt"
]


class Comparison(NamedTuple):
    """A benchmark lists these under `extras["comparisons"]`; they decide where a run is shown."""

    condition: str
    baseline: str
    ablation: Ablation  # the question that it answers
    note: str = ""  # how it differs from the condition in the paper that asked that question
