"""Forensic facial comparison. `compare` and `reconstruct` load on first use, so that importing this is quick."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lineament.base.version import __version__
from lineament.errors import LineamentError

if TYPE_CHECKING:
    from lineament.casework.files import compare
    from lineament.reconstruction.methods import reconstruct

__all__ = ["LineamentError", "__version__", "compare", "reconstruct"]

# Torch's threads otherwise spin while they wait, which makes a comparison four times as slow on a busy computer.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

_HOMES = {"compare": "lineament.casework.files", "reconstruct": "lineament.reconstruction.methods"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lineament' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
