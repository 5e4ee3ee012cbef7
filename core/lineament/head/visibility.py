"""Which of a head's vertices a camera sees."""

import numpy as np

from lineament.base.arrays import Floats
from lineament.head.camera import Camera
from lineament.head.maps import sample
from lineament.head.raster import nearest_depth, vertex_normals
from lineament.head.template import template

HIDDEN_MM = 2.5  # how far behind the nearest surface a point still counts as on it


def sight_cosines(points_mm: Floats, normals: Floats, camera: Camera) -> Floats:
    sight = camera.position_mm - points_mm
    return np.einsum("na,na->n", normals, sight) / np.linalg.norm(sight, axis=1)


def at_a_pixel_a_mm(vertices_mm: Floats, camera: Camera, margin_px: int = 0) -> tuple[Floats, tuple[int, int]]:
    """The head projected into a small image of its own, and that image's size."""
    points = camera.project(vertices_mm)
    points[:, :2] = (points[:, :2] - points[:, :2].min(axis=0)) / camera.px_per_mm + margin_px
    width, height = np.minimum(points[:, :2].max(axis=0), 1000).astype(int) + 3
    return points, (width, height)


def facing(vertices_mm: Floats, camera: Camera) -> Floats:
    """The cosine between each vertex's normal and its line of sight; 0 where it is hidden."""
    triangles = template().triangles
    cosines = sight_cosines(vertices_mm, vertex_normals(vertices_mm, triangles), camera)
    points, size_px = at_a_pixel_a_mm(vertices_mm, camera)
    nearest_mm = sample(nearest_depth(points, triangles, size_px), points)
    return np.maximum(cosines, 0) * (points[:, 2] < nearest_mm + HIDDEN_MM)
