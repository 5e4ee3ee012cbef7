"""Training faces, and the ways to make more of them: mirrored, turned in depth, or blended with another."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.pose import Pose
from lineament.face.alignment import CANVAS_PX, CROP_TO_CANVAS, FIVE_POINTS_PX, MIRRORED_POINTS, chained, fit_similarity
from lineament.face.crop import transformed, warp
from lineament.face.posing import FAR_MM, camera_for, mean_landmarks_mm
from lineament.head.camera import pose_of, rotation_of
from lineament.head.landmarks import five_points_of
from lineament.head.model import head_model
from lineament.head.raster import rasterise
from lineament.head.template import template

GRID = 20  # cells across the sheet that a canvas is draped over
CELL_PX = CANVAS_PX / GRID
POSE_STEP_DEG = 10
PIXELS_PX = np.stack(np.meshgrid(*[np.arange(CANVAS_PX, dtype=np.float32)] * 2), -1)


@dataclass(frozen=True, eq=False)
class Canvas:
    """An aligned face with room around it."""

    pixels: Rgb  # with a fourth channel: how surely each pixel shows the person and not what is behind
    points_px: Floats  # the five points
    pose: Pose
    labelled: bool = True  # false where the points and pose are only a guess

    @classmethod
    def of(cls, pixels: Rgb, points_px: Floats, pose: Pose, labelled: bool = True) -> "Canvas":
        transform = chained(fit_similarity(points_px), CROP_TO_CANVAS)
        roll_deg = pose.roll_deg + np.degrees(np.arctan2(transform[0, 1], transform[0, 0]))
        upright = replace(pose, roll_deg=float(roll_deg))
        return cls(warp(pixels, transform, CANVAS_PX), transformed(points_px, transform), upright, labelled)

    def mirrored(self) -> "Canvas":
        points_px = self.points_px[MIRRORED_POINTS] * [-1, 1] + [CANVAS_PX - 1, 0]
        pose = Pose(-self.pose.yaw_deg, self.pose.pitch_deg, -self.pose.roll_deg)
        return Canvas(cv2.flip(self.pixels, 1), points_px, pose, self.labelled)


def turned(canvas: Canvas, yaw_deg: float, pitch_deg: float) -> Canvas:
    """As a camera further round or higher up would see it: the picture is draped over the mean head and turned.

    Unlike a render, this keeps real hair, spectacles and light (Zhu et al. 2016, "face profiling").
    """
    angles = canvas.pose.yaw_deg, canvas.pose.pitch_deg
    sheet, point_heights_px = _relief(*(POSE_STEP_DEG * round(angle / POSE_STEP_DEG) for angle in angles))
    rotation, y_down = rotation_of(Pose(yaw_deg, pitch_deg)), np.array([1, -1, 1])
    turning = y_down[:, None] * rotation.T * y_down
    points_px = (np.c_[canvas.points_px, point_heights_px] @ turning)[:, :2]
    transform = chained(fit_similarity(points_px), CROP_TO_CANVAS)
    moved, step_px = sheet @ turning, 4
    coarse = np.c_[(transformed(moved[:, :2], transform) + 0.5) / step_px - 0.5, FAR_MM - moved[:, 2]]
    raster = rasterise(coarse, _sheet_triangles(), (CANVAS_PX // step_px,) * 2)
    sources_px = cv2.resize(raster.interpolate(sheet[:, :2], _sheet_triangles()), (CANVAS_PX, CANVAS_PX))
    pose = pose_of(rotation @ rotation_of(canvas.pose))
    return Canvas(_remapped(canvas.pixels, sources_px), transformed(points_px, transform), pose, canvas.labelled)


def blend(first: Canvas, second: Canvas, rng: np.random.Generator) -> Canvas:
    """Someone who does not exist, with parts of two people in a shape of their own.

    There are too few real people to learn from without learning them by heart.
    """
    if first.pose.yaw_deg * second.pose.yaw_deg < 0:
        second = second.mirrored()
    reshaping = rng.normal(0, 1.7, (6, 6, 2)).astype(np.float32)
    if abs(first.pose.yaw_deg) < 25:
        reshaping = (reshaping + reshaping[:, ::-1] * np.array([-1, 1], np.float32)) * np.float32(0.7)
    cells_px = (np.stack(np.meshgrid(np.arange(GRID), np.arange(GRID)), -1) + 0.5) * CELL_PX
    pull = 1 / (((cells_px[:, :, None] - first.points_px) ** 2).sum(-1) + 60) ** 2
    onto_first = pull / (pull.sum(-1, keepdims=True) + 2e-7) @ (second.points_px - first.points_px)
    sources_px = PIXELS_PX + cv2.resize(reshaping, (CANVAS_PX, CANVAS_PX), interpolation=cv2.INTER_CUBIC)
    one = _remapped(first.pixels, sources_px)
    other = _remapped(second.pixels, sources_px + cv2.resize(onto_first.astype(np.float32), (CANVAS_PX, CANVAS_PX)))
    knots = rng.normal(0.45, 0.8, (7, 3))[:, [0, 1, 2, 1, 0]].clip(0, 1).astype(np.float32)
    shares = cv2.resize(knots, (CANVAS_PX, CANVAS_PX))
    skin_one, skin_other = (np.array(cv2.mean(image[65:115, 60:100])) + 1 for image in (one, other))
    other = cv2.transform(other, np.diag([*(skin_one / skin_other)[:3], 1]))
    return replace(first, pixels=cv2.blendLinear(one, other, 1 - shares, shares))


def _remapped(pixels: Rgb, sources_px: Floats) -> Rgb:
    return cv2.remap(pixels, sources_px, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


@cache
def _relief(yaw_deg: int, pitch_deg: int) -> tuple[Floats, Floats]:
    """A sheet over the mean head at this pose, as x, y and height in canvas pixels; and the five points' heights."""
    camera = camera_for(transformed(FIVE_POINTS_PX, CROP_TO_CANVAS), yaw_deg, pitch_deg)
    points_mm = five_points_of(mean_landmarks_mm())
    raster = rasterise(camera.project(head_model().mean_mm), template().triangles, (CANVAS_PX, CANVAS_PX))
    heights_px = np.where(raster.covered, FAR_MM - raster.depth, 0).astype(np.float32) * camera.px_per_mm
    covered = raster.covered.astype(np.float32)
    near, wide = ((cv2.GaussianBlur(heights_px, (0, 0), s), cv2.GaussianBlur(covered, (0, 0), s)) for s in (3, 25))
    filled_px = (near[0] + 1e-3 * wide[0]) / (near[1] + 1e-3 * wide[1] + 1e-12)
    across_px = np.r_[-3 * CANVAS_PX, np.linspace(0, CANVAS_PX - 1, GRID + 1), 4 * CANVAS_PX]
    x_px, y_px = (axis.ravel() for axis in np.meshgrid(across_px, across_px))
    rows, columns = (axis.clip(0, CANVAS_PX - 1).astype(int) for axis in (y_px, x_px))
    return np.c_[x_px, y_px, filled_px[rows, columns]], (FAR_MM - camera.project(points_mm)[:, 2]) * camera.px_per_mm


@cache
def _sheet_triangles() -> np.ndarray:
    numbers = np.arange((GRID + 3) ** 2, dtype=np.int32).reshape(GRID + 3, -1)
    a, b, c, d = (part.ravel() for part in (numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, :-1], numbers[1:, 1:]))
    return np.r_[np.c_[a, b, c], np.c_[b, d, c]]
