"""What the landmarks say of a head and its camera."""

import numpy as np

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.face.face import Face
from lineament.head.camera import Camera, pose_of, rotation_of
from lineament.head.model import HeadModel, pose_terms
from lineament.reconstruction.fitting.solver import USUAL_NEARNESS, Constraint, Sighting, with_perspective_share

TURN_DOUBLING_DEG = 15.0  # the landmarker's own error grows as the face turns
JITTER_PX = 0.5  # and does not shrink below this in a small face
PERSPECTIVE_SHARE = 0.25  # the landmarker draws a face toward the usual one
MOVED_SD_MM = 0.15
OUTLIER_SD = 4.0


def first_camera(landmarks_mm: Floats, landmarks_px: Floats, pose: Pose) -> Camera:
    """The camera at this pose whose scale and shift best lay the head's landmarks on the image's."""
    unit = Camera(rotation_of(pose), np.zeros(2), 1.0, 1000 / USUAL_NEARNESS)
    flat_mm = unit.project(landmarks_mm)[:, :2]
    px_per_mm = float(np.sqrt(landmarks_px.var(axis=0).sum() / flat_mm.var(axis=0).sum()))
    return Camera(unit.rotation, landmarks_px.mean(0) - px_per_mm * flat_mm.mean(0), px_per_mm, unit.distance_mm)


def to_upright_mm(camera: Camera) -> Floats:
    """The 2 x 2 map from a step in the image to mm in the unrolled image."""
    return rotation_of(Pose(roll_deg=pose_of(camera.rotation).roll_deg))[:2, :2] / camera.px_per_mm


def unbiased_landmarks_px(model: HeadModel, face: Face, camera: Camera) -> Floats:
    bias_px = model.landmarker.bias_mm @ pose_terms(face.pose) @ np.linalg.inv(to_upright_mm(camera)).T
    bias_px[list(face.moved_landmarks)] = 0
    return face.landmarks_px - bias_px


def landmark_constraint(model: HeadModel, face: Face, camera: Camera, view: int) -> Constraint:
    """Draws the head's landmarks to the photograph's, allowing for the landmarker's usual errors."""
    landmarker, moved = model.landmarker, list(face.moved_landmarks)
    target_px, upright = unbiased_landmarks_px(model, face, camera), to_upright_mm(camera)
    growth = np.hypot(1, face.pose.yaw_deg / TURN_DOUBLING_DEG * np.sqrt(3))
    jitter_mm = np.hypot(landmarker.jitter_mm * growth, JITTER_PX / camera.px_per_mm)
    jitter_mm[moved] = np.inf
    weights = (1 / jitter_mm[:, None, None]).astype(np.float32)
    errors = landmarker.error_modes_mm * weights * np.float32(growth)
    return Constraint(
        landmarker.anchors, (Sighting(view, target_px, upright * weights, PERSPECTIVE_SHARE),), OUTLIER_SD, errors
    )


def moved_landmark_constraint(model: HeadModel, face: Face, camera: Camera, view: int) -> Constraint:
    moved = list(face.moved_landmarks)
    weights = np.tile(to_upright_mm(camera) / MOVED_SD_MM, (len(moved), 1, 1))
    return Constraint(model.landmarker.anchors[moved], (Sighting(view, face.landmarks_px[moved], weights),))


def landmark_misses_mm(model: HeadModel, vertices_mm: Floats, face: Face, camera: Camera) -> Floats:
    """From each of the head's landmarks to the photograph's, in the unrolled image."""
    at_px = with_perspective_share(camera, PERSPECTIVE_SHARE).project(model.landmarker.anchors.on(vertices_mm))[:, :2]
    return (unbiased_landmarks_px(model, face, camera) - at_px) @ to_upright_mm(camera).T
