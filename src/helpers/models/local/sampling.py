"""Choosing the next token, from a seed that belongs to the call."""

import torch

from helpers.models.calls import Call
from helpers.models.local.loading import LoadedModel


class Sampler:
    def __init__(self, loaded: LoadedModel, key: str, call: Call) -> None:
        self._temperature = loaded.temperature(call)
        self._top_p = loaded.spec.top_p
        self._generator = torch.Generator().manual_seed(loaded.seed(key))

    def pick(self, logits: torch.Tensor) -> int:
        if not self._temperature:
            return int(logits.argmax())
        weights = (logits.float().cpu() / self._temperature).softmax(-1)
        if self._top_p is not None:
            ranked, order = weights.sort(descending=True)
            weights[order[ranked.cumsum(0) - ranked >= self._top_p]] = 0
        return int(torch.multinomial(weights, 1, generator=self._generator))
