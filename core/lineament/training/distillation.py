"""Teaches the project's own network, from random weights, to give MobileFaceNet's inner maps and its embedding."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from lineament.base.arrays import Rgb
from lineament.face.alignment import CANVAS_TO_CROP, chained
from lineament.progress import Progress
from lineament.recognition.networks import as_input, student
from lineament.training.checkpoints import steps_with_checkpoints
from lineament.training.footage import clean_crop, filmed_crop, from_elsewhere, misalignment, random_eye_distance_px
from lineament.training.optimiser import Soap
from lineament.training.pool import Pool
from lineament.training.speed import half_precision, quickened

FACES_A_STEP, FACES_A_PASS = 24, 8  # a pass's maps fit in the processor's cache
RATES = {0.0: 1e-4, 0.007: 5e-3, 0.41: 3.6e-3, 0.415: 1.6e-3, 1.0: 3e-5}  # by the share of the steps that is done
RATED_INPUTS, MOST_RATE_SHARE = 128, 4.0  # a convolution with this many inputs gets the rate itself
BIAS_RATE_SHARE, LAST_RATE_SHARE = 0.5, 0.08
BLEND_SHARE, TURNED_SHARE, FILMED_SHARE = 0.7, 0.3, 0.25
SOFTENING_PX = 0.7  # finer detail than this is in no probe, and would only use up the pupil
PROMPTED_SHARE = 0.2  # of the steps: at first each block learns alone, from the teacher's map before it
MAP_WEIGHTS = 10.0, 2.0  # beside the embedding's, at the start and at the end


def distil(teacher: nn.Sequential, pool: Pool, steps: int, checkpoint: Path, progress: Progress) -> nn.Sequential:
    torch.manual_seed(0)
    pupil, teacher = quickened(_initialised(student())), quickened(teacher)
    optimiser = Soap(_rate_groups(pupil), 0.0)
    rng = np.random.default_rng(0)
    sample = _maps(teacher, as_input(np.stack([_example(pool, rng) for _ in range(FACES_A_STEP)])))
    spreads = [float(values.var(0).sum()) for values in sample]
    parts = {"network": pupil, "optimiser": optimiser}
    for step in steps_with_checkpoints(checkpoint, parts, steps, progress, "Teaching the network"):
        done, rng = step / steps, np.random.default_rng(step)
        for group in optimiser.param_groups:
            group["lr"] = group["share"] * float(np.interp(done, list(RATES), list(RATES.values())))
        map_weight = float(np.interp(done, [0, 1], MAP_WEIGHTS))
        weights = [map_weight / (len(spreads) - 1)] * (len(spreads) - 1) + [1.0]
        optimiser.zero_grad()
        for _ in range(FACES_A_STEP // FACES_A_PASS):
            images = as_input(np.stack([_example(pool, rng) for _ in range(FACES_A_PASS)]))
            with half_precision():
                with torch.no_grad():
                    wanted = _maps(teacher, images)
                given = _maps(pupil, images, wanted, max(1 - done / PROMPTED_SHARE, 0))
            # The gradient of each map's squared error, as a share of the variance between faces.
            errors = [ours.detach() - theirs for ours, theirs in zip(given, wanted, strict=True)]
            torch.autograd.backward(given, list(map(Tensor.mul_, errors, np.divide(weights, spreads).tolist())))
        optimiser.step()
    return pupil


def _initialised(network: Any) -> nn.Sequential:
    """He's start, with each block's output near nothing, since no layer normalises."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_normal_(layer.weight)
            nn.init.zeros_(layer.get_parameter("bias"))
    for block in (*_blocks(network)[:-2], network[-1][:3]):
        block[-1].weight.data *= 0.1
    return network


def _rate_groups(network: nn.Sequential) -> list[dict[str, Any]]:
    """A layer with few inputs has large weights, and takes larger steps."""
    groups = []
    for weights in network.parameters():
        share = min((RATED_INPUTS / weights[0].numel()) ** 0.5, MOST_RATE_SHARE)
        groups.append({"params": [weights], "share": {1: BIAS_RATE_SHARE, 2: LAST_RATE_SHARE}.get(weights.ndim, share)})
    return groups


def _example(pool: Pool, rng: np.random.Generator) -> Rgb:
    place = pool.pick(rng)
    canvas = pool.invent(place, rng)[0] if rng.random() < BLEND_SHARE else pool[place]
    canvas = from_elsewhere(canvas, rng) if rng.random() < TURNED_SHARE else canvas
    canvas = canvas.mirrored() if rng.random() < 0.5 else canvas
    to_crop = chained(CANVAS_TO_CROP, misalignment(1.5, rng))
    if rng.random() < FILMED_SHARE:
        return filmed_crop(canvas, to_crop, max(random_eye_distance_px(rng), random_eye_distance_px(rng)), rng)
    return cv2.GaussianBlur(clean_crop(canvas, to_crop), (0, 0), SOFTENING_PX * rng.uniform(0.6, 1.6))


def _blocks(network: Any) -> list[Any]:
    """Up to the first map of 28 px; each block from there on; up to the map that is flattened; and the rest."""
    stem, (entry, *first), second, third, head = network
    return [nn.Sequential(*stem, *entry), *first, *second, *third, head[:-2], head[-2:]]


def _maps(network: nn.Sequential, images: Tensor, prompts: Sequence[Tensor] = (), prompting: float = 0) -> list[Tensor]:
    """Each block's output. `prompting` is the share of its input that comes from the teacher's maps."""
    maps: list[Tensor] = []
    for place, block in enumerate(_blocks(network)):
        maps.append(block(images))
        images = torch.lerp(maps[-1], prompts[place], prompting) if prompting else maps[-1]
    return maps
