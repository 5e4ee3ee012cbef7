"""Reads and writes Azure Kinect recordings (.mkv, one for each camera) without the SDK."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import av
import numpy as np
import simplejpeg

from lineament.errors import LineamentError
from lineament.rgbd.frames import Frame, Sensor
from lineament.rgbd.sources.factory import DEPTH_MODES, kinect_sensor
from lineament.rgbd.sources.feeds import STANDALONE, SUBORDINATE, Feed, Source, paced

MICROSECOND = Fraction(1, 1_000_000)
DEPTH_MODE_NAMES = dict(
    zip(DEPTH_MODES, ("NFOV_2X2BINNED", "NFOV_UNBINNED", "WFOV_2X2BINNED", "WFOV_UNBINNED"), strict=True)
)
SIMULATED_TAG = "LINEAMENT_SIMULATED"


@dataclass(frozen=True)
class Recording:
    path: Path
    sensor: Sensor
    role: str
    period_us: int
    offset_us: int  # from the file's clock to the device's, less the configured delay
    depth_delay_us: int

    def frames(self, from_us: int | None = None) -> Iterator[Frame]:
        """Those with both colour and depth. A file that was cut short gives the frames that it holds."""
        with _opened(self.path) as container:
            colour, depth = _tracks(self.path, container)
            if from_us is not None:
                container.seek(max(from_us - self.offset_us - 500_000, 0))
            shape, waiting = (depth.codec_context.height, depth.codec_context.width), {}
            for packet in container.demux(colour, depth):
                is_depth = packet.stream is depth
                if packet.pts is None or packet.is_corrupt or (is_depth and packet.size != 2 * shape[0] * shape[1]):
                    continue
                time_us = int(packet.pts * packet.time_base / MICROSECOND) - is_depth * self.depth_delay_us
                waiting[is_depth] = time_us + self.offset_us, packet
                if len(waiting) == 2 and abs(waiting[True][0] - waiting[False][0]) < self.period_us / 2:
                    (time_us, picture), (_, ranges) = waiting.pop(False), waiting.pop(True)
                    if from_us is None or time_us >= from_us:
                        depth_mm = np.frombuffer(ranges, ">u2").reshape(shape).astype(np.uint16)
                        yield Frame(self.sensor, depth_mm, _jpeg(picture), time_us)

    def first_frame(self, from_us: int | None = None) -> Frame:
        with closing(self.frames(from_us)) as frames:  # type: ignore[type-var]
            if frame := next(frames, None):
                return frame
        lateness = " so late" if from_us else ""
        raise LineamentError(f"{self.path}: holds no frame with both colour and depth{lateness}.")


def read_recording(path: Path) -> Recording:
    with _opened(path) as container:
        colour, depth = _tracks(path, container)
        tags = {name.upper(): value for name, value in container.metadata.items()}
        attached = [each.data for each in container.streams.attachments if each.name == "calibration.json"]
        if not attached:
            raise LineamentError(f"{path}: holds no calibration.json, so its depth cannot be placed.")
        sensor = kinect_sensor(
            tags.get("K4A_DEVICE_SERIAL_NUMBER", path.stem),
            attached[0].rstrip(b"\0").decode(errors="replace"),
            (depth.codec_context.width, depth.codec_context.height),
            (colour.codec_context.width, colour.codec_context.height),
            SIMULATED_TAG in tags,
        )
        start_us, delay_us, depth_delay_us = (
            int(tags.get(f"K4A_{name}_NS", 0)) // 1000 for name in ("START_OFFSET", "SUBORDINATE_DELAY", "DEPTH_DELAY")
        )
        period_us = round(1e6 / float(depth.average_rate or 30))
        role = tags.get("K4A_WIRED_SYNC_MODE", STANDALONE).lower()
        return Recording(path, sensor, role, period_us, start_us - delay_us, depth_delay_us)


def frames_at(recordings: Sequence[Recording], seconds: float = 0.0) -> list[Frame]:
    """The first moment that all of them show, from this long after they have all begun."""
    shifts_us = _starts_us(recordings)
    from_us = round(seconds * 1e6)
    while True:
        frames = [
            each.first_frame(shift + from_us - each.period_us // 2)
            for each, shift in zip(recordings, shifts_us, strict=True)
        ]
        times_us = [frame.time_us - shift for frame, shift in zip(frames, shifts_us, strict=True)]
        if max(times_us) - min(times_us) < max(each.period_us for each in recordings) * 0.75:
            return frames
        from_us = max(times_us)


def replay(recordings: Sequence[Recording]) -> Source:
    starts_us, began_s = _starts_us(recordings), time.monotonic()

    def play(recording: Recording, start_us: int, stop: Event) -> Iterator[Frame]:
        return paced(recording.frames(start_us - recording.period_us // 2), start_us, began_s, stop)

    feeds = [
        Feed(each.sensor, partial(play, each, start_us), each.role, each.period_us, start_us)
        for each, start_us in zip(recordings, starts_us, strict=True)
    ]
    return Source(f"Replay of {', '.join(each.path.name for each in recordings)}", tuple(feeds))


def _starts_us(recordings: Sequence[Recording]) -> list[int]:
    """Where each begins. Cabled devices share a clock, so theirs is the moment when the last one began."""
    firsts_us = [recording.first_frame().time_us for recording in recordings]
    cabled = all(recording.role != STANDALONE for recording in recordings)
    return [max(firsts_us)] * len(firsts_us) if cabled else firsts_us


class Recorder:
    """Writes one camera's frames as they are, in the layout of Microsoft's recorder."""

    def __init__(self, path: Path, feed: Feed) -> None:
        sensor, rate = feed.sensor, round(1e6 / feed.period_us)
        self.path, self._last_us, self._start_us = path, -1, -1
        try:
            path.touch(0o600, exist_ok=False)
        except OSError as error:
            raise LineamentError(f"{path}: cannot be created: {error.strerror}.") from error
        # Short clusters, flushed at once: a crash or a full disk costs only the last moment.
        options = {"allow_raw_vfw": "1", "cluster_time_limit": "30", "flush_packets": "1", "write_crc32": "0"}
        self._container: Any = av.open(f"file:{path}", "w", "matroska", container_options=options)
        self._container.metadata.update(K4A_DEVICE_SERIAL_NUMBER=sensor.serial, K4A_WIRED_SYNC_MODE=feed.role.upper())
        if feed.role == SUBORDINATE:
            self._container.metadata["K4A_SUBORDINATE_DELAY_NS"] = "0"  # a frame's time is already less its delay
        if sensor.simulated:
            self._container.metadata[SIMULATED_TAG] = "1"
        self._tracks = []
        for title, codec, form, lens, mode in (
            ("COLOR", "mjpeg", "yuvj422p", sensor.colour, f"MJPG_{sensor.colour.height}P"),
            ("DEPTH", "rawvideo", "gray16be", sensor.depth, DEPTH_MODE_NAMES[sensor.depth.width, sensor.depth.height]),
        ):
            track = self._container.add_stream(codec, rate, width=lens.width, height=lens.height, pix_fmt=form)
            track.metadata.update({"title": title, f"K4A_{title}_MODE": mode})
            self._tracks.append(track)
        self._tracks[1].codec_context.codec_tag = "b16g"
        self._container.add_attachment(
            "calibration.json", "application/octet-stream", sensor.factory_calibration.encode()
        )

    def write(self, frame: Frame, time_us: int) -> None:
        """`time_us` is by the clock that the rig's cameras share."""
        if self._start_us < 0:
            self._start_us = max(time_us, 0)
            self._container.metadata["K4A_START_OFFSET_NS"] = str(self._start_us * 1000)
        self._last_us = max(time_us - self._start_us, self._last_us + 1000)
        with self._explained():
            for track, content in zip(
                self._tracks, (frame.colour, frame.depth_mm.astype(">u2").tobytes()), strict=True
            ):
                packet = av.Packet(content)
                packet.stream, packet.time_base, packet.is_keyframe = track, MICROSECOND, True
                packet.pts = packet.dts = self._last_us
                self._container.mux(packet)

    def close(self) -> None:
        with self._explained():
            self._container.close()
        if self._start_us < 0:
            self.path.unlink()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError) as error:
            raise LineamentError(
                f"{self.path}: recording stopped: {error.strerror}. What was written is kept."
            ) from error


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with av.open(f"file:{path}", format="matroska") as container:
            yield container
    except (av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise LineamentError(f"{path}: not a readable Azure Kinect recording: {cause}.") from error


def _tracks(path: Path, container: Any) -> tuple[Any, Any]:
    """Colour and depth. Either the title or a tag names a track, by the recorder's version."""
    tracks = []
    for name in ("COLOR", "DEPTH"):
        found = [
            t for t in container.streams.video if t.metadata.get("title") == name or f"K4A_{name}_MODE" in t.metadata
        ]
        if not found:
            raise LineamentError(f"{path}: has no {name} track. Record with both cameras of an Azure Kinect on.")
        if found[0].codec_context is None:
            raise ValueError(f"its {name} track is in an unknown form")
        tracks.append(found[0])
    return tracks[0], tracks[1]


def _jpeg(packet: Any) -> bytes:
    """The recorder can also keep colour uncompressed."""
    if packet.stream.codec_context.name == "mjpeg":
        return bytes(packet)
    return simplejpeg.encode_jpeg(packet.decode()[0].to_ndarray(format="rgb24"), 98)
