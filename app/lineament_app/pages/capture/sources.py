"""Opens each kind of source, on a worker."""

from collections.abc import Sequence
from pathlib import Path

from lineament.models.store import ensure_models
from lineament.progress import Progress
from lineament.rgbd.sources.feeds import Source
from lineament.rgbd.sources.files import open_files
from lineament.rgbd.sources.kinect import open_kinects


def kinects(progress: Progress) -> Source:
    ensure_models(progress)
    return open_kinects()


def virtual(person: int, yaws_deg: Sequence[float], progress: Progress) -> Source:
    from lineament.simulation.virtual_rig import virtual_rig

    return virtual_rig(person, yaws_deg, progress)


def files(paths: Sequence[Path], progress: Progress) -> Source:
    ensure_models(progress)
    return open_files(paths)
