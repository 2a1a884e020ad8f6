"""One attempt at one call. The SDK would spend six times the CPU on it, and a second to load."""

import asyncio
from collections.abc import Collection
from functools import cached_property
from ssl import SSLContext
from typing import Protocol
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import orjson

from helpers.models.calls import Call, Completion
from helpers.models.endpoint.faults import Fault
from helpers.models.endpoint.request import body_for, settings_for
from helpers.models.endpoint.response import parse, read_response
from helpers.models.prices import Tariff
from helpers.records import media_in
from helpers.study.api_keys import request_headers
from helpers.study.model_spec import ModelSpec
from helpers.study.providers import CONNECT_SECONDS, is_loopback

_UNREACHABLE = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)


class Sender(Protocol):
    async def send(self, call: Call, refused: Collection[str]) -> Completion | Fault: ...

    async def close(self) -> None: ...


class HttpSender:
    def __init__(self, spec: ModelSpec, key: str) -> None:
        self._spec, self._key, self._tariff = spec, key, Tariff(spec)
        self._url = f"{spec.base_url}/chat/completions"
        self._headers = {"Content-Type": "application/json", **request_headers(spec, key)}

    async def send(self, call: Call, refused: Collection[str]) -> Completion | Fault:
        spec, settings = self._spec, settings_for(self._spec, call, refused)
        if media_in(call.messages):  # reading and converting files must not hold up other calls
            body = await asyncio.to_thread(body_for, spec, call, settings)
        else:
            body = body_for(spec, call, settings)
        try:
            async with self._session.post(
                self._url, data=orjson.dumps(body), headers=self._headers, allow_redirects=False
            ) as response:
                content = await response.read()
        except _UNREACHABLE as error:
            cause = getattr(error, "strerror", None) or getattr(error, "message", "no connection")
            return Fault("unreachable", str(cause))
        except TimeoutError:
            return Fault("passing", f"no reply within {spec.timeout:g} s", maybe_billed=True)
        except aiohttp.ClientError:
            return Fault("passing", "the connection was dropped", maybe_billed=True)
        payload = parse(content, self._key)
        status, headers, has_key = response.status, response.headers, bool(self._key)
        return read_response(status, payload, self._tariff, call, settings, headers, has_key)

    async def close(self) -> None:
        await self._session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Made at first use, as it belongs to the running event loop."""
        seconds = self._spec.timeout
        trusted = _certificates() if urlsplit(self._url).scheme == "https" else True
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted),
            # A deadline for the whole call: blank lines sent while waiting defeat a read timeout.
            timeout=aiohttp.ClientTimeout(total=seconds, connect=min(seconds, CONNECT_SECONDS)),
            proxy=_proxy_for(self._url),
        )


def _certificates() -> SSLContext:
    from httpx2 import create_ssl_context  # to trust whom the SDK trusts; slow to import

    return create_ssl_context()


def _proxy_for(url: str) -> str | None:
    """Not aiohttp's `trust_env`, which would also send the passwords in .netrc."""
    address, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or is_loopback(url) or proxy_bypass(address.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
