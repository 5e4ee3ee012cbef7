"""Photographs an invented person."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.base.pose import Pose
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.raster import rasterise, vertex_normals
from lineament.head.render import Light, render_over
from lineament.head.template import NECK_SLOPE, NECK_Y_MM, template
from lineament.head.topology import band

STUDIO_LIGHT = Light((-0.2, 0.3, 1.0), ambient=0.3)
FRONTAL = Pose()
WALL_RGB, SHIRT_RGB = (206, 210, 214), (62, 72, 88)
# Rings of a jumper, from the collar down: drop below the neck's cut, and added half-width and half-depth, in mm.
SHIRT_RINGS_MM = [
    (-16, 1, 1),
    (-15, 5, 5),
    (-3, 9, 8),
    (10, 36, 16),
    (34, 100, 34),
    (56, 140, 44),
    (110, 162, 56),
    (700, 150, 56),
]


def photograph_person(
    head: Head, pose: Pose = FRONTAL, size_px: int = 800, distance_mm: float = 1500.0, light: Light = STUDIO_LIGHT
) -> Rgb:
    """A square portrait against a plain wall."""
    wall = (np.linspace(1.04, 0.93, size_px)[:, None, None] * np.ones((size_px, 1)) * WALL_RGB).astype(np.uint8)
    return draw_person(head, Camera.facing(pose, size_px, 360.0, distance_mm), wall, light)


def draw_person(head: Head, camera: Camera, background: Rgb, light: Light, shirt_rgb: ArrayLike = SHIRT_RGB) -> Rgb:
    """The head on clothed shoulders."""
    picture, size_px = render_over(head, camera, background, light), background.shape[1::-1]
    shirt_mm, triangles = shirt_of(head)
    shirt = rasterise(camera.project(shirt_mm), triangles, size_px)
    in_front = shirt.depth < rasterise(camera.project(head.photographed_mm), head.triangles, size_px).depth
    shading = light.shading(vertex_normals(shirt_mm, triangles) @ camera.rotation.T) ** 2
    cloth = cv2.dilate(shirt.interpolate(shading[:, None] * np.asarray(shirt_rgb), triangles), np.ones((3, 3)))
    alpha = cv2.GaussianBlur(in_front.astype(np.float32), (3, 3), 0.6)[..., None]
    return (picture + alpha * (cloth - picture)).astype(np.uint8)


def shirt_of(head: Head) -> tuple[Floats, Ints]:
    _, y_mm, z_mm = template().vertices_mm.T
    rim_mm = head.vertices_mm[np.flatnonzero(np.abs(y_mm - NECK_Y_MM - NECK_SLOPE * z_mm) < 0.01)]
    centre_mm = (rim_mm.min(axis=0) + rim_mm.max(axis=0)) / 2
    turn = np.linspace(-np.pi, np.pi, 64, endpoint=False)
    rim_turn = np.arctan2(*(rim_mm - centre_mm)[:, ::2].T)
    outer = np.hypot(*(rim_mm - centre_mm)[:, ::2].T) > 25
    collar_mm = np.stack([np.interp(turn, rim_turn[outer], axis[outer], period=2 * np.pi) for axis in rim_mm.T], axis=1)
    collar_mm = np.mean([np.roll(collar_mm, shift, axis=0) for shift in range(-2, 3)], axis=0)
    rings_mm = [
        collar_mm + np.c_[wide * np.sin(turn), np.full(len(turn), -drop), deep * np.cos(turn) - max(drop, 0) ** 0.5 * 2]
        for drop, wide, deep in SHIRT_RINGS_MM
    ]
    rows = np.arange(len(rings_mm) * len(turn)).reshape(len(rings_mm), -1)
    rows = np.c_[rows, rows[:, 0]]
    return np.concatenate(rings_mm), np.concatenate(list(map(band, rows[1:], rows[:-1])))
