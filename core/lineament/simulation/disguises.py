"""Paints spectacles, a mask, a beard, a hat or a balaclava on a face. Lengths are in mm on the mean head."""

from collections.abc import Callable

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.face.posing import mean_landmarks_mm
from lineament.head.camera import Camera

LIPS = [61, 40, 37, 267, 270, 291, 321, 314, 84, 91]
NOSE_BASE = 2
SUBPIXEL_BITS = 3

Disguise = Callable[[Rgb, Camera, np.random.Generator], None]


def disguised(pixels: Rgb, camera: Camera, kind: str, rng: np.random.Generator) -> Rgb:
    """`camera` places the mean head on the face. The same seed gives anyone the same disguise.

    A fourth channel is taken for the person's mask, and what is painted joins it.
    """
    painted = pixels.copy()
    DISGUISES[kind](painted, camera, rng)
    return painted


def _spectacles(pixels: Rgb, camera: Camera, rng: np.random.Generator, tint: float = 0.0) -> None:
    half_width, half_height, squareness = rng.uniform(22, 28), rng.uniform(13, 23), rng.uniform(0.45, 1)
    drop, forward = rng.uniform(0, 7), rng.uniform(18, 24)
    rim_px = max(1, round(rng.triangular(1, 2, 6) * camera.px_per_mm))
    turn = np.linspace(0, 2 * np.pi, 24)
    across, up = (np.sign(wave) * np.abs(wave) ** squareness for wave in (np.cos(turn), np.sin(turn)))
    glass, frame = _blank(pixels), _blank(pixels)
    for side in (-1, 1):
        rim_mm = np.c_[side * (34 + half_width * across), half_height * up - drop, forward - 4 * across]
        lines = [rim_mm, np.array([[0, 7, forward + 2], [side * (34 - half_width), 4, forward + 4]])]
        if side * camera.rotation[2, 0] > -0.1:  # the far arm is behind the head
            hinge = side * (34 + half_width), 6, forward - 4
            lines.append(np.array([hinge, [side * 72, 7, forward - 10], [side * 78, 4, -85]]))
        cv2.fillPoly(glass, [_drawn(camera, rim_mm)], (255,), cv2.LINE_AA, SUBPIXEL_BITS)
        cv2.polylines(
            frame, [_drawn(camera, line) for line in lines], False, (255,), rim_px, cv2.LINE_AA, SUBPIXEL_BITS
        )
    _lay(pixels, glass, _colour(rng, 0, 45) if tint else _colour(rng, 60, 255), tint or rng.uniform(0, 0.18))
    _lay(pixels, frame, _colour(rng, 0, 50) if rng.random() < 0.75 else _colour(rng, 60, 220), rng.uniform(0.7, 1))


def _sunglasses(pixels: Rgb, camera: Camera, rng: np.random.Generator) -> None:
    _spectacles(pixels, camera, rng, tint=min(rng.uniform(0.7, 1.2), 1))


def _mask(pixels: Rgb, camera: Camera, rng: np.random.Generator) -> None:
    points_mm = mean_landmarks_mm()
    top_mm = rng.uniform(-32, -8) - rng.uniform(0, 0.3) * np.abs(points_mm[:, 0])
    cover = _hull(pixels, camera, points_mm[points_mm[:, 1] < top_mm] * [rng.uniform(0.85, 1.1), 1.04, 1.05])
    colour = [np.array([150, 195, 225]) + _colour(rng, -30, 20), _colour(rng, 0, 50), _colour(rng, 60, 255)]
    _lay(pixels, cover, colour[rng.integers(3)] * _grain(pixels, camera, rng, rng.uniform(0, 0.1), (40, 6)))


def _beard(pixels: Rgb, camera: Camera, rng: np.random.Generator) -> None:
    points_mm = mean_landmarks_mm()
    below = points_mm[:, 1] < points_mm[NOSE_BASE, 1] + rng.uniform(-8, 0)
    lengthened = points_mm[below] * [1.03, rng.uniform(1, 1.3), 1]
    cover = _hull(pixels, camera, np.r_[points_mm[below], lengthened])
    cover = cv2.subtract(cover, _hull(pixels, camera, points_mm[LIPS]))
    cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.3, 4) * camera.px_per_mm)
    hair = (rng.uniform(12, 70) if rng.random() < 0.8 else rng.uniform(70, 190)) * np.array([1, 0.85, 0.75])
    _lay(pixels, cover, hair * _grain(pixels, camera, rng, rng.uniform(0, 0.4), (1.5, 4)), rng.uniform(0.6, 1))


def _hat(pixels: Rgb, camera: Camera, rng: np.random.Generator) -> None:
    _lay(pixels, _hull(pixels, camera, _skull_mm(rng.uniform(16, 48))), _colour(rng, 0, 200))


def _balaclava(pixels: Rgb, camera: Camera, rng: np.random.Generator) -> None:
    points_mm = mean_landmarks_mm()
    cover = _hull(pixels, camera, np.r_[_skull_mm(-60), points_mm * [1.1, 1.25, 1.05]])
    around_eyes = (np.abs(points_mm[:, 1]) < rng.uniform(11, 22)) & (np.abs(points_mm[:, 0]) < rng.uniform(48, 60))
    holes = [points_mm[around_eyes]]
    if rng.random() < 0.5:
        holes = [points_mm[around_eyes & (side * points_mm[:, 0] > 12)] for side in (-1, 1)] + [points_mm[LIPS]]
    for hole_mm in holes:
        cover = cv2.subtract(cover, _hull(pixels, camera, hole_mm))
    _lay(pixels, cover, _colour(rng, 5, 70) * _grain(pixels, camera, rng, rng.uniform(0, 0.2), (3, 3)))


def _skull_mm(lowest_mm: float) -> Floats:
    turn, rise = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 2 * np.pi, 16), np.linspace(0, np.pi / 2, 5)))
    height_mm = lowest_mm + (125 - lowest_mm) * np.sin(rise)
    return np.c_[88 * np.cos(rise) * np.sin(turn), height_mm, 108 * np.cos(rise) * np.cos(turn) - 75]


def _blank(pixels: Rgb) -> Rgb:
    return np.zeros(pixels.shape[:2], np.uint8)


def _drawn(camera: Camera, points_mm: Floats) -> np.ndarray:
    return (camera.project(points_mm)[:, :2] * 2**SUBPIXEL_BITS).astype(np.int32)


def _hull(pixels: Rgb, camera: Camera, points_mm: Floats) -> Rgb:
    outline = cv2.convexHull(_drawn(camera, points_mm))
    return cv2.fillConvexPoly(_blank(pixels), outline, (255,), cv2.LINE_AA, SUBPIXEL_BITS)


def _colour(rng: np.random.Generator, darkest: float, lightest: float) -> Floats:
    return rng.uniform(darkest, lightest) * np.exp(rng.normal(0, 0.15, 3))


def _grain(pixels: Rgb, camera: Camera, rng: np.random.Generator, depth: float, cell_mm: tuple[float, float]) -> Floats:
    """A factor on brightness, in cells of this width and height."""
    cells = np.maximum(np.array(pixels.shape[1::-1]) / camera.px_per_mm / cell_mm, 2).astype(int)
    noise = np.random.default_rng(rng.integers(2**31)).standard_normal(cells[::-1], np.float32)
    return 1 + depth * cv2.resize(noise, pixels.shape[1::-1])[..., None]


def _lay(pixels: Rgb, cover: Rgb, colour: Floats, opacity: float = 1.0) -> None:
    paint = np.full_like(pixels, 255)
    paint[..., :3] = np.clip(colour, 0, 255).astype(np.uint8)
    share = cover * np.float32(opacity / 255)
    pixels[:] = cv2.blendLinear(pixels, paint, 1 - share, share)


DISGUISES: dict[str, Disguise] = {
    "spectacles": _spectacles,
    "sunglasses": _sunglasses,
    "mask": _mask,
    "beard": _beard,
    "hat": _hat,
    "balaclava": _balaclava,
}
