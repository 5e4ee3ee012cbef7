"""The one interface of every source."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from threading import Event

from lineament.rgbd.frames import Frame, Sensor

MASTER, SUBORDINATE, STANDALONE = "master", "subordinate", "standalone"
MOST_CAMERAS = 12


@dataclass(frozen=True, eq=False)
class Feed:
    """One camera. `frames` runs on a thread of its own, at the camera's pace, until the event is set."""

    sensor: Sensor
    frames: Callable[[Event], Iterator[Frame]]
    role: str = STANDALONE
    period_us: int = 33_333
    start_us: int | None = None  # a replay's beginning by this camera's clock, which then need not be inferred


@dataclass(frozen=True, eq=False)
class Source:
    """Some cameras that film together: real, recorded or simulated."""

    title: str
    feeds: tuple[Feed, ...]
    live: bool = False  # what is live can be recorded
    release: Callable[[], object] = lambda: None  # call once, when every feed has ended

    @property
    def simulated(self) -> bool:
        return any(feed.sensor.simulated for feed in self.feeds)


def paced(frames: Iterable[Frame], first_us: int, start_s: float, stop: Event) -> Iterator[Frame]:
    """Holds each frame back until its time, where `first_us` falls at `start_s` of the monotonic clock."""
    for frame in frames:
        if stop.wait(max(start_s + (frame.time_us - first_us) / 1e6 - time.monotonic(), 0)):
            return
        yield frame
