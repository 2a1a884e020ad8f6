"""Images and texts as unit vectors in one space, by any CLIP or SigLIP model."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tqdm import tqdm

from helpers.errors import UserError
from helpers.media.images import open_image
from helpers.models.local.loading import choose_device, quietly_loading, without_gradients
from helpers.records import Media

BATCH = 8
Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, name: str, revision: str | None = None) -> None:
        self._name = name
        with quietly_loading(f'The retrieval model "{name}"'):
            config = transformers.AutoConfig.from_pretrained(name, revision=revision)
            towers = transformers.MODEL_MAPPING.get(type(config), None)
            if not all(hasattr(towers, f"get_{side}_features") for side in ("image", "text")):
                raise UserError(
                    f'"{name}" does not embed both images and text. For `retrieval`, name a CLIP '
                    "or SigLIP model, such as google/siglip2-base-patch16-256."
                )
            self._processor = transformers.AutoProcessor.from_pretrained(name, revision=revision)
            # In half precision, close candidates would tie.
            model = towers.from_pretrained(name, revision=revision, dtype=torch.float32)
        self._model = model.to(choose_device()[0]).eval()

    def images(self, images: Sequence[Media]) -> Vectors:
        def read(batch: Sequence[Media]) -> Any:
            pictures = [open_image(media) for media in batch]
            return self._processor.image_processor(pictures, return_tensors="pt")

        return self._embed(images, read, self._model.get_image_features)

    def texts(self, texts: Sequence[str]) -> Vectors:
        config = self._model.config
        # SigLIP reads its last position, and was trained on full-length padding with no mask.
        is_siglip = config.model_type.startswith("siglip")

        def read(batch: Sequence[str]) -> Any:
            return self._processor.tokenizer(
                list(batch),
                padding="max_length" if is_siglip else True,
                max_length=config.text_config.max_position_embeddings,
                truncation=True,
                return_attention_mask=not is_siglip,
                return_tensors="pt",
            )

        return self._embed(texts, read, self._model.get_text_features)

    @without_gradients
    def _embed(self, things: Sequence[Any], read: Callable[[Any], Any], tower: Any) -> Vectors:
        vectors = []
        batches = range(0, len(things), BATCH)
        for start in tqdm(batches, self._name, unit="batch", mininterval=1):
            inputs = read(things[start : start + BATCH]).to(self._model.device)
            vectors.append(tower(**inputs, return_dict=True).pooler_output.cpu())
        return np.asarray(torch.nn.functional.normalize(torch.cat(vectors), dim=1).numpy())
