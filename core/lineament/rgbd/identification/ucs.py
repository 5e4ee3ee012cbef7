"""The paper's unified coordinate system: the nose tip is the origin, and eyes and mouth stand in one upright plane."""

import numpy as np

from lineament.base.arrays import Floats
from lineament.head.landmarks import LEFT_EYE, LEFT_MOUTH, RIGHT_EYE, RIGHT_MOUTH
from lineament.rgbd.frames import pose_from

NOSE_TIP = 4


def unified_coordinates(landmarks_mm: Floats) -> tuple[Floats, float]:
    """The pose that leads into it, and the paper's unit: the distance from the nose tip to the line of the eyes."""
    eyes_mm = np.array([landmarks_mm[eye[:2]].mean(axis=0) for eye in (LEFT_EYE, RIGHT_EYE)])
    corners_mm, tip_mm = np.r_[eyes_mm, landmarks_mm[[LEFT_MOUTH, RIGHT_MOUTH]]], landmarks_mm[NOSE_TIP]
    forward = np.linalg.svd(corners_mm - corners_mm.mean(axis=0))[2][2]
    eye_line = (eyes_mm[1] - eyes_mm[0]) / np.linalg.norm(eyes_mm[1] - eyes_mm[0])
    forward *= np.sign(forward @ np.cross(eye_line, eyes_mm.mean(axis=0) - corners_mm.mean(axis=0)))
    up = np.cross(forward, eye_line) / np.linalg.norm(np.cross(forward, eye_line))
    rotation = np.array([np.cross(up, forward), up, forward])
    return pose_from(rotation, -rotation @ tip_mm), float(np.linalg.norm(np.cross(tip_mm - eyes_mm[0], eye_line)))
