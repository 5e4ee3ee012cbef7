"""Brings every kind of pixel to 8-bit sRGB."""

from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

from lineament.base.arrays import Rgb

SENSOR_DEPTHS_BITS = (8, 10, 12, 16, 32)  # cameras put 10- and 12-bit values in 16-bit files


def to_srgb(image: Image.Image) -> Rgb:
    """Transparent parts become white, as a viewer shows them."""
    profile = image.info.get("icc_profile")
    if image.mode[0] in "IF":
        image = _in_8_bits(np.asarray(image))
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    image = _in_mode(image, {"L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB"))
    image = _in_mode(_through_profile(image, profile) if profile else image, "RGB")
    if alpha:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return np.array(image)


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    return image if image.mode == mode else image.convert(mode)  # `convert` would copy it


def _in_8_bits(values: np.ndarray) -> Image.Image:
    values = np.nan_to_num(values).clip(0)
    most = float(values.max())
    if values.dtype.kind == "f" and most < 2:
        return Image.fromarray(np.rint(values.clip(0, 1) * 255).astype(np.uint8))
    bits = next((bits for bits in SENSOR_DEPTHS_BITS if most < 2**bits), SENSOR_DEPTHS_BITS[-1])
    return Image.fromarray((values // 2 ** (bits - 8)).clip(0, 255).astype(np.uint8))


def _through_profile(image: Image.Image, content: bytes) -> Image.Image:
    with suppress(OSError, ImageCms.PyCMSError):  # viewers, too, ignore a profile that does not suit the pixels
        profile = ImageCms.ImageCmsProfile(BytesIO(content))
        if not ImageCms.getProfileDescription(profile).startswith("sRGB"):
            return ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    return image
