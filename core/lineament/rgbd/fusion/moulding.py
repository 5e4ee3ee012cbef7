"""Presses the fitted head onto the measured surface, so that it shows the person and not the model."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from lineament.base.arrays import Floats
from lineament.head.maps import blurred, fill_in, ramp, sample_texture
from lineament.head.raster import vertex_normals
from lineament.head.template import SKIN, template
from lineament.head.texels import texels, vertex_uv
from lineament.head.topology import neighbour_mean, with_curved_midpoints, with_flat_midpoints
from lineament.rgbd.fusion.guide import guide
from lineament.rgbd.fusion.surface import Surface

# Each pass: the size of the map of moves, and how far a move may go on the face and on the scalp, in mm.
BROAD, MIDDLE, FINE = (48, 10.0, 40.0), (128, 6.0, 12.0), (192, 3.0, 5.0)
BLUR_TEXELS, SCALP_SMOOTHINGS = 0.8, 6
FADE_TEXELS = 0.06  # of the map's size: beyond the measured surface, the head returns to the model's shape


def moulded(
    surfaces: Sequence[Surface], poses: Floats, vertices_mm: Floats, passes: Sequence[tuple[int, float, float]]
) -> Floats:
    for each in passes:
        moves_mm = _at(_moves_mm(surfaces, poses, vertices_mm, *each), vertex_uv())
        for _ in range(SCALP_SMOOTHINGS):  # the map is stretched at the crown, where its blur does nothing
            moves_mm += _scalp_smoother() @ moves_mm
        vertices_mm = vertices_mm + moves_mm
    return vertices_mm


def finely_moulded(surfaces: Sequence[Surface], poses: Floats, vertices_mm: Floats) -> Floats:
    """The vertices of the finer mesh."""
    moves_mm, mesh = _moves_mm(surfaces, poses, vertices_mm, *FINE), template()
    fine_mm = with_curved_midpoints(vertices_mm, mesh.triangles, mesh.edges)
    # The moves were measured from flat triangles, so a midpoint's lift comes off again where they apply.
    flat_mm = with_flat_midpoints(vertices_mm, mesh.edges)
    known = _at(moves_mm[..., 3], _fine_uv())[:, None] * 0.5
    return fine_mm + known * (flat_mm - fine_mm) + _at(moves_mm[..., :3], _fine_uv())


def measured_share(surfaces: Sequence[Surface], poses: Floats, vertices_mm: Floats) -> tuple[float, Floats]:
    """Of the face's area, and the middle of what is missing."""
    model = guide()
    areas_mm2, normals = model.area_mm2 * model.face, vertex_normals(vertices_mm, template().triangles)
    trusts = [each.match(vertices_mm, normals, pose, 5.0).trust for each, pose in zip(surfaces, poses, strict=True)]
    missing_mm2 = areas_mm2 * (np.max(trusts, axis=0) == 0)
    return float(1 - missing_mm2.sum() / areas_mm2.sum()), missing_mm2 @ vertices_mm / (missing_mm2.sum() + 1)


def _moves_mm(
    surfaces: Sequence[Surface], poses: Floats, vertices_mm: Floats, size: int, face_mm: float, scalp_mm: float
) -> Floats:
    """A map of moves, with a fourth channel that says where they were measured."""
    grid = texels(size)
    maps = grid.of(np.c_[vertices_mm, vertex_normals(vertices_mm, template().triangles), guide().area_mm2 > 0])
    used = np.flatnonzero((grid.parts == SKIN) & (maps[..., 6] > 0.5))
    rows = maps.reshape(-1, 7).take(used, axis=0)
    points_mm, normals = np.ascontiguousarray(rows[:, :3]), np.ascontiguousarray(rows[:, 3:6])
    reach_mm = face_mm + (scalp_mm - face_mm) * grid.hair.take(used)
    sums = np.zeros((len(used), 4), np.float32)
    for surface, pose in zip(surfaces, poses, strict=True):
        found = surface.match(points_mm, normals, pose, 1.5 * scalp_mm, face_mm / 2 if size < FINE[0] else 0)
        gaps_mm = found.gaps_mm(points_mm)
        influence = found.trust * np.maximum(1 - (gaps_mm / reach_mm) ** 4, 0)
        sums[:, :3] += found.normals * (influence * gaps_mm)[:, None]
        sums[:, 3] += influence
    spread = np.zeros((size * size, 4), np.float32)
    spread[used] = sums
    spread = blurred(spread.reshape(size, size, 4), BLUR_TEXELS)
    known = ramp(spread[..., 3], 0, 0.03)
    moves_mm = spread[..., :3] / (spread[..., 3:] + 1e-6)
    if size == BROAD[0]:
        return np.dstack(
            [fill_in(moves_mm, known) * ramp(blurred(known, FADE_TEXELS * size), 0, 0.3)[..., None], known]
        )
    return np.dstack([moves_mm * known[..., None], known])


def _at(image: Floats, uv: Floats) -> Floats:
    values = sample_texture(image, uv)
    return values[:, :3] if image.ndim == 3 else values


@cache
def _scalp_smoother() -> sparse.csr_array:
    mesh = template()
    step = neighbour_mean(mesh.triangles, len(mesh.vertices_mm)) - sparse.eye_array(len(mesh.vertices_mm))
    return sparse.csr_array(step * (0.7 * ramp(mesh.vertices_mm[:, 1:2], 55, 80)), dtype=np.float32)


@cache
def _fine_uv() -> Floats:
    first, second = vertex_uv()[template().edges.T]
    across_seam = np.abs(first - second).max(axis=1, keepdims=True) > 0.1
    return np.r_[vertex_uv(), np.where(across_seam, first, (first + second) / 2)]
