"""What a depth camera delivers.

A camera's frame is OpenCV's, in mm: x right, y down, z forward. A pose is a 4 x 4 rigid motion.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.errors import LineamentError

UNMOVED = tuple(np.eye(4).ravel().tolist())
FACING_CAMERA = np.diag([1.0, -1.0, -1.0])  # from the frame of `head.camera.Camera` to that of a depth camera
_REDUCTIONS = {1: 0, 2: cv2.IMREAD_REDUCED_GRAYSCALE_2, 4: cv2.IMREAD_REDUCED_GRAYSCALE_4}


@dataclass(frozen=True)
class Lens:
    """A pinhole camera with OpenCV's distortion. Lengths are in pixels."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = (0.0,) * 8  # k1, k2, p1, p2, k3, k4, k5, k6, as in OpenCV

    @property
    def is_plausible(self) -> bool:
        """For a lens from a file. A crop can leave the centre outside the picture, but not far."""
        side_px = max(self.width, self.height, 1)
        return (
            all(0.1 * self.width < focal_px < 100 * side_px and focal_px > 1 for focal_px in (self.fx, self.fy))
            and all(abs(centre_px) < 10 * side_px for centre_px in (self.cx, self.cy))
            and all(abs(term) < 1e4 for term in self.distortion)
        )

    @property
    def terms(self) -> Floats:
        return np.array([self.fx, self.fy, self.cx, self.cy, *self.distortion], np.float32)

    @property
    def rays(self) -> Floats:
        """Height x width x 3: each pixel's point at a depth of 1."""
        return _rays(self)

    def project(self, points_mm: Floats) -> Floats:
        """Columns: x and y in pixels, and depth in mm."""
        from lineament.rgbd.optics import project_all

        return project_all(np.ascontiguousarray(points_mm, np.float32).reshape(-1, 3), self.terms)

    def scaled(self, factor: float) -> "Lens":
        cx, cy = (self.cx + 0.5) * factor - 0.5, (self.cy + 0.5) * factor - 0.5
        size = round(self.width * factor), round(self.height * factor)
        return replace(self, width=size[0], height=size[1], fx=self.fx * factor, fy=self.fy * factor, cx=cx, cy=cy)


@dataclass(frozen=True)
class Sensor:
    """One device: a depth camera, and the colour camera beside it."""

    serial: str  # or, for a still view, its name
    depth: Lens
    colour: Lens
    depth_to_colour: tuple[float, ...] = UNMOVED  # a pose, row by row
    factory_calibration: str = ""  # an Azure Kinect's own JSON, from which the three above come
    simulated: bool = False

    @property
    def to_colour(self) -> Floats:
        return np.reshape(self.depth_to_colour, (4, 4))


@dataclass(frozen=True, eq=False)
class Frame:
    """One device's depth and colour at one moment."""

    sensor: Sensor
    depth_mm: Ints  # uint16; 0 where there is no reading
    colour: bytes  # a JPEG or PNG file, as the camera gave it
    time_us: int = 0  # by the device's clock, less its configured delay

    def pixels(self, reduction: int = 1) -> Rgb:
        """A JPEG decodes faster at a half or a quarter of its size."""
        flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION | _REDUCTIONS[reduction]
        pixels = cv2.imdecode(np.frombuffer(self.colour, np.uint8), flags)
        if pixels is None:
            raise LineamentError(f"{self.sensor.serial}: the colour image is damaged.")
        return pixels


def pose_from(rotation: Floats, translation_mm: Floats) -> Floats:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation, translation_mm
    return pose


def moved(points_mm: Floats, pose: Floats) -> Floats:
    return turned(points_mm, pose) + pose[:3, 3].astype(np.float32)


def turned(directions: Floats, pose: Floats) -> Floats:
    return directions.astype(np.float32, copy=False) @ np.ascontiguousarray(pose[:3, :3].T, np.float32)


@lru_cache(16)
def _rays(lens: Lens) -> Floats:
    from lineament.rgbd.optics import unproject_all

    return unproject_all(lens.width, lens.height, lens.terms)
