"""Draws the head's outline to the person's."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Ints
from lineament.face.silhouette import Silhouette
from lineament.head.camera import Camera
from lineament.head.model import Anchors
from lineament.head.raster import rasterise, vertex_normals
from lineament.head.template import above_neck_cut_mm, template
from lineament.head.visibility import at_a_pixel_a_mm
from lineament.reconstruction.fitting.solver import Constraint, Sighting

STEP_MM = 0.5
SKIN_DEPTH_MM = 3.0  # how far inside the edge to look for skin
FACE_SD_MM, REST_SD_MM, SOFT_EDGE_SD_MM = 0.55, 2.5, 2.5
OUTLIER_SD = 2.0
FOREHEAD_TOP_MM, SIDE_TO_FACE_MM = 45, (-25, -5)  # on the template: a height, and a range of depths
EDGE_SD_PX = 0.5
PROTRUDING_TRUST = 0.7  # in an edge that the head sticks out of, whether or not skin lies inside it
LEAST_NORMALS_COSINE, LEAST_ABOVE_NECK_CUT_MM = 0.6, 14


def outline_constraint(
    vertices_mm: Floats,
    camera: Camera,
    silhouette: Silhouette,
    view: int,
    reach_mm: float = 10.0,
    slack_mm: float = 0.0,
) -> Constraint:
    """Bare skin must meet the edge. Under hair, a beard or a collar, the head need only stay within it."""
    rim, outward, gap_mm, sharp = edge_gaps(vertices_mm, camera, silhouette, reach_mm)
    step_px = outward * camera.px_per_mm
    edge_px = camera.project(vertices_mm[rim])[:, :2] + step_px * gap_mm[:, None]
    below_hair = template().vertices_mm[rim, 1] < FOREHEAD_TOP_MM
    on_face = np.interp(template().vertices_mm[rim, 2], SIDE_TO_FACE_MM, [0, 1]) * below_hair
    bare = silhouette.skin_likeness(edge_px - SKIN_DEPTH_MM * step_px) * below_hair
    sd_mm = np.hypot(REST_SD_MM + on_face * (FACE_SD_MM - REST_SD_MM), (1 - sharp) * SOFT_EDGE_SD_MM)
    sd_mm = np.hypot(sd_mm, np.hypot(slack_mm, EDGE_SD_PX / camera.px_per_mm))
    trust = np.where(gap_mm < 0, np.maximum(bare, PROTRUDING_TRUST), bare) * silhouette.in_frame(edge_px + 4 * step_px)
    weights = (outward * (trust / sd_mm / camera.px_per_mm)[:, None])[:, None]
    return Constraint(Anchors.at(rim), (Sighting(view, edge_px, weights),), OUTLIER_SD)


def edge_gaps(
    vertices_mm: Floats, camera: Camera, silhouette: Silhouette, reach_mm: float
) -> tuple[Ints, Floats, Floats, Floats]:
    """The outline's vertices that have an edge within reach, their normals, the way out to it, and its sharpness."""
    rim, outward = outline_vertices(vertices_mm, camera)
    along_mm = np.arange(-reach_mm, reach_mm + STEP_MM, STEP_MM)
    rays_px = camera.project(vertices_mm[rim])[:, None, :2] + outward[:, None] * (along_mm * camera.px_per_mm)[:, None]
    inside, sharp = silhouette.inside(rays_px)
    leaves = (inside[:, :-1] >= 0.5) & (inside[:, 1:] < 0.5)
    nearest = np.where(leaves, np.abs(along_mm[:-1]), np.inf).argmin(axis=1)
    found = np.flatnonzero(leaves.any(axis=1))
    nearest = nearest[found]
    before, after = inside[found, nearest], inside[found, nearest + 1]
    gap_mm = along_mm[nearest] + STEP_MM * (before - 0.5) / (before - after)
    return rim[found], outward[found], gap_mm, sharp[found, nearest]


def outline_vertices(vertices_mm: Floats, camera: Camera) -> tuple[Ints, Floats]:
    """The vertices on the head's outer contour, and their unit normals in the image."""
    triangles = template().triangles
    points, size_px = at_a_pixel_a_mm(vertices_mm, camera, margin_px=2)
    raster = rasterise(points, triangles, size_px)
    contours = cv2.findContours(raster.covered.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    columns, rows = np.concatenate(contours)[:, 0].T
    corners = triangles[raster.triangle[rows, columns]]
    contour = np.c_[columns, rows]
    normals = (np.roll(contour, 2, axis=0) - np.roll(contour, -2, axis=0))[:, ::-1] * [1, -1] + 1e-6
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    outermost = np.einsum("nca,na->nc", points[corners, :2], normals).argmax(axis=1)
    rim, first = np.unique(corners[np.arange(len(corners)), outermost], return_index=True)
    # The contour's own normal is steadier than a vertex's; where the two disagree, the vertex is in a crease.
    vertex_normal = (vertex_normals(vertices_mm, triangles)[rim] @ camera.rotation[:2].T) * [1, -1]
    agree = np.einsum("na,na->n", vertex_normal, normals[first]) > LEAST_NORMALS_COSINE
    above_cut = above_neck_cut_mm(template().vertices_mm[rim]) > LEAST_ABOVE_NECK_CUT_MM
    outward = (vertex_normal + normals[first])[agree & above_cut]
    return rim[agree & above_cut], outward / np.linalg.norm(outward, axis=1, keepdims=True)
