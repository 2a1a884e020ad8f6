"""Faster bfloat16 on a CPU: the same arithmetic, laid out for oneDNN."""

from typing import Any

import torch


def pack_linear_layers(model: Any) -> None:
    """Reorder each weight once, where torch would do it on every call. Small batches gain most."""
    if model.device.type != "cpu" or model.dtype != torch.bfloat16:
        return
    try:
        _pack(torch.nn.Linear(8, 8, dtype=torch.bfloat16))(torch.ones(1, 8, dtype=torch.bfloat16))
    except (AttributeError, RuntimeError):
        return  # these operators are not a public part of torch, and may be missing
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            layer.forward = _pack(layer)


def _pack(layer: Any) -> Any:
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 64)
    bias = None if layer.bias is None else layer.bias.detach()
    return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
