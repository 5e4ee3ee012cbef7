"""Fuses depth views of one head, given no poses."""

from collections.abc import Sequence

import numpy as np

from lineament.base.arrays import Floats
from lineament.base.threads import one_blas_thread
from lineament.errors import LineamentError
from lineament.head.albedo import albedo_model
from lineament.head.head import Head
from lineament.head.model import head_model
from lineament.head.template import template
from lineament.head.topology import with_flat_midpoints
from lineament.models.store import ensure_models
from lineament.progress import SILENT, Progress
from lineament.reconstruction.texture import blend_photographs, complete_texture
from lineament.rgbd.capture import Capture
from lineament.rgbd.frames import Frame
from lineament.rgbd.fusion.angles import angles_of
from lineament.rgbd.fusion.colouring import project_view
from lineament.rgbd.fusion.joint import LEAST_OVERLAP, Fit, overlap_terms, refine
from lineament.rgbd.fusion.locate import Find, locate_head
from lineament.rgbd.fusion.moulding import BROAD, MIDDLE, finely_moulded, measured_share, moulded
from lineament.rgbd.fusion.surface import Surface, surface_around
from lineament.rgbd.sources.feeds import MOST_CAMERAS

TEXELS = 512
# Two people's faces leave a median gap of about 1 mm. So may a poor camera, but a rig's one moment shows one person.
MOST_SEAM_MM, MOST_SEAM_IN_RIG_MM, MOST_SEAM_NOISES = 0.9, 2.0, 1.2
ONE_MOMENT_US = 50_000


def fuse(frames: Sequence[Frame], progress: Progress = SILENT) -> Capture:
    return fuse_located(frames, locate_heads(frames, progress.part(0, 0.3)), progress.part(0.3, 1))


@one_blas_thread()
def locate_heads(frames: Sequence[Frame], progress: Progress = SILENT) -> list[Find]:
    if not 1 <= len(frames) <= MOST_CAMERAS:
        raise LineamentError(f"A head is fused from 1 to {MOST_CAMERAS} views; {len(frames)} were given.")
    ensure_models(progress.part(0, 0.5))
    return [locate_head(frame) for frame in progress.part(0.5, 1).each(frames, "Finding the head")]


@one_blas_thread()
def fuse_located(frames: Sequence[Frame], finds: Sequence[Find], progress: Progress = SILENT) -> Capture:
    """Refines the rough poses together, presses a head onto the surfaces, and textures it."""
    order = np.argsort([abs(angles_of(find.pose).yaw_deg) for find in finds]).tolist()
    frames, finds = [frames[at] for at in order], [finds[at] for at in order]
    progress.report(0, "Bringing the views together")
    surfaces = [surface_around(frame, find.centre_mm) for frame, find in zip(frames, finds, strict=True)]
    fit = refine(surfaces, Fit.starting([find.pose for find in finds]))
    seam_mm = _seam_mm(surfaces, fit.poses)
    progress.report(0.5, "Merging the views")
    vertices_mm, mesh = moulded(surfaces, fit.poses, fit.vertices_mm, (BROAD, MIDDLE)), template()
    projections = [
        project_view(surface, pose, vertices_mm, surface.frame.pixels(), TEXELS)
        for surface, pose in zip(surfaces, fit.poses, strict=True)
    ]
    texture, seen = complete_texture(*blend_photographs(albedo_model(), projections))
    photographed_mm, expression_mm = finely_moulded(surfaces, fit.poses, vertices_mm), fit.expression_mm
    head = Head(
        vertices_mm=photographed_mm - with_flat_midpoints(expression_mm, mesh.edges),
        triangles=mesh.fine_triangles,
        corner_uv=mesh.fine_corner_uv,
        texture=texture,
        seen=seen,
        photographed_mm=photographed_mm,
        landmarks_mm=head_model().landmarker.anchors.on(photographed_mm),
    )
    return Capture(tuple(frames), fit.poses, head, measured_share(surfaces, fit.poses, vertices_mm)[0], seam_mm)


def _seam_mm(surfaces: Sequence[Surface], poses: Floats) -> float | None:
    """Refuses views that do not meet."""
    gaps_mm = np.concatenate([np.zeros(0), *(terms.gaps_mm for terms in overlap_terms(surfaces, poses, 3.0))])
    if len(gaps_mm) < LEAST_OVERLAP:
        return None
    frames, seam_mm = [surface.frame for surface in surfaces], float(np.median(np.abs(gaps_mm)))
    timed = all(frame.sensor.factory_calibration and frame.time_us for frame in frames)
    one_moment = timed and np.ptp([frame.time_us for frame in frames]) < ONE_MOMENT_US
    noise_mm = max(surface.noise_mm for surface in surfaces)
    if seam_mm > max(MOST_SEAM_IN_RIG_MM if one_moment else MOST_SEAM_MM, MOST_SEAM_NOISES * noise_mm):
        raise LineamentError(
            f"{', '.join(frame.sensor.serial for frame in frames)}: the views stay {seam_mm:.1f} mm apart. "
            "They must show one person with one expression, and have the right intrinsics."
        )
    return seam_mm
