"""SDK clients that send a model's own key to its own endpoint, and nothing else of the user's."""

import os
import ssl
from functools import cache
from typing import Any

import httpx2
import openai

from helpers.study.api_keys import find_key
from helpers.study.model_spec import ModelSpec
from helpers.study.providers import find_provider, is_loopback

CONNECT_SECONDS = 10


class _OneRouteClient(openai.AsyncOpenAI):
    """Works out its address and headers once: that is a third of the SDK's time for a call."""

    _first: tuple[httpx2.URL, list[tuple[bytes, bytes]], dict[str, Any]] | None = None

    def _build_request(self, options: Any, **settings: Any) -> httpx2.Request:
        if self._first is None:
            request = super()._build_request(options, **settings)
            same = [pair for pair in request.headers.raw if pair[0].lower() != b"content-length"]
            self._first = request.url, same, dict(request.extensions)
            return request
        url, headers, extensions = self._first
        return httpx2.Request(
            "POST", url, headers=headers, content=options.content, extensions=extensions
        )


def open_client(spec: ModelSpec) -> openai.OpenAI:
    """A client for routes other than chat. It does not retry."""
    transport = openai.DefaultHttpxClient(**_transport(spec))
    return openai.OpenAI(http_client=transport, **_options(spec, find_key(spec)))


def open_async_client(spec: ModelSpec, key: str) -> openai.AsyncOpenAI:
    """A client for posting bytes to one route, again and again."""
    transport = openai.DefaultAsyncHttpxClient(verify=_certificates(), **_transport(spec))
    return _OneRouteClient(http_client=transport, **_options(spec, key))


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()  # slow to load, and there are many clients


def _transport(spec: ModelSpec) -> dict[str, Any]:
    return {
        "follow_redirects": False,
        "trust_env": not is_loopback(spec.base_url or ""),  # a proxy cannot reach this machine
    }


def _options(spec: ModelSpec, key: str) -> dict[str, Any]:
    key = key or "no-key"  # the SDK would otherwise take OPENAI_API_KEY
    headers: dict[str, Any] = {}
    if not find_provider("openai").owns(spec.base_url or ""):
        # The SDK adds these from the environment, but they are meant for OpenAI.
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        names = [line.split(":")[0].strip() for line in custom if ":" in line]
        headers = dict.fromkeys([*names, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
    headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
    return {
        "base_url": spec.base_url,
        "api_key": key,
        "default_headers": headers | {"Authorization": f"Bearer {key}"},
        "max_retries": 0,  # the SDK would retry a spent quota too
        "timeout": httpx2.Timeout(spec.timeout, connect=min(spec.timeout, CONNECT_SECONDS)),
    }
