"""Puts an invented person's pictures through the steps that a case's go through."""

from collections.abc import Sequence
from dataclasses import dataclass

from lineament.base.arrays import Rgb
from lineament.comparison import Enrolment, compare_probe, enrol
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.head.head import Head
from lineament.models.store import ensure_models
from lineament.progress import SILENT, Progress
from lineament.recognition.result import ComparisonResult
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.registry import METHODS
from lineament.reconstruction.result import Reconstruction
from lineament.tutor.pictures import cctv_frame, photograph, true_head
from lineament.tutor.setups import Footage, Occasion, Person
from lineament.tutor.truth import average_head_mm, face_error_mm, seen_share


@dataclass(frozen=True, eq=False)
class Study:
    """One person's reconstructions, beside the truth."""

    portraits: tuple[Portrait, ...]
    truth: Head
    heads: dict[str, Reconstruction]
    errors_mm: dict[str, float]
    seen_shares: dict[str, float]
    average_error_mm: float  # of the model's average head, which needs no photograph


def study(
    person: Person, occasions: Sequence[Occasion], methods: Sequence[str] = METHODS, progress: Progress = SILENT
) -> Study | None:
    """The methods get the pixels alone. The first occasion is the mugshot's. None if a photograph shows no face."""
    ensure_models(progress.part(0, 0.05))
    found = [
        _portrait("the mugshot", photograph(person, occasion))
        for occasion in progress.part(0.05, 0.1).each(occasions, "Finding the face")
    ]
    portraits = tuple(filter(None, found))
    if len(portraits) < len(occasions):
        return None
    truth = true_head(person, occasions[0])
    heads = {head.method: head for head in reconstruct_each(portraits, methods, progress.part(0.1, 1))}
    return Study(
        portraits,
        truth,
        heads,
        errors_mm={method: face_error_mm(head.vertices_mm, truth.vertices_mm) for method, head in heads.items()},
        seen_shares={method: seen_share(head) for method, head in heads.items()},
        average_error_mm=face_error_mm(average_head_mm(), truth.vertices_mm),
    )


def enrol_study(made: Study, progress: Progress = SILENT) -> Enrolment:
    return enrol(made.portraits, list(made.heads.values()), progress=progress)


def score_footage(enrolment: Enrolment, person: Person, footage: Footage) -> ComparisonResult | None:
    """None if the frame shows no face."""
    probe = _portrait("the CCTV frame", cctv_frame(person, footage))
    return compare_probe(enrolment, probe) if probe else None


def _portrait(name: str, pixels: Rgb) -> Portrait | None:
    face = central_face(pixels)
    return Portrait(Photograph(name, pixels), face) if face else None
