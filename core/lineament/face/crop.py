"""Square crops under a similarity transform."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.similarity import scale_of


def square_transform(centre_px: Floats, side_px: float, roll_rad: float, size_px: int) -> Floats:
    """The 2 x 3 map from the image to an upright crop. `roll_rad` is the slope of the crop's rows in the image."""
    cos, sin = np.cos(roll_rad), np.sin(roll_rad)
    linear = np.array([[cos, sin], [-sin, cos]]) * size_px / side_px
    return np.c_[linear, (size_px - 1) / 2 - linear @ centre_px]


def roll_of(across: Floats, down: Floats) -> float:
    """From two lines of the face, about equally long from the front. A turn shortens `across`, so it counts less."""
    share = min(np.hypot(*across[:2]) / (np.hypot(*down[:2]) + 1e-9), 1.0) ** 2
    x, y = share * across[:2] + (1 - share) * np.array([down[1], -down[0]])
    return float(np.arctan2(y, x))


def transformed(points_px: Floats, transform: Floats) -> Floats:
    return points_px @ transform[:, :2].T + transform[:, 2]


def warp(pixels: Rgb, transform: Floats, size_px: int, border: int = cv2.BORDER_REPLICATE) -> Rgb:
    """`cv2.warpAffine` that does not alias when it shrinks."""
    scale = scale_of(transform)
    step = int(1 / scale + 0.3)
    if step > 1:
        corners = transformed(
            np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * size_px, cv2.invertAffineTransform(transform)
        )
        limit = np.array(pixels.shape[1::-1])
        origin = np.clip(corners.min(0).astype(int) - step, 0, np.maximum(limit - step, 0))
        width, height = np.maximum((np.minimum(corners.max(0).astype(int) + 2 * step, limit) - origin) // step, 1)
        region = pixels[origin[1] : origin[1] + height * step, origin[0] : origin[0] + width * step]
        pixels = cv2.resize(region, (width, height), interpolation=cv2.INTER_AREA)
        transform = np.c_[transform[:, :2] * step, transformed(origin + (step - 1) / 2, transform)]
    interpolation = cv2.INTER_CUBIC if scale > 1.5 else cv2.INTER_LINEAR
    return cv2.warpAffine(pixels, transform, (size_px, size_px), flags=interpolation, borderMode=border)
