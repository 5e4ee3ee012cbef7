"""The paper's four Siamese backbones, and the published face networks that serve as they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lineament.base.arrays import Floats, Rgb
from lineament.base.files import file_sha256
from lineament.base.records import Record
from lineament.errors import LineamentError
from lineament.face.alignment import CROP_PX
from lineament.models.runtime import open_session
from lineament.progress import Progress
from lineament.recognition.iresnet import IResNet
from lineament.recognition.loading import SIAMESE_FILE
from lineament.recognition.recogniser import Adapters, Recogniser
from lineament.recognition.recognisers import RECOGNISERS
from lineament.recognition.result import SYSTEMS
from lineament.recognition.weights import (
    hashes_with,
    load_into,
    read_tensors,
)

SIAMESE_PX = 128
SIAMESE_EMBEDDING_SIZE = 128


@dataclass(frozen=True)
class SiameseDescription(Record):
    backbone: str


class Backbone(nn.Module):
    """From RGB crops to embeddings."""

    def __init__(self, name: str) -> None:
        super().__init__()
        architecture = RECOGNISERS[name].architecture
        self.name, self.by_cosine = name, architecture is None
        self.size_px = SIAMESE_PX if architecture else CROP_PX
        self.mean, self.spread = torch.tensor(0.5), torch.tensor(0.5)
        if architecture is None:
            self.net: nn.Module = IResNet()
            self.head: nn.Module = nn.Identity()
        else:
            try:
                import timm
            except ModuleNotFoundError as error:
                raise LineamentError(
                    f"{RECOGNISERS[name].title} needs the 'siamese' extra. Run pip install \".[siamese]\" in "
                    "Lineament's source folder."
                ) from error
            network: Any = timm.create_model(architecture, num_classes=0)
            self.mean, self.spread = (torch.tensor(network.pretrained_cfg[key]) for key in ("mean", "std"))
            self.net, self.head = network, nn.Linear(network.head_hidden_size, SIAMESE_EMBEDDING_SIZE)

    def forward(self, crops: Rgb) -> Tensor:
        crops = np.stack([cv2.resize(crop, (self.size_px, self.size_px)) for crop in crops])
        images = ((torch.from_numpy(crops) / 255 - self.mean) / self.spread).permute(0, 3, 1, 2)
        embeddings = self.head(self.net(images)).float()
        return functional.normalize(embeddings) if self.by_cosine else embeddings

    @torch.no_grad()
    def embed(self, crops: Rgb) -> Floats:
        return np.asarray(self.eval()(crops).numpy())


def published_file(name: str, folder: Path | None, progress: Progress) -> Path:
    """From the folder, or else from Hugging Face, which is asked only when the file is not yet in its cache."""
    source = RECOGNISERS[name]
    if folder is not None:
        if not (folder / source.file).is_file():
            raise LineamentError(f"{folder}: holds no {source.file}.")
        return folder / source.file
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    progress.report(0, f"Loading {source.title} ({source.licence})")
    cached = try_to_load_from_cache(source.repository, source.file)
    try:
        path = Path(cached if isinstance(cached, str) else hf_hub_download(source.repository, source.file))
    except Exception as error:  # its errors have no common root
        raise LineamentError(
            f"{source.title} could not be fetched from {source.repository} on Hugging Face ({type(error).__name__}). "
            f"Put its {source.file} in a folder and ask for '{name}=FOLDER'."
        ) from error
    if source.sha256 not in (None, file_sha256(path)):
        raise LineamentError(f"{path}: does not have {source.title}'s published SHA-256.")
    return path


def published_backbone(name: str, path: Path) -> Backbone:
    torch.manual_seed(0)
    backbone = Backbone(name)
    tensors = {key.removeprefix("model.net."): tensor for key, tensor in read_tensors(path).items()}
    wanted = backbone.net.state_dict()  # ImageNet's classifier is left behind
    load_into(backbone.net, {key: tensor for key, tensor in tensors.items() if key in wanted}, path)
    return backbone


def published_recogniser(name: str, folder: Path | None, progress: Progress) -> Recogniser:
    """One frozen network for every system. Each template lies midway between the mugshot and the view."""
    if RECOGNISERS[name].needs_training:
        raise LineamentError(
            f"{RECOGNISERS[name].title} must be trained on faces first: run 'lineament train siamese', or choose a "
            "protocol that trains."
        )
    path = published_file(name, folder, progress)
    embed = (
        published_backbone(name, path).embed if RECOGNISERS[name].trains_as_siamese else OnnxNetwork(name, path).embed
    )
    label = f"{name}={folder}" if folder else name
    hashes = hashes_with(path)
    return Recogniser(label, hashes, (embed,), Adapters(0.5), by_cosine=True)


def siamese_recogniser(name: str, backbones: Sequence[Backbone], hashes: dict[str, str]) -> Recogniser:
    """As in the paper: a network for each system, which compares the probe with a frontal view."""
    networks = tuple(backbone.embed for backbone in backbones)
    return Recogniser(name, hashes, networks, Adapters(1.0), backbones[0].by_cosine, frontal_view_only=True)


def read_siamese(folder: Path) -> Recogniser:
    file = folder / SIAMESE_FILE
    name = SiameseDescription.from_json(file.read_bytes(), str(file)).backbone
    if name not in RECOGNISERS or not RECOGNISERS[name].trains_as_siamese:
        raise LineamentError(f"{file}: '{name}' is not a Siamese backbone.")
    paths = [folder / f"{system}.safetensors" for system in SYSTEMS]
    backbones = [Backbone(name) for _ in paths]
    for backbone, path in zip(backbones, paths, strict=True):
        load_into(backbone, read_tensors(path), path)
    return siamese_recogniser(str(folder), backbones, hashes_with(*paths))


class OnnxNetwork:
    """A published face network in ONNX form, which gives unit embeddings."""

    def __init__(self, name: str, path: Path) -> None:
        self.centre, self.spread = RECOGNISERS[name].pixel_scale
        try:
            self.session = open_session(path.read_bytes())
            self.embed(np.zeros((1, CROP_PX, CROP_PX, 3), np.uint8))
        except Exception as error:  # its errors have no common root
            raise LineamentError(f"{path}: is not an ONNX network for 112 px faces.") from error

    def embed(self, crops: Rgb) -> Floats:
        images = (np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32) - self.centre) / self.spread
        embeddings = np.array([self.session(image[None]).ravel() for image in images])
        return np.asarray(embeddings / (np.linalg.norm(embeddings, axis=1, keepdims=True) + 1e-12))
