"""What lies behind a simulated person, and the light that comes from there."""

from functools import cache

import cv2
import numpy as np

from lineament.base.arrays import Rgb

SCENES = 60


def random_backdrop(size_px: int, rng: np.random.Generator) -> Rgb:
    """A square piece of a cluttered scene, at any scale."""
    scene = _scenes()[rng.integers(len(_scenes()))]
    side_px = int(np.exp(rng.uniform(np.log(25), np.log(min(scene.shape[:2])))))
    top, left = rng.integers(0, np.array(scene.shape[:2]) - side_px + 1)
    return cv2.resize(scene[top : top + side_px, left : left + side_px], (size_px, size_px))


def staged(person: Rgb, rng: np.random.Generator) -> Rgb:
    """A square picture whose fourth channel masks the person: as it is, before clutter, or dark against a window."""
    pixels, kind = cv2.cvtColor(person, cv2.COLOR_RGBA2RGB), rng.random()
    if kind < 0.45:
        return pixels
    backdrop = random_backdrop(len(pixels), rng)
    if kind > 0.72:
        backdrop = cv2.convertScaleAbs(backdrop, alpha=rng.uniform(0.5, 2), beta=rng.uniform(0, 200))
        pixels = cv2.convertScaleAbs(pixels, alpha=float(np.exp(rng.uniform(np.log(0.22), 0))))
    share = person[..., 3] * np.float32(1 / 255)
    return cv2.blendLinear(pixels, backdrop, share, 1 - share)


@cache
def _scenes() -> list[Rgb]:
    from sklearn.datasets import load_sample_images

    rng = np.random.default_rng(0)
    return [*load_sample_images().images * (SCENES // 6), *(_clutter(rng) for _ in range(SCENES))]


def _clutter(rng: np.random.Generator) -> Rgb:
    """Overlapping shapes of every size, which have the statistics of a natural scene."""
    picture = np.zeros((400, 400, 3), np.uint8)
    for radius in np.sort(6 / rng.uniform(0.03, 1, 700) ** 0.9)[::-1]:
        colour = np.clip(rng.uniform(10, 255) * (1 + rng.normal([0.04, 0, -0.04], 0.12)), 0, 255).tolist()
        sides_px = radius * np.exp(rng.uniform(-2, 1.6, 2))
        box = rng.uniform(0, 400, 2).tolist(), sides_px.tolist(), rng.choice([0, rng.uniform(0, 180)])
        if rng.random() < 0.35:
            cv2.ellipse(picture, box, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), colour)
    return picture
