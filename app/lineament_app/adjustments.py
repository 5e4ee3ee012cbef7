"""Whole-image adjustments for viewing. They never touch the evidence or the scores."""

from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Rgb
from lineament.case.worksheet import UNADJUSTED, Box

LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Adjustment:
    """The tones change in this order; the image is then cropped, mirrored and turned."""

    grey: bool = False
    black: int = 0  # the level that is shown as black
    white: int = 255
    midtones: int = 0  # -100 to 100: a gamma from a third to three
    brightness: int = 0  # -100 to 100
    contrast: int = 0  # -100 to 100: from a quarter to four times
    crop_px: Box | None = None
    mirrored: bool = False  # left for right
    rotation_deg: int = 0  # clockwise

    def __str__(self) -> str:
        """As the log and the report give it."""
        crop_px, direction = self.crop_px or (0, 0, 0, 0), "anticlockwise" if self.rotation_deg < 0 else "clockwise"
        parts = {
            "grey": self.grey,
            f"levels {self.black} to {self.white}": (self.black, self.white) != (0, 255),
            f"gamma {self.gamma:.2f}": self.midtones,
            f"brightness {self.brightness:+d}": self.brightness,
            f"contrast {self.contrast:+d}": self.contrast,
            "cropped to x {0:.0f} to {2:.0f} and y {1:.0f} to {3:.0f} px".format(*crop_px): self.crop_px,
            "mirrored left for right": self.mirrored,
            f"rotated {abs(self.rotation_deg)}° {direction}": self.rotation_deg,
        }
        return ", ".join(text for text, applies in parts.items() if applies) or UNADJUSTED

    @property
    def gamma(self) -> float:
        return 3 ** (self.midtones / 100)

    def toned(self, pixels: Rgb) -> Rgb:
        """Every pixel keeps its place: a view does the cropping and turning, so that marks follow."""
        if self.grey:
            pixels = np.repeat(np.rint(pixels @ LUMA).astype(np.uint8)[..., None], 3, axis=2)
        if (self.black, self.white, self.midtones, self.brightness, self.contrast) == (0, 255, 0, 0, 0):
            return pixels
        shares = ((np.arange(256) - self.black) / max(1, self.white - self.black)).clip(0, 1) ** (1 / self.gamma)
        levels = (255 * shares - 127.5 + 1.275 * self.brightness) * 4 ** (self.contrast / 100) + 127.5
        return np.rint(levels).clip(0, 255).astype(np.uint8)[pixels]
