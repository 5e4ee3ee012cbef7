"""Loads the two built-in recognisers. They differ only in their network and the cohort that it sees."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from lineament.arrays import Floats, Rgb
from lineament.models.runtime import open_session
from lineament.models.store import model_file
from lineament.recognition.cohort import Cohort
from lineament.recognition.exporting import as_onnx
from lineament.recognition.networks import CLEAN_LENGTH, as_input, mobilefacenet, student
from lineament.recognition.recogniser import Adapters, Network, Recogniser
from lineament.recognition.recognisers import STANDARD, STANDARD_MODEL, require_standard
from lineament.recognition.weights import hashes_with, load_into, read_tensors

VIEW_SHARE = 0.6  # chosen on frmdb; from 0.4 to 0.7 the error is much the same


def network_file(folder: Path, system: str) -> Path:
    return folder / f"{system}.safetensors"


def cohort_file(folder: Path, system: str) -> Path:
    return folder / f"{system}-cohort.safetensors"


def read_builtin(system: str, folder: Path, name: str) -> Recogniser:
    network = read_network(system, folder)
    cohort = Cohort(
        **{key: values.float().numpy() for key, values in read_tensors(cohort_file(folder, system)).items()}
    )
    published = [model_file(STANDARD_MODEL)] if system == STANDARD else []
    hashes = hashes_with(*published, network_file(folder, system), cohort_file(folder, system))
    return Recogniser(
        name, hashes, (network,), Adapters(VIEW_SHARE), by_cosine=True, cohort=cohort, length_is_information=True
    )


def read_network(system: str, folder: Path) -> Network:
    path = network_file(folder, system)
    network, packed = untrained(system), read_tensors(path)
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


def untrained(system: str) -> nn.Sequential:
    """What a system's file holds the change to: Espressif's weights, or zeros."""
    if system == STANDARD:
        require_standard()
        return mobilefacenet(model_file(STANDARD_MODEL).read_bytes())
    network = student().requires_grad_(False)
    for weights in network.parameters():
        weights.zero_()
    return network


def packed_change(system: str, trained: nn.Sequential) -> dict[str, Tensor]:
    """In eight bits, with a step for each filter."""
    packed: dict[str, Tensor] = {}
    for name, weights in untrained(system).state_dict().items():
        change = (trained.state_dict()[name] - weights).reshape(len(weights), -1)
        step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        packed |= {f"{name}.change": (change / step).round().to(torch.int8), f"{name}.step": step}
    return packed
