"""Any OpenAI-compatible endpoint, through the `openai` SDK."""

import asyncio
import base64
import ipaddress
import os
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import openai

from helpers.errors import UserError
from helpers.media.audio import audio_bytes
from helpers.media.images import image_bytes
from helpers.model_spec import ModelSpec
from helpers.models.calls import Call, Completion, Deliver
from helpers.records import Media


class EndpointEngine:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._api_key = _api_key(spec)
        self._has_answered = False

    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        # A kernel already runs an event loop, so ours gets a thread of its own.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, self._complete(iter(calls), deliver)).result()

    async def _complete(self, calls: Iterator[tuple[str, Call]], deliver: Deliver) -> None:
        spec = self._spec
        async with openai.AsyncOpenAI(
            base_url=spec.base_url, api_key=self._api_key, max_retries=0, timeout=spec.timeout
        ) as client:

            async def work() -> None:
                for key, call in calls:
                    deliver(key, await self._ask(client, call))

            await asyncio.gather(*(work() for _ in range(spec.concurrency)))

    async def _ask(self, client: openai.AsyncOpenAI, call: Call) -> Completion:
        spec, body, problem = self._spec, self._body(call), ""
        for attempt in range(spec.retries + 1):
            if attempt:
                await asyncio.sleep(min(30, 0.25 * 2**attempt) * random.uniform(0.5, 1))
            try:
                completion = _read(
                    await client.post("/chat/completions", body=body, cast_to=object)
                )
            except (openai.AuthenticationError, openai.PermissionDeniedError):
                raise UserError(
                    f'Model "{spec.name}": {spec.base_url} refused the API key.'
                ) from None
            except openai.APIStatusError as error:
                problem = f"HTTP {error.status_code}: {error.message[:300]}"
                if error.status_code < 500 and error.status_code not in (408, 409, 429):
                    break
            except openai.APIConnectionError as error:
                problem = str(error)
                if attempt >= min(2, spec.retries) and not self._has_answered:
                    raise UserError(
                        f'Model "{spec.name}": {spec.base_url} cannot be reached. '
                        "Check base_url, and that the server is running."
                    ) from None
            except (KeyError, IndexError, TypeError, ValueError):
                problem = "the endpoint sent something other than a chat completion"
            else:
                self._has_answered = True
                return completion
        return Completion(error=problem.replace(self._api_key, "[key]"))

    def _body(self, call: Call) -> dict[str, Any]:
        spec = self._spec
        settings = {
            "temperature": spec.temperature if call.temperature is None else call.temperature,
            "max_tokens": call.max_tokens or spec.max_tokens,
            "top_p": spec.top_p,
            "seed": None if spec.seed is None else spec.seed + call.repeat + 1000 * call.turn,
            "reasoning_effort": spec.reasoning_effort,
        }
        return {
            "model": spec.model,
            "messages": [
                {"role": role, "content": _content(parts)} for role, parts in call.messages
            ],
            **{name: value for name, value in settings.items() if value is not None},
            **(spec.extra_body or {}),
        }


def _api_key(spec: ModelSpec) -> str:
    if spec.api_key_env and (key := os.environ.get(spec.api_key_env, "").strip()):
        return key
    host = urlsplit(spec.base_url or "").hostname or ""
    try:
        loopback = host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        loopback = False
    if spec.api_key_env:
        raise UserError(f'Model "{spec.name}" needs an API key: set {spec.api_key_env}.')
    if not loopback:
        raise UserError(f'Model "{spec.name}" needs an API key: name its variable in api_key_env.')
    return "no-key-needed"


def _content(parts: Sequence[str | Media]) -> str | list[dict[str, Any]]:
    if all(isinstance(part, str) for part in parts):
        return "\n".join(map(str, parts))
    return [_part(part) for part in parts]


def _part(part: str | Media) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    form, content = image_bytes(part) if part.kind == "image" else audio_bytes(part)
    data = base64.b64encode(content).decode()
    if part.kind == "image":
        return {"type": "image_url", "image_url": {"url": f"data:{form};base64,{data}"}}
    return {"type": "input_audio", "input_audio": {"data": data, "format": form}}


def _read(body: Any) -> Completion:
    choice = body["choices"][0]
    message, usage = choice["message"], body.get("usage") or {}
    return Completion(
        response=message.get("content") or message.get("refusal") or "",
        finish_reason="refusal" if message.get("refusal") else choice.get("finish_reason") or "",
        reasoning=message.get("reasoning_content") or message.get("reasoning") or "",
        input_tokens=usage.get("prompt_tokens"),
        output_tokens=usage.get("completion_tokens"),
    )
