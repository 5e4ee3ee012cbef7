"""Trains the regressor."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import save_file

from lineament.base.arrays import Floats, Rgb
from lineament.face.crop import square_transform
from lineament.head.model import head_model
from lineament.head.template import template
from lineament.progress import SILENT, Progress
from lineament.reconstruction.mobilenet import INPUT_PX
from lineament.reconstruction.regressor import WEIGHTS_FILE, face_crop, network_input, new_network
from lineament.training.heads.regressor_examples import Example, make_examples
from lineament.training.heads.targets import mirrored

STEPS, BATCH, LEARNING_RATE = 7000, 64, 4e-3
EXPRESSION_WEIGHT, PARAMETER_WEIGHT = 0.5, 0.3


def train_regressor(data: Path, out: Path, progress: Progress = SILENT) -> None:
    """`data` holds `london/` and `lfw-train/`. The labels are in the terms of the installed head model."""
    fit_network(make_examples(data, progress.part(0, 0.3)), out / WEIGHTS_FILE.name, progress.part(0.3, 1))


def fit_network(examples: Sequence[Example], path: Path, progress: Progress, steps: int = STEPS) -> None:
    torch.manual_seed(0)
    rng, model = np.random.default_rng(0), head_model()
    labels = np.array([np.r_[example.identity, example.expression] for example in examples], np.float32)
    mirror = torch.block_diag(
        *(torch.from_numpy(_mirror_map(modes)) for modes in (model.identity_mm, model.expression_mm))
    )
    metric = torch.block_diag(_metric(model.identity_mm), EXPRESSION_WEIGHT * _metric(model.expression_mm))
    network = new_network().to(memory_format=torch.channels_last)
    torch.nn.init.zeros_(next(network[-1].parameters()))
    groups = [{"params": network[:-1].parameters()}, {"params": network[-1].parameters()}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [LEARNING_RATE, LEARNING_RATE / 8], steps, pct_start=0.08)
    for _ in progress.each(range(steps), "Training the regressor"):
        chosen, flips = rng.integers(len(examples), size=BATCH), rng.random(BATCH) < 0.5
        crops = np.stack(
            [_disturbed(examples[index].crop, flip, rng) for index, flip in zip(chosen, flips, strict=True)]
        )
        wanted = torch.from_numpy(labels[chosen])
        wanted = torch.where(torch.from_numpy(flips)[:, None], wanted @ mirror.T, wanted)
        misses = network(network_input(crops)) - wanted
        loss = ((misses @ metric) * misses).sum(dim=1).sqrt().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    save_file({name: values.contiguous().half() for name, values in network.state_dict().items() if values.ndim}, path)


def _metric(modes_mm: Floats) -> torch.Tensor:
    """Parameter errors count by how far they move the face, less any shift, turn or scaling of the whole."""
    on_face = template().vertices_mm[:, 2] > -25
    face_mm = head_model().mean_mm[on_face]
    rigid = np.array(
        [face_mm, *(np.cross(axis, face_mm) for axis in np.eye(3)), *(0 * face_mm + axis for axis in np.eye(3))]
    )
    rigid = np.linalg.qr(rigid.reshape(7, -1).T)[0]
    moves_mm = modes_mm[on_face].reshape(len(rigid), -1)
    moves_mm = moves_mm - 0.9 * rigid @ (rigid.T @ moves_mm)
    gram = moves_mm.T @ moves_mm / len(face_mm)
    return torch.tensor(gram + PARAMETER_WEIGHT * np.eye(len(gram)) / len(gram), dtype=torch.float32)


def _mirror_map(modes_mm: Floats) -> Floats:
    flat = modes_mm.reshape(-1, modes_mm.shape[-1]).astype(float)
    normal = flat.T @ flat
    return np.linalg.solve(normal + 5 * np.eye(len(normal)), flat.T @ mirrored(modes_mm).reshape(flat.shape)).astype(
        np.float32
    )


def _disturbed(crop: Rgb, flip: bool, rng: np.random.Generator) -> Rgb:
    shift = square_transform(
        rng.normal((INPUT_PX - 1) / 2, 0.8, 2), INPUT_PX * rng.normal(1, 0.015), rng.normal(0, 0.015), INPUT_PX
    )
    crop = face_crop(cv2.flip(crop, 1) if flip else crop, shift)
    grey = 1.0 if rng.random() < 0.08 else rng.uniform(-0.2, 0.3)
    colour = ((1 - grey) * np.eye(3) + grey / 3) * np.exp(rng.normal(0, 0.06, (3, 1)) + rng.normal(-0.05, 0.15))
    crop = cv2.transform(crop, np.c_[colour, np.full(3, rng.normal(0, 8))])
    if rng.random() < 0.3:  # a hand, a fringe or a spectacle frame
        ends = rng.integers(INPUT_PX, size=(2, 2)).tolist()
        cv2.line(crop, *ends, rng.integers(200, size=3).tolist(), int(rng.choice([1, 2, 3, 14])))  # type: ignore[call-overload]
    return cv2.GaussianBlur(crop, (3, 3), rng.uniform(0.3, 0.9)) if rng.random() < 0.3 else crop
