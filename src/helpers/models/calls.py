"""One call to a model, its key, and what comes back."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Protocol

import orjson

from helpers.errors import UserError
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
    draw: str = ""  # a label too: how the options of a `form: choice` benchmark were drawn
    _prompt: str = field(default="", init=False, compare=False, repr=False)

    @property
    def prompt(self) -> str:
        """The messages as JSON, worked out once however many models get this call."""
        if not self._prompt:  # interned, as repeats have the same
            object.__setattr__(self, "_prompt", sys.intern(messages_json(self.messages).decode()))
        return self._prompt


@dataclass(slots=True)
class Completion:
    response: str = ""
    finish_reason: str = ""
    reasoning: str = ""
    error: str = ""  # set when no reply came; such a call is made again next time
    input_tokens: int | None = None
    output_tokens: int | None = None
    notes: str = ""  # settings that were dropped or changed on the way
    cost_usd: float | None = None
    served_model: str = ""  # the model that the endpoint said answered
    fingerprint: str = ""  # of the system that served it
    stored_by: str = ""  # reasonbook's version; the first release left it out


class ModelUnavailable(UserError):
    """One model cannot be asked. A study's others still can."""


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
    """Stored replies are found by this. Changing it orphans them: a test pins it."""
    return call_keys(identity, [call])[0]


def call_keys(identity: dict[str, Any], calls: Iterable[Call]) -> list[str]:
    keys = []
    openings: dict[tuple[Any, ...], bytes] = {}  # a million calls have a handful of settings
    for call in calls:
        own = _own_settings(call)
        if (opening := openings.get(own)) is None:
            opening = openings[own] = _settings_json(identity, call)
        keys.append(hashlib.sha256(opening + call.prompt.encode()).hexdigest()[:32])
    return keys


_OVERRIDES = ("temperature", "max_tokens")
_ADDITIONS = ("repeat", "turn", "json_answer", "opening", "stop_at")
_own_settings = attrgetter(*_OVERRIDES, *_ADDITIONS)


def _settings_json(identity: dict[str, Any], call: Call) -> bytes:
    overrides = {name: value for name in _OVERRIDES if (value := getattr(call, name)) is not None}
    additions = {name: value for name in _ADDITIONS if (value := getattr(call, name))}
    return orjson.dumps(identity | overrides | additions, option=orjson.OPT_SORT_KEYS)
