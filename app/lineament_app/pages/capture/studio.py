"""The running rig, its live fusion and its previews. It knows nothing of Qt."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.errors import LineamentError
from lineament.rgbd.frames import Frame
from lineament.rgbd.preview import preview
from lineament.rgbd.rig import Moment, Rig
from lineament.rgbd.sources.feeds import Source

if TYPE_CHECKING:
    from lineament.rgbd.live import Glimpse, LiveFusion

REFRAME_MM = 45.0  # a preview holds still until the head has moved this far, so that its movement shows


class Studio:
    """Serves one source. `start` and `close` may wait, so they are for workers."""

    def __init__(self) -> None:
        self.rig: Rig | None = None
        self.live: LiveFusion | None = None
        self.previews: dict[int, tuple[Rgb, Rgb]] = {}
        self._watched = True
        self._framed_mm: dict[int, Floats] = {}
        self._lock, self._closed = Lock(), False

    def start(self, open_source: Callable[[], Source]) -> None:
        from lineament.rgbd.live import LiveFusion

        source = open_source()
        with self._lock:
            if self._closed:
                source.release()
            else:
                rig = Rig(source, self._preview)
                self.live, self.rig = LiveFusion(rig), rig
                self.watch(self._watched)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self.rig and self.live:
                self.rig.close()
                self.live.close()

    def watch(self, watched: bool) -> None:
        """While nobody looks, the cameras are only drained and recorded."""
        self._watched = watched
        self.give_way(False)

    def give_way(self, to_other_work: bool) -> None:
        """The live head needs about a core, so it rests while the operator is busy with a capture."""
        if self.live:
            self.live.paused = to_other_work or not self._watched

    @property
    def glimpse(self) -> "Glimpse | None":
        return self.live.glimpse if self.live else None

    @property
    def moment(self) -> Moment | None:
        """What the previews show, unless the cameras are out of step. A replay keeps its last moment."""
        rig = self.rig
        return rig.moment if rig and (rig.skew_us is not None or rig.ended) else None

    def _preview(self, camera: int, frame: Frame) -> None:
        if not self._watched:
            return
        sighting = glimpse.sightings[camera] if (glimpse := self.glimpse) else None
        if sighting is None:
            self._framed_mm.pop(camera, None)
        elif np.linalg.norm(self._framed_mm.get(camera, 0) - sighting.centre_mm) > REFRAME_MM:
            self._framed_mm[camera] = sighting.centre_mm
        with suppress(LineamentError):  # one damaged picture must not stop the camera
            self.previews[camera] = preview(frame, self._framed_mm.get(camera))
