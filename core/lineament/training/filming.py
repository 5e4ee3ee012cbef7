"""Makes a data set of simulated clips from one of pictures."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from lineament.progress import Progress
from lineament.simulation.cctv import CctvCamera, random_camera
from lineament.simulation.clips import film_clip
from lineament.training.faces import CANVAS_EYE_DISTANCE_PX
from lineament.training.widening import CLEAN_CAMERA, best_probes, turned_aside
from lineament.validation.datasets import Dataset, Sample

LEAST_PX = 9.0
DISTANCES = {"far": 14.0, "mid": 22.0, "near": np.inf}  # up to this many px between the eyes


def filmed(dataset: Dataset, folder: Path, progress: Progress) -> Dataset:
    """Each of the best probes becomes three clips: by an ordinary camera, by a random one, and turned aside."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    clips: list[Sample] = []
    for probe, portrait in best_probes(dataset, progress, "Simulating clips"):
        pixels, size_px = portrait.photograph.pixels, portrait.face.quality.frontal_eye_distance_px
        takes = [(pixels, size_px, CctvCamera(exposure=1.0)), (pixels, size_px, random_camera(rng))]
        takes += [(view, CANVAS_EYE_DISTANCE_PX, CLEAN_CAMERA) for view in islice(turned_aside(portrait, rng), 1)]
        for picture, eye_distance_px, camera in takes:
            wanted_px = float(np.exp(rng.uniform(np.log(LEAST_PX), np.log(CANVAS_EYE_DISTANCE_PX))))
            path = film_clip(folder / f"{len(clips):06d}.mp4", picture, eye_distance_px, wanted_px, rng, camera)
            clips.append(
                Sample(path, probe.subject, next(name for name, most in DISTANCES.items() if wanted_px < most))
            )
    return replace(dataset, path=dataset.path.with_name(f"{dataset.name} as clips"), probes=tuple(clips))
