"""What calls cost: by the study's own prices, or else by those that genai-prices carries."""

from dataclasses import dataclass
from functools import cached_property

from helpers.models.calls import Call
from helpers.study.model_spec import ModelSpec

AUDIO_TOKENS = 600  # twenty seconds of speech; a clip may not be made yet, so it is not measured
USUAL_OUTPUT_TOKENS = 500


def tokens_in(text: str) -> int:
    """A rough count that needs no tokenizer: four bytes a token holds for Chinese too."""
    return -(-len(text.encode(errors="replace")) // 4)


def input_tokens(spec: ModelSpec, call: Call) -> int:
    media = {"image": spec.quirks.image_tokens, "audio": AUDIO_TOKENS}
    return sum(
        4 + sum(tokens_in(part) if isinstance(part, str) else media[part.kind] for part in parts)
        for _, parts in call.messages
    )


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
        return self._price(1, 1, 0, 0) is not None

    def cost(self, sent: int, received: int, *, cached: int = 0, audio: int = 0) -> float | None:
        """Dollars for one call. `cached` and `audio` are among the tokens sent."""
        return self._price(sent, received, cached, audio) if self.is_known else None

    def at_most(self, call: Call) -> float:
        """What to hold back for a call: twice its estimated input, and all of its token limit."""
        limit = call.max_tokens or self.spec.max_tokens or USUAL_OUTPUT_TOKENS
        return self.cost(2 * input_tokens(self.spec, call), limit) or 0.0

    def _price(self, sent: int, received: int, cached: int, audio: int) -> float | None:
        spec, quirks = self.spec, self.spec.quirks
        if spec.input_price is not None and spec.output_price is not None:
            return round((sent * spec.input_price + received * spec.output_price) / 1e6, 12)
        if not quirks.priced_as:
            return None
        from genai_prices import Usage, calc_price  # slow to import

        # The overlap of cached and audio tokens is not reported, so audio gets no discount.
        among = {"input_audio_tokens": audio} if audio else {"cache_read_tokens": cached}
        among = {name: min(count, sent) for name, count in among.items() if count}
        try:
            usage = Usage(input_tokens=sent, output_tokens=received, **among)
            price = calc_price(usage, spec.model, provider_id=quirks.priced_as).total_price
        except LookupError:
            return None
        return round(float(price) * ((quirks.batch_discount or 1) if spec.batch else 1), 12)
