"""Trains one Siamese network as section 4.2 of La Cava et al. 2025 does."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lineament.base.arrays import Ints, Rgb
from lineament.progress import Progress
from lineament.recognition.backbones import Backbone
from lineament.training.checkpoints import resume, save_checkpoint
from lineament.training.options import TrainingOptions

SGDW_MOMENTUM, SGDW_DECAY = 0.9, 5e-4  # AdaFace's own; the paper gives none


@dataclass(frozen=True, eq=False)
class Gallery:
    """Crops of the same people on both sides. Everyone among the probes has a reference."""

    references: Rgb
    reference_people: Ints
    probes: Rgb
    probe_people: Ints


def train_siamese(
    start: Backbone,
    training: Gallery,
    validation: Gallery,
    options: TrainingOptions,
    checkpoint: Path,
    progress: Progress,
) -> Backbone:
    """Returns the epoch with the least loss on the validation people."""
    network, best = deepcopy(start), deepcopy(start)
    optimiser: torch.optim.Optimizer = torch.optim.Adam(network.parameters(), options.rate, fused=True)
    if network.by_cosine:
        optimiser = torch.optim.SGD(network.parameters(), options.rate, SGDW_MOMENTUM)
    parts = {"network": network, "best": best, "optimiser": optimiser}
    state = {"epoch": 0, "best_epoch": 0, "least_loss": float("inf")} | resume(checkpoint, parts)
    while state["epoch"] < options.epochs and state["epoch"] - state["best_epoch"] < options.patience:
        epoch = int(state["epoch"])
        torch.manual_seed(epoch)
        network.train()
        for batch in _batches(training, options.comparisons // 2, np.random.default_rng(epoch)):
            progress.report(epoch / (state["best_epoch"] + options.patience + 1), f"Training, epoch {epoch + 1}")
            optimiser.zero_grad()
            _loss(network, training, *batch).backward()
            optimiser.step()
            if network.by_cosine:  # SGDW decays the weights apart from the gradient
                for weights in network.parameters():
                    weights.data.mul_(1 - options.rate * SGDW_DECAY)
        with torch.no_grad():
            batches = _batches(validation, options.comparisons // 2, np.random.default_rng(0))
            loss = float(np.mean([float(_loss(network.eval(), validation, *batch)) for batch in batches]))
        state["epoch"] = epoch + 1
        if loss < state["least_loss"]:
            state |= {"best_epoch": epoch + 1, "least_loss": loss}
            best.load_state_dict(network.state_dict())
        save_checkpoint(checkpoint, parts, **state)
    return best.eval()


def _batches(gallery: Gallery, size: int, rng: np.random.Generator) -> list[tuple[Ints, Ints]]:
    """One epoch: the places of references, and of probes of the same people."""
    count = max(len(gallery.probes), len(gallery.references))
    probes = np.resize(rng.permutation(len(gallery.probes)), (-(-count // size), size))
    references = [rng.choice(np.flatnonzero(gallery.reference_people == gallery.probe_people[p])) for p in probes.flat]
    return list(zip(np.reshape(references, probes.shape), probes, strict=True))


def _loss(network: Backbone, gallery: Gallery, references: Ints, probes: Ints) -> Tensor:
    """Each reference meets its own probe and its neighbour's, so every image serves two comparisons."""
    first, second = network(np.concatenate([gallery.references[references], gallery.probes[probes]])).chunk(2)
    first, second = first.repeat(2, 1), torch.cat([second, second.roll(1, 0)])
    people = torch.from_numpy(gallery.probe_people[probes])
    mated = torch.cat([people, people.roll(1)]) == people.repeat(2)
    if network.by_cosine:
        chance = (1 + (first * second).sum(1)) / 2
    else:
        chance = 1 / (1 + functional.pairwise_distance(first, second))
    return functional.binary_cross_entropy(chance.clamp(1e-6, 1 - 1e-6), mated.float())
