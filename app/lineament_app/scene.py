"""What the 3D views show, and from where."""

from dataclasses import dataclass, replace

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.pose import Pose
from lineament.face.face import Portrait
from lineament.head.camera import HEAD_CENTRE_MM, Camera, pose_of, rotation_of
from lineament.head.head import Head

STYLES = {
    "textured": "Textured",
    "clay": "Clay",
    "wireframe": "Wireframe",
    "unseen": "Unseen",
    "disagreement": "Disagreement",
}
PRESETS = {
    "Front": Pose(),
    "Three-quarter, facing left": Pose(-40),
    "Three-quarter, facing right": Pose(40),
    "Profile, facing left": Pose(-90),
    "Profile, facing right": Pose(90),
    "From above": Pose(0, 35),
    "From behind": Pose(180),
}
BACKDROP = (72, 75, 81)
UNSEEN_COLOUR = (96, 128, 184)
HEAT_RANGE_MM, ERROR_RANGE_MM = 3.0, 6.0  # between the methods, and from an invented person's true head
HEAT_SCALE = ((236, 232, 222), (254, 204, 92), (246, 128, 52), (206, 40, 34), (116, 0, 46))  # darker all the way
FIELD_MM = (250.0, 305.0)  # the width and height that a view takes in before it is zoomed


@dataclass(frozen=True)
class Viewpoint:
    pose: Pose = Pose()  # noqa: RUF009  (frozen)
    zoom: float = 1.0
    shift_mm: tuple[float, float] = (0.0, 0.0)  # of the head: right and down
    distance_mm: float = 1500.0
    light_deg: tuple[float, float] = (-25.0, 25.0)  # to the right of the camera, and above it

    def turned(self, yaw_deg: float, pitch_deg: float) -> "Viewpoint":
        yaw_deg = (self.pose.yaw_deg + yaw_deg + 180) % 360 - 180
        pitch_deg = float(np.clip(self.pose.pitch_deg + pitch_deg, -89, 89))
        return replace(self, pose=replace(self.pose, yaw_deg=yaw_deg, pitch_deg=pitch_deg))

    def zoomed(self, factor: float) -> "Viewpoint":
        return replace(self, zoom=float(np.clip(self.zoom * factor, 0.5, 8)))

    def shifted(self, right_mm: float, down_mm: float) -> "Viewpoint":
        right_mm, down_mm = np.clip(np.add(self.shift_mm, (right_mm, down_mm)), -160, 160).tolist()
        return replace(self, shift_mm=(right_mm, down_mm))

    def relit(self, right_deg: float, up_deg: float) -> "Viewpoint":
        right_deg, up_deg = np.clip(np.add(self.light_deg, (right_deg, up_deg)), -89, 89).tolist()
        return replace(self, light_deg=(right_deg, up_deg))

    @property
    def light(self) -> tuple[float, ...]:
        """Toward the light, in the camera's frame."""
        right, up = np.radians(self.light_deg)
        return np.sin(right) * np.cos(up), np.sin(up), np.cos(right) * np.cos(up)

    def matching(self, camera: Camera, width_px: int, height_px: int) -> "Viewpoint":
        """With this light, the viewpoint that has `camera` in a view of this size."""
        turned = Viewpoint(pose_of(camera.rotation), distance_mm=camera.distance_mm, light_deg=self.light_deg)
        turned = replace(turned, zoom=camera.px_per_mm / turned.camera(width_px, height_px).px_per_mm)
        right_mm, down_mm = (camera.centre_px - turned.camera(width_px, height_px).centre_px) / camera.px_per_mm
        return replace(turned, shift_mm=(float(right_mm), float(down_mm)))

    def camera(self, width_px: int, height_px: int) -> Camera:
        rotation = rotation_of(self.pose)
        px_per_mm = self.zoom * min(width_px / FIELD_MM[0], height_px / FIELD_MM[1])
        x_mm, y_mm, _ = rotation @ HEAD_CENTRE_MM
        centre_px = np.array([width_px, height_px]) / 2 + px_per_mm * np.add(self.shift_mm, (-x_mm, y_mm))
        return Camera(rotation, centre_px, px_per_mm, self.distance_mm)


@dataclass(frozen=True, eq=False)
class Shot:
    head: Head
    camera: Camera
    size_px: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Scene:
    shots: tuple[Shot, ...]
    style: str = "textured"
    light: tuple[float, ...] = Viewpoint().light


def heat_colours(distances_mm: Floats) -> Rgb:
    stops_mm = np.linspace(0, HEAT_RANGE_MM, len(HEAT_SCALE))
    channels = [np.interp(distances_mm, stops_mm, channel) for channel in np.transpose(HEAT_SCALE)]
    return np.stack(channels, axis=-1).astype(np.uint8)


def probe_camera(head: Head, probe: Portrait) -> Camera:
    """For a worker: it fits the camera."""
    from lineament.reconstruction.matching import camera_for

    return camera_for(head, probe)
