"""Films an invented person with a simulated Azure Kinect.

Nobody has published how the real one errs on skin at close range. The errors here are plausible, not measured.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import simplejpeg

from lineament.base.arrays import Floats, Ints
from lineament.base.pose import Pose
from lineament.head.camera import HEAD_CENTRE_MM, Camera, rotation_of
from lineament.head.head import Head
from lineament.head.maps import blurred, ramp, sample
from lineament.head.raster import rasterise, vertex_normals
from lineament.head.render import Light
from lineament.rgbd.frames import FACING_CAMERA, Frame, Sensor, moved, pose_from, turned
from lineament.rgbd.sources.factory import COLOUR_PURPOSE, DEPTH_PURPOSE, kinect_sensor
from lineament.simulation.studio import STUDIO_LIGHT, draw_person
from lineament.simulation.studio import shirt_of as shirt_of

DEPTH_PX, COLOUR_PX = (640, 576), (1920, 1080)
DISTANCE_MM, WALL_MM = 700.0, 2200.0
WALL_RGB = (176, 180, 184)
FIELD_MM = (240, 170, 310)  # what is drawn: to each side of the eyes, above them and below
NOISE_MM = 1.1  # on skin that faces the camera at DISTANCE_MM; it grows as less light comes back
RIPPLE_MM, RIPPLE_PX = 0.4, 6.0  # a smooth error, as from light that scatters in skin and between surfaces
BIAS_MM, SCALE_ERROR = 2.0, 0.001  # each camera's own
LEAST_SIGNAL = (0.12, 0.25)  # pixels drop out as their signal falls through this range
FLYING_SHARE = 0.4  # of the pixels at an outline, those that take a depth between the two surfaces
COLOUR_ERROR_MM = 1.0  # between where the calibration puts the colour camera and where it is
COLOUR_NOISE, JPEG_QUALITY = 2.5, 85


@dataclass(frozen=True, eq=False)
class SimulatedKinect:
    sensor: Sensor
    bias_mm: float
    scale: float
    colour_error: Floats  # a pose
    gains: Floats  # exposure and white balance

    @classmethod
    def numbered(cls, number: int, seed: int = 0) -> "SimulatedKinect":
        rng = np.random.default_rng([seed, number])
        return cls(
            kinect_sensor(f"SIMULATED-{number}", _factory_calibration(number), DEPTH_PX, COLOUR_PX, simulated=True),
            rng.normal(0, BIAS_MM),
            rng.normal(1, SCALE_ERROR),
            pose_from(np.eye(3), rng.normal(0, COLOUR_ERROR_MM, 3)),
            rng.normal(1, 0.07) * rng.normal(1, 0.025, 3),
        )

    def film(self, head: Head, pose: Pose, distance_mm: float, light: Light, rng: np.random.Generator) -> Frame:
        """The colour camera aims at the head's origin. The light's direction is in the head's frame."""
        rotation = rotation_of(pose)
        to_colour = pose_from(FACING_CAMERA @ rotation, np.array([0, 0, distance_mm]))
        to_depth = np.linalg.inv(self.sensor.to_colour) @ self.colour_error @ to_colour
        lit = replace(light, direction=tuple(rotation @ light.direction))
        return Frame(self.sensor, self._depth(head, to_depth, rng), self._colour(head, rotation, distance_mm, lit, rng))

    def _colour(
        self, head: Head, rotation: Floats, distance_mm: float, light: Light, rng: np.random.Generator
    ) -> bytes:
        lens = self.sensor.colour
        px_per_mm, (side_mm, above_mm, below_mm) = lens.fx / distance_mm, FIELD_MM
        left, top = np.maximum([lens.cx - side_mm * px_per_mm, lens.cy - above_mm * px_per_mm], 0).astype(int)
        pixels = cv2.repeat(np.full((1, lens.width, 3), np.multiply(WALL_RGB, self.gains), np.uint8), lens.height, 1)
        part = pixels[top : int(lens.cy + below_mm * px_per_mm), left : int(lens.cx + side_mm * px_per_mm)]
        camera = Camera(rotation, np.array([lens.cx - left, lens.cy - top]), px_per_mm, distance_mm)
        drawn = draw_person(head, camera, np.full_like(part, WALL_RGB), light).astype(np.float32)
        noise = COLOUR_NOISE * rng.standard_normal((*part.shape[:2], 1), np.float32)
        part[:] = np.clip(blurred(drawn, 0.6) * self.gains.astype(np.float32) + noise, 0, 255)
        return simplejpeg.encode_jpeg(pixels, JPEG_QUALITY, colorsubsampling="422", fastdct=True)

    def _depth(self, head: Head, pose: Floats, rng: np.random.Generator) -> Ints:
        lens, (shirt_mm, shirt_triangles) = self.sensor.depth, shirt_of(head)
        shirt_mm[:, 1] = np.maximum(shirt_mm[:, 1], -FIELD_MM[2] - 60)
        vertices_mm = np.r_[head.photographed_mm, shirt_mm]
        triangles = np.r_[head.triangles, shirt_triangles + len(head.photographed_mm)]
        points_mm, normals = moved(vertices_mm, pose), turned(vertex_normals(vertices_mm, triangles), pose)
        ranges_mm, uv = np.linalg.norm(points_mm, axis=1), np.zeros((len(vertices_mm), 2))
        uv[head.triangles] = head.corner_uv
        # Infrared tells hair from skin far less than the eye does.
        reflectance = 0.45 + 0.55 * ramp(sample(head.texture, uv * len(head.texture))[:, 0].astype(np.float32), 20, 90)
        reflectance[len(head.photographed_mm) :] = 0.7
        signals = np.abs(np.sum(normals * points_mm, axis=1)) / ranges_mm * reflectance
        raster = rasterise(lens.project(points_mm), triangles, DEPTH_PX)
        true_mm = np.minimum(raster.depth, np.float32(WALL_MM))
        signal = raster.interpolate(signals[:, None], triangles)[..., 0] + ~raster.covered
        shape = true_mm.shape
        ripple = cv2.resize(rng.standard_normal([int(n / RIPPLE_PX) for n in shape], np.float32), DEPTH_PX)
        noise_mm = NOISE_MM * true_mm / DISTANCE_MM / np.sqrt(signal + 0.02) * rng.standard_normal(shape, np.float32)
        depth_mm = true_mm * self.scale + self.bias_mm + noise_mm + 1.5 * RIPPLE_MM * ripple
        chance, jump_mm = rng.random(shape, np.float32), cv2.dilate(true_mm, np.ones((3, 3))) - true_mm
        depth_mm += (jump_mm > 30) * jump_mm * (chance / FLYING_SHARE) ** 2
        lost = np.where(jump_mm > 30, chance > FLYING_SHARE, chance > ramp(signal, *LEAST_SIGNAL))
        lost |= np.hypot(lens.rays[..., 0], lens.rays[..., 1]) > 0.85  # the laser lights no corners
        return np.where(lost, 0, depth_mm + 0.5).astype(np.uint16)


def seated(head: Head, off_centre_mm: Floats | float = 0.0) -> Head:
    """Moved so that the cameras circle the middle of the head."""
    shift_mm = (off_centre_mm - HEAD_CENTRE_MM * [0, 0, 1]).astype(np.float32)
    return replace(head, vertices_mm=head.vertices_mm + shift_mm, photographed_mm=head.photographed_mm + shift_mm)


def film_views(head: Head, yaws_deg: Sequence[float], seed: int = 0, light: Light = STUDIO_LIGHT) -> list[Frame]:
    """One frame from a camera at each of these angles, of a person who sits only roughly in the middle."""
    rng = np.random.default_rng(seed)
    head, turn_deg = seated(head, rng.normal(0, 15, 3)), rng.normal(0, 3)
    return [
        SimulatedKinect.numbered(number, seed).film(
            head, Pose(yaw_deg + turn_deg, *rng.normal(0, [5, 3])), DISTANCE_MM, light, rng
        )
        for number, yaw_deg in enumerate(yaws_deg, 1)
    ]


def _factory_calibration(number: int) -> str:
    """In the device's own form, with typical values. Only the depth lens distorts."""
    focal, tilt = 0.493 + 0.0005 * number, cv2.Rodrigues(np.radians([-6.0, 0, 0]))[0]

    def camera(purpose: str, size: tuple[int, int], terms: list[float], rotation: Floats, metres: list[float]) -> dict:
        return {
            "Purpose": purpose,
            "SensorWidth": size[0],
            "SensorHeight": size[1],
            "Intrinsics": {"ModelParameters": terms + [0.0] * (14 - len(terms))},
            "Rt": {"Rotation": rotation.ravel().tolist(), "Translation": metres},
        }

    cameras = [
        camera(DEPTH_PURPOSE, (1024, 1024), [0.51, 0.515, focal, focal, 0.55, 0, 0, 0.89, 0.09], np.eye(3), [0, 0, 0]),
        camera(COLOUR_PURPOSE, (4096, 3072), [0.5, 0.505, 0.477, 0.636], tilt, [-0.032, -0.002, 0.004]),
    ]
    return json.dumps({"CalibrationInformation": {"Cameras": cameras}})
