"""A model's entry in a study."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Modality = Literal["text", "image", "audio"]
AnswerFormat = Literal["direct", "brief", "json", "cot", "tags"]


class ModelSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: str = Field(min_length=1)
    model: str = Field(min_length=1)
    modalities: tuple[Modality, ...] | None = None
    transcriber: str | None = None  # a model of the study that listens for this one
    answer_format: AnswerFormat | None = None

    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    max_tokens: int | None = Field(None, gt=0)
    seed: int | None = None

    # Endpoints
    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: int = Field(8, gt=0)
    timeout: float = Field(900, gt=0)
    retries: int = Field(5, ge=0)
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] | None = None

    # Local models
    revision: str | None = None
    batch_size: int = Field(32, gt=0)
    processor: dict[str, Any] | None = None

    @property
    def is_local(self) -> bool:
        return self.base_url is None

    @property
    def label(self) -> str:
        """The name in tables. A cascade always says that it is one."""
        return f"{self.name} + {self.transcriber} (cascade)" if self.transcriber else self.name

    @model_validator(mode="after")
    def _has_a_home(self) -> Self:
        if self.is_local and "/" not in self.model:
            raise ValueError(
                f'"{self.model}" needs a base_url, or must be a Hugging Face id such as owner/name'
            )
        if self.base_url is not None and not self.base_url.startswith(("http://", "https://")):
            raise ValueError(f'base_url "{self.base_url}" must start with http:// or https://')
        return self

    def identity(self) -> dict[str, Any]:
        """All of this entry that could change a reply. Unset keys are left out, so that a key
        added in a later release does not orphan stored replies."""
        shaping = {
            "model", "revision", "base_url", "temperature", "top_p", "max_tokens", "seed",
            "reasoning_effort", "extra_body", "processor",
        }  # fmt: skip
        identity = self.model_dump(include=shaping, exclude_none=True)
        if self.base_url:
            identity["base_url"] = self.base_url.rstrip("/")
        return identity
