"""Opens whatever views the user names: folders of views, CurtinFaces shots and recordings."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from threading import Event

from lineament.errors import LineamentError
from lineament.rgbd.frames import Frame
from lineament.rgbd.sources.feeds import MOST_CAMERAS, Feed, Source, paced
from lineament.rgbd.sources.stills import LAYOUT, read_curtin, read_folder

STILL_PERIOD_US = 200_000


def read_views(paths: Sequence[Path], at_seconds: float = 0.0) -> list[Frame]:
    """One frame of each. From recordings, those of one moment."""
    stills, recordings = _sorted_out(paths)
    if not 0 <= at_seconds < 1e9:
        raise LineamentError(f"{at_seconds} s is not a time in a recording.")
    if not recordings:
        return stills
    from lineament.rgbd.sources.recording import frames_at, read_recording

    return frames_at([read_recording(path) for path in recordings], at_seconds) + stills


def open_files(paths: Sequence[Path]) -> Source:
    """Recordings play once. Still views repeat, as if the person sat quite still."""
    stills, recordings = _sorted_out(paths)
    if stills and recordings:
        raise LineamentError(f"{recordings[0]}: a recording cannot be replayed together with still views.")
    if recordings:
        from lineament.rgbd.sources.recording import read_recording, replay

        return replay([read_recording(path) for path in recordings])
    began_s = time.monotonic()

    def repeat(frame: Frame, stop: Event) -> Iterator[Frame]:
        return paced((replace(frame, time_us=time_us) for time_us in count(0, STILL_PERIOD_US)), 0, began_s, stop)

    feeds = tuple(Feed(frame.sensor, partial(repeat, frame), period_us=STILL_PERIOD_US) for frame in stills)
    return Source(f"Still views from {paths[0].resolve().parent.name}", feeds)


def _sorted_out(paths: Sequence[Path]) -> tuple[list[Frame], list[Path]]:
    named = [each for path in paths for each in _views_in(path) or [path]]
    if not 1 <= len(named) <= MOST_CAMERAS:
        raise LineamentError(f"A head is fused from 1 to {MOST_CAMERAS} views; {len(named)} were given.")
    stills, recordings = [], []
    for at, path in enumerate(named):
        if not path.exists():
            raise LineamentError(f"{path}: no such file or folder.")
        if any(map(path.samefile, named[:at])):
            raise LineamentError(f"{path}: is given twice.")
        if path.is_dir():
            stills.append(read_folder(path))
        elif path.suffix.lower() == ".mat":
            stills.append(read_curtin(path))
        elif path.suffix.lower() == ".mkv":
            recordings.append(path)
        else:
            raise LineamentError(f"{path}: not a view, a recording (.mkv) or a CurtinFaces shot (.mat). {LAYOUT}")
    return stills, recordings


def _views_in(path: Path) -> list[Path]:
    """A rig's folder holds one recording, or one folder with a view, for each camera."""
    inside = sorted(path.iterdir()) if path.is_dir() and not (path / "depth.png").exists() else []
    return [each for each in inside if each.suffix.lower() == ".mkv" or (each / "depth.png").exists()]
