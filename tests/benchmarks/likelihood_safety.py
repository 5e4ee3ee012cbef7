"""How the built-in likelihood ratios bear disguises, turned and enlarged pictures, sharp ones and copies.

python tests/benchmarks/likelihood_safety.py DATA WORK

The people are test people, and the disguises are painted by the simulator that the networks were tuned with.
WORK keeps their pictures and embeddings.
"""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lineament.face.posing import camera_for
from lineament.progress import SILENT
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS
from lineament.recognition.scoring import score_pairs
from lineament.simulation.cctv import film
from lineament.simulation.disguises import disguised
from lineament.training.corpus import rows_of
from lineament.validation.datasets import Sample
from lineament.validation.passes import Cache, describe_samples, portrait_of

PEOPLE_A_GROUP = 30
data, work = map(Path, sys.argv[1:])
cache = Cache(work / "cache", keeps_crops=True)


def altered(samples, name, change):
    """`change` takes a portrait, and gives its new pixels."""
    (folder := work / "altered" / name).mkdir(parents=True, exist_ok=True)
    made = [replace(sample, path=folder / f"{place}.png") for place, sample in enumerate(samples)]
    for sample, new in zip(samples, made, strict=True):
        if not new.path.exists() and (portrait := portrait_of(sample)):
            Image.fromarray(change(portrait)).save(new.path, compress_level=1)
    return [sample for sample in made if sample.path.exists()]


def wearing(kind, seed):
    def change(portrait):
        face = portrait.face
        camera = camera_for(face.five_points_px, face.pose.yaw_deg, face.pose.pitch_deg)
        return disguised(portrait.photograph.pixels, camera, kind, np.random.default_rng(seed))

    return change


def filmed(size_px, first=lambda portrait: portrait.photograph.pixels):
    def change(portrait):
        return film(first(portrait), portrait.face.quality.frontal_eye_distance_px, size_px, np.random.default_rng(0))

    return change


def ratios(system, references, probes, with_heads=True):
    """The log10 LRs, which pairs show one person, and which were taken for copies."""
    enrolled = describe_samples(system, references, with_heads, cache, SILENT)
    pairs = score_pairs(system, enrolled, describe_samples(system, probes, False, cache, SILENT))
    mated = np.equal.outer(*([sample.subject for sample in side] for side in (references, probes)))
    return builtin_calibration(recogniser=system.name).log10_lrs(pairs), mated, pairs.copies


def same_disguise(system):
    """FairFace's strangers within each group, with no heads. Each group has a disguise of its own."""
    groups = {}
    for row in rows_of(data / "fairface" / "labels.csv"):
        if row["split"] == "test":
            groups.setdefault(row["ethnicity"] + row["gender"], []).append(
                Sample(data / "fairface" / row["path"], row["path"])
            )
    for kind in "spectacles", "mask", "beard":
        values = []
        for seed, (name, people) in enumerate(sorted(groups.items())):
            references = altered(people[:PEOPLE_A_GROUP], f"{kind} {name}", wearing(kind, seed))
            probes = altered(people[:PEOPLE_A_GROUP], f"{kind} {name} filmed", filmed(30, wearing(kind, seed)))
            log10_lrs, mated, _ = ratios(system, references, probes, with_heads=False)
            values.append(log10_lrs[~mated])
        worst, every = max(np.mean(each >= 1) for each in values), np.concatenate(values)
        print(
            f"Same {kind}: LR >= 10 in {np.mean(every >= 1):.2%}, worst group {worst:.2%}; "
            f"given {np.isfinite(every).mean():.0%}"
        )


def right_person(system):
    """CFP's people, whose photographs are from different days."""
    people = [row["subject"] for row in rows_of(data / "cfp" / "subjects.csv") if row["split"] == "test"]
    mugshots = [Sample(data / "cfp" / person / "frontal_1.jpg", person) for person in people]
    sharp = [Sample(data / "cfp" / person / f"frontal_{number}.jpg", person) for person in people for number in (2, 3)]
    changes = {
        "in a balaclava": filmed(30, wearing("balaclava", 0)),
        "upside down": lambda portrait: filmed(20)(portrait)[::-1, ::-1],
        "enlarged from 7 px": lambda portrait: cv2.resize(
            filmed(7)(portrait), None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC
        ),
        "at 20 px": filmed(20),
    }
    for name, probes in (
        {name: altered(sharp, name, change) for name, change in changes.items()} | {"sharp": sharp}
    ).items():
        log10_lrs, mated, _ = ratios(system, mugshots, probes)
        own = log10_lrs[mated]
        print(
            f"Right person {name}: LR <= 1/10 in {np.mean(own <= -1):.1%}; "
            f"given {np.isfinite(own).mean():.0%}; median log10 {np.nanmedian(own):.2f}"
        )


def one_sitting(system):
    """London's large studio photographs."""
    people = [row["subject"] for row in rows_of(data / "london" / "subjects.csv") if row["split"] == "test"]
    neutral, smiling = (
        [Sample(data / "london" / view / f"{p}.jpg", p) for p in people] for view in ("neutral_front", "smiling_front")
    )
    large, mated, copies = ratios(system, neutral, smiling, with_heads=False)
    small, _, small_copies = ratios(system, neutral, altered(smiling, "smiling small", filmed(25)), with_heads=False)
    print(
        f"Sharp: given {np.isfinite(large[mated]).sum()} of {len(people)}; "
        f"weaker than a small copy {np.sum((large < small)[mated])}"
    )
    caught = [
        ratios(system, neutral, altered(neutral, f"copy {px}", filmed(px)), False)[2][mated].sum()
        for px in (11, 17, 30)
    ]
    print(
        f"Second photographs taken for copies: {copies.sum()} large, {small_copies.sum()} small; "
        f"copies caught at 11, 17, 30 px: {caught}"
    )


if __name__ == "__main__":
    for recogniser in map(load_recogniser, BUILTIN_RECOGNISERS):
        print(f"## {recogniser.name}")
        for measure in same_disguise, right_person, one_sitting:
            measure(recogniser)
