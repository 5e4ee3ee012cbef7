"""How a depth capture is stored: as one exhibit, whose file is its most frontal colour frame."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lineament.case.codec import Blob, Blobs, keep
from lineament.case.contents import Exhibit, compacted, expanded
from lineament.rgbd.capture import Capture


@dataclass(frozen=True, kw_only=True)
class CaptureExhibit(Exhibit):
    capture: Capture  # without its colour files
    colours: tuple[Blob, ...]

    def __post_init__(self) -> None:
        self.capture.head.check_mesh()


def with_capture(exhibit: Exhibit, capture: Capture, blobs: Blobs) -> CaptureExhibit:
    colours = tuple(keep(frame.colour, "file", blobs) for frame in capture.frames)
    frames = tuple(replace(frame, colour=b"") for frame in capture.frames)
    rest = replace(capture, frames=frames, head=compacted(capture.head))
    return CaptureExhibit(**vars(replace(exhibit, medium="capture")), capture=rest, colours=colours)


def capture_in(stored: CaptureExhibit, read_blob: Callable[[str], bytes]) -> Capture:
    pairs = zip(stored.capture.frames, stored.colours, strict=True)
    frames = tuple(replace(frame, colour=read_blob(colour.sha256)) for frame, colour in pairs)
    return replace(stored.capture, frames=frames, head=expanded(stored.capture.head))
