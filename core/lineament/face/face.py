"""What is known of one face in one photograph."""

from dataclasses import dataclass

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.evidence.photograph import Photograph
from lineament.head.landmarks import five_points_of


@dataclass(frozen=True)
class Quality:
    """How well an image shows a face."""

    eye_distance_px: float  # as the image shows it
    frontal_eye_distance_px: float  # as it would be with the face turned to the camera: the face's scale
    blur: float  # 0 sharp to 1 featureless, judged at one face size, so a small face counts as blurred
    brightness: float  # mean over the face, 0 to 1
    clipped_fraction: float  # share of the face that is pure black or white


@dataclass(frozen=True, eq=False)
class Face:
    """A face's landmarks, pose and quality in one image."""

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


@dataclass(frozen=True, eq=False)
class Portrait:
    """A photograph and the face in it that is the subject."""

    photograph: Photograph
    face: Face
