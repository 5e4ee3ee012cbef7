"""The two built-in face networks. Each turns 112 px crops, scaled to run from -1 to 1, into 512 numbers."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from lineament.base.arrays import Rgb
from lineament.models.espdl import read_layers

EMBEDDING_SIZE = 512
CLEAN_LENGTH = 7.0  # of the output for a clear face

Activation = Callable[[int], nn.Module]  # made for a number of channels


class Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


def as_input(crops: Rgb) -> Tensor:
    """RGB, though MobileFaceNet's maker feeds it BGR: RGB does better on real CCTV."""
    return (torch.from_numpy(np.ascontiguousarray(crops)).float() / 127.5 - 1).permute(0, 3, 1, 2)


def mobilefacenet(content: bytes) -> nn.Sequential:
    """Espressif's network from its file: a stem, three stages that each halve the map, and a head."""
    network = nn.Sequential(
        nn.Sequential(nn.Conv2d(3, 128, 3, 2, 1), nn.PReLU(128), _depthwise(128, 1), nn.PReLU(128)),
        _stage(_separable(128, 128, 128, 2), 128, 128, blocks=4),
        _stage(_separable(128, 256, 256, 2), 256, 256, blocks=6),
        _stage(_separable(256, 512, 256, 2), 256, 256, blocks=2),
        _head(512, nn.PReLU),
    )
    stored = [weights for layer in read_layers(content) for weights in layer]
    for parameter, weights in zip(network.parameters(), stored, strict=True):
        parameter.data = torch.from_numpy(weights.copy()).reshape(parameter.shape)
    return network.requires_grad_(False)


def student() -> nn.Sequential:
    """The project's own network, with random weights.

    It has no maps of 56 px and rectifies plainly, which makes it quick to train. Its blocks end in maps of
    MobileFaceNet's shapes, so that each can learn from the teacher's.
    """
    return nn.Sequential(
        nn.Sequential(nn.Conv2d(3, 160, 8, 4, 3), _relu(160)),
        _stage([nn.Conv2d(160, 128, 1)], 128, 160, blocks=4, activation=_relu),
        _stage(_separable(128, 256, 256, 2, _relu), 256, 320, blocks=6, activation=_relu),
        _stage(_separable(256, 512, 256, 2, _relu), 256, 384, blocks=2, activation=_relu),
        _head(576, _relu),
    )


def _relu(_: int) -> nn.Module:
    return nn.ReLU(inplace=True)


def _stage(
    entry: list[nn.Module], width: int, inner: int, blocks: int, activation: Activation = nn.PReLU
) -> nn.Sequential:
    residuals = (Residual(*_separable(width, inner, width, 1, activation)) for _ in range(blocks))
    return nn.Sequential(nn.Sequential(*entry), *residuals)


def _separable(
    inputs: int, inner: int, outputs: int, stride: int, activation: Activation = nn.PReLU
) -> list[nn.Module]:
    widening, narrowing = nn.Conv2d(inputs, inner, 1), nn.Conv2d(inner, outputs, 1)
    return [widening, activation(inner), _depthwise(inner, stride), activation(inner), narrowing]


def _depthwise(width: int, stride: int) -> nn.Conv2d:
    return nn.Conv2d(width, width, 3, stride, 1, groups=width)


def _head(inner: int, activation: Activation) -> nn.Sequential:
    narrowing = nn.Conv2d(256, inner, 1), activation(inner), nn.Conv2d(inner, 64, 1), nn.PReLU(64)
    return nn.Sequential(*narrowing, nn.Flatten(), nn.Linear(64 * 7 * 7, EMBEDDING_SIZE))
