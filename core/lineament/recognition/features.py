"""What one pass over an image leaves: enough to score it against any other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lineament.arrays import Floats, Rgb
from lineament.face.face import Portrait, Pose
from lineament.head.head import Head
from lineament.progress import SILENT, Progress
from lineament.recognition.aligner import align
from lineament.recognition.alignment import CANVAS_TO_CROP, Framed
from lineament.recognition.copies import fingerprint
from lineament.recognition.measures import Measures
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.views import synthetic_view
from lineament.reconstruction.result import Reconstruction


@dataclass(frozen=True, eq=False)
class Features:
    """In a probe of several frames, `embeddings` and `measures` have a first axis for the frame."""

    embeddings: Floats  # see `Recogniser.embed_probe` and `embed_mugshot`
    changes: Floats  # a reference's only: see `Recogniser.embed_views`
    fingerprints: Rgb  # one for each photograph
    measures: Floats  # the fields of `Measures`


def frame(recogniser: Recogniser, portrait: Portrait) -> Framed:
    return align(recogniser.aligner, portrait.photograph.pixels, portrait.face)


def views_of(head: Head, poses: Sequence[Pose]) -> list[Framed]:
    return [Framed(synthetic_view(head, pose)[0], CANVAS_TO_CROP) for pose in poses]


def describe_frames(recogniser: Recogniser, portraits: Sequence[Portrait]) -> Features:
    """One probe, from one picture or from several frames of a track."""
    each = [describe_probe(recogniser, portrait) for portrait in portraits]
    return Features(
        np.stack([one.embeddings for one in each]),
        np.zeros(0),
        np.concatenate([one.fingerprints for one in each]),
        np.stack([one.measures for one in each]),
    )


def frames_of(probe: Features) -> list[Features]:
    if probe.measures.ndim == 1:
        return [probe]
    each = zip(probe.embeddings, probe.fingerprints, probe.measures, strict=True)
    return [Features(embeddings, probe.changes, print_[None], measures) for embeddings, print_, measures in each]


def describe_probe(recogniser: Recogniser, portrait: Portrait) -> Features:
    face = frame(recogniser, portrait)
    embeddings = recogniser.embed_probe(face, portrait.face.quality.frontal_eye_distance_px)
    return Features(embeddings, np.zeros(0), fingerprint(face)[None], measure([portrait], face))


def describe_reference(
    recogniser: Recogniser, portraits: Sequence[Portrait], heads: Sequence[Reconstruction], progress: Progress = SILENT
) -> Features:
    """Further photographs count through the heads alone. A calibration knows one mugshot, not a mean of several."""
    faces = [frame(recogniser, portrait) for portrait in portraits]
    views = [views_of(head, recogniser.poses) for head in progress.part(0, 0.5).each(heads, "Drawing the views")]
    progress.report(0.5, "Enrolling the mugshot")
    return Features(
        recogniser.embed_mugshot(faces[0]),
        recogniser.embed_views(faces[0], views),
        np.stack([fingerprint(face) for face in faces]),
        measure(portraits, faces[0], poor_fit=any(head.poor_fit for head in heads)),
    )


def measure(portraits: Sequence[Portrait], framed: Framed, poor_fit: bool = False) -> Floats:
    face = portraits[0].face
    return np.array(
        Measures(
            eye_distance_px=face.quality.frontal_eye_distance_px,
            blur=face.quality.blur,
            brightness=face.quality.brightness,
            clipped_fraction=face.quality.clipped_fraction,
            turn_deg=max(abs(face.pose.yaw_deg), abs(framed.yaw_deg)),
            yaw_deg=framed.yaw_deg,
            pitch_deg=framed.pitch_deg,
            moved_landmarks=sum(len(portrait.face.moved_landmarks) for portrait in portraits),
            poor_fit=poor_fit,
        ),
        float,
    )
