"""Synthetic views of a head, for training and for enrolment."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.pose import Pose
from lineament.face.alignment import CANVAS_PX, CROP_TO_CANVAS, chained, fit_similarity
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.landmarks import five_points_of
from lineament.head.maps import to_bytes
from lineament.head.render import Light, render_head

CEILING_LIGHT = Light((0.0, 0.35, 0.94), ambient=0.45)
CAMERA_DISTANCE_MM = 2500.0
BACKDROP_LEVEL = 120


def synthetic_view(head: Head, pose: Pose, light: Light = CEILING_LIGHT) -> tuple[Rgb, Floats]:
    """The head aligned on a grey canvas, with its mask as a fourth channel; and its five points there."""
    camera, points_mm = (
        Camera.facing(pose, CANVAS_PX, distance_mm=CAMERA_DISTANCE_MM),
        five_points_of(head.landmarks_mm),
    )
    camera = camera.warped(chained(fit_similarity(camera.project(points_mm)[:, :2]), CROP_TO_CANVAS))
    colour, alpha = render_head(head, camera, (CANVAS_PX, CANVAS_PX), light=light, photographed=True)
    backdrop = np.full_like(colour, BACKDROP_LEVEL)
    pixels = cv2.copyTo(backdrop, (alpha == 0).astype(np.uint8), colour)
    return np.dstack([pixels, to_bytes(255 * alpha)]), camera.project(points_mm)[:, :2]
