"""Draws the heads of the Learn page. For a worker: it loads heavy libraries."""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from lineament.base.arrays import Rgb
from lineament.head.head import Head
from lineament.head.render import Light, render_head
from lineament.head.texels import texels
from lineament.tutor.truth import errors_mm
from lineament_app.scene import BACKDROP, ERROR_RANGE_MM, HEAT_RANGE_MM, Viewpoint, heat_colours

ERROR_TEXELS = 256
AMBIENT = {"textured": 0.6, "unseen": 0.5, "clay": 0.06, "error": 0.25}


def draw_head(head: Head, truth: Head, style: str, viewpoint: Viewpoint, size_px: tuple[int, int]) -> Rgb:
    doubled = 2 * size_px[0], 2 * size_px[1]
    x, y, z = viewpoint.light
    drawn = render_head(
        _coloured_by_error(head, truth) if style == "error" else head,
        viewpoint.camera(*doubled),
        doubled,
        style="clay" if style == "clay" else "unseen" if style == "unseen" else "textured",
        light=Light((x, y, z), AMBIENT[style]),
        photographed=style in ("textured", "unseen"),
    )
    colour, alpha = (cv2.resize(image, size_px, interpolation=cv2.INTER_AREA) for image in drawn)
    return cv2.add(colour, ((1 - alpha[..., None]) * BACKDROP).astype(np.uint8))


@lru_cache(5)
def _coloured_by_error(head: Head, truth: Head) -> Head:
    error_mm = texels(ERROR_TEXELS).of(errors_mm(head.vertices_mm, truth.vertices_mm)[:, None])[..., 0]
    return replace(head, texture=heat_colours(error_mm * HEAT_RANGE_MM / ERROR_RANGE_MM))
