"""The protocols of a validation, and how they train."""

from dataclasses import dataclass
from pathlib import Path

PROTOCOLS = {
    "installed": "As installed (trains nothing)",
    "intra-setting": "Intra-setting",
    "cross-setting": "Cross-setting",
    "cross-dataset": "Cross-dataset",
}


@dataclass(frozen=True)
class TrainingOptions:
    """The defaults are section 4.2 of La Cava et al. 2025."""

    comparisons: int = 128  # in a batch, half of them mated
    epochs: int = 256
    patience: int = 5
    rate: float = 0.001
    pretrain: Path | None = None  # a folder of people, such as LFW, for a Siamese network to learn from first
    by_camera: bool = True  # whether a setting is one camera at one distance, or every camera at that distance
