"""Loading a model on the best device, and turning a call into the text that it reads."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import torch
import transformers
from jinja2 import TemplateError
from transformers.models.auto import modeling_auto

from helpers.errors import UserError
from helpers.models.calls import Call, Completion
from helpers.models.modalities import lacks
from helpers.records import Message, Messages, media_in, user
from helpers.study.model_spec import ModelSpec

DEFAULT_MAX_TOKENS = 512
Method = TypeVar("Method")
without_gradients: Callable[[Method], Method] = torch.inference_mode()  # typed, for decorating


@dataclass
class LoadedModel:
    spec: ModelSpec
    model: Any
    processor: Any
    modalities: set[str]

    @property
    def tokenizer(self) -> Any:
        return getattr(self.processor, "tokenizer", self.processor)

    @property
    def end_tokens(self) -> set[int]:
        listed = self.model.generation_config.eos_token_id
        tokens = [*(listed if isinstance(listed, list) else [listed]), self.tokenizer.eos_token_id]
        return {token for token in tokens if token is not None}

    def max_tokens(self, call: Call) -> int:
        return call.max_tokens or self.spec.max_tokens or DEFAULT_MAX_TOKENS

    def temperature(self, call: Call) -> float:
        return (self.spec.temperature if call.temperature is None else call.temperature) or 0.0

    def seed(self, key: str) -> int:
        return int(key[:15], 16)

    def opening(self, call: Call) -> str:
        return "" if self.model.config.is_encoder_decoder else call.opening

    def check(self, calls: Sequence[tuple[str, Call]]) -> None:
        for _, call in calls:
            for media in media_in(call.messages):
                if media.kind not in self.modalities:
                    raise UserError(lacks(self.spec, media.kind, call))

    def prompt(self, call: Call) -> str:
        if not self.processor.chat_template:
            turns = ["\n".join(map(str, message.parts)) for message in call.messages]
            text = "\n\n".join(turns) + ("" if self.model.config.is_encoder_decoder else "\n")
        elif call.messages[0].role == "system" and not self._takes_system:
            system, first, *rest = call.messages
            text = self._in_template((user(*system.parts, *first.parts), *rest))
        else:
            text = self._in_template(call.messages)
        opening = self.opening(call)
        return str(text + (" " if opening and text.endswith(":") else "") + opening)

    @cached_property
    def _takes_system(self) -> bool:
        """Some chat templates refuse a system message, and some drop it."""
        try:
            return "<probe>" in self._in_template((Message("system", ("<probe>",)), user("?")))
        except TemplateError:
            return False

    def _in_template(self, messages: Messages) -> str:
        chat = [{"role": role, "content": self._content(parts)} for role, parts in messages]
        template = self.processor.apply_chat_template
        return str(template(chat, add_generation_prompt=True, tokenize=False))

    def _content(self, parts: Sequence[Any]) -> Any:
        if self.modalities == {"text"}:
            return "\n".join(parts)
        # An item's own "<image>" would be taken for the place of a picture.
        marker = getattr(self.processor, "image_token", None) or "<image>"
        return [
            {"type": "text", "text": part.replace(marker, "[image]")}
            if isinstance(part, str)
            else {"type": part.kind}
            for part in parts
        ]

    def text(self, call: Call, tokens: Sequence[int]) -> str:
        return str(
            self.opening(call) + self.tokenizer.decode(tokens, skip_special_tokens=True)
        ).strip(" ")

    def completion(self, call: Call, sent: int, tokens: Sequence[int], *, cut: bool) -> Completion:
        text, finish = self.text(call, tokens), "length" if cut else "stop"
        return Completion(text, finish, input_tokens=sent, output_tokens=len(tokens))

    def has_answered(self, call: Call, tokens: Sequence[int]) -> bool:
        return bool(call.stop_at and re.search(call.stop_at, self.text(call, tokens)))


def too_long(window: int) -> Completion:
    return Completion(error=f"the prompt is over the model's {window} tokens")


def choose_device() -> tuple[str, torch.dtype]:
    """bfloat16 is twice as fast as float32 where the chip has it, and far slower elsewhere."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    return "cpu", torch.bfloat16 if has_bfloat16 else torch.float32


@contextmanager
def quietly_loading(what: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().splitlines()[0]
        raise UserError(f"{what} could not be loaded: {cause}") from None


def load_model(spec: ModelSpec) -> LoadedModel:
    device, dtype = choose_device()
    with quietly_loading(f'Model "{spec.name}" ({spec.model})'):
        config = transformers.AutoConfig.from_pretrained(spec.model, revision=spec.revision)
        loader, modalities = _loader(config)
        reader: Any = (
            transformers.AutoTokenizer if modalities == {"text"} else transformers.AutoProcessor
        )
        processor = reader.from_pretrained(
            spec.model, revision=spec.revision, **(spec.processor or {})
        )
        model = loader.from_pretrained(spec.model, revision=spec.revision, dtype=dtype)
    return LoadedModel(spec, model.to(device).eval(), processor, modalities)


def _loader(config: Any) -> tuple[Any, set[str]]:
    if config.model_type == "whisper":
        return transformers.AutoModelForSpeechSeq2Seq, {"audio"}
    if config.model_type in modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES:
        return transformers.AutoModelForImageTextToText, {"text", "image"}
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM, {"text"}
    return transformers.AutoModelForCausalLM, {"text"}
