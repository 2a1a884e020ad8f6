"""The fast engine for Llama-like models, SmolVLM among them.

The conditions of an ablation and the turns of a conversation share their opening tokens. This
engine encodes each image once, computes each shared opening once, batches what is left by
length, and drops a reply from its batch as soon as it holds an answer.
"""

from collections import OrderedDict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DynamicCache

from helpers.media.images import open_image
from helpers.models.calls import Call, Deliver
from helpers.models.local.loading import LoadedModel, too_long, without_gradients
from helpers.models.local.sampling import Sampler
from helpers.records import Media, media_in

FAMILIES = ("llama", "qwen2", "qwen3", "idefics3", "smolvlm")
MEMORY_BYTES = 1_500_000_000  # for remembered openings
IMAGE_BYTES = 500_000_000
BATCH_TOKENS = 2048  # computed at once
CONTEXT_TOKENS = 32_768  # held at once, remembered openings included
WORTH_WAITING = 12  # shared tokens for which a call waits until its sibling has run

Tokens = NDArray[np.int64]


@dataclass
class _Job:
    key: str
    call: Call
    tokens: Tokens  # an image's tokens are negative and stand for that image alone
    sampler: Sampler
    known: int = 0  # how many leading tokens `state` covers
    state: Any = None
    reply: list[int] = field(default_factory=list)

    @property
    def fresh(self) -> int:
        return len(self.tokens) - self.known


def _shared(first: Tokens, second: Tokens) -> int:
    length = min(len(first), len(second))
    differs = first[:length] != second[:length]
    return int(differs.argmax()) if differs.any() else length


class PrefixEngine:
    @staticmethod
    def supports(loaded: LoadedModel) -> bool:
        config = loaded.model.config
        text = config.get_text_config()
        plain_attention = set(getattr(text, "layer_types", None) or []) <= {"full_attention"}
        return plain_attention and config.model_type in FAMILIES

    def __init__(self, loaded: LoadedModel) -> None:
        self._loaded = loaded
        self._decoder = getattr(loaded.model.model, "text_model", loaded.model.model)
        self._images: OrderedDict[str, tuple[str, Any]] = OrderedDict()
        self._memory: deque[tuple[Tokens, Any]] = deque()  # [layer, key|value, head, token, dim]

    @without_gradients
    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        self._loaded.check(calls)
        window = self._decoder.config.max_position_embeddings
        for part in self._parts(calls):
            waiting = []
            for key, call in part:
                if len((job := self._job(key, call)).tokens) < window:
                    waiting.append(job)
                else:
                    deliver(key, too_long(window))
            waiting.sort(key=lambda job: job.tokens.tolist())
            while waiting:
                wave, waiting = self._next_wave(waiting)
                wave.sort(key=lambda job: -job.fresh)
                while wave:
                    longest = wave[0].fresh
                    room = max(1, min(self._loaded.spec.batch_size, BATCH_TOKENS // longest))
                    widest = max(len(job.tokens) for job in wave[:room])
                    room = max(1, min(room, CONTEXT_TOKENS // widest))
                    batch = [job for job in wave[:room] if job.fresh >= 0.75 * longest - 6]
                    wave = wave[len(batch) :]
                    self._answer(batch, deliver)

    def _parts(self, calls: Sequence[tuple[str, Call]]) -> Iterator[list[tuple[str, Call]]]:
        """Enough calls to sort into good batches, but few new images: those are slow to encode,
        and no reply of a part is stored until they all are."""
        size = self._loaded.spec.batch_size
        part: list[tuple[str, Call]] = []
        unseen: set[str] = set()
        for key, call in calls:
            part.append((key, call))
            unseen |= {m.key for m in media_in(call.messages) if m.key not in self._images}
            if len(part) == 16 * size or len(unseen) >= size:
                yield part
                part, unseen = [], set()
        yield part

    def _job(self, key: str, call: Call) -> _Job:
        loaded, images = self._loaded, media_in(call.messages)
        text = loaded.prompt(call)
        if images:
            first, *rest = text.split(loaded.processor.image_token)
            text = first + "".join(
                self._image(media)[0] + after for media, after in zip(images, rest, strict=True)
            )
        encoded = loaded.tokenizer(text, add_special_tokens=not loaded.processor.chat_template)
        tokens = np.array(encoded["input_ids"], dtype=np.int64)
        if images:
            marks = [
                -1 - int(media.key[:15], 16) for media in images for _ in self._image(media)[1]
            ]
            tokens[tokens == loaded.model.config.image_token_id] = marks
        return _Job(key, call, tokens, Sampler(loaded, key, call))

    def _image(self, media: Media) -> tuple[str, Any]:
        """The text that holds an image's place, and its features."""
        if media.key not in self._images:
            model, processor = self._loaded.model, self._loaded.processor
            inputs = processor(
                text=processor.image_token,
                images=[[open_image(media)]],
                add_special_tokens=False,
                return_tensors="pt",
            ).to(model.device)
            pixels = {name: value for name, value in inputs.items() if name.startswith("pixel")}
            features = torch.cat(
                list(model.get_image_features(**pixels, return_dict=True).pooler_output)
            )
            self._images[media.key] = processor.tokenizer.decode(inputs["input_ids"][0]), features
            while len(self._images) > max(8, IMAGE_BYTES // features.nbytes):
                self._images.popitem(last=False)
        self._images.move_to_end(media.key)
        return self._images[media.key]

    def _next_wave(self, jobs: list[_Job]) -> tuple[list[_Job], list[_Job]]:
        """Of jobs in token order: those to run now, and those that gain by waiting for one."""
        wave: list[_Job] = []
        later: list[_Job] = []
        for job in jobs:
            for tokens, state in self._memory:
                # The last token is always run, for its logits.
                if (shared := _shared(job.tokens[:-1], tokens)) > job.known:
                    job.known, job.state = shared, state
            gain = _shared(job.tokens[:-1], wave[-1].tokens) - job.known if wave else 0
            (later if gain >= WORTH_WAITING else wave).append(job)
        return wave, later

    def _answer(self, jobs: list[_Job], deliver: Deliver) -> None:
        loaded = self._loaded
        cache, mask, hidden = self._read_prompts(jobs)
        ends = loaded.end_tokens
        while True:
            going = []
            logits = loaded.model.lm_head(hidden)
            for row, job in enumerate(jobs):
                token = job.sampler.pick(logits[row])
                job.reply += [] if token in ends else [token]
                finished = token in ends or loaded.has_answered(job.call, job.reply)
                if finished or len(job.reply) >= loaded.max_tokens(job.call):
                    done = loaded.completion(job.call, len(job.tokens), job.reply, cut=not finished)
                    deliver(job.key, done)
                else:
                    going.append(row)
            if not going:
                return
            if len(going) < len(jobs):
                cache.batch_select_indices(mask.new_tensor(going))
                jobs, mask = [jobs[row] for row in going], mask[going]
            mask = torch.nn.functional.pad(mask, (0, 1), value=1)
            embeddings = self._decoder.embed_tokens(
                mask.new_tensor([job.reply[-1:] for job in jobs])
            )
            hidden = self._step(embeddings, mask, cache)

    def _read_prompts(self, jobs: list[_Job]) -> tuple[Any, Any, Any]:
        """Run what is fresh in each prompt behind what is known of it. Both parts are padded on
        the left, and the mask hides the gaps."""
        known, fresh = max(job.known for job in jobs), max(job.fresh for job in jobs)
        weights = self._decoder.embed_tokens.weight
        mask = torch.zeros(len(jobs), known + fresh, dtype=torch.long, device=weights.device)
        embeddings = weights.new_zeros(len(jobs), fresh, weights.shape[1])
        for row, job in enumerate(jobs):
            mask[row, known - job.known : known] = mask[row, -job.fresh :] = 1
            embeddings[row, -job.fresh :] = self._embed(job)[job.known :]
        cache = DynamicCache()
        if known:
            layers, _, heads, _, width = next(job.state for job in jobs if job.known).shape
            past = weights.new_zeros(layers, 2, len(jobs), heads, known, width)
            for row, job in enumerate(jobs):
                if job.known:
                    past[:, :, row, :, -job.known :] = job.state[..., : job.known, :]
                    job.state = None
            for layer, (keys, values) in enumerate(past):
                cache.update(keys, values, layer)
        hidden = self._step(embeddings, mask, cache)
        self._remember(jobs, cache, mask)
        return cache, mask, hidden

    def _embed(self, job: _Job) -> Any:
        tokens = torch.from_numpy(job.tokens).to(self._loaded.model.device)
        embeddings = self._decoder.embed_tokens(tokens.clamp(min=0))
        if (job.tokens[job.known :] < 0).any():
            embeddings[tokens < 0] = torch.cat(
                [self._image(m)[1] for m in media_in(job.call.messages)]
            )
        return embeddings

    def _step(self, embeddings: Any, mask: Any, cache: Any) -> Any:
        positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -embeddings.shape[1] :]
        output = self._decoder(
            inputs_embeds=embeddings,
            attention_mask=mask,
            position_ids=positions,
            cache=cache,
            use_cache=True,
        )
        return output.last_hidden_state[:, -1]

    def _remember(self, jobs: list[_Job], cache: Any, mask: Any) -> None:
        for row, job in enumerate(jobs):
            if job.fresh > 1:
                state = torch.stack(
                    [torch.stack([at.keys[row], at.values[row]]) for at in cache.layers]
                )
                self._memory.append((job.tokens, state[..., mask[row].bool(), :]))
        held = sum(state.nbytes for _, state in self._memory)
        while held > MEMORY_BYTES or len(self._memory) > 512:
            held -= self._memory.popleft()[1].nbytes
