"""Fetches a recording's frames on a worker. While one is on its way, only the latest wish is kept."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from lineament.base.arrays import Rgb
from lineament.video.reading import Reading
from lineament_app.jobs import Jobs, Lane

if TYPE_CHECKING:
    from lineament.video.video import Video

TICK_MS = 15
LONGEST_WAIT_S = 1.0  # playing passes over the gaps that a motion-triggered recorder leaves


@dataclass(frozen=True, eq=False)
class Shown:
    number: int
    reading: Reading
    pixels: Rgb | None  # None: it cannot be decoded
    damaged: bool


class Player(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs, video: "Video", reading: Reading) -> None:
        super().__init__(parent)
        self.video, self.reading, self.wanted = video, reading, 0
        self.shown: Shown | None = None
        self._jobs, self._fetching, self._closed = jobs, False, False
        self._clock = QTimer(self, interval=TICK_MS)
        self._clock.timeout.connect(self._advance)
        self._ticked_s = self._time_s = 0.0
        self._fetch()

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def go_to(self, number: int) -> None:
        self._clock.stop()
        self._want(number)

    def step(self, frames: int) -> None:
        self.go_to(self.wanted + frames)

    def read_as(self, reading: Reading) -> None:
        self.reading = reading
        self._want(self.wanted)

    def play_or_pause(self) -> None:
        if self.playing:
            self.go_to(self.shown.number if self.shown else 0)
            return
        start = self.wanted if self.wanted < len(self.video) - 1 else 0
        self._ticked_s, self._time_s = time.monotonic(), float(self.video.index.times_s[start])
        self._clock.start()
        self._want(start)

    def close(self) -> None:
        self._closed = True
        self._clock.stop()
        video = self.video
        self._jobs.start(Lane.FRAMES, lambda _: video.close())
        self.deleteLater()

    def _advance(self) -> None:
        times_s, now_s = self.video.index.times_s, time.monotonic()
        if self.wanted == len(times_s) - 1:
            self.go_to(self.wanted)
            return
        self._time_s = max(self._time_s + now_s - self._ticked_s, times_s[self.wanted + 1] - LONGEST_WAIT_S)
        self._ticked_s = now_s
        if (due := int(np.searchsorted(times_s, self._time_s, "right")) - 1) != self.wanted:
            self._want(due)

    def _want(self, number: int) -> None:
        self.wanted = min(max(number, 0), len(self.video) - 1)
        self._fetch()
        self.changed.emit()

    def _fetch(self) -> None:
        video, number, reading = self.video, self.wanted, self.reading
        if (
            self._fetching
            or self._closed
            or (self.shown and (self.shown.number, self.shown.reading) == (number, reading))
        ):
            return

        def decode(_: object) -> Shown:
            frame = video.frame(number)
            return Shown(number, reading, frame.pixels(reading), frame.damaged)

        self._fetching = True
        failed = Shown(number, reading, None, True)
        self._jobs.start(Lane.FRAMES, decode, self._arrive, failed=lambda _: self._arrive(failed), owner=self)

    def _arrive(self, shown: Shown) -> None:
        self.shown, self._fetching = shown, False
        self._fetch()
        if not self._closed:
            self.changed.emit()
