"""What lies at each texel of the head's texture."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy.spatial import KDTree

from lineament.base.arrays import Floats, Ints
from lineament.head.maps import ramp
from lineament.head.raster import Raster, rasterise
from lineament.head.template import PLUG, SKIN, template

# On the template: the height of the hairline from the nape, over the ear and past the sideburn to the forehead.
HAIRLINE_Z_MM = [-135, -112, -98, -90, -62, -56, -46, -36, -14, 5]
HAIRLINE_Y_MM = [-68, -58, -22, 15, 15, -8, -6, 28, 58, 66]


@dataclass(frozen=True, eq=False)
class Texels:
    """Maps of the template's surface, laid out as the texture is."""

    raster: Raster  # texels off the surface repeat the nearest one on it
    parts: Ints
    template_mm: Floats
    above_hairline_mm: Floats
    face: Floats  # 1 on the skin from forehead to chin

    def of(self, per_vertex: Floats) -> Floats:
        return self.raster.interpolate(per_vertex, template().triangles)

    @property
    def hair(self) -> Floats:
        return ramp(self.above_hairline_mm, -5, 7)


@cache
def texels(size: int) -> Texels:
    mesh = template()
    corners = np.c_[mesh.corner_uv.reshape(-1, 2) * size - 0.5, np.ones(mesh.triangles.size)]
    corners[(mesh.parts == PLUG).repeat(3), 2] = -1
    exact = rasterise(corners, np.arange(len(corners)).reshape(-1, 3), (size, size))
    outside = (~exact.covered).astype(np.uint8)
    nearest: Ints = cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1] - 1
    raster = Raster(exact.triangle[exact.covered][nearest], exact.weights[exact.covered][nearest], exact.depth)
    template_mm, parts = raster.interpolate(mesh.vertices_mm, mesh.triangles), mesh.parts[raster.triangle]
    y_mm, z_mm = template_mm[..., 1], template_mm[..., 2]
    above_hairline_mm = y_mm - np.interp(z_mm, HAIRLINE_Z_MM, HAIRLINE_Y_MM).astype(np.float32)
    face = (
        (parts == SKIN)
        * exact.covered
        * ramp(z_mm, -40, -25)
        * ramp(above_hairline_mm, -8, -20)
        * ramp(y_mm, -114, -104)
    )
    return Texels(raster, parts, template_mm, above_hairline_mm, face)


@cache
def vertex_uv() -> Floats:
    """Where each vertex, or the skin nearest it, lies on the texture."""
    mesh = template()
    corners, uv = mesh.triangles[mesh.parts == SKIN].ravel(), mesh.corner_uv[mesh.parts == SKIN].reshape(-1, 2)
    return uv[KDTree(mesh.vertices_mm[corners]).query(mesh.vertices_mm)[1]]
