"""Times the reconstructions beside dlib's HOG detector: python tests/benchmarks/reconstruction_speed.py LONDON"""

import sys
import time
from pathlib import Path

import cv2
import dlib
import numpy as np

from lineament.evidence.images import read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.finder import choose_face, find_subjects
from lineament.reconstruction.fitting.fit import Sitting
from lineament.reconstruction.landmark import fit_shape_to_landmarks
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.registry import METHODS
from lineament.reconstruction.regressor import regress_shape
from lineament.training.heads.london import london_people

DETECTOR = dlib.get_frontal_face_detector()


def portraits(photograph):
    return [choose_face(photograph, find_subjects(photograph.pixels), None)]


JOBS = {
    "dlib's HOG detector": lambda photograph: DETECTOR(photograph.pixels, 0),
    "landmark, shape": lambda photograph: fit_shape_to_landmarks(Sitting(portraits(photograph))).neutral_mm,
    "regressor, shape": lambda photograph: regress_shape(Sitting(portraits(photograph))).neutral_mm,
    **{f"{m}, textured": lambda photograph, m=m: list(reconstruct_each(portraits(photograph), [m])) for m in METHODS},
    "all four, textured": lambda photograph: list(reconstruct_each(portraits(photograph))),
}


def report(title, photographs):
    times_ms = {name: [] for name in JOBS}
    for photograph in [photographs[0], *photographs]:  # the first round warms up
        for name, job in JOBS.items():
            start = time.perf_counter()
            job(photograph)
            times_ms[name].append((time.perf_counter() - start) * 1000)
    print(title)
    medians_ms = {name: np.median(times[1:]) for name, times in times_ms.items()}
    for name, median_ms in medians_ms.items():
        print(f"  {name:<26}{median_ms:8.0f} ms{median_ms / next(iter(medians_ms.values())):8.2f}")


if __name__ == "__main__":
    london = Path(sys.argv[1])
    small = [
        read_photograph(london / "neutral_front" / f"{p['subject']}.jpg") for p in london_people(london, "test")[:16]
    ]
    report("900 x 900", small)
    report("24 megapixels", [Photograph("large", cv2.resize(p.pixels[:, 150:750], (4000, 6000))) for p in small[:3]])
