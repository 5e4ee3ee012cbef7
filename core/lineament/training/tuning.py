"""Tunes a face network for CCTV: for a filmed face, it learns to give the person's clean embedding.

The error is squared, so where a picture leaves doubt the best answer is a short vector. An embedding's length then
says how much of the face it saw.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lineament.base.arrays import Rgb
from lineament.face.alignment import CANVAS_TO_CROP, chained
from lineament.progress import Progress
from lineament.recognition.networks import CLEAN_LENGTH, as_input
from lineament.training.canvas import Canvas
from lineament.training.checkpoints import steps_with_checkpoints
from lineament.training.footage import (
    clean_crop,
    filmed_crop,
    from_elsewhere,
    maybe_disguised,
    misalignment,
    random_eye_distance_px,
)
from lineament.training.optimiser import Soap
from lineament.training.pool import Pool
from lineament.training.speed import half_precision, quickened

FACES_A_STEP, FACES_A_PASS, TAKES_A_FACE = 16, 4, 2
WARM_UP_STEPS = 40
BLEND_SHARE, TURNED_SHARE, CLEAN_SHARE, HARSH_SHARE = 0.45, 0.4, 0.14, 0.55
VIEWS_A_STEP, CLEAN_RENDER_SHARE = 3, 0.3
PERSON_SHARE = 0.75  # of a photograph's target, the part that is the mean of that person's photographs
CONTRAST_WEIGHT, CONTRAST_SCALE = 0.08, 24.0


@dataclass(frozen=True, eq=False)
class Lessons:
    """What a network is tuned on."""

    teacher: nn.Sequential  # gives the target for a blend
    pool: Pool
    targets: Tensor  # for each of the pool's photographs
    views: Sequence[tuple[Canvas, int]]  # renders, each with the place of the photograph that its head was made from


def clean_embeddings(teacher: nn.Sequential, pool: Pool, progress: Progress) -> Tensor:
    """What the network should give for each photograph. A clear one counts for more in its person's mean."""
    teacher, batches = quickened(teacher), np.array_split(np.arange(len(pool)), -(-len(pool) // 8))
    own = torch.cat([_embed(teacher, [pool[at] for at in batch]) for batch in progress.each(batches, "Reading faces")])
    people, weights = torch.from_numpy(pool.people), own.norm(dim=1, keepdim=True)
    means = torch.zeros_like(own).index_add_(0, people, own * weights)
    totals = torch.zeros_like(weights).index_add_(0, people, weights)
    several = torch.bincount(people)[people, None] > 1
    mixed = torch.lerp(own, (means / totals)[people], PERSON_SHARE)
    return torch.where(several, functional.normalize(mixed), _at_most_unit(own))


def tune(
    start: nn.Sequential, lessons: Lessons, steps: int, rate: float, checkpoint: Path, progress: Progress
) -> nn.Sequential:
    """Only the convolutions change: the last layer is large enough to learn the people by heart.

    `rate` is a share of each tensor's root mean square.
    """
    network, teacher = quickened(deepcopy(start).requires_grad_(False)), quickened(lessons.teacher)
    pool, targets, views = lessons.pool, lessons.targets, lessons.views
    tuned = [each for layer in network.modules() if isinstance(layer, nn.Conv2d) for each in layer.parameters()]
    groups = [
        {"params": [each.requires_grad_()], "size": float(each.detach().square().mean()) ** 0.5} for each in tuned
    ]
    optimiser = Soap(groups, rate)
    people, firsts = torch.from_numpy(pool.people), np.unique(pool.people, return_index=True)[1]
    rivals = functional.normalize(targets[firsts]).bfloat16()
    parts = {"network": network, "optimiser": optimiser}
    for step in steps_with_checkpoints(checkpoint, parts, steps, progress, "Tuning for CCTV"):
        rng = np.random.default_rng((1 + len(views), step))
        for group in optimiser.param_groups:
            group["lr"] = rate * group["size"] * min((step + 1) / WARM_UP_STEPS, 1.02 - step / steps)
        optimiser.zero_grad()
        rendered = [views[at] for at in rng.integers(len(views), size=VIEWS_A_STEP)] if views else []
        draws = [(canvas, (place, place)) for canvas, place in rendered]
        canvases, sources = zip(*draws, *(_draw(pool, rng) for _ in range(FACES_A_STEP - len(draws))), strict=True)
        places = torch.tensor(sources)
        wanted = targets[places[:, 0]]
        if blends := [at for at, (first, second) in enumerate(sources) if first != second]:
            wanted[blends] = _at_most_unit(_embed(teacher, [canvases[at] for at in blends]))
        for part in torch.arange(FACES_A_STEP).split(FACES_A_PASS):
            takes = part.repeat(TAKES_A_FACE)
            crops = np.stack([random_take(canvases[at], rng, is_render=at < len(rendered)) for at in takes.tolist()])
            with half_precision():
                given = network(as_input(crops))
            _loss(given.float() / CLEAN_LENGTH, wanted[takes], rivals, people[places[takes]]).backward()
        optimiser.step()
    return network.requires_grad_(False)


def _draw(pool: Pool, rng: np.random.Generator) -> tuple[Canvas, tuple[int, int]]:
    """A face, and the places of the two photographs that it is made from."""
    place = pool.pick(rng)
    has_others = np.count_nonzero(pool.people == pool.people[place]) > 1
    if rng.random() >= BLEND_SHARE / (1 + has_others):  # only real people show how a face varies from day to day
        return pool[place], (place, place)
    canvas, partner = pool.invent(place, rng)
    return canvas, (place, partner)


def random_take(canvas: Canvas, rng: np.random.Generator, is_render: bool = False) -> Rgb:
    """One crop of the face: now and then clean, and mostly turned, disguised or filmed."""
    canvas = canvas.mirrored() if rng.random() < 0.5 else canvas
    if rng.random() < (CLEAN_RENDER_SHARE if is_render else CLEAN_SHARE):
        return clean_crop(maybe_disguised(canvas, rng), chained(CANVAS_TO_CROP, misalignment(1.0, rng)))
    canvas = maybe_disguised(
        from_elsewhere(canvas, rng) if rng.random() < TURNED_SHARE and not is_render else canvas, rng
    )
    harsh = rng.random() < HARSH_SHARE
    # A face that is tiny as well as turned, dark or smeared shows nothing to learn from.
    size_px = max(random_eye_distance_px(rng) for _ in range(1 + harsh + (abs(canvas.pose.yaw_deg) > 40)))
    error_px = (0.5 + 9 / size_px) * (1 + abs(canvas.pose.yaw_deg) / 90)  # about the aligner's
    return filmed_crop(canvas, chained(CANVAS_TO_CROP, misalignment(error_px, rng)), size_px, rng, harsh)


def _loss(given: Tensor, wanted: Tensor, rivals: Tensor, own_people: Tensor) -> Tensor:
    """The squared error, and the cross-entropy of picking the right person out of everyone."""
    direction = given * (given.square().sum(1, keepdim=True) + 0.1).rsqrt()
    right = (direction * functional.normalize(wanted)).sum(1, keepdim=True)
    wrong = (direction.bfloat16() @ rivals.T).float().scatter(1, own_people, -1.0)
    contrast = -torch.log_softmax(CONTRAST_SCALE * torch.cat([right, wrong], 1), 1)[:, 0]
    return ((given - wanted).square().sum(1) + CONTRAST_WEIGHT * contrast).mean()


def _embed(teacher: nn.Sequential, canvases: list[Canvas]) -> Tensor:
    with torch.no_grad(), half_precision():
        return teacher(as_input(np.stack([clean_crop(canvas) for canvas in canvases]))).float() / CLEAN_LENGTH


def _at_most_unit(embeddings: Tensor) -> Tensor:
    return embeddings / embeddings.norm(dim=1, keepdim=True).clamp(min=1)
