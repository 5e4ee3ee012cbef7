"""Small pictures of a frame's colour and depth, quick enough to make at the camera's rate."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.face.crop import square_transform
from lineament.rgbd.frames import Frame, Lens, moved

SIZE_PX = 192
FIELD_MM = 380.0  # around a head
ROOM_RANGE_MM, HEAD_RANGE_MM = (300.0, 2500.0), (-125.0, 90.0)
BEYOND_RGB, NO_DEPTH_RGB = (46, 48, 54), (20, 21, 24)
PALETTE = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[::-1, None], cv2.COLORMAP_VIRIDIS)[..., ::-1].copy()
PALETTE[0], PALETTE[255] = NO_DEPTH_RGB, BEYOND_RGB


def preview(frame: Frame, head_mm: Floats | None) -> tuple[Rgb, Rgb]:
    """Close up on the head, where its place is known; otherwise all that the camera sees. Nearer is lighter."""
    sensor = frame.sensor
    reduction = 4 if sensor.colour.width > 1500 else 2 if sensor.colour.width > 900 else 1
    in_colour_mm = None if head_mm is None else moved(head_mm, sensor.to_colour)
    colour = _cut(frame.pixels(reduction), sensor.colour.scaled(1 / reduction), in_colour_mm, cv2.INTER_LINEAR)
    depth_mm = _cut(frame.depth_mm, sensor.depth, head_mm, cv2.INTER_NEAREST)
    near_mm, far_mm = ROOM_RANGE_MM if head_mm is None else head_mm[2] + np.array(HEAD_RANGE_MM)
    levels = np.clip((depth_mm - np.float32(near_mm)) * np.float32(255 / (far_mm - near_mm)), 1, 255).astype(np.uint8)
    return colour, cv2.applyColorMap(levels * (depth_mm > 0), PALETTE)


def _cut(image: np.ndarray, lens: Lens, head_mm: Floats | None, interpolation: int) -> np.ndarray:
    centre_px, side_px = np.array([lens.width, lens.height]) / 2, float(max(lens.width, lens.height))
    if head_mm is not None:
        centre_px, side_px = lens.project(head_mm)[0, :2], FIELD_MM * lens.fx / head_mm[2]
    return cv2.warpAffine(
        image, square_transform(centre_px, side_px, 0.0, SIZE_PX), (SIZE_PX,) * 2, flags=interpolation
    )
