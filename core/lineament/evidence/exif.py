"""What a camera recorded of its orientation and its lens."""

import math

from PIL import Image
from PIL.ExifTags import IFD, Base

TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
FILM_DIAGONAL_MM = math.hypot(36, 24)
SENSOR_ASPECTS = (4 / 3, 3 / 2)


def upright(image: Image.Image) -> Image.Image:
    """Unlike `ImageOps.exif_transpose`, does not write the other tags again, which fails on those of some cameras."""
    turn = TURNS.get(image.getexif().get(Base.Orientation, 1))
    return image if turn is None else image.transpose(turn)


def focal_length_px(image: Image.Image) -> float | None:
    """From the 35 mm equivalent, which holds only for the camera's whole frame; None at any sign of a crop."""
    main = image.getexif()
    tags = {**main, **main.get_ifd(IFD.Exif)}
    equivalent_mm = tags.get(Base.FocalLengthIn35mmFilm)
    aspect, taken = max(image.size) / min(image.size), tags.get(Base.DateTimeOriginal)
    whole_frame = (
        (tags.get(Base.ExifImageWidth), tags.get(Base.ExifImageHeight)) in (image.size, image.size[::-1])
        and any(math.isclose(aspect, native, rel_tol=0.01) for native in SENSOR_ASPECTS)
        and str(tags.get(Base.DigitalZoomRatio, 1)) in ("0", "1", "0.0", "1.0", "nan")  # 0 and 0/0 mean unused
        and taken in (None, tags.get(Base.DateTime, taken))  # an editor changes the second
    )
    if whole_frame and isinstance(equivalent_mm, int) and equivalent_mm > 0:
        return equivalent_mm * math.hypot(*image.size) / FILM_DIAGONAL_MM
    return None
