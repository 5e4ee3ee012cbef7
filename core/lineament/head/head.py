"""A textured head."""

from dataclasses import dataclass

import numpy as np

from lineament.arrays import Floats, Ints, Rgb


@dataclass(frozen=True, eq=False)
class Head:
    """In mm, with the origin midway between the eyes: x right in a frontal view, y up, z out of the face."""

    vertices_mm: Floats  # with a neutral expression
    triangles: Ints
    corner_uv: Floats  # triangles x 3 x 2; (0, 0) is the texture's top left corner, (1, 1) its bottom right
    texture: Rgb
    seen: Floats  # on the texture's grid: 1 where a camera saw the surface, 0 where it is filled in
    photographed_mm: Floats  # the vertices with the expression of the (first) photograph, which the texture shows
    landmarks_mm: Floats  # 468 x 3, on `photographed_mm`

    @property
    def vertex_uv(self) -> Floats:
        """One UV for each vertex; on a seam, that of either side."""
        uv = np.zeros((len(self.vertices_mm), 2), np.float32)
        uv[self.triangles] = self.corner_uv
        return uv
