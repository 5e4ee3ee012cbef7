"""Lets a long training run carry on where it was interrupted."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import torch

from lineament.base.files import write_whole
from lineament.progress import Progress

STEPS_BETWEEN_CHECKPOINTS = 250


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


def steps_with_checkpoints(
    path: Path, parts: dict[str, Any], steps: int, progress: Progress, activity: str
) -> Iterator[int]:
    """The numbers of the steps that are still to do. The parts are saved now and then, and after the last."""
    for step in range(resume(path, parts).get("step", 0), steps):
        progress.report(step / steps, activity)
        yield step
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            save_checkpoint(path, parts, step=step + 1)
