"""Measures how well an image shows a face."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.face.crop import square_transform, transformed, warp
from lineament.face.face import Quality
from lineament.head.landmarks import LEFT_EYE, RIGHT_EYE

CROP_PX = 96
CROP_EYE_DISTANCES = 2.4
REBLUR_PX = 9
BLACK_LEVEL, WHITE_LEVEL = 3, 252  # compression leaves clipped pixels this near the ends


def measure_quality(pixels: Rgb, points: Floats) -> Quality:
    """`points` are the landmarks as x, y and depth in pixels."""
    between_eyes = points[RIGHT_EYE].mean(0) - points[LEFT_EYE].mean(0)
    frontal_px = float(np.linalg.norm(between_eyes))
    transform = square_transform(points[:, :2].mean(0), frontal_px * CROP_EYE_DISTANCES, 0.0, CROP_PX)
    grey = cv2.cvtColor(warp(pixels, transform, CROP_PX), cv2.COLOR_RGB2GRAY)
    outline = cv2.convexHull(transformed(points[:, :2], transform).astype(np.int32))
    on_face = cv2.fillConvexPoly(np.zeros_like(grey), outline, (1,)) > 0
    levels = grey[on_face]
    return Quality(
        eye_distance_px=float(np.hypot(*between_eyes[:2])),
        frontal_eye_distance_px=frontal_px,
        blur=_blur(grey.astype(np.float32), on_face),
        brightness=float(levels.mean() / 255),
        clipped_fraction=float(np.mean((levels <= BLACK_LEVEL) | (levels >= WHITE_LEVEL))),
    )


def _blur(grey: Floats, on_face: np.ndarray) -> float:
    """Crete et al. 2007: the share of the image's gradient that survives blurring it again."""
    shares = []
    for dx, dy in ((1, 0), (0, 1)):
        gradient = cv2.Sobel(grey, -1, dx, dy)
        sharp = np.abs(gradient)[on_face]
        reblurred = np.abs(cv2.blur(gradient, (REBLUR_PX**dx, REBLUR_PX**dy)))[on_face]
        shares.append((np.minimum(sharp, reblurred).sum() + 1) / (sharp.sum() + 1))
    return float(np.mean(shares))
