"""Procedural hair and eyes, for surface that no camera saw and for invented people."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from lineament.base.arrays import Floats
from lineament.head.albedo import to_log
from lineament.head.maps import ramp, sample
from lineament.head.template import EYE_UV, EYE_UV_PER_MM, EYEBALL, MOUTH
from lineament.head.texels import texels

IRIS_MM, PUPIL_MM = 5.9, 1.9
SCLERA_RGB, MOUTH_RGB, PUPIL_RGB = (186, 172, 164), (70, 34, 34), (10, 8, 8)
BROWN_IRIS_RGB = (66, 44, 30)
CROWN_MM = np.array([0.0, 95.0, -115.0])


def noise(rng: np.random.Generator, size: int, grain_texels: tuple[float, float]) -> Floats:
    """Smooth noise of unit variance whose grain has this width and height."""
    field = cv2.GaussianBlur(
        rng.standard_normal((size, size), np.float32), (0, 0), grain_texels[0], sigmaY=grain_texels[1]
    )
    return field / field.std()


@cache
def hair_strands(size: int) -> Floats:
    """Noise of unit variance, combed away from the crown."""
    from_crown_mm = texels(size).template_mm - CROWN_MM
    around = np.arctan2(from_crown_mm[..., 0], from_crown_mm[..., 2] * 0.8 + from_crown_mm[..., 1] * 0.6)
    combed_px = np.dstack([(around / np.pi + 1) * size / 2, np.linalg.norm(from_crown_mm, axis=-1) * size / 400])
    rng = np.random.default_rng(0)
    strands = 0.85 * noise(rng, size, (0.6, size / 120)) + 0.5 * noise(rng, size, (size / 300, size / 50))
    return sample(strands, combed_px, cv2.BORDER_WRAP)


def with_eyes_and_mouth(colour_log: Floats, iris_rgb: ArrayLike = BROWN_IRIS_RGB) -> Floats:
    size = len(colour_log)
    parts = texels(size).parts
    rows, columns = np.nonzero(parts == EYEBALL)
    x_mm = (np.abs((columns + 0.5) / size - 0.5) - (0.5 - EYE_UV[0])) / EYE_UV_PER_MM
    y_mm = (EYE_UV[1] - (rows + 0.5) / size) / EYE_UV_PER_MM
    radius_mm, turn = np.hypot(x_mm, y_mm)[:, None], np.arctan2(y_mm, x_mm)[:, None]
    fibres = 0.1 * np.sin(23 * turn + 3 * np.sin(7 * turn)) + 0.07 * np.sin(41 * turn)
    iris = to_log(np.array(iris_rgb)) + fibres - 0.65 * ramp(radius_mm, IRIS_MM - 1.5, IRIS_MM)
    sclera = to_log(np.array(SCLERA_RGB)) - ramp(radius_mm, 7, 14) * [0.12, 0.32, 0.34]
    eye = iris + ramp(radius_mm, IRIS_MM - 0.3, IRIS_MM + 0.4) * (sclera - iris)
    eye += ramp(radius_mm, PUPIL_MM + 0.3, PUPIL_MM - 0.2) * (to_log(np.array(PUPIL_RGB)) - eye)
    painted = colour_log.copy()
    painted[rows, columns] = eye - 0.5 * ramp(y_mm, 0, 5)[:, None]  # the upper lid's shadow
    painted[parts == MOUTH] = to_log(np.array(MOUTH_RGB))
    return painted
