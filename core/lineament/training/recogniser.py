"""Makes the built-in recogniser's three learned files from a folder of people."""

from pathlib import Path

import numpy as np
import torch

from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.models.store import model_file
from lineament.progress import SILENT, Progress
from lineament.recognition.builtin import ADAPTERS_FILE, TRUNK_FILE, builtin_recogniser
from lineament.recognition.features import Features, describe_probe, describe_reference, frame
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.resnet import read_dlib
from lineament.recognition.weights import ALIGNER_FILE, write_tensors
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.cctv import film, random_camera
from lineament.training.adapters import fit_adapters, invent_cohort
from lineament.training.aligner import train_aligner
from lineament.training.faces import random_eye_distance_px
from lineament.training.gathering import People, pool_of, read_people
from lineament.training.trunk import finished, teach_targets, train_trunk

TRUNK_STEPS, ALIGNER_STEPS = 5500, 6000
ADAPTER_PEOPLE, PHOTOGRAPHS_A_PERSON, FILMS_A_PHOTOGRAPH = 250, 3, 2
COHORT_EYE_DISTANCE_PX = 17.0


def train_recogniser(
    data: Path, out: Path, *, steps: int = TRUNK_STEPS, with_views: bool = True, progress: Progress = SILENT
) -> None:
    """Run again after an interruption, it carries on from what is in `out`."""
    out.mkdir(parents=True, exist_ok=True)
    stock = read_dlib(model_file("recogniser", progress.part(0, 0)))
    people = read_people(data, progress.part(0, 0.02))
    if not (out / TRUNK_FILE).exists():
        pool = pool_of(people, with_views, progress.part(0.02, 0.08))
        if not (out / ALIGNER_FILE).exists():
            aligner = train_aligner(pool, max(20, steps * ALIGNER_STEPS // TRUNK_STEPS), progress.part(0.08, 0.15))
            write_tensors(out / ALIGNER_FILE, aligner.state_dict())
        targets, checkpoint = teach_targets(stock, pool, progress.part(0.15, 0.16)), out / "trunk.checkpoint"
        tuned = train_trunk(stock, pool, targets, steps, checkpoint, progress.part(0.16, 0.92))
        write_tensors(out / TRUNK_FILE, finished(stock, tuned, pool, targets))
        checkpoint.unlink()
    train_adapters(people, out, progress.part(0.92, 1))


def train_adapters(people: People, out: Path, progress: Progress) -> None:
    recogniser = builtin_recogniser(out)
    adapters = fit_adapters(recogniser, mated_pairs(recogniser, people, progress.part(0, 0.8)))
    faces = (
        frame(recogniser, people.portraits[place])
        for place in progress.part(0.8, 1).each(people.frontal, "Learning the cohort")
    )
    cohort = invent_cohort(np.array([recogniser.embed_probe(face, COHORT_EYE_DISTANCE_PX)[0] for face in faces]))
    learned = {"matrices": adapters.matrices, "offsets": adapters.offsets, "cohort": cohort}
    write_tensors(out / ADAPTERS_FILE, {name: torch.tensor(values).half() for name, values in learned.items()})


def mated_pairs(recogniser: Recogniser, people: People, progress: Progress) -> list[tuple[Features, Features]]:
    """Mugshots with the same people's other photographs, filmed. The most turned go first: they need the views most."""
    rng, numbers = np.random.default_rng(0), np.array(people.numbers)
    turns = np.abs([portrait.face.pose.yaw_deg for portrait in people.portraits])
    others = {
        place: sorted(set(np.flatnonzero(numbers == numbers[place])) - {place}, key=lambda other: -turns[other])
        for place in people.frontal
    }
    chosen = sorted((place for place in others if others[place]), key=lambda place: -turns[others[place][0]])
    pairs = []
    for place in progress.each(chosen[:ADAPTER_PEOPLE], "Training the adapters"):
        mugshot = [people.portraits[place]]
        reference = describe_reference(recogniser, mugshot, list(reconstruct_each(mugshot)))
        for other in others[place][:PHOTOGRAPHS_A_PERSON] * FILMS_A_PHOTOGRAPH:
            portrait = people.portraits[other]
            size_px = portrait.face.quality.frontal_eye_distance_px
            pixels = film(portrait.photograph.pixels, size_px, random_eye_distance_px(rng), rng, random_camera(rng))
            if face := central_face(pixels):
                pairs.append((reference, describe_probe(recogniser, Portrait(Photograph("", pixels), face))))
    return pairs
