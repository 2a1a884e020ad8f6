"""Faster attention on a CPU: the same arithmetic, laid out for oneDNN."""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask


def attend_by_head_in_images(model: Any) -> None:
    """In bfloat16, torch's fused attention misses oneDNN and takes half the time of an image."""
    on_cpu = model.device.type == "cpu" and model.dtype == torch.bfloat16
    if on_cpu and model.config.model_type in ("idefics3", "smolvlm"):
        AttentionInterface.register("by_head", _attend_by_head)
        AttentionMaskInterface.register("by_head", sdpa_mask)
        model.set_attn_implementation({"vision_config": "by_head"})


def _attend_by_head(
    module: Any, query: Any, key: Any, value: Any, mask: Any, *, scaling: float, **settings: Any
) -> Any:
    """One head's scores fit in the processor's cache."""
    if mask is not None:
        return sdpa_attention_forward(module, query, key, value, mask, scaling=scaling, **settings)
    heads = zip((query * scaling).unbind(1), key.unbind(1), value.unbind(1), strict=True)
    return torch.stack([(q @ k.mT).softmax(dim=-1) @ v for q, k, v in heads], dim=2), None
