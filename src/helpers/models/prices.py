"""What calls cost: by the study's own prices, or else by those that genai-prices carries."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from helpers.models.calls import Call
from helpers.records import media_in
from helpers.study.model_spec import ModelSpec

AUDIO_TOKENS = 600  # twenty seconds of speech; a clip may not be made yet, so it is not measured
USUAL_OUTPUT_TOKENS = 500
CACHE_WRITE = 1.25  # times the price of input


def tokens_in(text: str) -> int:
    """A rough count that needs no tokenizer: four bytes a token holds for Chinese too."""
    return -(-len(text.encode(errors="replace")) // 4)


def input_tokens(spec: ModelSpec, call: Call) -> int:
    media = {"image": spec.quirks.image_tokens, "audio": AUDIO_TOKENS}
    return sum(
        4 + sum(tokens_in(part) if isinstance(part, str) else media[part.kind] for part in parts)
        for _, parts in call.messages
    )


def audio_tokens(call: Call) -> int:
    """How many of `input_tokens` stand for sound."""
    return AUDIO_TOKENS * sum(media.kind == "audio" for media in media_in(call.messages))


@dataclass(frozen=True)
class Tariff:
    spec: ModelSpec

    @property
    def is_free(self) -> bool:
        """Nobody bills the calls of a model on the user's own machines."""
        spec = self.spec
        return spec.is_local or (spec.quirks.self_hosted and spec.input_price is None)

    @cached_property
    def is_known(self) -> bool:
        return self.cost(1, 1) is not None

    def cost(
        self,
        sent: int,
        received: int,
        *,
        cached: int = 0,
        audio: int = 0,
        written: int = 0,
        spoken: int = 0,
        served: str = "",
    ) -> float | None:
        """Dollars for one call, at the price of the `served` model where that is listed.

        Among the tokens sent, `cached` were read from a cache, `written` were put into one and
        `audio` were sound. Among those received, `spoken` were.
        """
        spec, quirks = self.spec, self.spec.quirks
        audio, sound = min(audio, sent), 0.0
        listed_audio = quirks.audio_price if spec.input_price is None else None
        if (price := listed_audio if spec.audio_price is None else spec.audio_price) is not None:
            sent, audio, sound = sent - audio, 0, audio * price / 1e6
        # How far the cache held sound is not reported, so it is taken to have held the rest.
        cached = min(cached, sent - audio)
        written = min(written, sent - audio - cached)
        if spec.input_price is not None and spec.output_price is not None:
            billed = sent + (CACHE_WRITE - 1) * written
            return round(
                (billed * spec.input_price + received * spec.output_price) / 1e6 + sound, 12
            )
        if not quirks.priced_as:
            return None
        from genai_prices import Usage, calc_price  # slow to import

        usage = Usage(
            input_tokens=sent,
            output_tokens=received,
            input_audio_tokens=audio,
            output_audio_tokens=min(spoken, received),
            cache_read_tokens=cached,
            cache_write_tokens=written,
            cache_audio_read_tokens=0,
            cache_audio_write_tokens=0,
        )
        discount = (quirks.batch_discount or 1) if spec.batch else 1
        for name in filter(None, [served, spec.served_as, spec.model]):
            with suppress(LookupError):
                model = name.removeprefix("models/")  # as Gemini lists its ids
                listed = calc_price(usage, model, provider_id=quirks.priced_as).total_price
                return round((float(listed) + sound) * discount, 12)
        return None

    def at_most(self, call: Call) -> float:
        """What to hold back for a call: twice its estimated input, and all of its token limit."""
        limit = call.max_tokens or self.spec.max_tokens or USUAL_OUTPUT_TOKENS
        sent, audio = input_tokens(self.spec, call), audio_tokens(call)
        return self.cost(2 * sent, limit, audio=2 * audio) or 0.0
