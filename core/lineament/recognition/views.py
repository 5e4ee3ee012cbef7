"""Synthetic views of a head, for training and for enrolment."""

import cv2
import numpy as np

from lineament.arrays import Floats, Rgb
from lineament.face.crop import transformed
from lineament.face.face import Pose
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.render import Light, render_head
from lineament.recognition.alignment import CANVAS_PX, CROP_TO_CANVAS, KEY_LANDMARKS, KEY_POINTS_PX, fit_similarity

CEILING_LIGHT = Light((0.0, 0.35, 0.94), ambient=0.45)
CAMERA_DISTANCE_MM = 2500.0
BACKDROP_LEVEL = 120


def synthetic_view(
    head: Head,
    pose: Pose,
    backdrop: Rgb | None = None,
    light: Light = CEILING_LIGHT,
) -> tuple[Rgb, Floats]:
    """The head aligned on a canvas, and its landmarks there."""
    backdrop = np.full((CANVAS_PX, CANVAS_PX, 3), BACKDROP_LEVEL, np.uint8) if backdrop is None else backdrop
    camera = Camera.facing(pose, CANVAS_PX, distance_mm=CAMERA_DISTANCE_MM)
    key_points_px = transformed(KEY_POINTS_PX, CROP_TO_CANVAS)
    camera = camera.warped(fit_similarity(camera.project(head.landmarks_mm[KEY_LANDMARKS])[:, :2], key_points_px))
    colour, alpha = render_head(head, camera, (CANVAS_PX, CANVAS_PX), light=light, photographed=True)
    return cv2.copyTo(backdrop, (alpha == 0).astype(np.uint8), colour), camera.project(head.landmarks_mm)[:, :2]
