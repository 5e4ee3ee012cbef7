"""A recording's packets and decoded pictures. Each is known by its packet's place in the file, never by a clock."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import av
from av.stream import Disposition
from av.video.stream import VideoStream

from lineament.errors import LineamentError

Opener = Callable[[], BinaryIO]  # each call gives a new handle on the untouched file
Numbered = tuple[int, av.Packet]

MAX_FRAME_PIXELS = 8192 * 8192
# A playlist would have FFmpeg open other files, or addresses.
ONLY_THIS_FILE = {"protocol_whitelist": "none"}
TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}  # FFmpeg can draw text files as video
UNREADABLE = "not an image or a recording that can be read (JPEG, PNG, MP4, AVI and the like), or its start is damaged."
DECODER = f"FFmpeg {av.ffmpeg_version_info}, through PyAV {av.__version__}"


@contextmanager
def open_stream(opener: Opener, name: str) -> Iterator[VideoStream]:
    with opener() as file:
        try:
            container = av.open(file, "r", options=ONLY_THIS_FILE)
        except (av.FFmpegError, OSError) as error:  # in a tiny file, FFmpeg seeks to before the start
            raise LineamentError(f"{name}: {_why_unreadable(file)}") from error
        with container:
            streams = video_streams(container)
            if not streams:
                raise LineamentError(f"{name}: holds no video that can be decoded.")
            stream = streams[0]
            width, height = stream.codec_context.width, stream.codec_context.height
            if width * height > MAX_FRAME_PIXELS:
                raise LineamentError(
                    f"{name}: {width} x {height} pixels is larger than the limit for video, "
                    f"{MAX_FRAME_PIXELS // 10**6} megapixels."
                )
            stream.codec_context.options = {"max_pixels": str(2 * MAX_FRAME_PIXELS)}
            yield stream


def video_streams(container: av.container.Container) -> list[VideoStream]:
    return [
        stream
        for stream in container.streams.video
        if stream.codec_context and stream.codec_context.name not in TEXT_CODECS
        if stream.codec_context and stream.codec_context.width and not stream.disposition & Disposition.attached_pic
    ]


def packets_of(stream: VideoStream) -> Iterator[av.Packet]:
    """Ends where the file does, or where it stops making sense."""
    try:
        yield from (packet for packet in stream.container.demux(stream) if packet.size)  # type: ignore[attr-defined]
    except (av.FFmpegError, IndexError):  # PyAV raises the second when a damaged file seems to gain a stream
        return


def decoded(stream: VideoStream, packets: Iterable[Numbered], failed: set[int]) -> Iterator[av.VideoFrame]:
    """In the order of showing, with `pts` set to the packet's number. Damaged packets' numbers go into `failed`."""

    def decode(packet: av.Packet | None) -> Iterator[av.VideoFrame]:
        for picture in stream.codec_context.decode(packet):
            if picture.pts is not None:
                if picture.is_corrupt:
                    failed.add(picture.pts)
                yield picture

    number = 0
    for number, packet in packets:
        packet.pts = packet.dts = number
        if packet.is_corrupt:
            failed.add(number)
        try:
            yield from decode(packet)
        except av.FFmpegError:
            failed.add(number)
    try:
        yield from decode(None)
    except av.FFmpegError:
        failed.add(number)


def _why_unreadable(file: BinaryIO) -> str:
    file.seek(0)
    if file.read(8)[4:] == b"ftyp":
        return "the MP4 file lacks its index, as one does that was cut short or never finished. Export it again."
    return UNREADABLE
