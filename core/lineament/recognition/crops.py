"""All that a recogniser is shown of a probe or a reference. It is the slow part, and the same for every recogniser."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.pose import Pose
from lineament.face.aligner import align
from lineament.face.alignment import CANVAS_TO_CROP, CROP_PX, Framed
from lineament.face.face import Portrait
from lineament.head.head import Head
from lineament.progress import SILENT, Progress
from lineament.recognition.measures import Measures
from lineament.recognition.views import synthetic_view

POSES = (  # of the views of each head: level out to full profile, and from steeply above
    *(Pose(yaw_deg) for yaw_deg in (0.0, -45.0, 45.0, -90.0, 90.0)),
    *(Pose(yaw_deg, 45.0) for yaw_deg in (0.0, -65.0, 65.0)),
)
NO_VIEWS = np.zeros((0, len(POSES), CROP_PX, CROP_PX, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Crops:
    """The aligned pictures of one reference or probe."""

    pictures: Rgb  # an aligned crop of each photograph or frame
    measures: Floats  # for each, the fields of `Measures`
    views: Rgb  # a reference's: methods x POSES crops


def crops_of(portraits: Sequence[Portrait], heads: Sequence[Head] = (), progress: Progress = SILENT) -> Crops:
    faces = [align(portrait.photograph.pixels, portrait.face) for portrait in portraits]
    views = [views_of(head) for head in progress.each(heads, "Drawing the views")]
    return Crops(
        np.stack([face.crop() for face in faces]),
        np.array(list(map(_measure, portraits, faces)), float),
        np.stack(views) if views else NO_VIEWS,
    )


def views_of(head: Head) -> Rgb:
    return np.stack([Framed(synthetic_view(head, pose)[0], CANVAS_TO_CROP).crop()[..., :3] for pose in POSES])


def _measure(portrait: Portrait, framed: Framed) -> Measures:
    face = portrait.face
    return Measures(
        eye_distance_px=face.quality.frontal_eye_distance_px,
        turn_deg=abs(face.pose.yaw_deg),
        pitch_deg=face.pose.pitch_deg,
        aligned_turn_deg=abs(framed.yaw_deg),
        aligned_pitch_deg=framed.pitch_deg,
        moved_landmarks=len(face.moved_landmarks),
    )
