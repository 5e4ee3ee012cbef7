"""Trains the aligner to find, in a filmed face, the five points of the clean one; and to know what is no face."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lineament.base.arrays import Floats, Rgb
from lineament.face.aligner import (
    ANGLE_UNIT_DEG,
    LOG_ERROR,
    LOG_ODDS,
    OFFSETS,
    PITCH,
    POINT_UNIT_PX,
    YAW,
    glance,
    standardised,
)
from lineament.face.alignment import (
    CANVAS_PX,
    CANVAS_TO_CROP,
    CROP_EYE_DISTANCE_PX,
    CROP_PX,
    FIVE_POINTS_PX,
    chained,
    fit_similarity,
    inverted,
    nudge,
)
from lineament.face.crop import square_transform, transformed
from lineament.progress import Progress
from lineament.recognition.networks import Residual
from lineament.simulation.cctv import film, harsh_camera
from lineament.simulation.scenery import random_backdrop
from lineament.training.canvas import Canvas
from lineament.training.checkpoints import steps_with_checkpoints
from lineament.training.footage import filmed, from_elsewhere, maybe_disguised, misalignment, random_eye_distance_px
from lineament.training.optimiser import Soap
from lineament.training.pool import Pool
from lineament.training.speed import half_precision

FACES_A_STEP, SCENES_A_STEP = 20, 5
START_ERRORS_PX = 2.5, 6.0, 13.0  # each face is glanced at from this far off
RATE, WARM_UP_STEPS = 2.5e-3, 50
TURNED_SHARE, VIEW_SHARE, SHARP_SHARE, HARSH_SHARE = 0.5, 0.25, 0.2, 0.75

Place = tuple[Rgb, Floats]  # an image, and the transform from it to a crop


def train_aligner(
    pool: Pool,
    steps: int,
    checkpoint: Path,
    progress: Progress,
    start: nn.Sequential | None = None,
    views: Sequence[Canvas] = (),
) -> nn.Sequential:
    """A second round carries on from `start`, with synthetic `views` beside the pool's labelled faces."""
    torch.manual_seed(0)
    network = start or _network().to(memory_format=torch.channels_last)
    optimiser = Soap(network.parameters(), RATE)
    parts = {"network": network, "optimiser": optimiser}
    for step in steps_with_checkpoints(checkpoint, parts, steps, progress, "Training the aligner"):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / WARM_UP_STEPS, 1.01 - step / steps)
        faces, answers, others = _batch(network, pool, views, np.random.default_rng((len(views), step)))
        given = _run(network.train(), faces + others)
        optimiser.zero_grad()
        _loss(given, torch.from_numpy(answers).float()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
        optimiser.step()
    return network.eval()


def _network() -> nn.Sequential:
    def layer(inputs: int, outputs: int, stride: int, side: int = 3) -> list[nn.Module]:
        return [nn.Conv2d(inputs, outputs, side, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]

    return nn.Sequential(
        *layer(3, 16, 2, side=4),
        *layer(16, 48, 2),
        Residual(*layer(48, 48, 1)),
        *layer(48, 64, 2),
        Residual(*layer(64, 64, 1)),
        Residual(*layer(64, 64, 1)),
        *layer(64, 96, 2),
        Residual(*layer(96, 96, 1)),
        nn.Conv2d(96, 32, 1),
        nn.Flatten(),
        nn.Linear(32 * 4 * 4, 192),
        nn.ReLU(),
        nn.Linear(192, LOG_ODDS + 1),
    )


def _run(network: nn.Sequential, places: list[Place]) -> Tensor:
    images = torch.from_numpy(standardised(np.stack([glance(*place) for place in places])))
    with half_precision():
        features = network[:-1](images.contiguous(memory_format=torch.channels_last))
    return network[-1](features.float())


def _loss(given: Tensor, answers: Tensor) -> Tensor:
    """The faces come first. Their points' errors are taken as Laplacian, with the spread that the network gives."""
    faces = given[: len(answers)]
    errors = (faces[:, OFFSETS] - answers[:, OFFSETS]).abs().mean(1)
    points = (errors * torch.exp(-faces[:, LOG_ERROR]) + faces[:, LOG_ERROR]).mean()
    angles = functional.smooth_l1_loss(faces[:, [YAW, PITCH]], answers[:, [YAW, PITCH]], beta=0.2)
    is_face = (torch.arange(len(given)) < len(answers)).float()
    kind = functional.binary_cross_entropy_with_logits(given[:, LOG_ODDS], is_face)
    return points + 0.5 * angles + 2 * kind


def _batch(
    network: nn.Sequential, pool: Pool, views: Sequence[Canvas], rng: np.random.Generator
) -> tuple[list[Place], Floats, list[Place]]:
    """Faces with their answers, and things that are no upright face."""
    faces, answers, others = [], [], []
    for _ in range(FACES_A_STEP):
        canvas = (
            views[int(rng.integers(len(views)))] if views and rng.random() < VIEW_SHARE else _labelled_face(pool, rng)
        )
        canvas = maybe_disguised(canvas, rng)
        sharp = rng.random() < SHARP_SHARE
        size_px = CROP_EYE_DISTANCE_PX * rng.uniform(0.7, 1) if sharp else random_eye_distance_px(rng)
        image, to_image = filmed(canvas, size_px, rng, harsh=rng.random() < HARSH_SHARE)
        to_canvas = inverted(to_image)
        for error_px in START_ERRORS_PX:
            to_crop = chained(CANVAS_TO_CROP, misalignment(error_px, rng))
            offsets_px = transformed(canvas.points_px, to_crop) - FIVE_POINTS_PX
            angles_deg = np.array([canvas.pose.yaw_deg, canvas.pose.pitch_deg])
            faces.append((image, chained(to_canvas, to_crop)))
            answers.append(np.r_[offsets_px.ravel() / POINT_UNIT_PX, angles_deg / ANGLE_UNIT_DEG])
        if rng.random() < 0.75:
            others.append((image, chained(to_canvas, _no_face_in(canvas, rng))))
    scenery = [place for _ in range(SCENES_A_STEP) for place in _scenery(rng)]
    return faces, np.array(answers), others + _most_like_faces(network, scenery)


def _labelled_face(pool: Pool, rng: np.random.Generator) -> Canvas:
    """Of two, the more turned, more often than not."""
    candidates: list[Canvas] = []
    while len(candidates) < 2:
        candidates += [canvas for canvas in [pool[pool.pick(rng)]] if canvas.labelled]
    canvas = max(candidates, key=lambda each: abs(each.pose.yaw_deg)) if rng.random() < 0.6 else candidates[0]
    canvas = from_elsewhere(canvas, rng) if rng.random() < TURNED_SHARE else canvas
    return canvas.mirrored() if rng.random() < 0.5 else canvas


def _no_face_in(canvas: Canvas, rng: np.random.Generator) -> Floats:
    """From the canvas to a crop of the face upside down, of an ear, or of one feature, a collar or a knot of hair."""
    kind = rng.random()
    if kind < 0.25:
        return chained(CANVAS_TO_CROP, nudge(rng.normal(0, 8, 2), np.exp(rng.normal(0, 0.15)), rng.uniform(85, 275)))
    centre_px, side_px = rng.uniform(25, CANVAS_PX - 25, 2), rng.uniform(0.2, 0.42) * CROP_PX
    if kind < 0.6 and abs(canvas.pose.yaw_deg) > 30:
        behind_px = -np.sign(canvas.pose.yaw_deg) * rng.uniform(55, 85)
        centre_px, side_px = canvas.points_px.mean(0) + np.array([behind_px, rng.normal(0, 10)]), side_px * 1.4
    return square_transform(centre_px, side_px, rng.normal(0, 0.4), CROP_PX)


def _scenery(rng: np.random.Generator) -> list[Place]:
    size_px = random_eye_distance_px(rng)
    image = film(random_backdrop(CANVAS_PX, rng), CROP_EYE_DISTANCE_PX / 1.5, size_px, rng, harsh_camera(size_px, rng))
    return [
        (image, square_transform(rng.uniform(0.3, 0.7, 2) * len(image), len(image) / 2.1, rng.normal(0, 0.5), CROP_PX))
        for _ in range(6)
    ]


@torch.no_grad()
def _most_like_faces(network: nn.Sequential, places: list[Place]) -> list[Place]:
    """The third that it doubts least, each moved as it would move a face: that is how it will meet them."""
    given = _run(network.eval(), places).double().numpy()
    moved = []
    for place in np.argsort(-given[:, LOG_ODDS])[: len(places) // 3]:
        (image, to_crop), offsets_px = places[place], given[place, OFFSETS].reshape(-1, 2) * POINT_UNIT_PX
        moved.append((image, chained(to_crop, fit_similarity(FIVE_POINTS_PX + offsets_px.clip(-25, 25)))))
    return moved
