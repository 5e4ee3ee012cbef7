"""Finds where the landmarker's points lie on a mesh, by running it on a shaded picture."""

import numpy as np
from scipy.spatial import KDTree

from lineament.base.arrays import Bools, Floats, Ints
from lineament.base.pose import Pose
from lineament.face.detector import Proposal
from lineament.face.landmarker import place_landmarks
from lineament.head.camera import Camera
from lineament.head.model import Anchors
from lineament.head.raster import rasterise, vertex_normals
from lineament.head.render import Light

SIZE_PX = 1000
SKIN_RGB, SCLERA_RGB, IRIS_RGB = (205, 160, 135), (215, 205, 200), (50, 35, 25)
IRIS_RADIUS_MM = 5.9
DEPTH_TRUST = 0.25  # the landmarker's depth only settles whether a point is on the jaw or the neck behind it


def locate_landmarks(vertices_mm: Floats, triangles: Ints, on_skin: Bools, on_eyes: Bools) -> Anchors:
    """The two masks are per triangle. Anchors go on the skin alone."""
    camera = Camera.facing(Pose(), SIZE_PX)
    projected = camera.project(vertices_mm)
    raster = rasterise(projected, triangles, (SIZE_PX, SIZE_PX))
    points_mm = raster.interpolate(vertices_mm, triangles)
    eyeballs_mm = vertices_mm[np.unique(triangles[on_eyes])]
    pupil_mm = np.abs(eyeballs_mm[:, 0]).mean(), eyeballs_mm[:, 1].mean()
    in_iris = np.hypot(np.abs(points_mm[..., 0]) - pupil_mm[0], points_mm[..., 1] - pupil_mm[1]) < IRIS_RADIUS_MM
    skin = on_skin[raster.triangle] & raster.covered
    colour = np.where(skin[..., None], SKIN_RGB, IRIS_RGB)
    colour[on_eyes[raster.triangle] & ~in_iris] = SCLERA_RGB
    normals = raster.interpolate(vertex_normals(vertices_mm, triangles), triangles)
    picture = colour * Light((0, 0.35, 1), ambient=0.03).shading(normals)[..., None]
    picture[~raster.covered] = 235
    face = Proposal(camera.project(np.array([0.0, -25, 20]))[:2], 170 * camera.px_per_mm, 0.0, 1.0)
    landmarks = place_landmarks(picture.clip(0, 255).astype(np.uint8), face)[0]

    rows, columns = np.nonzero(skin)
    depth_px = raster.depth[skin] * camera.px_per_mm
    tree = KDTree(np.c_[columns, rows, depth_px * DEPTH_TRUST])
    landmarks[:, 2] += np.median(depth_px[KDTree(np.c_[columns, rows]).query(landmarks[:, :2])[1]] - landmarks[:, 2])
    nearest = tree.query(landmarks * [1, 1, DEPTH_TRUST])[1]
    return Anchors(triangles[raster.triangle[skin][nearest]], raster.weights[skin][nearest])
