"""Training faces: real ones, blends of two people, and what a surveillance camera makes of them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lineament.arrays import Floats, Rgb
from lineament.face.crop import transformed, warp
from lineament.face.face import Pose
from lineament.head.head import Head
from lineament.head.render import Light
from lineament.recognition.alignment import (
    CANVAS_PX,
    CANVAS_SCALE,
    CROP_EYE_DISTANCE_PX,
    CROP_TO_CANVAS,
    KEY_LANDMARKS,
    MIRRORED_KEYS,
    chained,
    fit_similarity,
    nudge,
)
from lineament.recognition.views import synthetic_view
from lineament.simulation.cctv import film, random_camera

CANVAS_EYE_DISTANCE_PX = CROP_EYE_DISTANCE_PX * CANVAS_SCALE
SHAPE_PAIRS = [(70, 300), (105, 334), (107, 336), (159, 386), (145, 374), (129, 358), (234, 454), (132, 361)]
SHAPE_PAIRS += [(172, 397), (149, 378), (54, 284), (10, 10), (168, 168), (1, 1), (0, 0), (17, 17)]
LANDMARKS = KEY_LANDMARKS + [number for pair in SHAPE_PAIRS for number in pair]
MIRRORED = MIRRORED_KEYS + [len(KEY_LANDMARKS) + (place ^ 1) for place in range(2 * len(SHAPE_PAIRS))]
FLOW_CELLS = 18
_CELLS_PX = (np.stack(np.meshgrid(*[np.arange(FLOW_CELLS)] * 2), -1) + 0.5) * CANVAS_PX / FLOW_CELLS - 0.5
_PIXELS_PX = np.stack(np.meshgrid(*[np.arange(CANVAS_PX, dtype=np.float32)] * 2), -1)


@dataclass(frozen=True, eq=False)
class Canvas:
    """An aligned face with some room around it."""

    pixels: Rgb
    points_px: Floats  # LANDMARKS
    pose: Pose

    @classmethod
    def of(cls, pixels: Rgb, landmarks_px: Floats, pose: Pose) -> "Canvas":
        transform = chained(fit_similarity(landmarks_px[KEY_LANDMARKS]), CROP_TO_CANVAS)
        return cls(warp(pixels, transform, CANVAS_PX), transformed(landmarks_px[LANDMARKS], transform), pose)

    def mirrored(self) -> "Canvas":
        points_px = self.points_px[MIRRORED] * [-1, 1] + [CANVAS_PX - 1, 0]
        return Canvas(cv2.flip(self.pixels, 1), points_px, replace(self.pose, yaw_deg=-self.pose.yaw_deg))


@dataclass(frozen=True, eq=False)
class Recipe:
    """How much of the second of two people goes into a blend."""

    shape_share: float
    row_shares: Floats  # of colour, for each row: one person's eyes can go with the other's mouth at any pose

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Recipe":
        knots = np.clip(rng.normal(0.5, 0.8, 7), 0, 1)
        rows = np.interp(np.arange(CANVAS_PX), np.linspace(10, CANVAS_PX - 20, len(knots)), knots)
        return cls(rng.uniform(-0.15, 1.15), rows.astype(np.float32))

    @property
    def share(self) -> float:
        return float(self.row_shares[35:115].mean())


def blend(first: Canvas, second: Canvas, recipe: Recipe) -> Canvas:
    """Someone who does not exist. There are too few real people to learn from without learning them by heart."""
    points_px = first.points_px + recipe.shape_share * (second.points_px - first.points_px)
    pull = 1 / (((_CELLS_PX[:, :, None] - points_px) ** 2).sum(-1) + 30) ** 2
    pull /= pull.sum(-1, keepdims=True) + 1e-6
    moved = []
    for canvas in (first, second):
        flow = cv2.resize((pull @ (canvas.points_px - points_px)).astype(np.float32), (CANVAS_PX, CANVAS_PX))
        moved.append(cv2.remap(canvas.pixels, _PIXELS_PX + flow, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
    skin = np.array([image[45:105:2, 48:96:2].mean((0, 1)) + 1 for image in moved])
    gains = (skin[0] + recipe.share * (skin[1] - skin[0])) / skin
    shares = np.repeat(recipe.row_shares[:, None], CANVAS_PX, 1)
    one, other = (cv2.transform(image, np.diag(gain)) for image, gain in zip(moved, gains, strict=True))
    return Canvas(cv2.blendLinear(one, other, 1 - shares, shares), points_px, first.pose)


def filmed(canvas: Canvas, eye_distance_px: float, rng: np.random.Generator) -> tuple[Rgb, Floats]:
    """Through a random camera. Also gives the transform from the canvas to that image."""
    tilt = cv2.getRotationMatrix2D((CANVAS_PX / 2, CANVAS_PX / 2), rng.normal(0, 6), 1).astype(float)
    pixels = warp(canvas.pixels, tilt, CANVAS_PX)
    if rng.random() < 0.5:  # a tight crop, whose edges must tell nothing of where the face is
        left, top, right, bottom = rng.integers(0, [18, 18, 18, 30])
        pixels = pixels[top : CANVAS_PX - bottom, left : CANVAS_PX - right]
        tilt[:, 2] -= left, top
    image = film(pixels, CANVAS_EYE_DISTANCE_PX, eye_distance_px, rng, random_camera(rng))
    scales = np.array(image.shape[1::-1]) / pixels.shape[1::-1]
    return image, chained(tilt, np.c_[np.diag(scales), (scales - 1) / 2])


def misalignment(error_px: float, rng: np.random.Generator) -> Floats:
    """A movement of the crop that shifts its key points by about this much."""
    return nudge(rng.normal(0, error_px, 2), float(np.exp(rng.normal(0, error_px / 70))), rng.normal(0, error_px * 0.8))


def random_eye_distance_px(rng: np.random.Generator) -> float:
    return float(np.exp(rng.triangular(np.log(7), np.log(11), np.log(CANVAS_EYE_DISTANCE_PX + 6))))


def random_view(head: Head, scenery: Rgb, rng: np.random.Generator) -> Canvas:
    """Turned by up to 60 degrees and mostly seen from above, before a blurred piece of the scenery."""
    pose = Pose(rng.choice([-1, 1]) * rng.triangular(0, 42, 65), rng.triangular(-15, 8, 40))
    light = Light((rng.normal(0, 0.4), rng.normal(0.4, 0.3), 0.9), ambient=rng.uniform(0.2, 0.7))
    patch = cv2.resize(scenery[: rng.integers(10, 50)], (5, 5), interpolation=cv2.INTER_AREA)
    plain = cv2.addWeighted(patch, 0.5, np.full_like(patch, rng.integers(256)), 0.7, 0)
    backdrop = cv2.resize(plain, (CANVAS_PX, CANVAS_PX), interpolation=cv2.INTER_CUBIC)
    pixels, landmarks_px = synthetic_view(head, pose, backdrop, light)
    return Canvas(pixels, landmarks_px[LANDMARKS], pose)
