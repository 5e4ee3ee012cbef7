"""The sample's evidence: an invented person in custody, and in a corridor."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lineament.base.arrays import Rgb
from lineament.base.pose import Pose
from lineament.head.camera import Camera, rotation_of
from lineament.head.render import Light
from lineament.progress import SILENT, Progress
from lineament.simulation.cctv import CctvCamera, film
from lineament.simulation.people import invent_person
from lineament.simulation.studio import draw_person, photograph_person

SAMPLE_SEED = 8
SCENE_PX = (960, 720)
SCENE_PX_PER_MM, PROBE_EYE_DISTANCE_PX, EYE_DISTANCE_MM = 1.0, 24.0, 63.0
CORRIDOR_LIGHT = Light((0.3, 0.7, 0.7), ambient=0.35)
RECORDING_FRAMES, RECORDING_RATE_HZ = 24, 8
WALKS = {  # by seed: where the face starts and ends in the scene, its first and last turn, and the shirt's colour
    3: ((470, 340), (270, 330), (-5, -30), (120, 70, 60)),
    SAMPLE_SEED: ((700, 350), (670, 320), (30, -8), (62, 72, 88)),
}


def write_sample_images(folder: Path) -> tuple[Path, Path]:
    """Returns the paths of the mugshot and the probe."""
    head = invent_person(SAMPLE_SEED)
    camera = Camera(rotation_of(Pose(22, 10, -2)), np.array([430.0, 340.0]), SCENE_PX_PER_MM, 3000.0)
    scene = draw_person(head, camera, _corridor(), CORRIDOR_LIGHT)
    probe = film(scene, SCENE_PX_PER_MM * EYE_DISTANCE_MM, PROBE_EYE_DISTANCE_PX, np.random.default_rng(SAMPLE_SEED))
    paths = folder / "invented-mugshot.jpg", folder / "invented-cctv.jpg"
    for pixels, path in zip((photograph_person(head), probe), paths, strict=True):
        Image.fromarray(pixels).save(path, quality=93)
    return paths


def write_sample_recording(folder: Path, progress: Progress = SILENT) -> Path:
    """A stranger and the sample's person, who is on the right, walk toward the camera."""
    from lineament.simulation.clips import write_recording

    rng, corridor = np.random.default_rng(SAMPLE_SEED), _corridor()[40:580]
    walkers = [(invent_person(seed), *walk) for seed, walk in WALKS.items()]
    camera = CctvCamera(uneven_light=0, exposure=0.95, jpeg_quality=100)

    def picture(share: float) -> Rgb:
        scene = corridor
        for head, start_px, end_px, yaws_deg, shirt_rgb in walkers:
            stride, nearness = 14 * share + start_px[0], share / (2 - share)
            pose = Pose(yaws_deg[0] + share * (yaws_deg[1] - yaws_deg[0]), 6 + 8 * share, 2 * np.sin(stride))
            centre_px = np.add(start_px, nearness * np.subtract(end_px, start_px)) + 3 * np.sin([stride, 2 * stride])
            seen_by = Camera(rotation_of(pose), centre_px, 0.42 + 0.4 * nearness, 3000.0)
            scene = draw_person(head, seen_by, scene, CORRIDOR_LIGHT, shirt_rgb)
        return film(scene, 1.0, 2 / 3, rng, camera)

    shares = progress.each(np.linspace(0, 1, RECORDING_FRAMES).tolist(), "Filming invented people")
    return write_recording(folder / "invented-corridor.mp4", map(picture, shares), RECORDING_RATE_HZ)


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
