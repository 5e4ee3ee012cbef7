"""Draws a head."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.maps import sample_texture, to_bytes
from lineament.head.raster import rasterise, vertex_normals

CLAY_RGB = np.array([214, 200, 186], np.float32)
UNSEEN_RGB = np.array([70, 130, 220], np.float32)
FACE_MM_ACROSS_TEXTURE = 400  # how many mm the texture's width would cover at the face's density
GAMMA = 2.2


@dataclass(frozen=True)
class Light:
    """One distant lamp on a matte surface, and light from all round."""

    direction: tuple[float, float, float] = (-0.35, 0.4, 0.85)  # toward the lamp, in the camera's frame
    ambient: float = 0.5  # the share of the light that comes from all round

    def shading(self, normals: Floats) -> Floats:
        """The factor on sRGB values for unit normals in the camera's frame."""
        facing = np.maximum(normals @ (np.array(self.direction, np.float32) / np.linalg.norm(self.direction)), 0)
        return (self.ambient + (1 - self.ambient) * 1.2 * facing) ** (1 / GAMMA)


def render_head(
    head: Head,
    camera: Camera,
    size_px: tuple[int, int],
    *,
    style: Literal["textured", "clay", "unseen"] = "textured",
    light: Light | None = None,
    photographed: bool = False,
) -> tuple[Rgb, Floats]:
    """The picture, black around the head, and its alpha. With no light, a texture is shown as it is."""
    vertices_mm = head.photographed_mm if photographed else head.vertices_mm
    raster = rasterise(camera.project(vertices_mm), head.triangles, size_px)
    alpha = raster.covered.astype(np.float32)
    if style == "clay":
        colour, light = CLAY_RGB, light or Light(ambient=0.06)
    else:
        uv = raster.interpolate_corners(head.corner_uv)
        colour = _look_up(head.texture, uv, camera).astype(np.float32)
        if style == "unseen":
            colour += 0.7 * (1 - _look_up(head.seen.astype(np.float32), uv, camera))[..., None] * (UNSEEN_RGB - colour)
    brightness = alpha
    if light:
        shading = light.shading(vertex_normals(vertices_mm, head.triangles) @ camera.rotation.T)
        brightness = raster.interpolate(shading[:, None], head.triangles)[..., 0]
    return to_bytes(colour * brightness[..., None]), alpha


def render_over(head: Head, camera: Camera, background: Rgb, light: Light | None = None) -> Rgb:
    """The head as photographed, with smooth edges, in front of a background."""
    height, width = background.shape[:2]
    doubled = camera.warped(np.array([[2, 0, 0.5], [0, 2, 0.5]]))
    drawn = render_head(head, doubled, (2 * width, 2 * height), light=light, photographed=True)
    colour, alpha = (cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA) for image in drawn)
    return cv2.add(colour, (background * (1 - alpha[..., None])).astype(np.uint8))


def _look_up(texture: np.ndarray, uv: Floats, camera: Camera) -> np.ndarray:
    while len(texture) > 2 * FACE_MM_ACROSS_TEXTURE * camera.px_per_mm and len(texture) > 32:
        texture = cv2.resize(texture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return sample_texture(texture, uv)
