"""Whole-image adjustments for viewing. They never touch the evidence or the scores."""

from dataclasses import dataclass

import numpy as np

from lineament.arrays import Rgb

LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Adjustment:
    brightness: int = 0  # -100 to 100
    contrast: int = 0  # -100 to 100: from a quarter to four times
    grey: bool = False

    def __str__(self) -> str:
        return f"brightness {self.brightness:+d}, contrast {self.contrast:+d}, {'grey' if self.grey else 'colour'}"

    def apply(self, pixels: Rgb) -> Rgb:
        if self == Adjustment():
            return pixels
        if self.grey:
            pixels = np.repeat(np.rint(pixels @ LUMA).astype(np.uint8)[..., None], 3, axis=2)
        levels = (np.arange(256) - 127.5 + 1.275 * self.brightness) * 4 ** (self.contrast / 100) + 127.5
        return np.rint(levels).clip(0, 255).astype(np.uint8)[pixels]
