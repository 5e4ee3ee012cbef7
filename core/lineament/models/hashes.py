"""Identifies the learned files that faces and heads are made with."""

from functools import cache

from lineament.base.files import file_sha256
from lineament.models.store import model_hashes
from lineament_resources import RESOURCES


@cache
def common_hashes() -> dict[str, str]:
    """Of the files that every recogniser's scores depend on: the face finder's and the reconstructions'."""
    learned = [path for pattern in ("*.npz", "*.safetensors", "*.onnx") for path in sorted(RESOURCES.glob(pattern))]
    return model_hashes() | {path.name: file_sha256(path) for path in learned}
