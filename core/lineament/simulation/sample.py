"""The sample case's two pictures: an invented person in custody, and in a corridor."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lineament.arrays import Rgb
from lineament.face.face import Pose
from lineament.head.camera import Camera, rotation_of
from lineament.head.render import Light
from lineament.simulation.cctv import film
from lineament.simulation.people import invent_person
from lineament.simulation.studio import draw_person, photograph_person

SAMPLE_SEED = 8
SCENE_PX = (960, 720)
SCENE_PX_PER_MM, PROBE_EYE_DISTANCE_PX, EYE_DISTANCE_MM = 1.0, 24.0, 63.0


def write_sample_images(folder: Path) -> tuple[Path, Path]:
    """Returns the paths of the mugshot and the probe."""
    head = invent_person(SAMPLE_SEED)
    camera = Camera(rotation_of(Pose(22, 10, -2)), np.array([430.0, 340.0]), SCENE_PX_PER_MM, 3000.0)
    scene = draw_person(head, camera, _corridor(), Light((0.3, 0.7, 0.7), ambient=0.35))
    probe = film(scene, SCENE_PX_PER_MM * EYE_DISTANCE_MM, PROBE_EYE_DISTANCE_PX, np.random.default_rng(SAMPLE_SEED))
    paths = folder / "invented-mugshot.jpg", folder / "invented-cctv.jpg"
    for pixels, path in zip((photograph_person(head), probe), paths, strict=True):
        Image.fromarray(pixels).save(path, quality=93)
    return paths


def _corridor() -> Rgb:
    scene = np.full((*SCENE_PX[::-1], 3), (168, 166, 156), np.uint8)
    for corners_px, colour in (
        ([(0, 0), (560, 0), (560, 330), (0, 700)], (186, 184, 172)),
        ([(960, 0), (800, 0), (800, 330), (960, 520)], (150, 149, 141)),
        ([(0, 700), (560, 330), (800, 330), (960, 520), (960, 720), (0, 720)], (104, 106, 108)),
        ([(625, 70), (735, 70), (735, 330), (625, 330)], (82, 98, 112)),
        ([(650, 100), (710, 100), (710, 190), (650, 190)], (176, 192, 200)),
        ([(70, 40), (220, 50), (220, 555), (70, 654)], (122, 96, 70)),
    ):
        cv2.fillPoly(scene, [np.array(corners_px)], colour, cv2.LINE_AA)
    return scene
