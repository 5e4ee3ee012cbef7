"""What a surveillance camera makes of a training face."""

from dataclasses import replace

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.face.alignment import CANVAS_PX, CANVAS_TO_CROP, CROP_EYE_DISTANCE_PX, CROP_PX, chained, inverted, nudge
from lineament.face.crop import warp
from lineament.face.posing import camera_for
from lineament.simulation.cctv import film, harsh_camera, random_camera
from lineament.simulation.disguises import disguised
from lineament.simulation.scenery import staged
from lineament.training.canvas import Canvas, turned

LEAST_PX, USUAL_PX = 6.5, 11.0  # between the eyes
MOST_YAW_DEG, MOST_PITCH_DEG = 100.0, 58.0
DISGUISE_SHARES = {
    "beard": 0.04,
    "mask": 0.035,
    "spectacles": 0.11,
    "sunglasses": 0.025,
    "hat": 0.03,
    "balaclava": 0.015,
}


def random_eye_distance_px(rng: np.random.Generator) -> float:
    return float(np.exp(rng.triangular(np.log(LEAST_PX), np.log(USUAL_PX), np.log(CROP_EYE_DISTANCE_PX))))


def from_elsewhere(canvas: Canvas, rng: np.random.Generator) -> Canvas:
    """Seen from further round, and mostly from above. A face is never turned back: its far side is unknown."""
    yaw_deg, pitch_deg = canvas.pose.yaw_deg, canvas.pose.pitch_deg
    further_deg = min(rng.triangular(-5, 10, 42), max(MOST_YAW_DEG - abs(yaw_deg), 0))
    higher_deg = min(rng.triangular(-15, 12, 45), max(MOST_PITCH_DEG - pitch_deg, 0))
    return turned(canvas, np.copysign(1, yaw_deg) * further_deg, higher_deg)


def maybe_disguised(canvas: Canvas, rng: np.random.Generator) -> Canvas:
    """What two people both wear must not make them alike, and what it hides must count as unknown."""
    for kind, share in DISGUISE_SHARES.items():
        if rng.random() < share:
            camera = camera_for(canvas.points_px, canvas.pose.yaw_deg, canvas.pose.pitch_deg)
            canvas = replace(canvas, pixels=disguised(canvas.pixels, camera, kind, rng))
    return canvas


def filmed(canvas: Canvas, eye_distance_px: float, rng: np.random.Generator, harsh: bool = True) -> tuple[Rgb, Floats]:
    """The image from a random camera, and the transform from the canvas to it. `harsh` adds what real sites have."""
    tilt = cv2.getRotationMatrix2D((CANVAS_PX / 2, CANVAS_PX / 2), rng.normal(0, 7), 1).astype(float)
    pixels = warp(
        staged(canvas.pixels, rng) if harsh else cv2.cvtColor(canvas.pixels, cv2.COLOR_RGBA2RGB), tilt, CANVAS_PX
    )
    if rng.random() < 0.4:  # a tight crop, whose edges must tell nothing of where the face is
        left, top, right, bottom = rng.integers(0, [36, 36, 36, 32])
        pixels = pixels[top : CANVAS_PX - bottom, left : CANVAS_PX - right]
        tilt[:, 2] -= left, top
    camera = harsh_camera(eye_distance_px, rng) if harsh else random_camera(rng)
    image = film(pixels, CROP_EYE_DISTANCE_PX, eye_distance_px, rng, camera)
    scales = np.array(image.shape[1::-1]) / pixels.shape[1::-1]
    return image, chained(tilt, np.c_[np.diag(scales), (scales - 1) / 2])


def misalignment(error_px: float, rng: np.random.Generator) -> Floats:
    """A movement of the crop that shifts its five points by about this much."""
    return nudge(rng.normal(0, error_px, 2), float(np.exp(rng.normal(0, error_px / 45))), rng.normal(0, error_px * 1.2))


def clean_crop(canvas: Canvas, to_crop: Floats = CANVAS_TO_CROP) -> Rgb:
    return cv2.cvtColor(warp(canvas.pixels, to_crop, CROP_PX), cv2.COLOR_RGBA2RGB)


def filmed_crop(
    canvas: Canvas, to_crop: Floats, eye_distance_px: float, rng: np.random.Generator, harsh: bool = True
) -> Rgb:
    """`to_crop` leads from the canvas."""
    image, to_image = filmed(canvas, eye_distance_px, rng, harsh)
    return warp(image, chained(inverted(to_image), to_crop), CROP_PX)
