"""Fits one head to one person's photographs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from lineament.arrays import Floats
from lineament.face.face import Portrait
from lineament.face.landmarker import mirror_landmarks
from lineament.face.silhouette import Silhouette, find_silhouette
from lineament.head.camera import pose_of
from lineament.head.model import HeadModel
from lineament.head.template import template
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.landmarks import first_camera, landmark_constraints
from lineament.reconstruction.fitting.outline import edge_gaps, outline_constraint, outline_vertices
from lineament.reconstruction.fitting.parallax import detail_crop, parallax_constraint
from lineament.reconstruction.fitting.solver import Constraint, Estimate, View, solve

DOUBTFUL_YAW_DEG = 45.0  # the landmarker reads a true profile as 45 to 65 degrees
PROFILE_YAWS_DEG = (70.0, 88.0)
PARALLAX_RANGE_DEG = (12.0, 60.0)
SEVERAL_VIEW_SLACKS_MM = (2.0, 1.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Sitting:
    """One person's photographs, and what is measured in them once for every method."""

    portraits: Sequence[Portrait]

    @cached_property
    def silhouettes(self) -> list[Silhouette]:
        return [find_silhouette(portrait) for portrait in self.portraits]


def is_profile(view: View) -> bool:
    return view.expected_yaw_deg is not None


def fit_head(model: HeadModel, sitting: Sitting, progress: Progress = SILENT) -> Estimate:
    estimate = place_cameras(model, sitting, np.zeros(model.identity_mm.shape[-1]))
    estimate = solve(model, estimate, landmarks_of(model, sitting, estimate), steps=2)
    for slack_mm in progress.each(SEVERAL_VIEW_SLACKS_MM if len(estimate.views) > 1 else (0.0,), "Fitting the head"):
        estimate = solve(model, estimate, all_constraints(model, sitting, estimate, slack_mm), steps=2)
    return estimate


def place_cameras(model: HeadModel, sitting: Sitting, identity: Floats) -> Estimate:
    return Estimate(
        identity, tuple(_first_view(model, sitting, index, identity) for index in range(len(sitting.portraits)))
    )


def landmarks_of(model: HeadModel, sitting: Sitting, estimate: Estimate) -> list[Constraint]:
    return [
        constraint
        for index, (portrait, view) in enumerate(zip(sitting.portraits, estimate.views, strict=True))
        if not is_profile(view)
        for constraint in landmark_constraints(model, portrait.face, view.camera, index)
    ]


def all_constraints(model: HeadModel, sitting: Sitting, estimate: Estimate, slack_mm: float = 0.0) -> list[Constraint]:
    cameras = [view.camera for view in estimate.views]
    shapes_mm = [model.vertices(estimate.identity, view.expression) for view in estimate.views]
    constraints, reach_mm = landmarks_of(model, sitting, estimate), 10 + 5 * slack_mm
    for index, silhouette in enumerate(sitting.silhouettes):
        constraints.append(outline_constraint(shapes_mm[index], cameras[index], silhouette, index, reach_mm, slack_mm))
    if pairs := _parallax_pairs(estimate):
        crops = [detail_crop(p.photograph.pixels, camera) for p, camera in zip(sitting.portraits, cameras, strict=True)]
        constraints += [parallax_constraint(pair, crops, cameras, shapes_mm) for pair in pairs]
    return constraints


def _parallax_pairs(estimate: Estimate) -> list[tuple[int, int]]:
    """Neighbours by yaw, the more frontal first."""
    yaws_deg = np.array([pose_of(view.camera.rotation).yaw_deg for view in estimate.views])
    least_deg, most_deg = PARALLAX_RANGE_DEG
    return [
        (left, right) if abs(yaws_deg[left]) < abs(yaws_deg[right]) else (right, left)
        for left, right in pairwise(np.argsort(yaws_deg).tolist())
        if least_deg < yaws_deg[right] - yaws_deg[left] < most_deg
    ]


def _first_view(model: HeadModel, sitting: Sitting, index: int, identity: Floats) -> View:
    portrait, vertices_mm = sitting.portraits[index], model.vertices(identity)
    face, landmarks_mm = portrait.face, model.landmarker.anchors.on(vertices_mm)
    view = View(
        first_camera(landmarks_mm, face.landmarks_px, face.pose),
        np.zeros(model.expression_mm.shape[-1]),
        np.zeros(model.landmarker.error_modes_mm.shape[-1]),
        portrait.photograph.focal_length_px,
    )
    if abs(face.pose.yaw_deg) < DOUBTFUL_YAW_DEG:
        return view

    # Try the landmarker's reading against profiles placed by the outline, and keep whichever explains the outline.
    silhouette, midline = sitting.silhouettes[index], mirror_landmarks() == np.arange(len(landmarks_mm))
    constraints = landmark_constraints(model, face, view.camera, 0)
    candidates = [solve(model, Estimate(identity, (view,)), constraints, 3, keep_identity=True)]
    for yaw_deg in np.copysign(PROFILE_YAWS_DEG, face.pose.yaw_deg):
        pose = replace(face.pose, yaw_deg=yaw_deg, pitch_deg=0.0, roll_deg=0.0)
        camera = first_camera(landmarks_mm[midline], face.landmarks_px[midline], pose)
        estimate = Estimate(identity, (replace(view, camera=camera, expected_yaw_deg=yaw_deg),))
        for reach_mm, slack_mm in ((30, 10), (25, 6), (15, 4), (10, 3), (10, 2), (10, 2)):
            outline = outline_constraint(vertices_mm, estimate.views[0].camera, silhouette, 0, reach_mm, slack_mm)
            estimate = solve(model, estimate, [outline], 1, keep_identity=True)
        candidates.append(estimate)
    return min(
        (candidate.views[0] for candidate in candidates), key=lambda v: outline_misfit_mm(vertices_mm, v, silhouette)
    )


def outline_misfit_mm(vertices_mm: Floats, view: View, silhouette: Silhouette) -> float:
    """The mean gap along the outline from brow to chin."""
    reach_mm = 6.0
    _, y_mm, z_mm = template().vertices_mm.T
    on_face = (z_mm > 0) & (y_mm < 30)
    gaps_mm = np.full(len(vertices_mm), reach_mm)
    found, _, found_gaps_mm, _ = edge_gaps(vertices_mm, view.camera, silhouette, reach_mm)
    gaps_mm[found] = np.abs(found_gaps_mm)
    rim = outline_vertices(vertices_mm, view.camera)[0]
    return float(gaps_mm[rim[on_face[rim]]].mean()) if on_face[rim].any() else reach_mm
