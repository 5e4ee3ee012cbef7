"""dlib's face ResNet (King 2017) in torch, with each affine layer folded into the convolution before it."""

import re
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lineament.arrays import Floats, Rgb

EMBEDDING_SIZE = 128
MEAN_RGB = (122.782, 117.001, 104.298)
USUAL_FACE_RGB = (172.0, 130.0, 110.0)
LEVELLING = 0.75
CHIN_ROW = 138  # the training photographs end here, so no face is shown to the trunk below it
STAGES = ((32, 3), (64, 4), (128, 3), (256, 3), (256, 1))  # width and blocks; all but the first open with stride 2


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, halves: bool) -> None:
        super().__init__()
        self.halves = halves
        self.first = nn.Conv2d(inputs, outputs, 3, stride=2 if halves else 1, padding=0 if halves else 1)
        self.second = nn.Conv2d(outputs, outputs, 3, padding=1)

    def forward(self, features: Tensor) -> Tensor:
        change = self.second(self.first(features).relu_())
        if self.halves:  # dlib adds tensors of unequal size as if the smaller were padded with zeros
            features = functional.avg_pool2d(features, 2)
            gap = features.shape[-1] - change.shape[-1]
            features = functional.pad(features, (0, 0, 0, 0, 0, change.shape[1] - features.shape[1]))
            change = functional.pad(change, (0, gap, 0, gap))
        return change.add_(features).relu_()


class ResNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(3, 32, 7, stride=2)
        blocks, inputs = [], 32
        for stage, (width, count) in enumerate(STAGES):
            for number in range(count):
                blocks.append(Block(inputs, width, halves=stage > 0 and number == 0))
                inputs = width
        self.blocks = nn.Sequential(*blocks)
        self.output = nn.Linear(256, EMBEDDING_SIZE, bias=False)

    def forward(self, images: Tensor) -> Tensor:
        features = functional.max_pool2d(self.stem(images), 3, 2).relu_()
        return self.output(self.blocks(features).mean((2, 3)))


def as_input(crops: Rgb) -> Tensor:
    """From a stack of 150 px crops."""
    return (torch.from_numpy(crops).float().sub_(torch.tensor(MEAN_RGB)).div_(256)).permute(0, 3, 1, 2)


def read_dlib(path: Path) -> ResNet:
    tensors = _read_tensors(path.read_bytes())
    network = ResNet().requires_grad_(False)
    convolutions = [module for module in network.modules() if isinstance(module, nn.Conv2d)]
    for convolution, filters, affine in zip(convolutions, tensors[b"con_"], tensors[b"affine_"], strict=True):
        count = convolution.out_channels
        gain, offset = torch.tensor(affine).view(2, count)
        weights, biases = torch.tensor(filters[:-count]), torch.tensor(filters[-count:])
        convolution.weight.copy_(weights.view_as(convolution.weight) * gain[:, None, None, None])
        convolution.bias.copy_(biases * gain + offset)  # type: ignore[union-attr]
    network.output.weight.copy_(torch.tensor(tensors[b"fc_"][0]).view(256, EMBEDDING_SIZE).T)
    return network.to(memory_format=torch.channels_last).eval()


def _read_tensors(content: bytes) -> dict[bytes, list[Floats]]:
    tensors: dict[bytes, list[Floats]] = {b"con_": [], b"affine_": [], b"fc_": []}
    tag, position = re.compile(rb"(con_|affine_|fc_)\d?"), 0
    while found := tag.search(content, position):
        position, integers = found.end(), []
        for _ in range(7 if found[1] == b"fc_" else 5):  # each is a length byte and that many little-endian bytes
            end = position + 1 + content[position]
            integers.append(int.from_bytes(content[position + 1 : end], "little"))
            position = end
        values = np.frombuffer(content, "<f4", int(np.prod(integers[-4:])), position)
        tensors[found[1]].append(values)
        position += values.nbytes
    return tensors


def as_levelled_input(crops: Rgb) -> Tensor:
    """Takes out most of the exposure and colour cast. A little stays, since it also tells of the skin."""
    images = torch.from_numpy(crops).float()
    images[:, CHIN_ROW:] = images[:, CHIN_ROW - 1, None]
    face_rgb = images[:, 30:125:3, 35:115:3].mean((1, 2), keepdim=True) + 4
    images *= (torch.tensor(USUAL_FACE_RGB) / face_rgb) ** LEVELLING
    return images.sub_(torch.tensor(MEAN_RGB)).div_(256).permute(0, 3, 1, 2)
