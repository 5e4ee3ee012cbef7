"""Teaches a copy of dlib's network to give, for a degraded face, what the original gives for the clean one."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from lineament.arrays import Rgb
from lineament.face.crop import warp
from lineament.progress import Progress
from lineament.recognition.alignment import CANVAS_TO_CROP, CROP_PX, chained, inverted
from lineament.recognition.builtin import pack_trunk
from lineament.recognition.resnet import ResNet, as_input, as_levelled_input
from lineament.training.checkpoints import resume, save_checkpoint
from lineament.training.faces import filmed, misalignment, random_eye_distance_px
from lineament.training.pool import Pool

FACES_A_STEP = 24  # each is filmed twice
VIEW_SHARE, BLEND_SHARE = 0.3, 0.75
FIRST_RATE, LAST_RATE = 0.004, 0.0002  # of each tensor's root mean square, in one step
CONTRAST_WEIGHT, TEMPERATURE = 0.6, 0.1
KEPT_CHANGE = 0.8
WARM_UP_STEPS = 40
STEPS_BETWEEN_CHECKPOINTS = 100


@dataclass(frozen=True, eq=False)
class Targets:
    """The frozen network's opinion of the training photographs, in a space that plays down pose, light and smiles."""

    centre: Tensor
    whitening: Tensor
    photographs: Tensor  # with their corrections
    corrections: Tensor  # from each photograph's embedding toward its person's

    def project(self, embeddings: Tensor) -> Tensor:
        return (embeddings.float() - self.centre) @ self.whitening


def half_precision() -> torch.autocast:
    """Three times quicker where the processor has bfloat16, and much slower where it does not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def teach_targets(teacher: ResNet, pool: Pool, progress: Progress) -> Targets:
    batches = [pool.photographs[start : start + 32] for start in range(0, len(pool.photographs), 32)]
    raw = torch.cat(
        [
            _embed_clean(teacher, [canvas.pixels for canvas in batch])
            for batch in progress.each(batches, "Reading faces")
        ]
    )
    person = torch.from_numpy(pool.people)
    counts = torch.bincount(person)[:, None]
    means = (torch.zeros(len(counts), raw.shape[1]).index_add_(0, person, raw) / counts)[person]
    within = (raw - means).T @ (raw - means)
    variances, axes = torch.linalg.eigh(within / within.trace().clamp(min=1e-9))
    whitening = axes * (variances + 2 / len(variances)).rsqrt()
    whitening /= ((raw - raw.mean(0)) @ whitening).norm(dim=1).mean()
    corrections = 0.7 * (means - raw) @ whitening
    return Targets(raw.mean(0), whitening, (raw - raw.mean(0)) @ whitening + corrections, corrections)


def train_trunk(
    teacher: ResNet, pool: Pool, targets: Targets, steps: int, checkpoint: Path, progress: Progress
) -> ResNet:
    student = deepcopy(teacher).requires_grad_(True)
    average = deepcopy(teacher)
    sizes = [float(weights.pow(2).mean().sqrt()) for weights in teacher.parameters()]
    optimiser = torch.optim.Adam(
        [{"params": [weights]} for weights in student.parameters()], betas=(0.9, 0.98), fused=True
    )
    parts = {"student": student, "average": average, "optimiser": optimiser}
    for step in range(resume(checkpoint, parts).get("step", 0), steps):
        progress.report(step / steps, "Training the trunk")
        rate = np.interp(step, [0, steps], [FIRST_RATE, LAST_RATE])
        for group, size in zip(optimiser.param_groups, sizes, strict=True):
            group["lr"] = float(rate) * min(size, 0.3) * min(1, (step + 1) / WARM_UP_STEPS)
        optimiser.zero_grad()
        _loss(student, teacher, pool, targets, np.random.default_rng(step)).backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
        optimiser.step()
        if step % 5 == 4:
            for smooth, latest in zip(average.parameters(), student.parameters(), strict=True):
                smooth.lerp_(latest.detach(), max(0.02, 40 / (step + 40)))
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            save_checkpoint(checkpoint, parts, step=step + 1)
    return average


def finished(teacher: ResNet, student: ResNet, pool: Pool, targets: Targets) -> dict[str, Tensor]:
    """What ships. Stopping short of the trained weights keeps more of what the teacher knew."""
    tuned = deepcopy(teacher)
    for weights, trained in zip(tuned.parameters(), student.parameters(), strict=True):
        weights.lerp_(trained, KEPT_CHANGE)
    canvases = [canvas.pixels for canvas in pool.photographs[:: 1 + len(pool.photographs) // 256]]
    crops = np.stack([warp(pixels, CANVAS_TO_CROP, CROP_PX) for pixels in canvases])
    spreads = [
        targets.project(values).var(0).sum() for values in (teacher(as_input(crops)), tuned(as_levelled_input(crops)))
    ]
    return pack_trunk(teacher, tuned, targets.centre, targets.whitening, (spreads[0] / spreads[1]).sqrt())


def _loss(student: ResNet, teacher: ResNet, pool: Pool, targets: Targets, rng: np.random.Generator) -> Tensor:
    draws = [pool.draw(rng, VIEW_SHARE, BLEND_SHARE) for _ in range(FACES_A_STEP)]
    sources = torch.tensor([draw.sources for draw in draws])
    shares = torch.tensor([[1 - draw.second_share, draw.second_share] for draw in draws])
    wanted = targets.project(_embed_clean(teacher, [draw.photograph.pixels for draw in draws]))
    wanted = (wanted + (targets.corrections[sources] * shares[..., None]).sum(1)).repeat(2, 1)
    crops = []
    for canvas in [draw.seen for draw in draws] + [draw.seen.mirrored() for draw in draws]:
        eye_distance_px = random_eye_distance_px(rng)
        image, to_image = filmed(canvas, eye_distance_px, rng)
        to_crop = chained(inverted(to_image), CANVAS_TO_CROP)
        crops.append(warp(image, chained(to_crop, misalignment(0.6 + 12 / eye_distance_px, rng)), CROP_PX))
    with half_precision():
        embeddings = student(as_levelled_input(np.stack(crops)))
    given = targets.project(embeddings)
    error = (given - wanted).pow(2).sum(1, keepdim=True) / 2
    person = torch.from_numpy(pool.people)
    related = (person[sources][..., None] == person).any(1).repeat(2, 1)
    rivals = (torch.cdist(given, targets.photographs).pow(2) / 2).masked_fill(related, 10)
    contrast = -torch.log_softmax(-torch.cat([error, rivals], 1) / TEMPERATURE, 1)[:, 0]
    return error.mean() + CONTRAST_WEIGHT * contrast.mean()


def _embed_clean(teacher: ResNet, canvases: Sequence[Rgb]) -> Tensor:
    with torch.no_grad(), half_precision():
        return teacher(as_input(np.stack([warp(pixels, CANVAS_TO_CROP, CROP_PX) for pixels in canvases]))).float()
