"""Which of a head's vertices a camera sees."""

import numpy as np

from lineament.arrays import Floats
from lineament.head.camera import Camera
from lineament.head.maps import sample
from lineament.head.raster import rasterise, vertex_normals
from lineament.head.template import template

HIDDEN_MM = 2.5  # how far behind the nearest surface a point still counts as on it


def sight_cosines(points_mm: Floats, normals: Floats, camera: Camera) -> Floats:
    sight = camera.position_mm - points_mm
    return np.einsum("na,na->n", normals, sight) / np.linalg.norm(sight, axis=1)


def facing(vertices_mm: Floats, camera: Camera) -> Floats:
    """The cosine between each vertex's normal and its line of sight; 0 where it is hidden."""
    triangles = template().triangles
    cosines = sight_cosines(vertices_mm, vertex_normals(vertices_mm, triangles), camera)
    points = camera.project(vertices_mm)
    points[:, :2] = (points[:, :2] - points[:, :2].min(axis=0)) / camera.px_per_mm
    width, height = np.minimum(points[:, :2].max(axis=0), 1000).astype(int) + 2
    nearest_mm = sample(np.minimum(rasterise(points, triangles, (width, height)).depth, 1e5), points)
    return np.maximum(cosines, 0) * (points[:, 2] < nearest_mm + HIDDEN_MM)
