"""What an endpoint sent back, whole or as a stream, as one completion with its cost."""

import json
import re
from collections.abc import Mapping
from typing import Any

import orjson

from helpers.models.calls import Call, Completion
from helpers.models.endpoint.faults import Fault, classify
from helpers.models.endpoint.request import Settings
from helpers.models.prices import Tariff, audio_tokens, input_tokens, tokens_in
from helpers.models.served_models import is_substitute
from helpers.records import media_in
from helpers.study.api_keys import without_key

_TEXT_FIELDS = ("content", "refusal", "reasoning_content", "reasoning")
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_FINISH_REASONS = {"max_tokens": "length", "model_length": "length", "safety": "content_filter"}
NOT_A_REPLY = Fault("passing", "the endpoint sent something other than a chat completion")


def parse(content: bytes, key: str = "") -> Any:
    """JSON, a stream of events joined into the same shape, or else the plain text."""
    # Some servers echo the API key, so it goes before anything is read. Latin-1 keeps every byte.
    content = without_key(content.decode("latin-1"), key).encode("latin-1")
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError:
        text = content.decode("utf-8-sig", "replace")
    events = re.findall(r"(?m)^data: ?(.*?)\r?$", text)
    return _joined(events) if events else _lenient(text)


def error_in(payload: Any) -> Any:
    """The error that a reply with status 200 holds, if any."""
    payload = payload[0] if isinstance(payload, list) and payload else payload
    if not isinstance(payload, dict):
        return None
    return payload.get("error") or _choice(payload).get("error")


def read_response(
    status: int,
    payload: Any,
    tariff: Tariff,
    call: Call | None,
    settings: Settings,
    headers: Mapping[str, str] | None = None,
    has_key: bool = True,
) -> Completion | Fault:
    """The outcome of one request, made live or in a batch."""
    if not (error := error_in(payload)) and status < 300:
        return read_reply(payload, tariff, call, settings)
    fault = classify(
        tariff.spec,
        status,
        error if status < 300 else payload,
        sent=settings.droppable,
        media={media.kind for media in media_in(call.messages)} if call else (),
        headers=headers,
        has_key=has_key,
    )
    if fault.kind == "filtered":
        return Completion(finish_reason="content_filter", notes=fault.message)
    return fault


def read_reply(
    payload: Any, tariff: Tariff, call: Call | None, settings: Settings
) -> Completion | Fault:
    """`call` is None for a batch's result that the study no longer asks for."""
    choice, quirks = _choice(payload), tariff.spec.quirks
    finish = str(choice.get("finish_reason") or "").lower()
    if finish in _BROKEN_OFF:
        return Fault("passing", f"the reply was broken off ({finish})", maybe_billed=True)
    finish = _FINISH_REASONS.get(finish, finish.split(":")[0])
    message = _mapping(choice.get("message"))
    has_text = any(message.get(name) is not None for name in _TEXT_FIELDS)
    if not (has_text or finish in ("length", "content_filter") or (message and finish)):
        return NOT_A_REPLY
    refusal = _text(message.get("refusal"))
    thoughts = (_text(message.get(name)) for name in (quirks.reasoning_field, *_TEXT_FIELDS[2:]))
    completion = Completion(
        response=_text(message.get("content")) or refusal,
        finish_reason="refusal" if refusal else finish,
        reasoning=next(filter(None, thoughts), ""),
        served_model=_text(payload.get("model")),
        fingerprint=_text(payload.get("system_fingerprint")),
    )
    notes = settings.notes + _count(completion, _mapping(payload.get("usage")), tariff, call)
    if is_substitute(tariff.spec, completion.served_model):
        notes.append(f"answered by {completion.served_model}, not {tariff.spec.model}")
    if completion.reasoning:
        ignored = [name for name in quirks.ignores_while_thinking if name in settings.sent]
        notes += [f"{name} is ignored while the model thinks" for name in ignored]
    is_prose = completion.finish_reason == "stop" and not completion.response.strip().endswith("}")
    if "response_format" in settings.sent and is_prose:
        notes.append("response_format was sent, but the reply is not JSON")
    completion.notes = "; ".join(notes)
    return completion


def _count(
    completion: Completion, usage: dict[str, Any], tariff: Tariff, call: Call | None
) -> list[str]:
    """Fill in tokens and cost, and return notes on them."""
    sent, received = _whole(usage.get("prompt_tokens")), _whole(usage.get("completion_tokens"))
    if sent is not None and (total := _whole(usage.get("total_tokens"))):
        received = max(received or 0, total - sent)  # some count thinking only in the total
    completion.input_tokens, completion.output_tokens = sent, received
    among, notes = _mapping(usage.get("prompt_tokens_details")), []
    audio, sound = _whole(among.get("audio_tokens")), audio_tokens(call) if call else 0
    if audio == 0 and sound:
        notes.append("the endpoint counted no audio tokens: it may not have heard the audio")
    charged = _charged(usage) if tariff.spec.input_price is None else None
    if charged or (charged == 0 and usage.get("is_byok") is False):
        completion.cost_usd = charged
        return notes
    guess, doubt = input_tokens(tariff.spec, call) if call else 0, ""
    if sent is None or received is None:
        sent, received = guess, tokens_in(completion.reasoning + completion.response)
        doubt = "no token counts came: the cost is estimated"
    if audio is None and sound:
        audio = max(0, sent - (guess - sound))
        doubt = doubt or "audio tokens were not counted apart: the cost is estimated"
    written = among.get("cache_write_tokens") or usage.get("cache_creation_input_tokens")
    cost = tariff.cost(
        sent,
        received,
        cached=_whole(among.get("cached_tokens")) or 0,
        audio=audio or 0,
        written=_whole(written) or 0,
        spoken=_whole(_mapping(usage.get("completion_tokens_details")).get("audio_tokens")) or 0,
        served=completion.served_model,
    )
    completion.cost_usd = charged if cost is None else cost
    return [*notes, doubt] if doubt and cost is not None else notes


def _charged(usage: dict[str, Any]) -> float | None:
    """What the endpoint says that the call cost.

    With the user's own provider key, OpenRouter's `cost` is only its fee, most often 0, and the
    provider bills the rest. Otherwise the upstream cost is a part of `cost`.
    """
    own = _amount(usage.get("cost"))
    billed = _amount(_mapping(usage.get("cost_details")).get("upstream_inference_cost"))
    if billed and usage.get("is_byok", billed > (own or 0)):
        return billed + (own or 0)
    return None if usage.get("is_byok") else own


def _joined(events: list[str]) -> Any:
    pieces: dict[str, list[str]] = {}
    about: dict[str, Any] = {}
    finish, is_whole = None, False
    for text in events:
        event = _lenient(text)
        if error_in(event):
            return event
        choice = _choice(event)
        for name, piece in _mapping(choice.get("delta")).items():
            if name in _TEXT_FIELDS and piece is not None:
                pieces.setdefault(name, []).append(_text(piece))
        finish = choice.get("finish_reason") or finish
        about |= {name: value for name, value in _mapping(event).items() if value}
        is_whole = is_whole or bool(finish) or text.strip() == "[DONE]"
    message = {"role": "assistant", **{name: "".join(texts) for name, texts in pieces.items()}}
    choice = {"message": message, "finish_reason": finish if is_whole else "abort"}
    return about | {"choices": [choice]}


def _lenient(text: str) -> Any:
    try:
        return json.loads(text, strict=False)  # takes NaN and half a surrogate pair
    except (ValueError, RecursionError):
        return text


def _choice(payload: Any) -> dict[str, Any]:
    choices = _mapping(payload).get("choices")
    return _mapping(choices[0]) if isinstance(choices, list) and choices else {}


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _amount(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value < 2**40 else None


def _whole(value: Any) -> int | None:
    return None if _amount(value) is None else int(value)


def _text(value: Any) -> str:
    if isinstance(value, list):  # content in parts
        return "".join(_text(_mapping(part).get("text")) for part in value)
    return value if isinstance(value, str) else ""
