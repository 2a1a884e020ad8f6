"""One attempt at one call."""

import asyncio
from collections.abc import Collection
from typing import Protocol

import httpx2
import openai
import orjson

from helpers.models.calls import Call, Completion
from helpers.models.endpoint.faults import Fault, classify
from helpers.models.endpoint.request import TOKEN_LIMITS, body_for, settings_for
from helpers.models.endpoint.response import error_in, parse, read_reply
from helpers.models.prices import Tariff
from helpers.records import media_in
from helpers.study.api_keys import without_key
from helpers.study.endpoint_client import open_async_client
from helpers.study.model_spec import ModelSpec


class Sender(Protocol):
    async def send(self, call: Call, refused: Collection[str]) -> Completion | Fault: ...

    async def close(self) -> None: ...


class HttpSender:
    def __init__(self, spec: ModelSpec, key: str) -> None:
        self._spec, self._key, self._tariff = spec, key, Tariff(spec)
        self._url = f"{spec.base_url}/chat/completions"
        # A client for each call in flight: one shared pool scans all its connections at each call.
        self._idle: list[openai.AsyncOpenAI] = []

    async def send(self, call: Call, refused: Collection[str]) -> Completion | Fault:
        spec, media = self._spec, {media.kind for media in media_in(call.messages)}
        settings = settings_for(spec, call, refused)
        if media:  # reading and converting files must not hold up the other calls
            body = await asyncio.to_thread(body_for, spec, call, settings)
        else:
            body = body_for(spec, call, settings)
        response = await self._post(orjson.dumps(body))
        if isinstance(response, Fault):
            return response
        # Some servers echo the key, so it goes before anything is read. Latin-1 keeps every byte.
        content = without_key(response.content.decode("latin-1"), self._key).encode("latin-1")
        payload = parse(content)
        if response.is_success and not (error := error_in(payload)):
            return read_reply(payload, self._tariff, call, settings)
        droppable = set(settings.sent) - set(spec.extra_body or ())
        if any(name in refused for name in TOKEN_LIMITS):  # both names have been tried
            droppable -= set(TOKEN_LIMITS)
        return classify(
            spec,
            response.status_code,
            error if response.is_success else payload,
            sent=droppable,
            media=media,
            headers=response.headers,
            has_key=bool(self._key),
        )

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    async def _post(self, content: bytes) -> httpx2.Response | Fault:
        timeout = self._spec.timeout
        client = self._idle.pop() if self._idle else open_async_client(self._spec, self._key)
        try:
            # A deadline for the whole call: blank lines sent while waiting defeat a read timeout.
            async with asyncio.timeout(timeout):
                return await client.post(self._url, content=content, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            return error.response
        except (TimeoutError, openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                return Fault("unreachable", without_key(str(cause), self._key) or "no connection")
            if isinstance(error, TimeoutError | openai.APITimeoutError):
                return Fault("passing", f"no reply within {timeout:g} s", maybe_billed=True)
            return Fault("passing", "the connection was dropped", maybe_billed=True)
        finally:
            self._idle.append(client)
