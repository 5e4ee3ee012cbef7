"""Decodes image files."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from lineament.evidence.photograph import Photograph


def decode_photograph(content: bytes, name: str) -> Photograph:
    return Photograph(name, np.asarray(ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGB")))


def read_image_file(path: Path) -> bytes:
    return path.read_bytes()


def read_photograph(path: Path) -> Photograph:
    return decode_photograph(read_image_file(path), path.name)
