"""How a recording's pictures are read: which field, and the shape of their pixels."""

from dataclasses import dataclass
from typing import Literal

from lineament.errors import LineamentError
from lineament.video.index import Index

Field = Literal["both", "upper", "lower"]
FIELD_TITLES: dict[Field, str] = {"both": "Whole frame", "upper": "Upper field", "lower": "Lower field"}
PIXEL_ASPECT_RANGE = 0.25, 4.0
# Analogue television's rasters. Each fills a 4:3 screen, of which a line of 720 pixels overhangs the sides.
LINE_PX = {352: 352, 360: 352, 704: 704, 720: 704, 928: 928, 944: 944, 960: 960}
FRAME_ROWS, FIELD_ROWS = (480, 576), (240, 288)


@dataclass(frozen=True)
class Reading:
    """Which field of each frame is taken, and how wide its pixels are."""

    field: Field = "both"
    pixel_aspect: float = 1.0  # a stored pixel's width over its height

    def __post_init__(self) -> None:
        least, most = PIXEL_ASPECT_RANGE
        if not least <= self.pixel_aspect <= most:
            raise LineamentError(f"The pixel aspect is {self.pixel_aspect:g}; it must be from {least:g} to {most:g}.")
        if self.field not in FIELD_TITLES:
            raise LineamentError(f"'{self.field}' is not a field. Choose from {', '.join(FIELD_TITLES)}.")

    def __str__(self) -> str:
        shape = "square pixels" if self.pixel_aspect == 1 else f"pixel aspect {self.pixel_aspect:.4g}"
        return f"{FIELD_TITLES[self.field].lower()}, {shape}"


def usual_reading(index: Index) -> Reading:
    """One field of an interlaced frame, whose two show different moments, and the pixel aspect that the file states."""
    aspect = min(max(assumed_aspect(index) or index.pixel_aspect or 1.0, PIXEL_ASPECT_RANGE[0]), PIXEL_ASPECT_RANGE[1])
    return Reading("upper" if index.interlaced else "both", aspect)


def assumed_aspect(index: Index) -> float | None:
    """For a television raster that states none. Encoders also write "square" for a single field, which it never is."""
    width, height = index.size_px
    single_field = height in FIELD_ROWS and width >= 640
    unstated = index.pixel_aspect is None or (single_field and index.pixel_aspect == 1)
    if unstated and (single_field or height in FRAME_ROWS + FIELD_ROWS) and width in (*LINE_PX, 640):
        return None if (aspect := 4 / 3 * height / LINE_PX.get(width, width)) == 1 else aspect
    return None


def notes_on(index: Index, reading: Reading) -> list[str]:
    if reading.pixel_aspect != assumed_aspect(index):
        return index.notes
    size = "{} x {}".format(*index.size_px)
    return [*index.notes, f"The frames are a television raster, {size}, and are taken to fill a 4:3 screen."]
