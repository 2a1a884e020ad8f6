"""One call to a model, its key, and what comes back."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import orjson

from helpers.records import Messages


@dataclass(frozen=True, slots=True)
class Call:
    messages: Messages
    # Where the reply belongs. Not part of the key: the same call is never made twice.
    benchmark: str = ""
    id: str = ""
    condition: str = ""

    repeat: int = 0
    turn: int = 0
    temperature: float | None = None  # these two override the model's own
    max_tokens: int | None = None
    json_answer: bool = False  # endpoints that can are held to {"answer", "reasoning"}
    opening: str = ""  # local models: the reply is made to begin with this
    stop_at: str = ""  # local models: the reply ends once it matches this pattern


@dataclass(slots=True)
class Completion:
    response: str = ""
    finish_reason: str = ""
    reasoning: str = ""
    error: str = ""  # set when no reply came; such a call is made again next time
    input_tokens: int | None = None
    output_tokens: int | None = None
    notes: str = ""


Deliver = Callable[[str, Completion], None]


class Engine(Protocol):
    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        """Answer each (key, call), handing every completion over as soon as it is there."""


def messages_json(messages: Messages) -> bytes:
    """The messages with media by key: what is hashed, and what the explorer shows."""
    return orjson.dumps(
        [
            [role, [part if isinstance(part, str) else {part.kind: part.key} for part in parts]]
            for role, parts in messages
        ]
    )


def call_key(identity: dict[str, Any], call: Call) -> str:
    """Stored replies are found by this. Changing it orphans them: tests/test_store.py pins it."""
    settings = dict(identity)
    for name in ("temperature", "max_tokens"):
        if (value := getattr(call, name)) is not None:
            settings[name] = value
    for name in ("repeat", "turn", "json_answer", "opening", "stop_at"):
        if value := getattr(call, name):
            settings[name] = value
    content = orjson.dumps(settings, option=orjson.OPT_SORT_KEYS) + messages_json(call.messages)
    return hashlib.sha256(content).hexdigest()[:32]
