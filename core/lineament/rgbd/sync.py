"""Pairs the frames of several cameras by their times, never by their count: frames drop and queue."""

from collections import deque
from collections.abc import Sequence

from lineament.rgbd.frames import Frame

KEPT_FRAMES = 8
SHARED_CLOCK_US = 100_000  # clocks that seem closer than this are one clock, seen through uneven delays
LAG_WINDOW = 300  # frames


class Synchroniser:
    """Not safe to share between threads."""

    def __init__(self, periods_us: Sequence[int]) -> None:
        self._tolerance_us = max(periods_us) / 2
        self._waiting = [deque[Frame](maxlen=KEPT_FRAMES) for _ in periods_us]
        self._lags_us = [deque[int](maxlen=LAG_WINDOW) for _ in periods_us]
        self._offsets_us = [0] * len(periods_us)
        self.skew_us = 0  # between the frames of the last moment

    def shared_time_us(self, camera: int, frame: Frame) -> int:
        """By the first camera's clock."""
        return frame.time_us + self._offsets_us[camera]

    def add(self, camera: int, frame: Frame, arrived_us: int) -> tuple[Frame, ...] | None:
        """Returns one frame of each camera, if this one completes a moment."""
        self._waiting[camera].append(frame)
        self._lags_us[camera].append(arrived_us - frame.time_us)
        if self._lags_us[0]:
            # The quickest delivery tells best how a camera's clock stands to the computer's.
            offset_us = min(self._lags_us[camera]) - min(self._lags_us[0])
            self._offsets_us[camera] = offset_us if abs(offset_us) > SHARED_CLOCK_US else 0
        if not all(self._waiting):
            return None
        now_us = self.shared_time_us(camera, frame)
        gaps_us = [
            min(((self.shared_time_us(other, each) - now_us, at) for at, each in enumerate(queue)), key=_size)
            for other, queue in enumerate(self._waiting)
        ]
        if max(map(_size, gaps_us)) > self._tolerance_us:
            return None
        self.skew_us = max(gaps_us)[0] - min(gaps_us)[0]
        taken = [
            [queue.popleft() for _ in range(at + 1)] for queue, (_, at) in zip(self._waiting, gaps_us, strict=True)
        ]
        return tuple(frames[-1] for frames in taken)


def _size(gap: tuple[int, int]) -> int:
    return abs(gap[0])
