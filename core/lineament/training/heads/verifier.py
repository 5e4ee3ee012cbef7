"""Trains the face verifier on filmed faces, and on what is not a face."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.datasets import load_sample_images
from torch import nn

from lineament.arrays import Rgb
from lineament.evidence.images import read_photograph
from lineament.face.detector import Proposal, distinct, whole_image_proposals
from lineament.face.verifier import WEIGHTS_FILE, WIDTHS, glimpse, standardised
from lineament.progress import SILENT, Progress
from lineament.simulation.cctv import film, random_camera
from lineament.training.heads.london import NEUTRAL_VIEWS, SMILING_VIEWS, london_people

SCENES, STEPS, BATCH = 24_000, 5000, 128
EYE_DISTANCES_PER_BOX = 2.5


def train_verifier(data: Path, out: Path, progress: Progress = SILENT) -> None:
    """`data` holds `london/` and `lfw-train/`. The faces' boxes are model-labelled, by the detector."""
    rng = np.random.default_rng(0)
    subjects = [row["subject"] for row in london_people(data / "london", "train")]
    studio = _boxed(
        [data / "london" / view / f"{subject}.jpg" for view in NEUTRAL_VIEWS + SMILING_VIEWS for subject in subjects]
    )
    wild = _boxed(sorted((data / "lfw-train").glob("*/*.jpg")))
    scenery = [*load_sample_images().images * 20, *(_clutter(rng) for _ in range(80))]
    faces, others = [], []
    for _ in progress.part(0, 0.5).each(range(SCENES), "Filming faces and scenery"):
        source = studio if rng.random() < 0.3 else wild
        pixels, face = source[rng.integers(len(source))]
        filmed, face = _filmed(pixels, face, rng)
        faces += [glimpse(filmed, _moved(face, rng, shift=0.06, zoom=0.12, turn=0.14)) for _ in range(2)]
        others += [glimpse(filmed, _beside(face, filmed, rng)) for _ in range(4 if source is studio else 1)]
        others.append(glimpse(filmed, replace(face, roll_rad=rng.uniform(1.3, 5.0))))
        if rng.random() < 0.25:
            filmed = film(scenery[rng.integers(len(scenery))], 1, rng.uniform(0.15, 0.4), rng, random_camera(rng))
            others += [glimpse(filmed, _anywhere(filmed, rng.uniform(14, 50), rng)) for _ in range(8)]
    _fit(np.array(faces), np.array(others), out / WEIGHTS_FILE.name, rng, progress.part(0.5, 1))


def _boxed(paths: list[Path]) -> list[tuple[Rgb, Proposal]]:
    images = (read_photograph(path).pixels for path in paths)
    images = (
        cv2.resize(image, (240, 240), interpolation=cv2.INTER_AREA) if len(image) > 240 else image for image in images
    )
    return [
        (image, found[0])
        for image in images
        if (found := distinct(whole_image_proposals(image))) and found[0].score > 0.6
    ]


def _filmed(pixels: Rgb, face: Proposal, rng: np.random.Generator) -> tuple[Rgb, Proposal]:
    eyes_px = face.side_px / EYE_DISTANCES_PER_BOX
    filmed = film(pixels, eyes_px, min(np.exp(rng.uniform(np.log(6.5), np.log(30))), eyes_px), rng, random_camera(rng))
    scale = len(filmed) / len(pixels)
    return filmed, replace(face, centre_px=(face.centre_px + 0.5) * scale - 0.5, side_px=face.side_px * scale)


def _moved(box: Proposal, rng: np.random.Generator, shift: float, zoom: float, turn: float) -> Proposal:
    centre_px = box.centre_px + rng.normal(0, shift * box.side_px, 2)
    return Proposal(centre_px, box.side_px * np.exp(rng.normal(0, zoom)), box.roll_rad + rng.normal(0, turn), 1.0)


def _anywhere(pixels: Rgb, side_px: float, rng: np.random.Generator) -> Proposal:
    return Proposal(rng.uniform(0.1, 0.9, 2) * pixels.shape[1::-1], side_px, rng.normal(0, 0.4), 1.0)


def _beside(face: Proposal, pixels: Rgb, rng: np.random.Generator) -> Proposal:
    """An ear, a knot of hair, a collar or one feature of the face."""
    while True:
        box = _anywhere(pixels, face.side_px * np.exp(rng.uniform(-1.4, 0.3)), rng)
        if box.side_px < 0.45 * face.side_px or np.abs(box.centre_px - face.centre_px).max() > 0.5 * face.side_px:
            return box


def _clutter(rng: np.random.Generator) -> Rgb:
    """Overlapping shapes of every size, which have the statistics of a natural scene."""
    picture = np.zeros((400, 400, 3), np.uint8)
    for radius in np.sort(6 / rng.uniform(0.03, 1, 1500) ** 0.9)[::-1]:
        colour = np.clip(rng.uniform(20, 235) * (1 + rng.normal([0.1, 0, -0.1], 0.1)), 0, 255).tolist()
        box = (
            rng.uniform(0, 400, 2).tolist(),
            (radius * rng.uniform(0.4, 3, 2)).tolist(),
            rng.choice([0, rng.uniform(0, 180)]),
        )
        if rng.random() < 0.5:
            cv2.ellipse(picture, box, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), colour)
    return picture


def _fit(faces: Rgb, others: Rgb, path: Path, rng: np.random.Generator, progress: Progress) -> None:
    torch.manual_seed(0)
    convolutions = [nn.Conv2d(inputs, outputs, 3, 2) for inputs, outputs in zip((3, *WIDTHS), WIDTHS, strict=False)]
    last = nn.Linear(WIDTHS[-1], 1)
    network = nn.Sequential(
        *(layer for convolution in convolutions for layer in (convolution, nn.ReLU())), nn.Flatten(), last
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, STEPS, pct_start=0.1)
    is_face = torch.arange(BATCH).lt(BATCH // 2).float()[:, None]
    for step in progress.each(range(STEPS), "Training the verifier"):
        batch = np.concatenate([pool[rng.integers(len(pool), size=BATCH // 2)] for pool in (faces, others)])
        images = torch.from_numpy(standardised(batch[:, :, :: (-1) ** step])).permute(0, 3, 1, 2)
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(network(images), is_face).backward()
        optimiser.step()
        schedule.step()
    layers = nn.ModuleDict({"last": last, **{str(index): layer for index, layer in enumerate(convolutions)}})
    save_file({name: values.contiguous() for name, values in layers.state_dict().items()}, path)
