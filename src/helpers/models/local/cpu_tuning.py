"""Faster linear layers on a CPU: the same arithmetic, laid out for oneDNN."""

from typing import Any

import torch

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
