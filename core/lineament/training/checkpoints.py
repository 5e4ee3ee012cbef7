"""Lets a long training run carry on where it was interrupted."""

from io import BytesIO
from pathlib import Path
from typing import Any

import torch

from lineament.files import write_whole


def save_checkpoint(path: Path, parts: dict[str, Any], **state: Any) -> None:
    """`parts` are networks and optimisers; `state` is plain numbers and tensors."""
    content = BytesIO()
    torch.save({"parts": {name: part.state_dict() for name, part in parts.items()}, "state": state}, content)
    write_whole(path, content.getvalue())


def resume(path: Path, parts: dict[str, Any]) -> dict[str, Any]:
    """Restores the parts and returns the state, which is empty on a first run."""
    if not path.exists():
        return {}
    saved = torch.load(path, weights_only=True)
    for name, part in parts.items():
        part.load_state_dict(saved["parts"][name])
    return dict(saved["state"])
