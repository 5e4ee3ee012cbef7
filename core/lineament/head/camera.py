"""The pinhole camera that fitting, rendering and simulation share."""

from dataclasses import dataclass, replace

import numpy as np

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.base.similarity import scale_of


def rotation_of(pose: Pose) -> Floats:
    """Turns the head by yaw, tips it toward the camera by pitch, then rolls it in the image."""
    angles = np.radians([pose.yaw_deg, pose.pitch_deg, pose.roll_deg])
    (cy, cp, cr), (sy, sp, sr) = np.cos(angles), np.sin(angles)
    yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    pitch = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    return np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]]) @ pitch @ yaw


def pose_of(rotation: Floats) -> Pose:
    yaw = np.arctan2(-rotation[2, 0], rotation[2, 2])
    pitch = np.arcsin(np.clip(rotation[2, 1], -1, 1))
    roll = np.arctan2(-rotation[0, 1], rotation[1, 1])
    return Pose(*np.degrees([yaw, pitch, roll]).tolist())


@dataclass(frozen=True, eq=False)
class Camera:
    """Looks at the head's origin from `distance_mm` along +z of the rotated frame (x right, y up)."""

    rotation: Floats  # head frame to camera frame
    centre_px: Floats  # where the head's origin, midway between the eyes, falls in the image
    px_per_mm: float  # at the origin's depth
    distance_mm: float

    @classmethod
    def facing(cls, pose: Pose, size_px: int, field_mm: float = 320.0, distance_mm: float = 1500.0) -> "Camera":
        """Frames the whole head in a square image."""
        rotation, px_per_mm = rotation_of(pose), size_px / field_mm
        x_mm, y_mm, _ = rotation @ HEAD_CENTRE_MM
        return cls(rotation, size_px / 2 - px_per_mm * np.array([x_mm, -y_mm]), px_per_mm, distance_mm)

    @property
    def position_mm(self) -> Floats:
        """Where the lens is, in the head's frame."""
        return self.rotation[2] * self.distance_mm

    def project(self, points_mm: Floats) -> Floats:
        """Columns: x and y in pixels, and depth from the lens in mm."""
        turned = points_mm @ self.rotation.T
        depth_mm = self.distance_mm - turned[..., 2:]
        offset_px = turned[..., :2] * [1, -1] * (self.px_per_mm * self.distance_mm / depth_mm)
        return np.concatenate([self.centre_px + offset_px, depth_mm], axis=-1)

    def warped(self, similarity: Floats) -> "Camera":
        """The camera of the image after `cv2.warpAffine` with this 2 x 3 similarity."""
        scale = scale_of(similarity)
        roll = rotation_of(Pose(roll_deg=np.degrees(np.arctan2(similarity[0, 1], similarity[0, 0]))))
        centre_px = similarity[:, :2] @ self.centre_px + similarity[:, 2]
        return replace(self, rotation=roll @ self.rotation, centre_px=centre_px, px_per_mm=self.px_per_mm * scale)


HEAD_CENTRE_MM = np.array([0.0, -20.0, -62.0])
