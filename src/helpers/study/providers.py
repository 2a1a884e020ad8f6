"""What each provider's endpoint takes and refuses, read from data/providers.yaml."""

import ipaddress
from datetime import date
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit

import yaml
from pydantic import BaseModel, ConfigDict

from helpers.errors import suggest
from helpers.workspace import DATA

Modality = Literal["text", "image", "audio"]
OTHER = "other"
CONNECT_SECONDS = 10


class Provider(BaseModel):
    """A provider's preset, as it holds for one model."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    base_url: str | None = None
    hosts: tuple[str, ...] = ()  # patterns, where each account has an address of its own
    api_key_env: str | None = None
    self_hosted: bool = False  # needs no key and no price
    priced_as: str | None = None  # its id in genai-prices
    batch_discount: float | None = None  # set where there is a Batch API
    audio_price: float | None = None  # for a million tokens in, where genai-prices has none
    retired: date | None = None
    rerouted_to: str | None = None  # what has answered to its id since then
    aliased: bool = False  # the id is no model's name, so replies bear another

    token_limit: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    refuses: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()
    ignores_while_thinking: tuple[str, ...] = ()
    json_output: Literal["schema", "object", "none"] = "schema"
    extra_body: dict[str, Any] = {}
    stream: bool = False
    reasoning_field: str = "reasoning_content"
    quota_means_wait: bool = False  # its "insufficient_quota" is a rate limit
    context: int | None = None  # a longer conversation is cut without an error

    modalities: tuple[Modality, ...] | None = None
    drops_audio: bool = False  # without an error, so audio is never sent
    one_medium: bool = False  # images or audio in a call, not both
    image_tokens: int = 1100  # about what one image is billed as

    def owns(self, base_url: str) -> bool:
        """Whether this address is the provider's own, to which its key may go."""
        if self.base_url is None:
            return any(fnmatchcase(_origin(base_url)[1], host) for host in self.hosts)
        return _origin(base_url) == _origin(self.base_url)


@cache
def find_provider(name: str, model: str = "") -> Provider:
    entries = _data()["providers"]
    if name not in entries:
        raise ValueError(f'there is no provider "{name}". {suggest(name, entries)}')
    settings = dict(entries[name])
    for pattern, overrides in settings.pop("models", {}).items():
        if fnmatchcase(model.lower().removeprefix("models/"), pattern):
            settings |= overrides
    return Provider(name=name, **settings)


def provider_at(base_url: str) -> str:
    """The hosted provider whose address this is, or else "other"."""
    known = map(find_provider, _data()["providers"])
    return next((p.name for p in known if not p.self_hosted and p.owns(base_url)), OTHER)


def find_preset(name: str) -> dict[str, Any]:
    presets = _data()["presets"]
    if name not in presets:
        raise ValueError(f'there is no preset "{name}". {suggest(name, presets)}')
    return dict(presets[name])


def is_loopback(base_url: str) -> bool:
    host = urlsplit(base_url).hostname or ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower().removesuffix(":443")


@cache
def _data() -> dict[str, Any]:
    return dict(yaml.safe_load((DATA / "providers.yaml").read_text(encoding="utf-8")))
