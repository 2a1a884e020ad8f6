"""Faster layers on a CPU: the same arithmetic, laid out for oneDNN."""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

MOST_BYTES = 6_000_000_000  # a packed weight is a second copy, which a large model cannot afford


def pack_linear_layers(model: Any) -> None:
    """Reorder each weight once, where torch would do it on every call. Small batches gain most."""
    if model.device.type != "cpu" or model.dtype not in (torch.bfloat16, torch.float32):
        return
    layers = [layer for layer in model.modules() if type(layer) is torch.nn.Linear]
    if sum(layer.weight.nbytes for layer in layers) > MOST_BYTES:
        return
    try:
        _pack(torch.nn.Linear(8, 8, dtype=model.dtype))(torch.ones(1, 8, dtype=model.dtype))
    except (AttributeError, RuntimeError):
        return  # these operators are not a public part of torch, and may be missing
    for layer in layers:
        if layer.weight.dtype == model.dtype:
            layer.forward = _pack(layer)


def _pack(layer: Any) -> Any:
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 64)
    bias = None if layer.bias is None else layer.bias.detach()
    return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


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
