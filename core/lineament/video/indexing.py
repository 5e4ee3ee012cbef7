"""Numbers a recording's frames in the order in which they are shown, as a rule without decoding them."""

from array import array
from collections.abc import Iterator
from itertools import islice

import av
import numpy as np
from av.video.stream import VideoStream

from lineament.arrays import Floats, Ints
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.video.index import UNKNOWN, Index
from lineament.video.stream import UNREADABLE, Numbered, Opener, decoded, open_stream, packets_of, video_streams

MAX_FILE_BYTES = 2**37
TRIAL_PACKETS = 24  # decoded, to see whether the file's timestamps give the true order
SHORTFALL_FRAMES = 4  # a whole file may end this much before its stated length
USUAL_RATE_HZ = 25
PTS, DTS, POSITION, KEY, HIDDEN = range(5)


def index_frames(opener: Opener, name: str, progress: Progress = SILENT) -> Index:
    with opener() as file:
        size_bytes = file.seek(0, 2)
    if not size_bytes:
        raise LineamentError(f"{name}: the file is empty.")
    if size_bytes > MAX_FILE_BYTES:
        raise LineamentError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**30} GiB for a recording.")

    def numbered(stream: VideoStream, activity: str) -> Iterator[Numbered]:
        for number, packet in enumerate(packets_of(stream)):
            if number % 256 == 0:
                progress.report(min((packet.pos or 0) / size_bytes, 1), activity)
            yield number, packet

    with open_stream(opener, name) as stream:
        table, last_packets = _survey(numbered(stream, "Counting the frames"))
        first_key = int(table[:, KEY].argmax()) if len(table) else 0
        with open_stream(opener, name) as again:
            tried = islice(enumerate(packets_of(again)), first_key, first_key + TRIAL_PACKETS)
            trial = [(int(p.pts or 0), p.interlaced_frame) for p in decoded(again, tried, set())]
            reorders = again.codec_context.has_b_frames
        timed = bool(len(table) and (table[:, PTS] != UNKNOWN).all())
        ticks = _unwrapped(table) if timed else np.arange(len(table))
        order = np.argsort(ticks, kind="stable")
        order = order[np.flatnonzero(order == first_key)[0] if len(order) else 0 :]
        order = order[(order >= first_key) & (table[order, HIDDEN] == 0)]
        shown = [number for number, _ in trial]
        in_file_order = (np.diff(order) > 0).all() and (not timed or "avi" in stream.container.format.name)
        if order[order < first_key + TRIAL_PACKETS].tolist() != shown or (reorders and in_file_order):
            with open_stream(opener, name) as again:
                every = islice(numbered(again, "Decoding, to number the frames"), first_key, None)
                order = np.array([picture.pts for picture in decoded(again, every, set())], np.int64)
        if not len(order):
            raise LineamentError(f"{name}: none of its frames can be decoded. Export the recording again.")
        if len(order) == 1 and stream.container.format.name.endswith(("_pipe", "mjpeg", "image2")):
            raise LineamentError(f"{name}: {UNREADABLE}")  # FFmpeg would patch up a picture that is damaged
        times_s = _times_s(stream, table, ticks, order, timed)
        stated_s = _stated_length_s(stream)
        step_s = float(np.diff(times_s)[-50:].max(initial=0.04))
        cut_short = bool(stated_s and times_s[-1] + (1 + SHORTFALL_FRAMES) * step_s < stated_s)
        last_is_broken = _last_is_broken(stream, last_packets)
        if last_is_broken or (cut_short and reorders):  # frames that belong before later ones may be missing
            last = order.tolist().index(order.max())
            order = order[: last if last_is_broken and order.max() == len(table) - 1 else last + 1]
        if not len(order):
            raise LineamentError(f"{name}: the file is cut short within its first frame. Copy it again.")
        return Index(
            packets=order,
            times_s=times_s[: len(order)],
            keys=_keys(table, order, first_key),
            size_px=(stream.width, stream.height),
            pixel_aspect=float(stream.sample_aspect_ratio or 0) or None,
            interlaced=any(interlaced for _, interlaced in trial),
            codec=stream.codec_context.name,
            timed=timed or bool((table[:, DTS] != UNKNOWN).all()),
            cut_short=cut_short or last_is_broken,
            stated_length_s=stated_s if cut_short else None,
            video_streams=len(video_streams(stream.container)),
        )


def _survey(packets: Iterator[Numbered]) -> tuple[Ints, list[Numbered]]:
    """A row for each packet, and the packets from the last key frame on, unless they are too many to decode now."""
    values, last = array("q"), []
    for number, packet in packets:
        pts, dts, key = packet.pts, packet.dts, packet.is_keyframe
        values.extend(
            (UNKNOWN if pts is None else pts, UNKNOWN if dts is None else dts, packet.pos or -1, key, packet.is_discard)
        )
        if key or len(last) > 1000:
            last = []
        if key or last:
            last.append((number, packet))
    return np.array(values, np.int64).reshape(-1, 5), last


def _last_is_broken(stream: VideoStream, last_packets: list[Numbered]) -> bool:
    failed: set[int] = set()
    if stream.container.format.name.startswith(("mov", "matroska", "avi")):  # these know each packet's length
        return bool(last_packets) and last_packets[-1][1].is_corrupt
    for _ in decoded(stream, last_packets, failed):
        pass
    return bool(last_packets) and last_packets[-1][0] in failed


def _unwrapped(table: Ints) -> Ints:
    """Timestamps that go on rising where a recorder's clock was set back, or two files were joined."""
    ticks = table[:, PTS].copy()
    keys = np.flatnonzero(table[1:, KEY]) + 1
    latest = np.maximum.reduceat(ticks, np.r_[0, keys])[:-1]
    step = max(int(np.median(np.diff(np.sort(ticks[:100])))), 1) if len(ticks) > 1 else 1
    jumps = np.zeros_like(ticks)
    jumps[keys] = np.where(ticks[keys] < latest, latest + step - ticks[keys], 0)
    return ticks + jumps.cumsum()


def _times_s(stream: VideoStream, table: Ints, ticks: Ints, order: Ints, timed: bool) -> Floats:
    tick_s = float(stream.time_base or 0)
    if not timed and (table[:, DTS] != UNKNOWN).all():
        ticks = table[:, DTS]
    elif not timed:
        tick_s = 1 / float(stream.guessed_rate or USUAL_RATE_HZ)
    rising = np.sort(ticks[order])
    return np.round((rising - rising[0]) * tick_s, 6)


def _stated_length_s(stream: VideoStream) -> float | None:
    """Of the video alone: sound may run on after it."""
    tick_s, container = float(stream.time_base or 0), stream.container
    if "avi" in container.format.name:  # FFmpeg scales a cut file's duration down, and leaves its count of frames
        return stream.frames * tick_s
    if stream.duration:
        return stream.duration * tick_s
    if tagged := stream.metadata.get("DURATION"):
        try:
            return sum(float(part) * 60**place for place, part in enumerate(reversed(tagged.split(":"))))
        except ValueError:
            return None
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else None  # type: ignore[attr-defined]


def _keys(table: Ints, order: Ints, first_key: int) -> Ints:
    frames = np.full(len(table), -1)
    frames[order] = np.arange(len(order))
    numbers = np.flatnonzero((table[:, KEY] > 0) & (frames > 0))
    numbers = np.r_[first_key, numbers[numbers > first_key]]
    stamps = np.where(table[numbers, PTS] == UNKNOWN, table[numbers, DTS], table[numbers, PTS])
    return np.c_[numbers, np.r_[0, frames[numbers[1:]]], table[numbers, POSITION], stamps]
