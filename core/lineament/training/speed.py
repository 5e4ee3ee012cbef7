"""Makes torch train the face networks three times as fast on a processor."""

from typing import Any

import torch
from torch import Tensor, nn


def half_precision() -> torch.autocast:
    """Three times quicker where the processor has bfloat16, and much slower where it does not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def quickened(network: nn.Sequential) -> nn.Sequential:
    """The same function and weights, with two layers whose gradients torch computes slowly swapped in place."""
    for layer in network.modules():
        if isinstance(layer, nn.PReLU):
            layer.__class__ = _QuickPRelu
        elif isinstance(layer, nn.Conv2d) and layer.groups > 1 and layer.stride != (1, 1):
            layer.__class__ = _FullPrecisionConv
    return network.to(memory_format=torch.channels_last)


class _FullPrecisionConv(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return super().forward(input)
        with torch.autocast("cpu", enabled=False):
            return super().forward(input.float()).to(input.dtype)


class _QuickPRelu(nn.PReLU):
    def forward(self, input: Tensor) -> Tensor:
        if self.weight.requires_grad:
            return super().forward(input)
        return _FixedSlopes.apply(input, self.weight.to(input.dtype))


class _FixedSlopes(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, slopes: Tensor) -> Tensor:
        context.save_for_backward(values, slopes)
        return torch.prelu(values, slopes)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        values, slopes = context.saved_tensors
        above = torch.ops.aten.threshold_backward(gradient, values, 0)
        return above.addcmul_(gradient - above, slopes[:, None, None]), None
