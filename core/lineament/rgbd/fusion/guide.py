"""The head model as fusion uses it: evenly spread samples of the skin, and how far each can be relied on."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lineament.base.arrays import Floats, Ints
from lineament.head.maps import ramp, sample
from lineament.head.model import head_model
from lineament.head.raster import nearest_depth, vertex_normals
from lineament.head.template import EYEBALL, SKIN, template
from lineament.head.texels import HAIRLINE_Y_MM, HAIRLINE_Z_MM

IDENTITY_MODES = 70
SIZE_SD = 0.03  # beyond the model's own variety, for children, mannequins and a camera's error of scale
SPACING_MM, COARSE_SPACING_MM = 4.0, 11.0
SCALP_WEIGHT = 0.08  # hair, ears and the neck say little about where the face is


@dataclass(frozen=True, eq=False)
class Guide:
    """The head model, with the samples and weights by which views are placed on it."""

    mean_mm: Floats
    normals: Floats
    modes_mm: Floats  # vertices x 3 x modes: identity, size, then expression
    identity_count: int
    face: Floats  # 1 from the forehead to the chin and out to the cheeks
    area_mm2: Floats  # that each vertex stands for; 0 inside the mouth, the nostrils and the lids
    samples: Ints
    coarse_samples: Ints  # of the face alone
    nose_tip: int

    @property
    def influence(self) -> Floats:
        return SCALP_WEIGHT + (1 - SCALP_WEIGHT) * self.face


@cache
def guide() -> Guide:
    model, mesh = head_model(), template()
    mean_mm = model.mean_mm.astype(np.float32)
    normals, (_, y_mm, z_mm) = vertex_normals(mean_mm, mesh.triangles), mesh.vertices_mm.T
    below_hair_mm = np.interp(z_mm, HAIRLINE_Z_MM, HAIRLINE_Y_MM) - y_mm
    face = ramp(z_mm, -50, -25) * ramp(below_hair_mm, 5, 25) * ramp(y_mm + 0.55 * np.minimum(z_mm, 0), -122, -108)
    skin = mesh.triangles[np.isin(mesh.parts, (SKIN, EYEBALL))]
    first, second, third = mean_mm[skin.T]
    areas_mm2 = np.linalg.norm(np.cross(second - first, third - first), axis=1) / 6
    area_mm2 = np.bincount(skin.ravel(), areas_mm2.repeat(3), len(mean_mm)) * _exposed(mean_mm, normals)
    identity_mm = np.dstack([model.identity_mm[..., :IDENTITY_MODES], SIZE_SD * mean_mm])
    return Guide(
        mean_mm=mean_mm,
        normals=normals,
        modes_mm=np.dstack([identity_mm, model.expression_mm]).astype(np.float32),
        identity_count=identity_mm.shape[-1],
        face=face.astype(np.float32),
        area_mm2=area_mm2.astype(np.float32),
        samples=_spread(mean_mm, np.flatnonzero(area_mm2), SPACING_MM),
        coarse_samples=_spread(mean_mm, np.flatnonzero(area_mm2 * (face > 0.3)), COARSE_SPACING_MM),
        nose_tip=int(mean_mm[:, 2].argmax()),
    )


def _exposed(vertices_mm: Floats, normals: Floats) -> Floats:
    """1 for a vertex that can be seen squarely from some side."""
    exposed = np.zeros(len(vertices_mm), bool)
    for yaw, pitch in np.radians([(0, 0), (0, 50), (0, -50), *((side * 45, 0) for side in (-3, -2, -1, 1, 2, 3, 4))]):
        toward = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
        across = np.array([np.cos(yaw), 0, -np.sin(yaw)])
        points = vertices_mm @ np.c_[across, np.cross(toward, across), -toward] + [200, 200, 1e4]
        nearest_mm = nearest_depth(points, template().triangles, (400, 400))
        exposed |= (normals @ toward > 0.5) & (points[:, 2] < sample(nearest_mm, points) + 1)
    return exposed


def _spread(vertices_mm: Floats, among: Ints, spacing_mm: float) -> Ints:
    return np.sort(among[np.unique(np.rint(vertices_mm[among] / spacing_mm), axis=0, return_index=True)[1]])
