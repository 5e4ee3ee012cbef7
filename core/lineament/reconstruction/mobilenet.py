"""The regressor's network: MobileNet's depthwise blocks (Howard et al. 2017), slim enough to train on a CPU."""

from torch import Tensor, nn

INPUT_PX = 112
BLOCKS = [(64, 2), (64, 1), (96, 1), (144, 2), (144, 1)]  # width and stride
STEM_WIDTH, LAST_WIDTH = 32, 32


def _convolution(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> list[nn.Module]:
    padding = (size - stride + 1) // 2
    return [
        nn.Conv2d(inputs, outputs, size, stride, padding, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    ]


class _Block(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__(*_convolution(inputs, inputs, 3, stride, groups=inputs)[:2], *_convolution(inputs, outputs, 1))
        self.skip = stride == 1 and inputs == outputs

    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features) if self.skip else super().forward(features)


def mobilenet(outputs: int) -> nn.Sequential:
    """It ends flat instead of pooled, because shape is a matter of where things are."""
    widths = [STEM_WIDTH, *(width for width, _ in BLOCKS)]
    return nn.Sequential(
        *_convolution(3, STEM_WIDTH, 6, 4),
        *(_Block(before, width, stride) for before, (width, stride) in zip(widths, BLOCKS, strict=False)),
        *_convolution(widths[-1], LAST_WIDTH, 1),
        nn.Flatten(),
        nn.Linear(LAST_WIDTH * (INPUT_PX // 16) ** 2, outputs),
    )
