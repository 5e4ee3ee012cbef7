"""Places a camera for a true profile, which the landmarker misreads, by searching along the person's outline."""

import cv2
import numpy as np

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.base.similarity import scale_of, similarity_of
from lineament.face.face import Face
from lineament.face.silhouette import CROP_PX, Silhouette
from lineament.head.camera import Camera, rotation_of
from lineament.head.maps import pixel_grid, sample
from lineament.head.template import template
from lineament.reconstruction.fitting.outline import outline_vertices
from lineament.reconstruction.fitting.solver import USUAL_NEARNESS

PROFILE_YAW_DEG = 88.0
LANDMARK_HEIGHT_MM = 165.0  # from forehead to chin, as the landmarker reads a profile
SCALES, TILTS_DEG = np.geomspace(0.8, 1.45, 18), np.arange(-21, 22, 3)
MOST_GAP_MM = 8.0
NOSE_REACH_MM = 45.0


def profile_camera(vertices_mm: Floats, face: Face, silhouette: Silhouette) -> Camera | None:
    """Tries the head's nose tip on every point of the outline near the face, at every scale and tilt."""
    side_on = Camera(
        rotation_of(Pose(np.copysign(PROFILE_YAW_DEG, face.pose.yaw_deg))), np.zeros(2), 1.0, 1000 / USUAL_NEARNESS
    )
    rim = outline_vertices(vertices_mm, side_on)[0]
    rim = rim[(template().vertices_mm[rim, 2] > -5) & (template().vertices_mm[rim, 1] < 40)]
    outline_mm = side_on.project(vertices_mm[rim])[:, :2] @ [1, 1j]
    outline_mm = outline_mm[np.unique(np.round(outline_mm / 3), return_index=True)[1]]
    tip_mm = side_on.project(vertices_mm[vertices_mm[:, 2].argmax()])[:2] @ [1, 1j]

    # The grid is the silhouette's crop without its roll, which the landmarker also misreads.
    grid_px_per_px, centre_px = np.float64(scale_of(silhouette.to_crop)), face.landmarks_px.mean(axis=0)
    to_image = np.c_[np.eye(2) / grid_px_per_px, centre_px - CROP_PX / 2 / grid_px_per_px]
    inside = silhouette.inside(pixel_grid(CROP_PX) / grid_px_per_px + to_image[:, 2])[0] > 0.5
    edge = inside & ~cv2.erode(inside.astype(np.uint8), np.ones((3, 3))).astype(bool)
    px_per_mm = np.ptp(face.landmarks_px[:, 1]) * grid_px_per_px / LANDMARK_HEIGHT_MM
    gaps_px = cv2.distanceTransform((~edge).astype(np.uint8), cv2.DIST_L2, 3)
    tips_px = (np.argwhere(edge)[::2] @ [1j, 1]).astype(np.complex64)
    nose_px = (face.landmarks_px[4] - to_image[:, 2]) * grid_px_per_px @ [1, 1j]
    tips_px = tips_px[np.abs(tips_px - nose_px) < NOSE_REACH_MM * px_per_mm]
    if not len(tips_px):
        return None

    factors = (px_per_mm * SCALES[:, None] * np.exp(1j * np.radians(TILTS_DEG))).ravel()
    trials_px = (factors[:, None] * (outline_mm - tip_mm)).astype(np.complex64)[:, None] + tips_px[:, None]
    gaps_mm = sample(gaps_px, trials_px[..., None].view(np.float32)) / np.abs(factors)[:, None, None]
    costs_mm = np.minimum(gaps_mm, MOST_GAP_MM).mean(axis=-1)
    best_factor, best_tip = np.unravel_index(costs_mm.argmin(), costs_mm.shape)
    factor = factors[best_factor]
    return side_on.warped(similarity_of(factor, tips_px[best_tip] - factor * tip_mm)).warped(to_image)
