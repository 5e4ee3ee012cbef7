"""Runs a source: a thread for each camera drains it, and only the newest frames are kept."""

import re
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from queue import Queue
from threading import Condition, Event, Thread
from typing import TYPE_CHECKING, Self

from lineament.errors import LineamentError, message_of
from lineament.rgbd.frames import Frame
from lineament.rgbd.sources.feeds import Feed, Source
from lineament.rgbd.sync import Synchroniser

if TYPE_CHECKING:
    from lineament.rgbd.sources.recording import Recorder

RATE_WINDOW = 60  # frames
STALE_S = 1.0
RECORDING_QUEUE = 180  # frames, about 200 MB: a disk that falls further behind ends the recording

Moment = tuple[Frame, ...]


@dataclass(eq=False)
class CameraState:
    """What one camera's thread has delivered so far."""

    feed: Feed
    frame: Frame | None = None  # the newest
    dropped: int = 0
    ended: bool = False
    fault: str = ""
    arrivals_s: deque[float] = field(default_factory=lambda: deque(maxlen=RATE_WINDOW))

    @property
    def rate_hz(self) -> float:
        return rate_hz(self.arrivals_s)


def rate_hz(arrivals_s: deque[float]) -> float:
    times_s = list(arrivals_s)
    if len(times_s) < 2 or time.monotonic() - times_s[-1] > STALE_S:
        return 0.0
    return (len(times_s) - 1) / max(times_s[-1] - times_s[0], 1e-3)


class Rig:
    """Safe to read from any thread. A camera that fails leaves the others running, and the last moment in place."""

    def __init__(self, source: Source, on_frame: Callable[[int, Frame], object] = lambda camera, frame: None) -> None:
        """`on_frame` runs on the camera's thread, so it must be quicker than the camera."""
        self._on_frame = on_frame
        self.source, self.cameras = source, [CameraState(feed) for feed in source.feeds]
        self.moment: Moment | None = None
        self.recording_fault = ""
        self._moment_s = 0.0
        self._synchroniser = Synchroniser([feed.period_us for feed in source.feeds])
        self._changed, self._stop = Condition(), Event()
        self._to_record: Queue[tuple[int, Frame, int] | None] | None = None
        self._writer: Thread | None = None
        self._threads = [
            Thread(target=self._drain, args=(at,), name="lineament-camera") for at in range(len(source.feeds))
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def ended(self) -> bool:
        return all(camera.ended for camera in self.cameras)

    @property
    def skew_us(self) -> int | None:
        """Between the cameras at the newest moment; None while they are out of step."""
        return self._synchroniser.skew_us if time.monotonic() - self._moment_s < STALE_S else None

    @property
    def recording(self) -> bool:
        return self._to_record is not None

    def next_moment(self, after: Moment | None, timeout_s: float) -> Moment | None:
        with self._changed:
            self._changed.wait_for(lambda: self.moment is not after or self._stop.is_set(), timeout_s)
            return None if self.moment is after else self.moment

    def start_recording(self, folder: Path) -> None:
        """Into a new folder, one file for each camera."""
        from lineament.rgbd.sources.recording import Recorder

        if self._stop.is_set():
            raise LineamentError("The cameras have stopped, so there is nothing to record.")
        self.stop_recording()
        try:
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise LineamentError(f"{folder}: cannot be created: {error.strerror}.") from error
        names = [re.sub(r"[^\w-]", "_", feed.sensor.serial) for feed in self.source.feeds]
        recorders = [
            Recorder(folder / f"{name}.mkv", feed) for name, feed in zip(names, self.source.feeds, strict=True)
        ]
        self.recording_fault, self._to_record = "", Queue()
        self._writer = Thread(target=self._write, args=(self._to_record, recorders), name="lineament-recorder")
        self._writer.start()

    def stop_recording(self) -> None:
        """Returns once every frame is on the disk."""
        self._end_recording("")
        if self._writer:
            self._writer.join()

    def close(self) -> None:
        with self._changed:
            if self._stop.is_set():
                return
            self._stop.set()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()
        self.stop_recording()
        self.source.release()

    def _drain(self, at: int) -> None:
        camera = self.cameras[at]
        try:
            for frame in camera.feed.frames(self._stop):
                now_s = time.monotonic()
                if camera.frame:
                    camera.dropped += max(round((frame.time_us - camera.frame.time_us) / camera.feed.period_us) - 1, 0)
                camera.frame = frame
                camera.arrivals_s.append(now_s)
                start_us = camera.feed.start_us
                arrived_us = int(now_s * 1e6) if start_us is None else frame.time_us - start_us
                with self._changed:
                    if moment := self._synchroniser.add(at, frame, arrived_us):
                        self.moment, self._moment_s = moment, now_s
                        self._changed.notify_all()
                    if self._to_record and self._to_record.qsize() > RECORDING_QUEUE:
                        self._end_recording("Recording stopped: the disk is too slow. What was written is kept.")
                    if self._to_record:
                        self._to_record.put((at, frame, self._synchroniser.shared_time_us(at, frame)))
                self._on_frame(at, frame)
        except Exception as error:
            camera.fault = message_of(error, f"Camera {camera.feed.sensor.serial}")
        finally:
            camera.ended = True

    def _end_recording(self, fault: str) -> None:
        with self._changed:
            queue, self._to_record = self._to_record, None
            self.recording_fault = self.recording_fault or fault
            if queue:
                queue.put(None)

    def _write(self, queue: "Queue[tuple[int, Frame, int] | None]", recorders: "list[Recorder]") -> None:
        try:
            for at, frame, time_us in iter(queue.get, None):
                recorders[at].write(frame, time_us)
        except Exception as error:
            self._end_recording(message_of(error, "The recording"))
        for recorder in recorders:
            try:
                recorder.close()
            except LineamentError as error:
                self.recording_fault = self.recording_fault or str(error)
