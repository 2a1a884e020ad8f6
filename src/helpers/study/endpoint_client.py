"""SDK clients that send a model's own key to its own endpoint, and no other secret."""

from typing import Any

import httpx2
import openai

from helpers.study.api_keys import account_headers, find_key, request_headers
from helpers.study.model_spec import ModelSpec
from helpers.study.providers import CONNECT_SECONDS, is_loopback


def open_client(spec: ModelSpec) -> openai.OpenAI:
    """A client for routes other than chat. It does not retry."""
    return openai.OpenAI(**_options(spec, find_key(spec), openai.DefaultHttpxClient))


def open_async_client(spec: ModelSpec, key: str) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(**_options(spec, key, openai.DefaultAsyncHttpxClient))


def _options(spec: ModelSpec, key: str, transport: type) -> dict[str, Any]:
    unwanted = dict.fromkeys(account_headers(), openai.omit)  # the SDK adds them
    by_proxy = not is_loopback(spec.base_url or "")  # a proxy cannot reach this machine
    return {
        "http_client": transport(follow_redirects=False, trust_env=by_proxy),
        "base_url": spec.base_url,
        "api_key": key or "no-key",  # the SDK would otherwise take OPENAI_API_KEY
        "default_headers": unwanted | request_headers(spec, key),
        "max_retries": 0,  # the SDK would retry a spent quota too
        "timeout": httpx2.Timeout(spec.timeout, connect=min(spec.timeout, CONNECT_SECONDS)),
    }
