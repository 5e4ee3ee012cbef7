"""Lays one photograph on the head's texture map, and says how far each texel can be believed."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from lineament.base.arrays import Floats, Rgb
from lineament.face.crop import square_transform, transformed, warp
from lineament.face.face import Portrait
from lineament.face.silhouette import Silhouette
from lineament.head.camera import HEAD_CENTRE_MM, Camera
from lineament.head.maps import blurred, pixel_grid, ramp, sample
from lineament.head.model import HeadModel
from lineament.head.raster import nearest_depth, vertex_normals
from lineament.head.template import MOUTH, SKIN, above_neck_cut_mm, template
from lineament.head.texels import texels
from lineament.head.visibility import sight_cosines
from lineament.reconstruction.fitting.fit import is_profile
from lineament.reconstruction.fitting.landmarks import unbiased_landmarks_px
from lineament.reconstruction.fitting.solver import View

WEIGHT_TEXELS = 256
FIELD_MM = 340.0
DEPTH_PX = 384
GRAZING, SQUARE_ON = 0.16, 0.42  # cosines between which a texel comes to be believed
WARP_REACH_MM, WARP_STIFFNESS = 14.0, 0.6
# Each pair is where a weight starts to rise from 0, and where it reaches 1.
HIDDEN_MM, BEHIND_AN_EDGE_MM, CREASE_DEPTH_MM = (2.5, 1.5), (25, 15), (14, 8)  # behind the nearest surface
AROUND_A_CREASE_COSINE, ABOVE_NECK_CUT_MM, FROM_THE_WALL_MM = (0.45, 0.6), (6, 22), (1.8, 4.5)
WARP_YAW_DEG = (15, 35)  # between these the warp fades out
NECK_TOP_MM, JAW_SLOPE, JAW_DEPTH_MM = -122, 0.55, -15  # on the template, the neck lies under a line along the jaw


@dataclass(frozen=True, eq=False)
class Projection:
    """One photograph as a texture, with how far each texel can be believed."""

    colour: Rgb
    weight: Floats  # these three are WEIGHT_TEXELS square
    facing: Floats
    normals: Floats  # in the camera's frame

    @property
    def influence(self) -> Floats:
        """Its share where photographs overlap: the one that faces the surface best has most."""
        return self.weight * (0.02 + np.maximum(self.facing, 0)) ** 3 + 1e-9


def project_photograph(
    model: HeadModel, vertices_mm: Floats, view: View, portrait: Portrait, silhouette: Silhouette, size: int
) -> Projection:
    """Believes a texel that faces the camera, is not hidden, and falls on the person."""
    camera, triangles, coarse = view.camera, template().triangles, texels(WEIGHT_TEXELS)
    points_px = camera.project(vertices_mm)[:, :2]
    if not is_profile(view):
        points_px = points_px + _feature_warp_px(model, vertices_mm, portrait, camera)
    centre_px, side_px = camera.project(HEAD_CENTRE_MM)[:2], FIELD_MM * camera.px_per_mm
    pixels, source_px = portrait.photograph.pixels, points_px
    if side_px > 1.5 * size:  # sampling so large a photograph directly would alias
        to_crop = square_transform(centre_px, side_px, 0.0, size)
        pixels, source_px = warp(pixels, to_crop, size), transformed(points_px, to_crop)
    colour = sample(pixels, texels(size).of(source_px))

    normals = vertex_normals(vertices_mm, triangles)
    cosines = sight_cosines(vertices_mm, normals, camera)
    in_depth_map = camera.warped(square_transform(centre_px, side_px, 0.0, DEPTH_PX)).project(vertices_mm)
    nearest_mm = nearest_depth(in_depth_map, triangles, (DEPTH_PX, DEPTH_PX))
    at, facing = coarse.of(in_depth_map), coarse.of(cosines[:, None])[..., 0]
    facing[coarse.parts == MOUTH] = max(camera.rotation[2, 2], 0)
    behind_mm = at[..., 2] - sample(nearest_mm, at)
    unhidden = ramp(behind_mm, *HIDDEN_MM)
    # Just behind the jaw or the nose, a slightly wrong shape would paint the nearer part on the farther.
    clear = ramp(at[..., 2] - sample(cv2.erode(nearest_mm, np.ones((3, 3))), at), *BEHIND_AN_EDGE_MM)
    # The creases of lids, lips and nostrils are steep but surrounded by good pixels, which suit them best.
    broad_facing = np.where(coarse.parts == SKIN, blurred(facing, 2.5), facing)
    in_crease = coarse.face * ramp(blurred(facing, 8), *AROUND_A_CREASE_COSINE) * ramp(behind_mm, *CREASE_DEPTH_MM)
    weight = np.maximum(unhidden * clear * ramp(broad_facing, GRAZING, SQUARE_ON), in_crease)
    texel_px = coarse.of(points_px)
    weight *= _on_person(texel_px, camera, silhouette, portrait)
    # On the neck, what is not skin is a collar or loose hair, and would end there in a hard edge.
    _, y_mm, z_mm = np.moveaxis(coarse.template_mm, -1, 0)
    neck = (y_mm + JAW_SLOPE * np.minimum(z_mm, JAW_DEPTH_MM) < NECK_TOP_MM) & (coarse.parts == SKIN)
    unlike_skin = np.zeros_like(weight)
    unlike_skin[neck] = 1 - silhouette.skin_likeness(texel_px[neck])
    weight *= (1 - cv2.dilate(unlike_skin, np.ones((3, 3)))) * ramp(
        above_neck_cut_mm(coarse.template_mm), *ABOVE_NECK_CUT_MM
    )
    weight = np.minimum(weight, ramp(blurred(weight, 1.5), 0.35, 0.95) + (coarse.parts != SKIN))
    return Projection(colour, weight.astype(np.float32), broad_facing, coarse.of(normals @ camera.rotation.T))


def _on_person(texel_px: Floats, camera: Camera, silhouette: Silhouette, portrait: Portrait) -> Floats:
    """0 on the wall, outside the frame and close to either."""
    size = 192
    to_grid = square_transform(camera.project(HEAD_CENTRE_MM)[:2], FIELD_MM * camera.px_per_mm, 0.0, size)
    to_image = cv2.invertAffineTransform(to_grid).astype(np.float32)
    grid_px = cv2.transform(pixel_grid(size), to_image)
    person = (silhouette.inside(grid_px)[0] > 0.6).astype(np.uint8)
    # The segmenter can fail on a tight crop, but the middle of the face is the person.
    landmarks = cv2.transform(portrait.face.landmarks_px[None], to_grid)[0]
    if abs(portrait.face.pose.yaw_deg) < 45:
        middle = 0.88 * landmarks + 0.12 * landmarks.mean(axis=0)
        cv2.fillConvexPoly(person, cv2.convexHull(middle.astype(np.int32)), (1,))
    margin = cv2.distanceTransform(person * silhouette.in_frame(grid_px), cv2.DIST_L2, 3).clip(max=size)
    return ramp(sample(margin, cv2.transform(texel_px, to_grid)) * (FIELD_MM / size), *FROM_THE_WALL_MM)


def _feature_warp_px(model: HeadModel, vertices_mm: Floats, portrait: Portrait, camera: Camera) -> Floats:
    """A smooth shift that takes up what the fit left, so that the lids and lips of photograph and head coincide."""
    landmarks_mm = model.landmarker.anchors.on(vertices_mm)
    misses_px = unbiased_landmarks_px(model, portrait.face, camera) - camera.project(landmarks_mm)[:, :2]
    inner = np.flatnonzero(model.landmarker.anchors.on(template().vertices_mm)[:, 2] > 5)[::2]
    landmarks_mm, misses_px, front = landmarks_mm[inner], misses_px[inner], template().vertices_mm[:, 2] > -30

    def closeness(points_mm: Floats) -> Floats:
        return np.exp(cdist(points_mm, landmarks_mm, "sqeuclidean").astype(np.float32) / -(WARP_REACH_MM**2))

    pulls = np.linalg.solve(closeness(landmarks_mm) + WARP_STIFFNESS * np.eye(len(inner)), misses_px)
    shifts_px = np.zeros((len(vertices_mm), 2))
    shifts_px[front] = closeness(vertices_mm[front]) @ pulls.astype(np.float32)
    return shifts_px * np.interp(abs(portrait.face.pose.yaw_deg), WARP_YAW_DEG, [1, 0])
