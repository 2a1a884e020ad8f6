"""SDK clients that send a model's own key to its own endpoint, and no other secret."""

from typing import Any

import httpx2
import openai

from helpers.study.api_keys import account_headers, find_key, request_headers
from helpers.study.model_spec import ModelSpec
from helpers.study.providers import CONNECT_SECONDS, is_loopback


def open_client(spec: ModelSpec) -> openai.OpenAI:
    """A client for routes other than chat. It does not retry."""
    transport = openai.DefaultHttpxClient(**_transport(spec))
    return openai.OpenAI(http_client=transport, **_options(spec, find_key(spec)))


def open_async_client(spec: ModelSpec, key: str) -> openai.AsyncOpenAI:
    transport = openai.DefaultAsyncHttpxClient(**_transport(spec))
    return openai.AsyncOpenAI(http_client=transport, **_options(spec, key))


def _transport(spec: ModelSpec) -> dict[str, Any]:
    return {
        "follow_redirects": False,
        "trust_env": not is_loopback(spec.base_url or ""),  # a proxy cannot reach this machine
    }


def _options(spec: ModelSpec, key: str) -> dict[str, Any]:
    unwanted = dict.fromkeys(account_headers(), openai.omit)  # the SDK adds them
    return {
        "base_url": spec.base_url,
        "api_key": key or "no-key",  # the SDK would otherwise take OPENAI_API_KEY
        "default_headers": unwanted | request_headers(spec, key),
        "max_retries": 0,  # the SDK would retry a spent quota too
        "timeout": httpx2.Timeout(spec.timeout, connect=min(spec.timeout, CONNECT_SECONDS)),
    }
