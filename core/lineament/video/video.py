"""An open recording, which gives any frame exactly."""

import hashlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import BinaryIO

import av
import cv2
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import Interpolation, VideoReformatter
from av.video.stream import VideoStream

from lineament.base.arrays import Rgb
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.video.index import UNKNOWN, Index
from lineament.video.indexing import index_frames
from lineament.video.reading import Reading, usual_reading
from lineament.video.stream import Numbered, Opener, decoded, open_stream, packets_of

# The same pixels on every processor.
EXACTLY = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.BITEXACT | Interpolation.FULL_CHR_H_INT
KEPT_PIXELS = 48_000_000  # of the frames just passed, so that stepping back is quick
MOST_B_FRAMES = 16
NUMBER, FRAME, POSITION, TIMESTAMP = range(4)


@dataclass(frozen=True, eq=False)
class Frame:
    number: int  # from 0, in the order of showing
    time_s: float
    damaged: bool  # the decoder patched up this frame or one that it is built on, so some of it is invented
    picture: av.VideoFrame

    @cached_property
    def stored(self) -> Rgb:
        return self.picture.to_ndarray(format="rgb24", interpolation=EXACTLY, threads=1)

    @property
    def sha256(self) -> str:
        """Of the decoded frame as rows of 8-bit RGB, before a field is taken or the aspect is corrected."""
        return hashlib.sha256(self.stored.tobytes()).hexdigest()

    def pixels(self, reading: Reading) -> Rgb:
        return self._as_read(self.stored, reading)

    def quick_pixels(self, reading: Reading, converter: VideoReformatter) -> Rgb:
        """Colours may be out by a few levels: for searching, never for evidence."""
        stored = converter.reformat(self.picture, format="rgb24", threads=1).to_ndarray()
        return self._as_read(stored, reading)

    def _as_read(self, stored: Rgb, reading: Reading) -> Rgb:
        """Upright, with square pixels. Only ever stretched, so that no recorded detail is lost."""
        (height, width), aspect = stored.shape[:2], reading.pixel_aspect
        size_px = round(width * max(aspect, 1)), round(height / min(aspect, 1))
        pixels = stored if reading.field == "both" or height < 2 else stored[int(reading.field == "lower") :: 2]
        if pixels.shape[1::-1] != size_px:
            pixels = cv2.resize(pixels, size_px, interpolation=cv2.INTER_CUBIC)
        return np.ascontiguousarray(np.rot90(pixels, round(self.picture.rotation / 90)))


class Video:
    """Safe to call from any thread. Memory holds 16 bytes for each frame, and a few pictures."""

    def __init__(self, opener: Opener, name: str, index: Index) -> None:
        self.opener, self.name, self.index = opener, name, index
        self.reading = usual_reading(index)
        self._frame_of = np.full(index.packets.max() + 1, -1, np.int32)
        self._frame_of[index.packets] = np.arange(len(index))
        self._lock = Lock()
        self._running: Generator[Frame, None, None] | None = None
        self._passed: deque[Frame] = deque(maxlen=min(max(KEPT_PIXELS // int(np.prod(index.size_px)), 2), 64))

    @classmethod
    def open(cls, path: Path, progress: Progress = SILENT) -> "Video":
        def opener() -> BinaryIO:
            return path.open("rb")

        try:
            return cls(opener, path.name, index_frames(opener, path.name, progress))
        except OSError as error:
            raise LineamentError(f"{path}: cannot be read: {error.strerror}.") from error

    def close(self) -> None:
        with self._lock:
            self._stop()

    def __len__(self) -> int:
        return len(self.index)

    def frame(self, number: int) -> Frame:
        if not 0 <= number < len(self):
            raise LineamentError(f"{self.name}: there is no frame {number}; they run from 0 to {len(self) - 1}.")
        with self._lock:
            if not any(frame.number == number for frame in self._passed):
                reached = self._passed[-1].number if self._passed else -1
                stepping_back = bool(self._passed) and 0 < self._passed[0].number - number <= 2
                if not (self._running and self.index.keys[self._key_for(number), FRAME] - 1 <= reached < number):
                    self._stop()
                    self._running = self.frames(
                        max(number - (self._passed.maxlen or 1) + 1, 0) if stepping_back else number
                    )
                for frame in self._running or ():
                    self._passed.append(frame)
                    if frame.number >= number:
                        break
            for frame in self._passed:
                if frame.number == number:
                    return Frame(frame.number, frame.time_s, frame.damaged, frame.picture)  # lets go of its RGB
        raise LineamentError(f"{self.name}: frame {number} is damaged, and cannot be decoded.")

    def frames(self, start: int = 0) -> Generator[Frame, None, None]:
        """From `start` on, leaving out any that cannot be decoded."""
        failed: set[int] = set()
        for from_key in True, False:
            with open_stream(self.opener, self.name) as stream:
                key = self._key_for(start)
                if packets := self._seek(stream, key) if from_key and key else enumerate(packets_of(stream)):
                    wanted = self._needed(stream, packets, int(self.index.keys[key, NUMBER]), start)
                    for picture in _after_their_sources(decoded(stream, wanted, failed)):
                        packet = picture.pts or 0
                        if packet < len(self._frame_of) and (number := int(self._frame_of[packet])) >= start:
                            since = self.index.keys[self._key_for(number), NUMBER]
                            damaged = any(since <= bad <= packet for bad in failed)
                            yield Frame(number, float(self.index.times_s[number]), damaged, picture)
                    return

    def _stop(self) -> None:
        if self._running:
            self._running.close()
        self._running = None
        self._passed.clear()

    def _key_for(self, number: int) -> int:
        return int(np.searchsorted(self.index.keys[:, FRAME], number, "right")) - 1

    def _seek(self, stream: VideoStream, key: int) -> Iterator[Numbered] | None:
        """The packets from this key frame or an earlier one. Where a seek lands is checked by its place in the file."""
        keys = self.index.keys
        for aim in key, key - 1, max(key - 4, 0):
            with suppress(av.FFmpegError):
                if keys[aim, TIMESTAMP] == UNKNOWN:
                    return None
                stream.container.seek(int(keys[aim, TIMESTAMP]), stream=stream)  # type: ignore[attr-defined]
                packets = packets_of(stream)
                landed = next((packet for packet in packets if packet.is_keyframe), None)
                rows = np.flatnonzero(keys[:, POSITION] == landed.pos).tolist() if landed and landed.pos else []
                if landed and len(rows) == 1 and rows[0] <= key:
                    return enumerate(chain([landed], packets), int(keys[rows[0], NUMBER]))
        return None

    def _needed(self, stream: VideoStream, packets: Iterator[Numbered], first: int, start: int) -> Iterator[Numbered]:
        """On the way to `start`, the decoder passes over frames that no other is built on."""
        for number, packet in packets:
            if number >= len(self._frame_of):
                return
            if number >= first:
                stream.codec_context.skip_frame = "NONREF" if 0 <= self._frame_of[number] < start else "DEFAULT"
                yield number, packet


def _after_their_sources(pictures: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Holds B frames back until the later frame that they are built on is out, and so known to be sound or not."""
    held: list[av.VideoFrame] = []
    for picture in pictures:
        held.append(picture)
        if picture.pict_type != PictureType.B or len(held) > MOST_B_FRAMES:
            yield from held
            held = []
    yield from held


def open_video(path: Path, progress: Progress = SILENT) -> closing[Video]:
    return closing(Video.open(path, progress))
