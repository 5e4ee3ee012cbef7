"""What a case holds. These fields are the stored format: never rename one, and give a new one a default."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from lineament.case.codec import Blob
from lineament.face.face import Face
from lineament.head.head import Head
from lineament.recognition.result import ComparisonResult
from lineament.reconstruction.result import Reconstruction

Role = Literal["reference", "probe"]
AnyHead = TypeVar("AnyHead", bound=Head)

# The logged actions that store a record
DETAILS_SET = "details set"
EXHIBIT_ADDED = "exhibit added"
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
class Exhibit:
    label: str  # "R1", "P2"
    role: Role
    name: str  # of the file
    content: Blob  # the file's untouched bytes
    size_bytes: int
    source: str
    handler: str
    added: str  # ISO 8601, UTC
    main: str  # the label of the first photograph of the reference that this one belongs to; otherwise its own
    medium: str = "image"  # or "capture": see `captures`
    pose: int = 0  # in a NIST record, the place of this photograph among its faces; 0 for the mugshot

    @property
    def sha256(self) -> str:
        return self.content.sha256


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


@dataclass(frozen=True)
class ChosenCalibration:
    calibration: Blob | None  # None: the built-in one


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
