"""The records that a case holds, but for the worksheet."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from lineament.case.codec import Blob
from lineament.face.face import Face
from lineament.head.head import Head
from lineament.recognition.result import ComparisonResult
from lineament.reconstruction.result import Reconstruction
from lineament.rgbd.capture import Capture
from lineament.video.index import Index
from lineament.video.reading import Reading

Role = Literal["reference", "probe", "video"]  # a video is not compared itself: probes are taken from it
AnyHead = TypeVar("AnyHead", bound=Head)


@dataclass(frozen=True)
class Details:
    """What the examiner types about the case, for the report."""

    case_number: str = ""
    title: str = ""
    requested_by: str = ""
    question: str = ""  # left empty, the report states the usual one
    facts_supplied: str = ""  # what the examiner was told, and which of it is known first-hand
    examiner: str = ""
    qualifications: str = ""
    work_relied_on: str = ""  # of other people
    notes: str = ""


@dataclass(frozen=True)
class Origin:
    """Where in a recording a frame was taken from, and how."""

    video: str  # the recording's label
    frame: int
    time_s: float
    sha256: str  # of the decoded frame: see `lineament.video.video.Frame`
    decoder: str
    reading: Reading
    track: int | None = None  # from 1; None for a frame that the examiner picked by hand
    rank: int | None = None  # by quality within the track, from 1


@dataclass(frozen=True)
class Exhibit:
    """One file that was taken into the case, or one frame that was taken from a recording."""

    label: str  # "R1", "P2", "V1"; a probe's further frames are "P2.2" and so on
    role: Role
    name: str  # of the file
    content: Blob  # the file's untouched bytes
    size_bytes: int
    source: str
    handler: str
    added: str  # ISO 8601, UTC
    main: str  # the label of the first picture of the reference or probe that this one belongs to, or its own
    medium: str = "image"  # or "capture", "video" or "frame"
    pose: int = 0  # in a NIST record, the place of this photograph among its faces; 0 for the mugshot
    origin: Origin | None = None  # of a frame, whose content is a PNG file

    @property
    def sha256(self) -> str:
        return self.content.sha256


@dataclass(frozen=True, kw_only=True, eq=False)
class VideoExhibit(Exhibit):
    """A recording, with the index of its frames."""

    index: Index


@dataclass(frozen=True, kw_only=True)
class CaptureExhibit(Exhibit):
    """A depth capture. Its content is its most frontal colour frame."""

    capture: Capture  # without its colour files
    colours: tuple[Blob, ...]

    def __post_init__(self) -> None:
        self.capture.head.check_mesh()


@dataclass(frozen=True)
class Copy:
    """A large recording that is being copied in."""

    sha256: str


@dataclass(frozen=True, eq=False)
class ChosenFace:
    """The face that is meant in a picture, and which of how many it was."""

    face: Face
    number: int  # from 1, left to right
    faces_found: int


@dataclass(frozen=True, eq=False)
class StoredHead:
    """A reconstruction, with what it was made from and by."""

    reconstruction: Reconstruction  # compacted
    face_entries: tuple[int, ...]  # the log entries of the faces that it was fitted to, the main photograph's first
    models: dict[str, str]  # SHA-256 by name

    def __post_init__(self) -> None:
        self.reconstruction.check_mesh()


@dataclass(frozen=True)
class ChosenCalibration:
    """What later comparisons in the case use."""

    calibration: Blob | None  # None: the built-in one
    recogniser: str | None  # whose built-in one: "standard" or "basic"


@dataclass(frozen=True)
class Comparison:
    """One automatic result, with all that it was computed from."""

    label: str  # "C1"
    reference: str
    probe: str
    made: str  # ISO 8601, UTC
    result: ComparisonResult
    reference_face_entries: tuple[int, ...]  # log entries, through which the result traces back to its exhibits
    probe_face_entries: tuple[int, ...]
    head_entries: dict[str, int]  # by method
    validation: Blob | None  # the curves and error rates that it was reported with
    calibration: Blob | None  # None: the built-in one, whose hash is in the result
    models: dict[str, str]


@dataclass(frozen=True)
class ReportFile:
    """A report that was made from the case. The case does not hold the PDF."""

    path: str  # where it was to be written
    sha256: str
    signers: tuple[str, ...]  # none for a draft
    last_entry: int  # the last log entry that it covers
    request_sha256: str  # of the key's certificate and the settings, to tell a repeated command from a new one


def compacted(head: AnyHead) -> AnyHead:
    """With `seen` in 8 bits. All that a score depends on is stored exactly."""
    levels: Any = np.rint(head.seen * 255).astype(np.uint8)
    return replace(head, seen=levels)


def expanded(head: AnyHead) -> AnyHead:
    return replace(head, seen=head.seen.astype(np.float32) / 255)
