"""The built-in recogniser: dlib's network as published, which is best on good images, beside a copy tuned for CCTV."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from lineament.arrays import Floats, Rgb
from lineament.models.store import model_file
from lineament.recognition.alignment import CROP_EYE_DISTANCE_PX, Framed
from lineament.recognition.recogniser import POSES, Adapters, Recogniser
from lineament.recognition.resnet import ResNet, as_input, as_levelled_input, read_dlib
from lineament.recognition.result import SYSTEMS
from lineament.recognition.runtime import Compiled, compiled
from lineament.recognition.weights import ALIGNER_FILE, hashes_with, load_into, read_aligner, read_tensors

TRUNK_FILE, ADAPTERS_FILE = "trunk.safetensors", "adapters.safetensors"
SIZES_PX = (10.0, 13.0, 17.0, 22.0, 30.0)
STOCK_SHARES = (0.2, 0.3, 0.4, 0.5, 0.55)  # of the embedding, for a probe of each size
BLURRED_SHARE = 0.4  # of the mugshot's embedding, the part that comes from a copy as blurred as the probe
PROBE_BLUR_PX = 0.8  # a typical probe's, in its own pixels
VIEW_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Trunk:
    stock: Compiled
    tuned: Compiled
    centre: Floats
    whitening: Floats
    gain: float  # brings the tuned network's spread to the stock one's

    def embed(self, faces: Sequence[Framed]) -> Floats:
        """By the tuned network alone."""
        return self._by_tuned(np.stack([face.crop() for face in faces]))

    def embed_mixed(self, crops: Rgb, stock_shares: Floats) -> Floats:
        """By both networks, each averaging over the crop and its mirror image."""
        both = np.concatenate([crops, crops[:, :, ::-1]])
        stock, tuned = (self.stock(as_input(both)) - self.centre) @ self.whitening, self._by_tuned(both)
        shares = stock_shares[:, None].astype(np.float32)
        return np.asarray(sum(np.split(stock, 2)) * shares / 2 + sum(np.split(tuned, 2)) * (1 - shares) / 2)

    def _by_tuned(self, crops: Rgb) -> Floats:
        return (self.tuned(as_levelled_input(crops)) - self.centre) @ self.whitening * self.gain


@dataclass(frozen=True, eq=False, kw_only=True)
class BuiltinRecogniser(Recogniser):
    trunk: Trunk

    def embed_probe(self, face: Framed, eye_distance_px: float) -> Floats:
        share = np.take(STOCK_SHARES, self.nearest_sizes(np.array([eye_distance_px])))
        return self.trunk.embed_mixed(face.crop()[None], share).repeat(len(SYSTEMS), 0)

    def embed_mugshot(self, face: Framed) -> Floats:
        crop, shares = face.crop(), np.array(STOCK_SHARES)
        blurred = [cv2.GaussianBlur(crop, (0, 0), PROBE_BLUR_PX * CROP_EYE_DISTANCE_PX / size) for size in SIZES_PX]
        sharp = self.trunk.embed_mixed(crop[None], shares)
        embeddings = sharp + BLURRED_SHARE * (self.trunk.embed_mixed(np.stack(blurred), shares) - sharp)
        return embeddings[:, None].repeat(len(SYSTEMS), 1)


def builtin_recogniser(folder: Path, name: str = "") -> BuiltinRecogniser:
    """Before its adapters and cohort are learned."""
    trunk, hashes = read_trunk(folder / TRUNK_FILE), hashes_with(folder / ALIGNER_FILE, folder / TRUNK_FILE)
    aligner, adapters = read_aligner(folder), Adapters(VIEW_SHARE)
    return BuiltinRecogniser(name, hashes, aligner, (trunk.embed,), POSES, adapters, sizes_px=SIZES_PX, trunk=trunk)


def read_builtin(folder: Path, name: str) -> BuiltinRecogniser:
    bare = builtin_recogniser(folder, name)
    learned = {key: tensor.double().numpy() for key, tensor in read_tensors(folder / ADAPTERS_FILE).items()}
    adapters = Adapters(VIEW_SHARE, learned["matrices"], learned["offsets"])
    return replace(
        bare, hashes=bare.hashes | hashes_with(folder / ADAPTERS_FILE), adapters=adapters, cohort=learned["cohort"]
    )


def pack_trunk(stock: ResNet, tuned: ResNet, centre: Tensor, whitening: Tensor, gain: Tensor) -> dict[str, Tensor]:
    """Only the learned change is kept, in eight bits with a step for each filter."""
    packed = {"centre": centre, "whitening": whitening, "gain": gain}
    for name, weights in stock.state_dict().items():
        change = (tuned.state_dict()[name] - weights).reshape(len(weights), -1)
        step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        packed |= {f"{name}.change": (change / step).round().to(torch.int8), f"{name}.step": step}
    return packed


def read_trunk(path: Path) -> Trunk:
    packed, stock = read_tensors(path), read_dlib(model_file("recogniser"))
    tuned = deepcopy(stock)
    changed = {
        name: weights + (packed[f"{name}.change"] * packed[f"{name}.step"]).view(weights.shape)
        for name, weights in stock.state_dict().items()
        if f"{name}.change" in packed
    }
    load_into(tuned, changed, path)
    return Trunk(
        compiled(stock),
        compiled(tuned),
        packed["centre"].numpy(),
        packed["whitening"].numpy(),
        float(packed["gain"]),
    )
