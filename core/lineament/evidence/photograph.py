"""A decoded image."""

from dataclasses import dataclass

from lineament.base.arrays import Rgb


@dataclass(frozen=True, eq=False)
class Photograph:
    name: str  # for messages
    pixels: Rgb  # upright, sRGB
    focal_length_px: float | None = None  # from EXIF, where it can be trusted
