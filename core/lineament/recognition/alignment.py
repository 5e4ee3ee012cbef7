"""The aligned crop that every recogniser starts from."""

from dataclasses import dataclass

import cv2
import numpy as np

from lineament.arrays import Floats, Rgb
from lineament.face.crop import warp
from lineament.similarity import similarity_of

CROP_PX = 150
CROP_EYE_DISTANCE_PX = 52.0
KEY_LANDMARKS = [33, 133, 362, 263, 2, 61, 291, 152]  # eye corners, base of the nose, mouth corners, chin
KEY_POINTS_PX = np.array(  # where they lie, on average, in the crops that dlib's network was trained on
    [[37.0, 46.6], [60.1, 48.2], [88.9, 48.2], [112.0, 46.6], [74.5, 86.7], [51.9, 103.5], [97.1, 103.5], [74.5, 141.3]]
)
MIRRORED_KEYS = [3, 2, 1, 0, 4, 6, 5, 7]
CANVAS_PX, CANVAS_SCALE = 144, 0.75  # a canvas holds the crop with some room around it
CROP_TO_CANVAS = np.array([[CANVAS_SCALE, 0, 15.625], [0, CANVAS_SCALE, 20.0]])
CANVAS_TO_CROP = np.asarray(cv2.invertAffineTransform(CROP_TO_CANVAS), float)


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


def fit_similarity(points_px: Floats, targets_px: Floats = KEY_POINTS_PX) -> Floats:
    """The 2 x 3 rotation, scale and shift that brings the points nearest their targets."""
    points, targets = points_px @ [1, 1j], targets_px @ [1, 1j]
    centred = points - points.mean()
    factor = np.vdot(centred, targets) / np.vdot(centred, centred)
    return similarity_of(factor, targets.mean() - factor * points.mean())


def chained(first: Floats, second: Floats) -> Floats:
    return second @ np.vstack([first, [0, 0, 1]])


def nudge(shift_px: Floats, scale: float, roll_deg: float) -> Floats:
    """A small movement of the crop about its centre."""
    movement = cv2.getRotationMatrix2D(((CROP_PX - 1) / 2,) * 2, roll_deg, scale).astype(float)
    movement[:, 2] += shift_px
    return movement


def inverted(transform: Floats) -> Floats:
    return np.asarray(cv2.invertAffineTransform(transform), float)
