"""What is known of one face in one photograph."""

from dataclasses import dataclass

import numpy as np

from lineament.arrays import Floats
from lineament.evidence.photograph import Photograph

# MediaPipe's landmark numbers. Left and right are the image's.
LEFT_EYE, RIGHT_EYE = [33, 133, 159, 145], [263, 362, 386, 374]
NOSE_TIP, LEFT_MOUTH, RIGHT_MOUTH = 1, 61, 291
FIVE_POINT_LANDMARKS = LEFT_EYE, RIGHT_EYE, [NOSE_TIP], [LEFT_MOUTH], [RIGHT_MOUTH]


@dataclass(frozen=True)
class Pose:
    yaw_deg: float = 0.0  # positive: the nose points to image right
    pitch_deg: float = 0.0  # positive: the face looks down, as it does to a camera above it
    roll_deg: float = 0.0  # positive: anticlockwise in the image


@dataclass(frozen=True)
class Quality:
    eye_distance_px: float  # as the image shows it
    frontal_eye_distance_px: float  # as it would be with the face turned to the camera: the face's scale
    blur: float  # 0 sharp to 1 featureless, judged at one face size, so a small face counts as blurred
    brightness: float  # mean over the face, 0 to 1
    clipped_fraction: float  # share of the face that is pure black or white


@dataclass(frozen=True, eq=False)
class Face:
    landmarks_px: Floats  # 468 x 2; the centre of the top left pixel is (0, 0)
    pose: Pose
    quality: Quality
    confidence: float  # 0 to 1
    moved_landmarks: tuple[int, ...] = ()  # those that the examiner placed

    @property
    def box_px(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom."""
        (left, top), (right, bottom) = self.landmarks_px.min(0), self.landmarks_px.max(0)
        return float(left), float(top), float(right), float(bottom)

    @property
    def five_points_px(self) -> Floats:
        """Eye centres, nose tip and mouth corners, image left first."""
        return five_points_of(self.landmarks_px)


def five_points_of(landmarks: Floats) -> Floats:
    """From the 468 landmarks, in two dimensions or three."""
    return np.array([landmarks[group].mean(0) for group in FIVE_POINT_LANDMARKS])


@dataclass(frozen=True, eq=False)
class Portrait:
    """A photograph and the face in it that is the subject."""

    photograph: Photograph
    face: Face
