"""Speech to text, for cascades."""

from collections.abc import Sequence
from typing import Any

import torch

from helpers.media.audio import RATE, read_samples
from helpers.models.calls import Call, Completion, Deliver
from helpers.models.local.loading import LoadedModel
from helpers.records import media_in

WHISPER_WINDOW = 30 * RATE


class WhisperEngine:
    """Replies to a call with the transcript of its audio."""

    def __init__(self, loaded: LoadedModel) -> None:
        self._loaded = loaded

    @torch.inference_mode()
    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        self._loaded.check(calls)
        size = min(8, self._loaded.spec.batch_size)
        for start in range(0, len(calls), size):
            clips = {
                key: read_samples(media_in(call.messages)[0])
                for key, call in calls[start : start + size]
            }
            short = [key for key, clip in clips.items() if len(clip) <= WHISPER_WINDOW]
            for keys in filter(None, [short, *([key] for key in clips if key not in short)]):
                for key, text in zip(
                    keys, self._transcribe([clips[key] for key in keys]), strict=True
                ):
                    deliver(key, Completion(text.strip(), "stop"))

    def _transcribe(self, clips: list[Any]) -> list[str]:
        model, processor = self._loaded.model, self._loaded.processor
        is_long = len(clips[0]) > WHISPER_WINDOW
        # Uncut and with timestamps, Whisper moves its window along to the end.
        whole = {"truncation": False, "padding": "longest"} if is_long else {}
        inputs = processor(
            clips, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True, **whole
        )
        output = model.generate(
            **inputs.to(model.device, model.dtype), task="transcribe", return_timestamps=is_long
        )
        return list(processor.batch_decode(output, skip_special_tokens=True))
