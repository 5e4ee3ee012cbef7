"""Adds simulated cameras and poses to a data set whose own are narrow."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lineament.arrays import Rgb
from lineament.face.face import Portrait
from lineament.progress import Progress
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.cctv import CctvCamera, film, random_camera
from lineament.training.faces import CANVAS_EYE_DISTANCE_PX, random_eye_distance_px, random_view
from lineament.validation.datasets import Dataset, Sample
from lineament.validation.passes import portrait_of

LEAST_SOURCE_PX = 24.0
TURNS_DEG = (25.0, 52.0)
VIEWS_A_PROBE = 2
CLEAN_CAMERA = CctvCamera(
    uneven_light=0.1, exposure=1.0, haze=0.0, saturation=1.0, blur_px=0.3, noise=2.0, jpeg_quality=80
)


def widened(dataset: Dataset, folder: Path, progress: Progress) -> Dataset:
    """Each of the best probes is filmed again, and is turned aside in 3D. The mugshots are never the source."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    added: list[Sample] = []
    for probe, portrait in best_probes(dataset, progress, "Simulating more cameras and poses"):
        pixels, size_px = portrait.photograph.pixels, portrait.face.quality.frontal_eye_distance_px
        images = [
            ("other cameras", film(pixels, size_px, min(size_px, random_eye_distance_px(rng)), rng, random_camera(rng)))
        ]
        for view in islice(turned_aside(portrait, rng), VIEWS_A_PROBE):
            wanted_px = float(np.exp(rng.uniform(np.log(9), np.log(CANVAS_EYE_DISTANCE_PX))))
            images.append(("turned", film(view, CANVAS_EYE_DISTANCE_PX, wanted_px, rng, CLEAN_CAMERA)))
        for condition, image in images:
            added.append(Sample(folder / f"{len(added):06d}.png", probe.subject, condition))
            Image.fromarray(image).save(added[-1].path)
    return replace(dataset, probes=dataset.probes + tuple(added))


def best_probes(dataset: Dataset, progress: Progress, activity: str) -> Iterator[tuple[Sample, Portrait]]:
    for probe in progress.each(dataset.probes, activity):
        if (portrait := portrait_of(probe)) and portrait.face.quality.frontal_eye_distance_px >= LEAST_SOURCE_PX:
            yield probe, portrait


def turned_aside(portrait: Portrait, rng: np.random.Generator) -> Iterator[Rgb]:
    """Endless views of the person's head, with CANVAS_EYE_DISTANCE_PX between the eyes; none if it fits poorly."""
    head = next(reconstruct_each([portrait], ["landmark"]))
    while not head.poor_fit:
        view = random_view(head, portrait.photograph.pixels, rng)
        if TURNS_DEG[0] < abs(view.pose.yaw_deg) < TURNS_DEG[1]:
            yield cv2.copyMakeBorder(view.pixels, 16, 16, 16, 16, cv2.BORDER_REPLICATE)
