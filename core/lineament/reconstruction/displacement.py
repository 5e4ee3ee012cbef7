"""The hierarchical fit's finest level: a displacement map read from the texture's shading."""

from dataclasses import replace

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.head.albedo import to_log
from lineament.head.maps import blurred, ramp, resized, sample_texture
from lineament.head.raster import vertex_normals
from lineament.head.texels import texels
from lineament.reconstruction.result import Reconstruction

RELIEF_TEXELS = 256
RELIEF_MM_PER_LOG, MOST_RELIEF_MM = 5.0, 0.4


def with_displacement(head: Reconstruction) -> Reconstruction:
    relief_mm = sample_texture(displacement_map_mm(head.texture, head.seen), head.vertex_uv)[:, None]
    return replace(
        head,
        vertices_mm=head.vertices_mm + relief_mm * vertex_normals(head.vertices_mm, head.triangles),
        photographed_mm=head.photographed_mm + relief_mm * vertex_normals(head.photographed_mm, head.triangles),
    )


def displacement_map_mm(texture: Rgb, seen: Floats) -> Floats:
    """A crease is darker than the skin beside it (Beeler et al. 2010). What is not plain skin is left flat."""
    face, colour_log = (
        texels(RELIEF_TEXELS).face * resized(seen, RELIEF_TEXELS),
        to_log(resized(texture, RELIEF_TEXELS)),
    )
    if not (face > 0.5).any():
        return np.zeros_like(face)
    lightness, redness = colour_log.mean(axis=-1), colour_log[..., 0] - colour_log[..., 1]
    detail = blurred(lightness, 0.7) - blurred(lightness, 3.0)
    plain = ramp(np.abs(redness - np.median(redness[face > 0.5])), 0.12, 0.07)
    plain *= ramp(np.abs(lightness - np.median(lightness[face > 0.5])), 0.35, 0.22) * ramp(np.abs(detail), 0.12, 0.07)
    plain = blurred(cv2.erode(plain * face, np.ones((7, 7))), 1.5)
    return np.clip(detail * RELIEF_MM_PER_LOG, -MOST_RELIEF_MM, MOST_RELIEF_MM / 2) * plain
