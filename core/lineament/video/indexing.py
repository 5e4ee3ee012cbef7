"""Numbers a recording's frames in the order in which they are shown, as a rule without decoding them."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import av
import numpy as np
from av.video.stream import VideoStream

from lineament.base.arrays import Floats, Ints
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.video.index import UNKNOWN, Index
from lineament.video.stream import UNREADABLE, Numbered, Opener, decoded, open_stream, packets_of, video_streams

MAX_FILE_BYTES = 2**37
TRIAL_PACKETS = 24  # decoded, to see whether the file's timestamps give the true order
MOST_LAST_PACKETS = 1000  # decoded, to see whether the last is whole
SHORTFALL_FRAMES = 4  # a whole file may end this much before its stated length
USUAL_RATE_HZ = 25
FRAMED = ("mov", "matroska", "avi", "flv", "asf")  # these containers state their own length and each packet's
PICTURES = ("_pipe", "mjpeg", "image2")


@dataclass(frozen=True, eq=False)
class Survey:
    """Each array has a value for each packet, in the file's order."""

    shown_ticks: Ints
    decoded_ticks: Ints
    lengths_ticks: Ints
    positions: Ints
    keys: Ints
    hidden: Ints  # cut out by an edit list
    last_packets: list[Numbered]  # from the last key frame on

    @property
    def timed(self) -> bool:
        return bool((self.shown_ticks != UNKNOWN).all())

    @property
    def first_key(self) -> int:
        return int(self.keys.argmax())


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

    def decode(start: int, end: int | None) -> Iterator[av.VideoFrame]:
        with open_stream(opener, name) as again:
            yield from decoded(again, islice(numbered(again, "Decoding, to number the frames"), start, end), set())

    with open_stream(opener, name) as stream:
        survey, container = _survey(numbered(stream, "Counting the frames")), stream.container.format.name
        order = _order(survey, stream, decode) if len(survey.keys) else survey.keys
        if container.endswith(PICTURES) and len(order) <= 1:  # FFmpeg would patch up a picture that is damaged
            raise LineamentError(f"{name}: {UNREADABLE}")
        if not len(order):
            raise LineamentError(f"{name}: none of its frames can be decoded. Export it again.")
        times_s = _times_s(survey, stream, order)
        stated_s, broken = _length_missed_s(survey, stream, order, times_s), _last_is_broken(survey, stream)
        if broken or (stated_s and stream.codec_context.has_b_frames):  # frames before later ones may be missing
            last = int(order.argmax())
            order = order[: last if broken and order[last] == len(survey.keys) - 1 else last + 1]
        if not len(order):
            raise LineamentError(f"{name}: the file is cut short within its first frame. Copy it again.")
        return Index(
            packets=order,
            times_s=times_s[: len(order)],
            keys=_keys(survey, order),
            size_px=(stream.codec_context.width, stream.codec_context.height),
            pixel_aspect=float(stream.sample_aspect_ratio or 0) or None,
            interlaced=any(picture.interlaced_frame for picture in decode(survey.first_key, survey.first_key + 2)),
            codec=stream.codec_context.name,
            timed=survey.timed or bool((survey.decoded_ticks != UNKNOWN).all()),
            cut_short=bool(stated_s or broken),
            stated_length_s=stated_s,
            video_streams=len(video_streams(stream.container)),
            lost_at_start=int((survey.hidden[: survey.first_key] == 0).sum()),
        )


def _survey(packets: Iterator[Numbered]) -> Survey:
    values, last = array("q"), list[Numbered]()
    for number, packet in packets:
        pts, dts, key = packet.pts, packet.dts, packet.is_keyframe
        ticks = UNKNOWN if pts is None else pts, UNKNOWN if dts is None else dts, packet.duration or 0
        values.extend((*ticks, packet.pos or -1, key, packet.is_discard))
        if key or len(last) > MOST_LAST_PACKETS:
            last = []
        if key or last:
            last.append((number, packet))
    shown, decoded_ticks, lengths, positions, keys, hidden = np.array(values, np.int64).reshape(-1, 6).T
    return Survey(shown, decoded_ticks, lengths, positions, keys, hidden, last)


def _order(survey: Survey, stream: VideoStream, decode: Callable[[int, int | None], Iterator[av.VideoFrame]]) -> Ints:
    """The packets that hold frames, as they are shown. If the timestamps cannot be trusted, the decoder says."""
    first = survey.first_key
    order = np.argsort(_rising_ticks(survey), kind="stable") if survey.timed else np.arange(len(survey.keys))
    order = order[np.argmax(order == first) :]
    order = order[(order >= first) & (survey.hidden[order] == 0)]
    trial = [picture.pts for picture in decode(first, first + TRIAL_PACKETS)]
    # AVI and raw streams have no times of showing, and B frames may begin only after the trial.
    unordered = (not survey.timed or stream.container.format.name == "avi") and (np.diff(order) > 0).all()
    if order[order < first + TRIAL_PACKETS].tolist() != trial or (unordered and stream.codec_context.has_b_frames):
        return np.array([picture.pts for picture in decode(first, None)], np.int64)
    return order


def _rising_ticks(survey: Survey) -> Ints:
    """Times of showing that go on rising where a recorder's clock was set back, or two files were joined."""
    ticks, keys = survey.shown_ticks, np.flatnonzero(survey.keys[1:]) + 1
    latest = np.maximum.reduceat(ticks, np.r_[0, keys])[:-1]
    step = max(int(np.median(np.diff(np.sort(ticks[:100])))), 1) if len(ticks) > 1 else 1
    jumps = np.zeros_like(ticks)
    jumps[keys] = np.where(ticks[keys] < latest, latest + step - ticks[keys], 0)
    return ticks + jumps.cumsum()


def _times_s(survey: Survey, stream: VideoStream, order: Ints) -> Floats:
    tick_s, ticks = float(stream.time_base or 0), _rising_ticks(survey) if survey.timed else survey.decoded_ticks
    if (ticks == UNKNOWN).any():
        tick_s, ticks = 1 / float(stream.guessed_rate or USUAL_RATE_HZ), np.arange(len(ticks))
    rising = np.sort(ticks[order])
    return np.round((rising - rising[0]) * tick_s, 6)


def _length_missed_s(survey: Survey, stream: VideoStream, order: Ints, times_s: Floats) -> float | None:
    """The length that the file states, if its frames end well before it."""
    tick_s, container = float(stream.time_base or 0), stream.container.format.name
    if not container.startswith(FRAMED) or not (stated_s := _stated_length_s(stream)):
        return None
    if not container.startswith("mov"):  # the others count from the clock's zero
        stated_s -= max(stream.start_time or 0, 0) * tick_s
    last_s = survey.lengths_ticks[order[-1]] * tick_s
    step_s = np.diff(times_s)[-50:].max(initial=1 / USUAL_RATE_HZ)
    return stated_s if times_s[-1] + max(last_s, step_s) + SHORTFALL_FRAMES * step_s < stated_s else None


def _stated_length_s(stream: VideoStream) -> float | None:
    """Of the video alone: sound may run on after it."""
    container = stream.container
    # FFmpeg scales a cut AVI file's duration down, and leaves its count of frames.
    if ticks := stream.frames if container.format.name == "avi" else stream.duration:
        return ticks * float(stream.time_base or 0)
    with suppress(KeyError, ValueError):
        hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
        return 3600 * hours + 60 * minutes + seconds
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else None  # type: ignore[attr-defined]


def _last_is_broken(survey: Survey, stream: VideoStream) -> bool:
    if not survey.last_packets:
        return False
    number, packet = survey.last_packets[-1]
    if stream.container.format.name.startswith(FRAMED):
        return packet.is_corrupt
    failed: set[int] = set()
    for _ in decoded(stream, survey.last_packets, failed):
        pass
    return number in failed


def _keys(survey: Survey, order: Ints) -> Ints:
    frames = np.full(len(survey.keys), -1)
    frames[order] = np.arange(len(order))
    later = np.flatnonzero((survey.keys > 0) & (frames > 0))
    numbers = np.r_[survey.first_key, later[later > survey.first_key]]
    ticks = np.where(survey.shown_ticks == UNKNOWN, survey.decoded_ticks, survey.shown_ticks)
    return np.c_[numbers, np.r_[0, frames[numbers[1:]]], survey.positions[numbers], ticks[numbers]]
