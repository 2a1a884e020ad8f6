"""Speech to text, for cascades."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from torch.nn.functional import gelu
from transformers.modeling_outputs import BaseModelOutput

from helpers.errors import UserError
from helpers.media.audio import RATE, read_samples
from helpers.models.calls import Call, Completion, Deliver
from helpers.models.local.loading import LoadedModel, without_gradients
from helpers.records import media_in

WINDOW_SECONDS = 30
SPARE_SECONDS = 3  # of silence after the speech, without which Whisper does not stop
TOKENS_A_SECOND = 14  # more than anyone says: what goes past it is a loop
MOST_TOKENS = 440


class WhisperEngine:
    """Replies to a call with the transcript of its audio, however long that is.

    Whisper pads every clip to 30 s. With `processor: {chunk_length: 10}` a clip is padded only to
    the next multiple of 10 s, which is several times quicker on a CPU.
    """

    def __init__(self, loaded: LoadedModel) -> None:
        self._loaded = loaded
        self._features = loaded.processor.feature_extractor
        multilingual = getattr(loaded.model.generation_config, "is_multilingual", False)
        self._task = {"task": "transcribe"} if multilingual else {}

    @without_gradients
    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        self._loaded.check(calls)
        size = min(16, self._loaded.spec.batch_size)
        for start in range(0, len(calls), size):
            by_window: dict[int, dict[str, Any]] = defaultdict(dict)
            for key, call in calls[start : start + size]:
                clip = self._clip(call)
                if len(clip) > WINDOW_SECONDS * RATE:
                    deliver(key, self._long(clip))
                else:
                    by_window[self._window(len(clip) / RATE)][key] = clip
            for seconds, clips in by_window.items():
                completions = self._short(list(clips.values()), seconds)
                for key, completion in zip(clips, completions, strict=True):
                    deliver(key, completion)

    def _clip(self, call: Call) -> Any:
        if len(media := media_in(call.messages)) != 1:
            raise UserError(
                f'Model "{self._loaded.spec.name}" only transcribes, one sound at a time. '
                "Name it as another model's `transcriber`, and leave it out of `runs:`."
            )
        return read_samples(media[0])

    def _window(self, seconds: float) -> int:
        step = self._features.chunk_length
        return int(min(WINDOW_SECONDS, step * math.ceil((seconds + SPARE_SECONDS) / step)))

    def _short(self, clips: list[Any], seconds: int) -> list[Completion]:
        model, tokenizer = self._loaded.model, self._loaded.tokenizer
        inputs = self._features(
            clips, sampling_rate=RATE, max_length=seconds * RATE, return_tensors="pt"
        )
        # Encoded here, since `generate` would do it twice: for the language, then for the words.
        heard = self._encode(inputs["input_features"].to(model.device, model.dtype))
        limits = [min(MOST_TOKENS, 16 + TOKENS_A_SECOND * len(clip) // RATE) for clip in clips]
        output = model.generate(encoder_outputs=heard, max_new_tokens=max(limits), **self._task)
        special, completions = set(tokenizer.all_special_ids), []
        for row, limit in zip(output.tolist(), limits, strict=True):
            tokens = [token for token in row if token not in special]
            text = tokenizer.decode(tokens[:limit]).strip()
            completions.append(Completion(text, "length" if len(tokens) >= limit else "stop"))
        return completions

    def _encode(self, features: Any) -> Any:
        encoder = self._loaded.model.get_encoder()
        if features.shape[-1] == 2 * encoder.max_source_positions:
            return encoder(features)
        hidden = gelu(encoder.conv2(gelu(encoder.conv1(features)))).transpose(1, 2)
        hidden = hidden + encoder.embed_positions.weight[: hidden.shape[1]]
        for layer in encoder.layers:
            hidden = layer(hidden, None)
        return BaseModelOutput(last_hidden_state=encoder.layer_norm(hidden))

    def _long(self, clip: Any) -> Completion:
        """Uncut and with timestamps, Whisper moves its window along to the end."""
        model = self._loaded.model
        inputs = self._features(
            [clip],
            sampling_rate=RATE,
            truncation=False,
            padding="longest",
            return_attention_mask=True,
            return_tensors="pt",
        ).to(model.device, model.dtype)
        (tokens,) = model.generate(**inputs, return_timestamps=True, **self._task)
        text = self._loaded.tokenizer.decode(tokens, skip_special_tokens=True)
        return Completion(text.strip(), "stop")
