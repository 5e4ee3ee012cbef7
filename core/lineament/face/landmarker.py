"""Places MediaPipe's 468 landmarks on a proposed face."""

from functools import cache

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.special import expit

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.base.pose import Pose
from lineament.face.crop import roll_of, square_transform, transformed, warp
from lineament.face.detector import Proposal
from lineament.head.camera import pose_of, rotation_of
from lineament.models.tflite import run_tflite

CROP_PX = 192
MARGIN = 1.5  # the crop that the network was trained on, in face boxes
PASSES = 3  # each pass frames the face by the last one's landmarks
SETTLED_PX = 4

LEFT_SIDE, RIGHT_SIDE = [33, 133, 234, 127, 93, 58, 61, 105], [263, 362, 454, 356, 323, 288, 291, 334]
UPPER, LOWER = [10, 151, 9, 108, 337], [152, 175, 199, 148, 377]


def place_landmarks(pixels: Rgb, proposal: Proposal, passes: int = PASSES) -> tuple[Floats, float]:
    """Landmarks as x, y and depth in pixels, and the network's belief that they lie on a face."""
    centre_px, side_px, roll_rad = proposal.centre_px, proposal.side_px, proposal.roll_rad
    placings = []
    for _ in range(passes):
        transform = square_transform(centre_px, side_px * MARGIN, roll_rad, CROP_PX)
        to_image, px_per_crop_px = cv2.invertAffineTransform(transform), side_px * MARGIN / CROP_PX
        in_crop, presence = _both_ways(warp(pixels, transform, CROP_PX) * np.float32(1 / 255))
        points = np.c_[transformed(in_crop[:, :2], to_image), in_crop[:, 2] * px_per_crop_px]
        placings.append((points, presence))
        if presence < 0.5:  # framing by landmarks that it does not believe would drift off the face
            return max(placings, key=lambda placing: placing[1])
        low, high = in_crop[:, :2].min(0), in_crop[:, :2].max(0)
        if np.abs((low + high - CROP_PX) / 2).max() + abs((high - low).max() - CROP_PX / MARGIN) < SETTLED_PX:
            break
        centre_px, side_px = transformed((low + high) / 2, to_image), float((high - low).max() * px_per_crop_px)
        roll_rad = roll_of(points[263] - points[33], (points[152] - points[10]) / 2)
    return placings[-1]


@cache
def mirror_landmarks() -> Ints:
    """Each landmark's twin. Shown nothing, the network answers with its average face, which is symmetric."""
    points = _run(np.full((CROP_PX, CROP_PX, 3), 0.5, np.float32))[0] * [1, -1, -1]
    points = (points - points.mean(axis=0)) @ rotation_of(pose_from(points * [1, -1, -1]))
    return linear_sum_assignment(cdist(points, points * [-1, 1, 1], "sqeuclidean"))[1]


def _run(crop: Floats) -> tuple[Floats, float]:
    output, logit = run_tflite("landmarker", crop)
    return output.reshape(-1, 3) - [0.5, 0.5, 0], float(expit(logit.item()))


def _both_ways(crop: Floats) -> tuple[Floats, float]:
    """Averages the crop and its mirror image: the network is noisy, and better at faces turned to the right."""
    points, presence = _run(crop)
    mirrored, mirrored_presence = _run(cv2.flip(crop, 1))
    mirrored = mirrored[mirror_landmarks()] * [-1, 1, 1] + [CROP_PX - 1, 0, 0]
    yaw_deg = (pose_from(points).yaw_deg + pose_from(mirrored).yaw_deg) / 2
    share = np.interp(yaw_deg, [-48, -40, 40, 48], [0, 0.5, 0.5, 1])
    return share * points + (1 - share) * mirrored, float(share * presence + (1 - share) * mirrored_presence)


def pose_from(points: Floats) -> Pose:
    """From the face's own axes among the three-dimensional landmarks."""
    points = points * [1, -1, -1]
    right = points[RIGHT_SIDE].mean(0) - points[LEFT_SIDE].mean(0)
    forward = np.cross(right, points[UPPER].mean(0) - points[LOWER].mean(0))
    axes = np.c_[right, np.cross(forward, right), forward]
    return pose_of(axes / np.linalg.norm(axes, axis=0))
