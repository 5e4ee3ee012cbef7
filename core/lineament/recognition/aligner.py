"""A small network that finds the key points and pose of faces too poor for the landmarker."""

import numpy as np
import torch
from torch import Tensor, nn

from lineament.arrays import Floats, Rgb
from lineament.face.crop import transformed, warp
from lineament.face.face import Face
from lineament.recognition.alignment import (
    KEY_LANDMARKS,
    KEY_POINTS_PX,
    MIRRORED_KEYS,
    Framed,
    chained,
    fit_similarity,
    inverted,
)

GLANCE_PX = 48
CROP_TO_GLANCE = np.array([[0.3, 0, 1.15], [0, 0.3, 4.0]])
POINT_UNIT_PX, ANGLE_UNIT_DEG = 10.0, 20.0
PASSES = 3


class Aligner(nn.Sequential):
    """Gives the key points' offsets from their usual places, then yaw and pitch."""

    def __init__(self) -> None:
        layers: list[nn.Module] = []
        inputs = 3
        for width, stride in ((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2)):
            layers += [nn.Conv2d(inputs, width, 3, stride, 1, bias=False), nn.BatchNorm2d(width), nn.ReLU(inplace=True)]
            inputs = width
        super().__init__(
            *layers, nn.Flatten(), nn.Linear(96 * 9, 128), nn.ReLU(), nn.Linear(128, KEY_POINTS_PX.size + 2)
        )


def glance(pixels: Rgb, to_crop: Floats) -> Rgb:
    return warp(pixels, chained(to_crop, CROP_TO_GLANCE), GLANCE_PX)


def standardised(glances: Rgb) -> Tensor:
    images = torch.from_numpy(glances).float()
    images -= images.mean((1, 2), keepdim=True)
    return (images / (images.std((1, 2, 3), keepdim=True) + 2)).permute(0, 3, 1, 2)


@torch.no_grad()
def align(aligner: Aligner, pixels: Rgb, face: Face) -> Framed:
    """Each pass averages the image's answer with its mirror image's. A point that the examiner placed stays."""
    rough_px, placed = face.landmarks_px[KEY_LANDMARKS], np.isin(KEY_LANDMARKS, face.moved_landmarks)[:, None]
    to_crop = fit_similarity(rough_px)
    for _ in range(PASSES):
        seen = glance(pixels, to_crop)
        plain, mirrored = aligner(standardised(np.stack([seen, seen[:, ::-1]]))).double().numpy()
        offsets = plain[:-2].reshape(-1, 2) + mirrored[:-2].reshape(-1, 2)[MIRRORED_KEYS] * [-1, 1]
        points_px = transformed(KEY_POINTS_PX + offsets / 2 * POINT_UNIT_PX, inverted(to_crop))
        to_crop = fit_similarity(np.where(placed, rough_px, points_px))
    yaw_deg, pitch_deg = (plain[-2:] + mirrored[-2:] * [-1, 1]) / 2 * ANGLE_UNIT_DEG
    return Framed(pixels, to_crop, float(yaw_deg), float(pitch_deg))
