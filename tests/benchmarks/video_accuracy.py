"""What choosing frames by quality, and scoring several, gain on simulated clips of test people.

python tests/benchmarks/video_accuracy.py DATA WORK

WORK is the work folder of `lineament train clips-calibration`, whose embeddings are used again.
"""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.progress import SILENT
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.features import describe_probe, frames_of
from lineament.recognition.recognisers import load_recogniser
from lineament.recognition.scoring import score_pairs
from lineament.simulation.cctv import random_camera
from lineament.simulation.clips import film_clip
from lineament.training.filming import filmed
from lineament.training.likelihood import look_alike_pairs
from lineament.validation.datasets import Sample, read_dataset
from lineament.validation.metrics import Tally, cllr, eer
from lineament.validation.passes import describe_dataset, portrait_of
from lineament.validation.sheet import people_of
from lineament.video.video import Video

SIZES_PX = {"far": 11, "mid": 17, "near": 30}
VIEWS = "smiling_front", "neutral_left_3quarter", "smiling_right_3quarter"
data, work = map(Path, sys.argv[1:])
recogniser = load_recogniser()


def london_clips():
    """From the studio's sharp photographs, so that each frame's faults are its own."""
    dataset, rng, clips = read_dataset(data / "london-cctv", "test"), np.random.default_rng(0), []
    (folder := work / "clips-london").mkdir(exist_ok=True)
    for person in dataset.people:
        for view in VIEWS:
            portrait = portrait_of(Sample(data / "london" / view / f"{person}.jpg", person))
            halved = cv2.pyrDown(portrait.photograph.pixels), portrait.face.quality.frontal_eye_distance_px / 2
            for condition, size_px in SIZES_PX.items():
                path = film_clip(folder / f"{len(clips)}.mp4", *halved, size_px, rng, random_camera(rng))
                clips.append(Sample(path, person, condition))
    return replace(dataset, probes=tuple(clips))


def middle_frame(sample):
    video = Video.open(sample.path)
    pixels = video.frame(len(video) // 2).stored
    return (face := central_face(pixels)) and describe_probe(recogniser, Portrait(Photograph("", pixels), face))


def show(dataset):
    references, several = describe_dataset(recogniser, dataset, work / "cache", SILENT)
    people, conditions = people_of(dataset), np.array([probe.condition for probe in dataset.probes])
    mated = np.equal.outer(*people)
    print(f"\n{dataset.name}: {len(several)} clips of {len(references)} people")
    print("| Probe | No face, % | EER %, far / mid / near | Where all found one | Cllr | Look-alikes at LR 10, 100 |")
    print("|---|---|---|---|---|---|")
    middle = [middle_frame(sample) for sample in dataset.probes]
    found = np.array([bool(one and other) for one, other in zip(middle, several, strict=True)])

    def eers(fused, among):
        parts = (among & (conditions == name) for name in SIZES_PX)
        return " / ".join(f"{100 * eer(Tally.of(fused[:, p].ravel(), mated[:, p].ravel())):.1f}" for p in parts)

    best = [probe and frames_of(probe)[0] for probe in several]
    for title, probes in {"The middle frame": middle, "The best frame": best, "Up to five frames": several}.items():
        pairs = score_pairs(recogniser, references, probes)
        lrs = [builtin_calibration(for_clips).log10_lrs(pairs) for for_clips in (False, True)]
        log10_lrs, fused = np.nan_to_num(np.where(pairs.probes.frames > 1, lrs[1], lrs[0])), pairs.scores.mean(-1)
        alike = log10_lrs[look_alike_pairs(pairs, people)]
        print(
            f"| {title} | {100 * np.mean([not probe for probe in probes]):.1f} | {eers(fused, True)} "
            f"| {eers(fused, found)} | {cllr(log10_lrs.ravel(), mated.ravel()):.2f} "
            f"| {100 * np.mean(alike >= 1):.2f}, {100 * np.mean(alike >= 2):.2f}% |",
            flush=True,
        )


show(london_clips())
show(filmed(read_dataset(data / "lfw-cctv", "test"), work / "clips-test", SILENT))
