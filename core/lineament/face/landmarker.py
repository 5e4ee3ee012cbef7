"""Places MediaPipe's 468 landmarks on a proposed face."""

import cv2
import numpy as np
from scipy.special import expit

from lineament.arrays import Floats, Rgb
from lineament.face.crop import square_transform, transformed, warp
from lineament.face.detector import Proposal
from lineament.face.face import Pose
from lineament.head.camera import pose_of
from lineament.models.tflite import run_tflite

CROP_PX = 192
MARGIN = 1.5  # the crop that the network was trained on, in face boxes
PASSES = 3  # each pass frames the face by the last one's landmarks

LEFT_SIDE, RIGHT_SIDE = [33, 133, 234, 127, 93, 58, 61, 105], [263, 362, 454, 356, 323, 288, 291, 334]
UPPER, LOWER = [10, 151, 9, 108, 337], [152, 175, 199, 148, 377]


def place_landmarks(pixels: Rgb, proposal: Proposal) -> tuple[Floats, float]:
    """Landmarks as x, y and depth in pixels, and the network's belief that they lie on a face."""
    centre_px, side_px, roll_rad = proposal.centre_px, proposal.side_px, proposal.roll_rad
    placings = []
    for _ in range(PASSES):
        transform = square_transform(centre_px, side_px * MARGIN, roll_rad, CROP_PX)
        to_image = cv2.invertAffineTransform(transform)
        output, logit = run_tflite("landmarker", warp(pixels, transform, CROP_PX) * np.float32(1 / 255))
        in_crop = output.reshape(-1, 3).astype(float)
        in_crop[:, :2] -= 0.5
        px_per_crop_px = side_px * MARGIN / CROP_PX
        points = np.c_[transformed(in_crop[:, :2], to_image), in_crop[:, 2] * px_per_crop_px]
        placings.append((points, float(expit(logit.item()))))
        if placings[-1][1] < 0.5:  # framing by landmarks that it does not believe would drift off the face
            return max(placings, key=lambda placing: placing[1])
        low, high = in_crop[:, :2].min(0), in_crop[:, :2].max(0)
        centre_px, side_px = transformed((low + high) / 2, to_image), float((high - low).max() * px_per_crop_px)
        across = points[263] - points[33]
        roll_rad = np.arctan2(across[1], across[0])
    return placings[-1]


def pose_from(points: Floats) -> Pose:
    """From the face's own axes among the three-dimensional landmarks."""
    points = points * [1, -1, -1]
    right = points[RIGHT_SIDE].mean(0) - points[LEFT_SIDE].mean(0)
    forward = np.cross(right, points[UPPER].mean(0) - points[LOWER].mean(0))
    axes = np.c_[right, np.cross(forward, right), forward]
    return pose_of(axes / np.linalg.norm(axes, axis=0))
