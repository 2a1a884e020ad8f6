"""Hugging Face models run in this process. Needs the "local" extra."""

from helpers.models.calls import Engine
from helpers.models.local.cpu_tuning import attend_by_head_in_images
from helpers.models.local.generate import GenerateEngine
from helpers.models.local.loading import load_model
from helpers.models.local.prefix_engine import PrefixEngine
from helpers.models.local.whisper import WhisperEngine
from helpers.study.model_spec import ModelSpec


def load_engine(spec: ModelSpec) -> Engine:
    loaded = load_model(spec)
    attend_by_head_in_images(loaded.model)
    if loaded.modalities == {"audio"}:
        return WhisperEngine(loaded)
    return PrefixEngine(loaded) if PrefixEngine.supports(loaded) else GenerateEngine(loaded)
