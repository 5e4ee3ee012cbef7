"""How a head is turned to a depth camera."""

import numpy as np

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.head.camera import HEAD_CENTRE_MM, pose_of
from lineament.rgbd.frames import FACING_CAMERA

FRONT_DEG = 50.0  # a camera farther round than this sees the middle of the face poorly


def angles_of(pose: Floats) -> Pose:
    """How the head is turned from the line between it and the camera."""
    x, y, z = np.linalg.inv(pose)[:3, 3] - HEAD_CENTRE_MM
    yaw_deg, pitch_deg = np.degrees([np.arctan2(-x, z), np.arctan2(y, np.hypot(x, z))]).tolist()
    return Pose(yaw_deg, pitch_deg, pose_of(FACING_CAMERA @ pose[:3, :3]).roll_deg)


def line_of_sight(point_mm: Floats) -> Floats:
    """The rotation of a head at this point that looks straight into the camera."""
    forward = point_mm / np.linalg.norm(point_mm)
    across = np.cross([0, 1, 0], forward) / np.hypot(forward[0], forward[2])
    return np.c_[across, np.cross(forward, across), forward] @ FACING_CAMERA
