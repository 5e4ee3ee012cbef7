"""Loads the two built-in recognisers. They differ only in their network and the cohort that it sees."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from lineament.base.arrays import Floats, Rgb
from lineament.models.runtime import open_session
from lineament.models.store import model_file
from lineament.progress import Progress
from lineament.recognition.cohort import Cohort
from lineament.recognition.exporting import as_onnx
from lineament.recognition.networks import CLEAN_LENGTH, as_input, mobilefacenet, student
from lineament.recognition.recogniser import Adapters, Likeness, Network, Recogniser
from lineament.recognition.recognisers import BASIC, STANDARD, STANDARD_MODEL, require_standard
from lineament.recognition.weights import SHIPPED, hashes_with, load_into, read_tensors

VIEW_SHARE = 0.6  # chosen on frmdb; from 0.4 to 0.7 the error is much the same
# Measured on calibration people, and much the same for both networks. Under 1 in 100 of one person's sharp photographs
# in CFP fall below the cosines. Strangers' probes in lfw-cctv score up to 0.73, and invented ones in one mask 0.79.
LIKENESS = Likeness({30.0: 0.2, 70.0: 0.08}, least_score_to_join=0.85, least_information=0.5)
# A cohort's two discounts. They even out FairFace's groups, and its calibration people in one mask, at little cost.
DISCOUNTS = {STANDARD: (1.25, 0.0), BASIC: (0.5, 1.5)}


def network_file(folder: Path, recogniser: str) -> Path:
    return folder / f"{recogniser}.safetensors"


def cohort_file(folder: Path, recogniser: str) -> Path:
    return folder / f"{recogniser}-cohort.safetensors"


def load_builtin(recogniser: str, folder: Path | None, progress: Progress) -> Recogniser:
    """The one that ships or, with a folder, one that was trained again."""
    return read_builtin(recogniser, folder, f"{recogniser}={folder}") if folder else _shipped(recogniser)


@cache
def _shipped(recogniser: str) -> Recogniser:
    return read_builtin(recogniser, SHIPPED, recogniser)


def read_builtin(recogniser: str, folder: Path, full_name: str) -> Recogniser:
    network = read_network(recogniser, folder)
    averages = read_tensors(cohort_file(folder, recogniser))["averages"].float().numpy()
    cohort = Cohort(averages, *DISCOUNTS[recogniser])
    published = [model_file(STANDARD_MODEL)] if recogniser == STANDARD else []
    hashes = hashes_with(*published, network_file(folder, recogniser), cohort_file(folder, recogniser))
    return Recogniser(
        full_name,
        hashes,
        (network,),
        Adapters(VIEW_SHARE),
        by_cosine=True,
        cohort=cohort,
        length_is_information=True,
        likeness=LIKENESS,
    )


def read_network(recogniser: str, folder: Path) -> Network:
    """The starting weights plus the folder's 8-bit change, run by ONNX Runtime."""
    path = network_file(folder, recogniser)
    network, packed = untrained(recogniser), read_tensors(path)
    changed = {
        name: weights + (packed[f"{name}.change"] * packed[f"{name}.step"]).view(weights.shape)
        for name, weights in network.state_dict().items()
        if f"{name}.change" in packed and packed[f"{name}.change"].numel() == weights.numel()
    }
    load_into(network, changed, path)
    session = open_session(as_onnx(network))

    def embed(crops: Rgb) -> Floats:
        """One at a time, which keeps a crop's maps in the processor's cache."""
        return np.concatenate([session(as_input(crop[None]).contiguous().numpy()) for crop in crops]) / CLEAN_LENGTH

    return embed


def untrained(recogniser: str) -> nn.Sequential:
    """What a recogniser's file holds the change to: Espressif's weights, or zeros."""
    if recogniser == STANDARD:
        require_standard()
        return mobilefacenet(model_file(STANDARD_MODEL).read_bytes())
    network = student().requires_grad_(False)
    for weights in network.parameters():
        weights.zero_()
    return network


def packed_change(recogniser: str, trained: nn.Sequential) -> dict[str, Tensor]:
    """In eight bits, with a step for each filter."""
    packed: dict[str, Tensor] = {}
    for name, weights in untrained(recogniser).state_dict().items():
        change = (trained.state_dict()[name] - weights).reshape(len(weights), -1)
        step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        packed |= {f"{name}.change": (change / step).round().to(torch.int8), f"{name}.step": step}
    return packed
