"""A model's entry in a study."""

import json
import re
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from helpers.study.providers import (
    OTHER,
    Modality,
    Provider,
    find_preset,
    find_provider,
    provider_at,
)

AnswerFormat = Literal["direct", "brief", "json", "cot", "tags"]


class ModelSpec(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,  # it may be a key in the wrong place
    )

    name: str = Field(min_length=1)
    model: str = Field(min_length=1)
    modalities: tuple[Modality, ...] | None = None
    transcriber: str | None = None  # a model of the study that listens for this one
    answer_format: AnswerFormat | None = None
    revision: str | None = None  # a local model's commit; for an endpoint, any label of its weights

    preset: str | None = None  # fills those of the next four that are not given
    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    max_tokens: int | None = Field(None, gt=0)
    seed: int | None = Field(None, gt=-(2**62), lt=2**62)

    # Endpoints
    provider: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: int = Field(8, gt=0)
    timeout: float = Field(900, gt=0)
    retries: int = Field(6, ge=0)
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] | None = None
    structured_output: bool = True
    stream: bool | None = None
    batch: bool = False
    input_price: float | None = Field(None, ge=0)  # dollars for a million tokens
    output_price: float | None = Field(None, ge=0)
    audio_price: float | None = Field(None, ge=0)  # for the input that is sound
    even_if_retired: bool = False
    served_as: str | None = None  # the name in the endpoint's replies, if `model` is an alias

    # Local models
    batch_size: int = Field(32, gt=0)
    processor: dict[str, Any] | None = None

    @property
    def is_local(self) -> bool:
        return self.base_url is None

    @property
    def label(self) -> str:
        """The name in tables. A cascade always says that it is one."""
        return f"{self.name} + {self.transcriber} (cascade)" if self.transcriber else self.name

    @property
    def quirks(self) -> Provider:
        """What the provider's preset says of this model."""
        return find_provider(self.provider or OTHER, self.served_as or self.model)

    @model_validator(mode="before")
    @classmethod
    def _fill_from_presets(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        if entry.get("preset"):
            entry = find_preset(str(entry["preset"])) | entry
        if not (entry.get("provider") or entry.get("base_url")):
            return entry
        name = str(entry.get("provider") or provider_at(str(entry["base_url"])))
        provider = find_provider(name, str(entry.get("served_as") or entry.get("model", "")))
        base_url = entry.get("base_url") or provider.base_url
        if not base_url and provider.hosts:
            raise ValueError(
                f"{name} needs a base_url, such as https://{provider.hosts[0]}/openai/v1"
            )
        # A provider's key follows a changed address only if the entry names it.
        is_changed = provider.base_url and not provider.owns(str(base_url))
        key = None if is_changed else provider.api_key_env
        filled = {"modalities": provider.modalities, "api_key_env": key}
        return filled | entry | {"provider": name, "base_url": base_url}

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, base_url: str | None) -> str | None:
        if base_url is None:
            return None
        parts = urlsplit(base_url.strip())
        if "@" in base_url or parts.query:
            raise ValueError("must hold no password and no ?query. Name the key in api_key_env")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(f'"{base_url}" must start with http:// or https:// and a host')
        return base_url.strip().rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key_env")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        random_run = r"(?=[^_]*\d)(?=[^_]*[a-z])[^_]{16}"
        if name and (not re.fullmatch(r"[A-Za-z_]\w*", name) or re.search(random_run, name)):
            raise ValueError(
                "takes the name of a variable, such as MY_KEY. Put the key itself in .env"
            )
        return name

    @field_validator("extra_body")
    @classmethod
    def _is_json(cls, body: dict[str, Any] | None) -> Any:
        return json.loads(json.dumps(body, default=str))  # YAML has dates, and numbers as keys

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.is_local and ("/" not in self.model or self.provider):
            raise ValueError(
                f'"{self.model}" needs a provider or a base_url, '
                "or must be a Hugging Face id such as owner/name"
            )
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both input_price and output_price, or neither")
        if self.batch and self.provider != OTHER and not self.quirks.batch_discount:
            raise ValueError(f"{self.provider or 'a local model'} has no Batch API. Remove `batch`")
        return self

    def identity(self) -> dict[str, Any]:
        """All of this entry that could change a reply. Unset keys are left out, so that a key
        added in a later release does not orphan stored replies."""
        shaping = {
            "model", "revision", "base_url", "temperature", "top_p", "max_tokens", "seed",
            "reasoning_effort", "extra_body", "processor",
        }  # fmt: skip
        if not self.structured_output:
            shaping.add("structured_output")
        return self.model_dump(include=shaping, exclude_none=True)
