"""Weight files: read as plain tensors, and identified by their hashes."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from lineament.base.files import file_sha256, write_whole
from lineament.errors import LineamentError
from lineament.models.hashes import common_hashes
from lineament_resources import RESOURCES

SHIPPED = RESOURCES / "recognition"


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise LineamentError(f"{path}: is missing, or is not a safetensors file.") from error


def write_tensors(path: Path, tensors: dict[str, Tensor]) -> None:
    write_whole(path, save({name: tensor.contiguous() for name, tensor in tensors.items()}))


def load_into(network: nn.Module, tensors: dict[str, Tensor], path: Path) -> None:
    try:
        network.load_state_dict(tensors)
    except RuntimeError as error:
        raise LineamentError(f"{path}: holds the weights of some other network.") from error


def hashes_with(*paths: Path) -> dict[str, str]:
    return common_hashes() | {path.name: file_sha256(path) for path in paths}
