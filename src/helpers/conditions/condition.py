"""What a condition is, and what it is told about the run it serves."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.records import Benchmark, Item, Message, Messages, user_about
from helpers.study.model_spec import AnswerFormat
from helpers.study.plugins import blaming
from helpers.study.registry import Function, Registry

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
    ablation: str = ""  # the question that it answers, which decides the notebook that shows it


CONDITIONS: Registry[Condition] = Registry(
    "condition",
    "helpers.conditions.protocol",
    "helpers.conditions.ablations",
    "helpers.conditions.modality",
)


def condition(
    name: str, description: str = "", needs: Sequence[str] = (), **fields: Any
) -> Callable[[Function], Function]:
    """Register a function from an item, and the `Setting` if it takes a second, to a prompt.

    Text is sent after the item's media. Messages are sent as they are. `fields` are `Condition`'s.
    """

    def register(function: Function) -> Function:
        takes = len(inspect.signature(function).parameters)

        def build(item: Item, setting: Setting) -> Messages:
            made = function(*(item, setting)[:takes])
            return (user_about(item, made),) if isinstance(made, str) else _messages(made)

        wanted = (needs,) if isinstance(needs, str) else tuple(needs)
        about = description or inspect.getdoc(function) or name
        CONDITIONS.add(name, Condition(name, about, blaming(function, build), wanted, **fields))
        return function

    return register


def _messages(made: Any) -> Messages:
    if not isinstance(made, list | tuple) or not made:
        raise UserError(f"a condition gives text or a list of messages, not {made!r}")
    return tuple(
        Message(entry["role"], (entry["content"],)) if isinstance(entry, dict) else entry
        for entry in ([made] if isinstance(made, Message) else made)
    )
