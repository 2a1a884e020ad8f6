"""A call as the body that its endpoint takes, with a note of each setting dropped or changed."""

import base64
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from helpers.models.calls import Call
from helpers.models.prices import input_tokens
from helpers.records import Media
from helpers.study.model_spec import ModelSpec

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
_SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}, "reasoning": {"type": "string"}},
    "required": ["answer", "reasoning"],
    "additionalProperties": False,
}
_JSON_OUTPUT = {
    "schema": {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": True, "schema": _SCHEMA},
    },
    "object": {"type": "json_object"},
}


@dataclass(frozen=True, slots=True)
class Settings:
    sent: dict[str, Any]
    notes: list[str]
    droppable: Collection[str] = ()  # should the endpoint refuse them


def settings_for(spec: ModelSpec, call: Call, refused: Collection[str] = ()) -> Settings:
    """`refused` names the settings that the endpoint has turned down in this run."""
    quirks, notes = spec.quirks, []
    limit_name: str = quirks.token_limit
    if limit_name in refused:
        limit_name = next(name for name in TOKEN_LIMITS if name != limit_name)
    offset = call.repeat + 1000 * call.turn  # or repeats would all be one reply
    as_json = call.json_answer and spec.structured_output
    streams = not spec.batch and (quirks.stream if spec.stream is None else spec.stream)
    wanted = {
        "temperature": spec.temperature if call.temperature is None else call.temperature,
        limit_name: call.max_tokens or spec.max_tokens,
        "top_p": spec.top_p,
        "seed": None if spec.seed is None else spec.seed + offset,
        "reasoning_effort": spec.reasoning_effort,
        "response_format": _JSON_OUTPUT.get(quirks.json_output) if as_json else None,
        "stream": streams or None,
        "stream_options": {"include_usage": True} if streams else None,
        **quirks.extra_body,
        **(spec.extra_body or {}),
    }
    sent = {}
    for name, value in wanted.items():
        if value is None:
            continue
        if name in quirks.refuses or name in refused:
            notes.append(f"{name} not sent: the endpoint refuses it")
        elif name in quirks.ignores:
            notes.append(f"{name} not sent: the endpoint ignores it")
        else:
            sent[name] = value

    if "max_completion_tokens" in sent:
        notes.append("max_tokens sent as max_completion_tokens")
    if offset and "seed" in sent:
        notes.append("seed raised by repeat + 1000 * turn")
    if as_json and quirks.json_output == "none":
        notes.append("response_format not sent: the endpoint ignores it")
    if as_json and sent.get("response_format") == _JSON_OUTPUT["object"]:
        notes.append("response_format sent without its schema")
    if quirks.context and input_tokens(spec, call) > quirks.context:
        notes.append(f"over the default context of {quirks.context} tokens: it may have been cut")
    has_tried_both = limit_name != quirks.token_limit
    fixed = {*(spec.extra_body or ()), *(TOKEN_LIMITS if has_tried_both else ())}
    return Settings(sent, notes, sent.keys() - fixed)


def body_for(spec: ModelSpec, call: Call, settings: Settings) -> dict[str, Any]:
    messages = [{"role": role, "content": _content(parts)} for role, parts in call.messages]
    return {"model": spec.model, "messages": messages, **settings.sent}


def _content(parts: Sequence[str | Media]) -> str | list[dict[str, Any]]:
    if all(isinstance(part, str) for part in parts):
        return "\n".join(map(str, parts))
    return [{"type": "text", "text": p} if isinstance(p, str) else _encoded(p) for p in parts]


@lru_cache(maxsize=16)  # examples and repeats come again soon; no more is kept in memory
def _encoded(media: Media) -> dict[str, Any]:
    if media.kind == "image":
        from helpers.media.images import image_bytes

        form, content = image_bytes(media)
        url = f"data:{form};base64,{base64.b64encode(content).decode()}"
        return {"type": "image_url", "image_url": {"url": url}}
    from helpers.media.audio import audio_bytes

    form, content = audio_bytes(media)
    data = base64.b64encode(content).decode()
    return {"type": "input_audio", "input_audio": {"data": data, "format": form}}
