"""What a condition is, and what it is told about the run it serves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from helpers.conditions.templates import Templates
from helpers.records import Benchmark, Item, Messages
from helpers.study.model_spec import AnswerFormat

# Puts one conversation per item to the model that holds a role in the study, such as "captioner".
# A reply that could not be had is None.
AskRole = Callable[[str, Sequence[Item], Sequence[Messages]], list[str | None]]


@dataclass(frozen=True)
class Setting:
    benchmark: Benchmark
    templates: Templates
    ask_role: AskRole
    answer_format: AnswerFormat | None = None

    def format_for(self, item: Item) -> AnswerFormat:
        """Unless told otherwise, phrases come as JSON, as in the rebus paper, and all else bare."""
        return self.answer_format or ("json" if item.kind == "phrase" else "direct")


@dataclass(frozen=True)
class Condition:
    name: str
    description: str
    build: Callable[[Item, Setting], Messages]
    needs: tuple[str, ...] = ()  # fields or extras that an item must have
    baseline: str = "base"
    # The items as they are shown: some left out, options moved, captions written.
    prepare: Callable[[list[Item], Setting], list[Item]] | None = None
    answer_format: AnswerFormat | None = None
    temperature: float | None = None  # used where the model would otherwise not vary
    # After a wrong reply, up to `retries` times: (item, messages, reply text) -> next messages.
    follow_up: Callable[[Item, Messages, str, Setting], Messages] | None = None
    retries: int = 0
