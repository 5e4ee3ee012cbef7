"""Training faces drawn from reconstructed heads, at angles that photographs seldom have."""

from dataclasses import dataclass

import cv2
import numpy as np

from lineament.base.pose import Pose
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.head.head import Head
from lineament.head.render import Light
from lineament.progress import Progress
from lineament.recognition.views import synthetic_view
from lineament.reconstruction.methods import reconstruct_each
from lineament.training.canvas import Canvas
from lineament.training.pool import Pool

FRONTAL_YAW_DEG = 15


@dataclass(frozen=True)
class Angles:
    """How many views each head gives, and their triangular distributions: least, likeliest and most."""

    views: int
    turn_deg: tuple[float, float, float]
    pitch_deg: tuple[float, float, float]


FOR_ALIGNING = Angles(12, (0, 85, 112), (-15, 20, 65))
FOR_TUNING = Angles(6, (0, 65, 95), (-10, 15, 58))  # further round or higher up, a render shows little of the person


def rendered_views(pool: Pool, heads: int, angles: Angles, progress: Progress) -> list[tuple[Canvas, int]]:
    """Views of some of the frontal faces, each with that face's place in the pool.

    They come from the landmark fit, which is six times quicker than all four methods.
    """
    rng, views = np.random.default_rng(0), []
    frontal = np.flatnonzero(np.abs(pool.poses_deg[:, 0]) < FRONTAL_YAW_DEG)
    for place in progress.each(rng.permutation(frontal)[:heads].tolist(), "Making synthetic views"):
        pixels = cv2.cvtColor(pool[place].pixels, cv2.COLOR_RGBA2RGB)
        if face := central_face(pixels):
            head = next(reconstruct_each([Portrait(Photograph("", pixels), face)], ["landmark"]))
            views += [(_random_view(head, angles, rng), place) for _ in range(0 if head.poor_fit else angles.views)]
    return views


def _random_view(head: Head, angles: Angles, rng: np.random.Generator) -> Canvas:
    pose = Pose(rng.choice([-1, 1]) * rng.triangular(*angles.turn_deg), rng.triangular(*angles.pitch_deg))
    light = Light((rng.normal(0, 0.5), rng.normal(0.4, 0.3), 0.9), ambient=rng.uniform(0.15, 0.7))
    return Canvas(*synthetic_view(head, pose, light), pose)
