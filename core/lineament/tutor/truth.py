"""How far a reconstruction lies from the head that was really photographed."""

from functools import cache

import numpy as np

from lineament.base.arrays import Floats, Ints
from lineament.head.head import Head
from lineament.head.maps import sample_texture
from lineament.head.model import head_model
from lineament.head.raster import vertex_normals
from lineament.head.template import SKIN, template
from lineament.head.topology import with_curved_midpoints
from lineament.reconstruction.disagreement import laid_on

FACE_RADIUS_MM = 90.0


@cache
def average_head_mm() -> Floats:
    return with_curved_midpoints(head_model().mean_mm, template().triangles, template().edges)


@cache
def face_vertices() -> Ints:
    """The skin that looks forward, near the nose tip."""
    mesh, mean_mm = template(), average_head_mm()
    skin = np.unique(mesh.triangles[mesh.parts == SKIN])
    near = np.linalg.norm(mean_mm[skin] - mean_mm[mean_mm[:, 2].argmax()], axis=1) < FACE_RADIUS_MM
    return skin[near & (vertex_normals(mean_mm, mesh.fine_triangles)[skin, 2] > 0.1)]


def errors_mm(vertices_mm: Floats, true_mm: Floats) -> Floats:
    """Each vertex's distance from its true place, after the shift, turn and scaling that suit the face best."""
    return np.linalg.norm(laid_on(vertices_mm, true_mm, face_vertices()) - true_mm, axis=1)


def face_error_mm(vertices_mm: Floats, true_mm: Floats) -> float:
    return float(errors_mm(vertices_mm, true_mm)[face_vertices()].mean())


def seen_share(head: Head) -> float:
    """Of the area of the head's and neck's skin."""
    mesh = template()
    skin = mesh.parts == SKIN
    a, b, c = head.vertices_mm[mesh.triangles[skin].T]
    seen = sample_texture(head.seen.astype(np.float32), mesh.corner_uv[skin].mean(1))
    return float(np.average(seen, weights=np.linalg.norm(np.cross(b - a, c - a), axis=1)))
