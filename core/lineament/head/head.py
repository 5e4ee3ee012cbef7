"""A textured head."""

from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats, Ints, Rgb

MOST_TRIANGLES = 2_000_000  # and vertices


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

    def check_mesh(self) -> None:
        """For a head from a file: compiled code draws it, and checks no index."""
        vertices, triangles = self.vertices_mm, self.triangles
        if max(vertices.size, triangles.size) > 3 * MOST_TRIANGLES:
            raise ValueError(f"the head has more than the limit of {MOST_TRIANGLES:,} vertices or triangles")
        if not (
            vertices.shape[1:] == triangles.shape[1:] == (3,)
            and (self.photographed_mm.shape, self.corner_uv.shape) == (vertices.shape, (*triangles.shape, 2))
            and triangles.dtype.kind in "iu"
            and 0 <= triangles.min() <= triangles.max() < len(vertices)
        ):
            raise ValueError("the head's triangles do not fit its vertices")

    @property
    def vertex_uv(self) -> Floats:
        """One UV for each vertex; on a seam, that of either side."""
        uv = np.zeros((len(self.vertices_mm), 2), np.float32)
        uv[self.triangles] = self.corner_uv
        return uv
