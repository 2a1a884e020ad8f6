"""What a dry run finds that one model would be asked, and what that would cost."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from helpers.models.budget import dollars
from helpers.models.calls import Call, Completion
from helpers.models.prices import USUAL_OUTPUT_TOKENS, Tariff, audio_tokens, input_tokens
from helpers.study.model_spec import ModelSpec


@dataclass
class Forecast:
    spec: ModelSpec
    calls: int = 0
    input_tokens: int = 0
    limit: int = 0  # the highest token limit among the calls, or 0
    stored: dict[str, int | None] = field(default_factory=dict)  # output tokens by key
    audio_tokens: int = 0  # among the input
    submitted: int = 0  # calls in a batch that is under way

    def add(self, missing: Iterable[Call], stored: Iterable[tuple[str, Completion]]) -> None:
        for call in missing:
            self.calls += 1
            self.input_tokens += input_tokens(self.spec, call)
            self.audio_tokens += audio_tokens(call)
            self.limit = max(self.limit, call.max_tokens or self.spec.max_tokens or 0)
        self.stored.update((key, completion.output_tokens) for key, completion in stored)

    @property
    def reply_tokens(self) -> int:
        """The mean of this model's stored replies, or a guess where there is none."""
        known = [tokens for tokens in self.stored.values() if tokens is not None]
        guess = min(self.limit or USUAL_OUTPUT_TOKENS, USUAL_OUTPUT_TOKENS)
        return round(sum(known) / len(known)) if known else guess

    def cost(self, reply_tokens: int) -> float | None:
        # Priced as one mean call, since some prices rise with the length of a call.
        sent, audio = (round(n / (self.calls or 1)) for n in (self.input_tokens, self.audio_tokens))
        each = Tariff(self.spec).cost(sent, reply_tokens, audio=audio)
        return None if each is None else each * self.calls

    def __str__(self) -> str:
        waiting = f", {self.submitted:,} in a submitted batch" if self.submitted else ""
        counts = (
            f"{self.spec.name}: {self.calls:,} calls to make ({len(self.stored):,} stored{waiting})"
        )
        if not self.calls:
            return counts
        counts += (
            f", about {self.input_tokens:,} tokens in and {self.calls * self.reply_tokens:,} out"
        )
        if Tariff(self.spec).is_free:
            return f"{counts}; no charge"
        if (expected := self.cost(self.reply_tokens)) is None:
            return f"{counts}; cost unknown: give input_price and output_price"
        if self.limit <= self.reply_tokens:
            return f"{counts}; about {dollars(expected)}"
        most = dollars(self.cost(self.limit) or 0)
        return f"{counts}; about {dollars(expected)}, or {most} if every reply fills max_tokens"
