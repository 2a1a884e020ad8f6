"""The engine on transformers' own `generate`, for any text or vision model."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import torch
from transformers import LogitsProcessorList, StoppingCriteriaList

from helpers.media.images import open_image
from helpers.models.calls import Call, Deliver
from helpers.models.local.loading import LoadedModel, too_long, without_gradients
from helpers.models.local.sampling import Sampler
from helpers.records import media_in

BATCH_CHARACTERS = 16_000


class GenerateEngine:
    def __init__(self, loaded: LoadedModel) -> None:
        self._loaded = loaded
        tokenizer = loaded.tokenizer
        tokenizer.padding_side = "right" if loaded.model.config.is_encoder_decoder else "left"
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    @without_gradients
    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        loaded = self._loaded
        loaded.check(calls)
        alike = defaultdict(list)
        window = getattr(loaded.model.config.get_text_config(), "max_position_embeddings", None)
        for key, call in calls:
            prompt, limit = loaded.prompt(call), loaded.max_tokens(call)
            if window:
                plain = not loaded.processor.chat_template
                room = window - len(loaded.tokenizer.encode(prompt, add_special_tokens=plain))
                if room <= 0:
                    deliver(key, too_long(window))
                    continue
                limit = min(limit, window - 1 if loaded.model.config.is_encoder_decoder else room)
            alike[limit, len(media_in(call.messages))].append((prompt, key, call))
        for (limit, _), group in alike.items():
            group.sort(key=lambda entry: -len(entry[0]))  # by length, so that little is padding
            while group:
                size = max(
                    1, min(loaded.spec.batch_size, BATCH_CHARACTERS // max(1, len(group[0][0])))
                )
                self._answer(group[:size], limit, deliver)
                group = group[size:]

    def _answer(self, batch: Sequence[tuple[str, str, Call]], limit: int, deliver: Deliver) -> None:
        loaded, model = self._loaded, self._loaded.model
        prompts, keys, calls = zip(*batch, strict=True)
        images = [[open_image(media) for media in media_in(call.messages)] for call in calls]
        inputs = loaded.processor(
            text=list(prompts),
            **({"images": images} if any(images) else {}),
            add_special_tokens=not loaded.processor.chat_template,
            padding=True,
            return_tensors="pt",
        ).to(model.device)
        start = 1 if model.config.is_encoder_decoder else inputs["input_ids"].shape[1]
        samplers = [Sampler(loaded, key, call) for key, call in zip(keys, calls, strict=True)]

        def choose(ids: Any, scores: Any) -> Any:
            # Each call draws from its own seed, whatever batch it falls into.
            chosen = [[sampler.pick(row)] for sampler, row in zip(samplers, scores, strict=True)]
            return torch.full_like(scores, -torch.inf).scatter(1, ids.new_tensor(chosen), 0.0)

        def answered(ids: Any, scores: Any, **_: Any) -> Any:
            rows = zip(calls, ids[:, start:].tolist(), strict=True)
            return ids.new_tensor([loaded.has_answered(call, row) for call, row in rows]).bool()

        output = model.generate(
            **inputs,
            do_sample=False,
            num_beams=1,  # these two undo what a model's own generation config may ask for
            repetition_penalty=1.0,
            max_new_tokens=limit,
            logits_processor=LogitsProcessorList([choose]),
            stopping_criteria=StoppingCriteriaList([answered]),
            pad_token_id=loaded.tokenizer.pad_token_id,
        )
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        ends = loaded.end_tokens | {loaded.tokenizer.pad_token_id}
        for at, row in enumerate(output[:, start:].tolist()):
            tokens = list(takewhile(lambda token: token not in ends, row))
            cut = len(tokens) == limit and not loaded.has_answered(calls[at], tokens)
            deliver(keys[at], loaded.completion(calls[at], lengths[at], tokens, cut=cut))
