"""Places the mean head on a face of which only five points and the pose are known."""

from functools import cache

import numpy as np

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.face.alignment import fit_similarity
from lineament.head.camera import Camera, rotation_of
from lineament.head.landmarks import five_points_of
from lineament.head.model import head_model

FAR_MM = 1e4  # a distance at which perspective vanishes


@cache
def mean_landmarks_mm() -> Floats:
    return head_model().landmarker.anchors.on(head_model().mean_mm)


@cache
def _mean_five_points_mm() -> Floats:
    return five_points_of(mean_landmarks_mm())


def camera_for(five_points_px: Floats, yaw_deg: float, pitch_deg: float) -> Camera:
    """The camera that shows the mean head's five points nearest to these."""
    camera = Camera(rotation_of(Pose(yaw_deg, pitch_deg)), np.zeros(2), 1.0, FAR_MM)
    return camera.warped(fit_similarity(camera.project(_mean_five_points_mm())[:, :2], five_points_px))
