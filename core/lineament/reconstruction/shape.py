"""Turns a fitted shape into the finished, textured head."""

from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats
from lineament.base.threads import one_blas_thread
from lineament.head.albedo import albedo_model
from lineament.head.model import HeadModel
from lineament.head.template import template
from lineament.head.topology import with_curved_midpoints
from lineament.reconstruction.assessment import assess_fit
from lineament.reconstruction.fitting.fit import Sitting
from lineament.reconstruction.fitting.solver import Estimate
from lineament.reconstruction.projection import Projection, project_photograph
from lineament.reconstruction.result import Reconstruction
from lineament.reconstruction.texture import blend_photographs, complete_texture

TEXTURE_SIZES = (256, 512, 768, 1024)
TEXELS_PER_EYE_DISTANCE = 5.5  # the texture is as sharp as the photograph at this ratio


@dataclass(frozen=True, eq=False)
class Shape:
    """A fitted head with no texture yet."""

    model: HeadModel
    estimate: Estimate

    @property
    def neutral_mm(self) -> Floats:
        return self.model.vertices(self.estimate.identity)

    def photographed_mm(self, view: int) -> Floats:
        return self.model.vertices(self.estimate.identity, self.estimate.views[view].expression)

    def projections(self, sitting: Sitting, size: int) -> list[Projection]:
        return [
            project_photograph(self.model, self.photographed_mm(index), view, portrait, silhouette, size)
            for index, (view, portrait, silhouette) in enumerate(
                zip(self.estimate.views, sitting.portraits, sitting.silhouettes, strict=True)
            )
        ]


@one_blas_thread()
def finish(shape: Shape, sitting: Sitting, method: str) -> Reconstruction:
    """Subdivides the mesh, textures it from the photographs, and judges the fit."""
    mesh = template()
    wanted = TEXELS_PER_EYE_DISTANCE * max(p.face.quality.frontal_eye_distance_px for p in sitting.portraits)
    size = TEXTURE_SIZES[min(int(np.searchsorted(TEXTURE_SIZES, wanted)), len(TEXTURE_SIZES) - 1)]
    texture, seen = complete_texture(*blend_photographs(albedo_model(), shape.projections(sitting, size)))
    photographed_mm = shape.photographed_mm(0)
    landmark_error_mm, poor_fit = assess_fit(shape.model, shape.estimate, sitting)
    return Reconstruction(
        vertices_mm=with_curved_midpoints(shape.neutral_mm, mesh.triangles, mesh.edges),
        triangles=mesh.fine_triangles,
        corner_uv=mesh.fine_corner_uv,
        texture=texture,
        seen=seen,
        photographed_mm=with_curved_midpoints(photographed_mm, mesh.triangles, mesh.edges),
        landmarks_mm=shape.model.landmarker.anchors.on(photographed_mm),
        method=method,
        cameras=tuple(view.camera for view in shape.estimate.views),
        landmark_error_mm=landmark_error_mm,
        poor_fit=poor_fit,
    )
