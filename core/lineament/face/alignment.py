"""The aligned crop that every recogniser starts from: ArcFace's (Deng et al. 2019)."""

from dataclasses import dataclass

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.similarity import similarity_of
from lineament.face.crop import warp

CROP_PX = 112
FIVE_POINTS_PX = np.array(  # eye centres, nose tip and mouth corners, image left first
    [[37.88, 51.6], [73.12, 51.6], [55.5, 71.74], [40.91, 92.28], [70.09, 92.28]]
)
MIRRORED_POINTS = [1, 0, 2, 4, 3]
CROP_EYE_DISTANCE_PX = float(FIVE_POINTS_PX[1, 0] - FIVE_POINTS_PX[0, 0])
CANVAS_PX = 160  # a canvas holds the crop with room around it
CROP_TO_CANVAS = np.array([[1.0, 0, 24], [0, 1, 20]])
CANVAS_TO_CROP = np.array([[1.0, 0, -24], [0, 1, -20]])


@dataclass(frozen=True, eq=False)
class Framed:
    """An image, and where the crop lies in it."""

    pixels: Rgb
    to_crop: Floats
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0

    def crop(self, size_px: int = CROP_PX, onward: Floats | None = None) -> Rgb:
        """`onward` leads from the usual crop to another."""
        return warp(self.pixels, self.to_crop if onward is None else chained(self.to_crop, onward), size_px)


def fit_similarity(points_px: Floats, targets_px: Floats = FIVE_POINTS_PX) -> Floats:
    """The 2 x 3 rotation, scale and shift that brings the points nearest their targets."""
    points, targets = points_px @ [1, 1j], targets_px @ [1, 1j]
    centred = points - points.mean()
    factor = np.vdot(centred, targets) / np.vdot(centred, centred)
    return similarity_of(factor, targets.mean() - factor * points.mean())


def chained(first: Floats, second: Floats) -> Floats:
    both = second[:, :2] @ first
    both[:, 2] += second[:, 2]
    return both


def nudge(shift_px: Floats, scale: float, roll_deg: float) -> Floats:
    """A movement of the crop about its centre."""
    movement = cv2.getRotationMatrix2D(((CROP_PX - 1) / 2,) * 2, roll_deg, scale).astype(float)
    movement[:, 2] += shift_px
    return movement


def inverted(transform: Floats) -> Floats:
    return np.asarray(cv2.invertAffineTransform(transform), float)
