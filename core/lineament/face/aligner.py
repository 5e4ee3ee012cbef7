"""The project's own small network, which finds the five points and the pose of any face, and says if it is one.

It works where the landmarker fails: on profiles, bowed heads, and tiny, dark or smeared faces.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from lineament.base.arrays import Bools, Floats, Rgb
from lineament.face.alignment import FIVE_POINTS_PX, MIRRORED_POINTS, Framed, chained, fit_similarity, inverted
from lineament.face.crop import transformed, warp
from lineament.face.face import Face
from lineament.head.landmarks import FIVE_POINT_LANDMARKS
from lineament.models.runtime import Session, open_session
from lineament_resources import RESOURCES

ALIGNER_FILE = RESOURCES / "aligner.onnx"
GLANCE_PX = 64
CROP_TO_GLANCE = np.array([[0.44, 0, 7.08], [0, 0.44, 4.0]])
POINT_UNIT_PX, ANGLE_UNIT_DEG = 10.0, 20.0
OFFSETS, YAW, PITCH, LOG_ERROR, LOG_ODDS = slice(0, 10), 10, 11, 12, 13  # the network's outputs
PASSES = 3
_LEVELS = (np.arange(256, dtype=np.float32) + 4) ** 0.5  # opens the shadows


@dataclass(frozen=True, eq=False)
class Sighting:
    """The aligner's opinion of one place in an image."""

    points_px: Floats
    yaw_deg: float
    pitch_deg: float
    error_px: float  # what it expects of its points, in the crop's pixels
    log_odds: float  # that an upright face is there

    @cached_property
    def to_crop(self) -> Floats:
        return fit_similarity(self.points_px)


def glance(pixels: Rgb, to_crop: Floats) -> Rgb:
    return warp(pixels, chained(to_crop, CROP_TO_GLANCE), GLANCE_PX)


def standardised(glances: Rgb) -> Floats:
    """As the network takes them, with their channels first."""
    images = np.ascontiguousarray(_LEVELS[glances].transpose(0, 3, 1, 2))
    images -= images.mean((2, 3), keepdims=True)
    return images / (np.sqrt(np.square(images).mean((1, 2, 3), keepdims=True)) + np.float32(0.15))


def sight(pixels: Rgb, to_crop: Floats, file: Path = ALIGNER_FILE) -> Sighting:
    """One pass, which averages the answers for the glance and for its mirror image."""
    seen = glance(pixels, to_crop)
    plain, mirrored = _network(file)(standardised(np.stack([seen, seen[:, ::-1]]))).astype(float)
    mirrored[OFFSETS] = (mirrored[OFFSETS].reshape(-1, 2)[MIRRORED_POINTS] * [-1, 1]).ravel()
    mirrored[YAW] *= -1
    answer = (plain + mirrored) / 2
    return Sighting(
        points_px=transformed(FIVE_POINTS_PX + answer[OFFSETS].reshape(-1, 2) * POINT_UNIT_PX, inverted(to_crop)),
        yaw_deg=float(answer[YAW] * ANGLE_UNIT_DEG),
        pitch_deg=float(answer[PITCH] * ANGLE_UNIT_DEG),
        error_px=float(np.exp(answer[LOG_ERROR]) * POINT_UNIT_PX),
        log_odds=float(answer[LOG_ODDS]),
    )


def align(pixels: Rgb, face: Face) -> Framed:
    """A point that the examiner placed stays where it is."""
    rough_px = points_px = face.five_points_px
    placed: Bools = np.array([[bool(set(group) & set(face.moved_landmarks))] for group in FIVE_POINT_LANDMARKS])
    for _ in range(PASSES):
        sighting = sight(pixels, fit_similarity(points_px))
        points_px = np.where(placed, rough_px, sighting.points_px)
    return Framed(pixels, fit_similarity(points_px), sighting.yaw_deg, sighting.pitch_deg)


@cache
def _network(file: Path) -> Session:
    return open_session(file.read_bytes())
