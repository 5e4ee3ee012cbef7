"""Lays each camera's colour image on the head's texture map."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.head.maps import blurred, ramp, resized, sample
from lineament.head.raster import nearest_depth, vertex_normals
from lineament.head.template import MOUTH, NECK_SLOPE, NECK_Y_MM, SKIN, template
from lineament.head.texels import texels
from lineament.reconstruction.projection import WEIGHT_TEXELS, Projection
from lineament.rgbd.frames import moved, turned
from lineament.rgbd.fusion.surface import Surface, inside_mm
from lineament.rgbd.optics import project_all

GRAZING, SQUARE_ON = 0.05, 0.3  # cosines between which a texel comes to be believed
SHADOW_MM = 1.5  # the size of a pixel in the map of what hides what
HOLE_MM = 14.0  # eyes, brows and shiny skin give no depth, but their colour is good
ELSEWHERE_MM = 20.0  # what the camera saw this far before or behind the head is not part of it
COLLAR_MM = (18, 32)  # above the neck's cut, where skin comes to be likelier than cloth


def project_view(
    surface: Surface, pose: Floats, vertices_mm: Floats, pixels: Rgb, size: int, weight_size: int = WEIGHT_TEXELS
) -> Projection:
    """Believes a texel that faces the camera, is not hidden, and lies on the measured surface."""
    sensor, triangles, grid = surface.frame.sensor, template().triangles, texels(weight_size)
    lens, to_colour = sensor.colour.scaled(pixels.shape[1] / sensor.colour.width), sensor.to_colour @ pose
    points_mm = moved(vertices_mm, to_colour)
    points_px, normals = lens.project(points_mm), turned(vertex_normals(vertices_mm, triangles), to_colour)
    cosines = -np.einsum("na,na->n", normals, points_mm) / np.linalg.norm(points_mm, axis=1)

    shadow = points_px.copy()
    shadow[:, :2] = (shadow[:, :2] - shadow[:, :2].min(axis=0)) * (np.median(shadow[:, 2]) / lens.fx / SHADOW_MM)
    nearest_mm = nearest_depth(shadow, triangles, tuple(np.minimum(shadow[:, :2].max(axis=0), 400).astype(int) + 2))
    in_frame = np.minimum(points_px[:, :2], np.subtract([lens.width, lens.height], points_px[:, :2])).min(axis=1) > 1
    at, facing = grid.of(shadow), grid.of((cosines * in_frame)[:, None])[..., 0]
    facing[grid.parts == MOUTH] = max(-to_colour[2, 2], 0)
    facing = np.where(grid.parts == SKIN, blurred(facing, len(facing) / 100), facing)
    behind_mm = at[..., 2] - sample(nearest_mm, at)
    weight = ramp(behind_mm, 7, 4) * ramp(facing, GRAZING, SQUARE_ON)
    _, y_mm, z_mm = np.moveaxis(grid.template_mm, -1, 0)
    weight *= np.maximum(ramp(y_mm - NECK_Y_MM - NECK_SLOPE * z_mm, *COLLAR_MM), grid.parts != SKIN)
    weight *= _on_person(surface, grid.of(project_all(moved(vertices_mm, pose), surface.terms)))
    weight = np.minimum(weight, ramp(blurred(weight, len(weight) / 200), 0.3, 0.9) + (grid.parts != SKIN))
    colour = sample(pixels, texels(size).of(points_px[:, :2]))
    return Projection(colour, weight.astype(np.float32), facing, grid.of(normals * [1, -1, -1]))


def mixed_quickly(projections: list[Projection], unseen_rgb: tuple[int, int, int]) -> tuple[Rgb, Floats]:
    """For the live view: a weighted mean, with the light left in."""
    influences = [each.influence.astype(np.float32) for each in projections]
    colour, total = projections[0].colour, influences[0]
    size = len(colour)
    for projection, influence in zip(projections[1:], influences[1:], strict=True):
        share = resized(influence / (total + influence), size)
        colour, total = cv2.blendLinear(projection.colour, colour, share, 1 - share), total + influence
    seen = resized(np.max([projection.weight for projection in projections], axis=0), size)
    return cv2.blendLinear(colour, np.full_like(colour, unseen_rgb), seen, 1 - seen), seen


def _on_person(surface: Surface, texel_px: Floats) -> Floats:
    """0 on the wall, close to it, behind a hand, and before the shoulder."""
    across = round(HOLE_MM / surface.pixel_mm) | 1
    person = cv2.morphologyEx(surface.valid.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((across, across), np.uint8))
    margin_mm = inside_mm(person > 0, surface.pixel_mm)
    depth_mm, measured = sample(
        np.dstack([surface.points_mm[..., 2], surface.valid.astype(np.float32)]), texel_px
    ).transpose(2, 0, 1)
    apart_mm = np.abs(depth_mm - measured * texel_px[..., 2]) / (measured + 0.01)
    clear = ramp(apart_mm, ELSEWHERE_MM, ELSEWHERE_MM / 2)
    return ramp(sample(margin_mm, texel_px, cv2.BORDER_CONSTANT), 0, 1.5) * clear
