"""What a case holds. These fields are the stored format: never rename one, and give a new one a default."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from lineament.case.codec import Blob
from lineament.face.face import Face
from lineament.head.head import Head
from lineament.recognition.result import ComparisonResult
from lineament.reconstruction.result import Reconstruction
from lineament.video.index import Index
from lineament.video.reading import Reading

Role = Literal["reference", "probe", "video"]  # a video is not compared itself: probes are taken from it
AnyHead = TypeVar("AnyHead", bound=Head)

# The logged actions that store a record
DETAILS_SET = "details set"
EXHIBIT_ADDED = "exhibit added"
VIDEO_SEARCHED = "video searched"
FACE_CHOSEN = "face chosen"
HEAD_RECONSTRUCTED = "head reconstructed"
CALIBRATION_CHOSEN = "calibration chosen"
COMPARISON_MADE = "comparison made"
FINDINGS_RECORDED = "findings recorded"
# and some that store none
EXHIBIT_WITHDRAWN = "exhibit withdrawn"
SCORES_SEEN = "scores first seen"


@dataclass(frozen=True)
class Details:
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
    label: str  # "R1", "P2", "V1"; a probe's further frames are "P2.2" and so on
    role: Role
    name: str  # of the file
    content: Blob  # the file's untouched bytes
    size_bytes: int
    source: str
    handler: str
    added: str  # ISO 8601, UTC
    main: str  # the label of the first picture of the reference or probe that this one belongs to, or its own
    medium: str = "image"  # or "capture" (see `captures`), "video" or "frame"
    pose: int = 0  # in a NIST record, the place of this photograph among its faces; 0 for the mugshot
    origin: Origin | None = None  # of a frame, whose content is a PNG file

    @property
    def sha256(self) -> str:
        return self.content.sha256

    @property
    def least_format(self) -> int:
        """Of a case that holds it. A reader of an earlier format would misread it."""
        return 2 if self.pose or self.medium in ("video", "frame") else 1


@dataclass(frozen=True, kw_only=True, eq=False)
class VideoExhibit(Exhibit):
    index: Index


@dataclass(frozen=True, eq=False)
class ChosenFace:
    face: Face
    number: int  # from 1, left to right
    faces_found: int


@dataclass(frozen=True, eq=False)
class StoredHead:
    reconstruction: Reconstruction  # compacted
    face_entries: tuple[int, ...]  # the log entries of the faces that it was fitted to, the main photograph's first
    models: dict[str, str]  # SHA-256 by name

    def __post_init__(self) -> None:
        self.reconstruction.check_mesh()


@dataclass(frozen=True)
class HeadLabel:
    """Enough of a `StoredHead` to find it by, without reading its arrays."""

    @dataclass(frozen=True)
    class Made:
        method: str

    reconstruction: Made
    face_entries: tuple[int, ...]
    models: dict[str, str]


@dataclass(frozen=True)
class ChosenCalibration:
    calibration: Blob | None  # None: the built-in one
    system: str | None = None  # which built-in one: "standard" or "basic"


@dataclass(frozen=True)
class Comparison:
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


def compacted(head: AnyHead) -> AnyHead:
    """With `seen` in 8 bits. All that a score depends on is stored exactly."""
    levels: Any = np.rint(head.seen * 255).astype(np.uint8)
    return replace(head, seen=levels)


def expanded(head: AnyHead) -> AnyHead:
    return replace(head, seen=head.seen.astype(np.float32) / 255)
