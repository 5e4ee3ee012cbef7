"""Fits one head to one person's photographs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from lineament.base.arrays import Floats
from lineament.face.face import Portrait
from lineament.face.silhouette import Silhouette, find_silhouette
from lineament.head.camera import pose_of
from lineament.head.model import HeadModel
from lineament.head.template import template
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.landmarks import first_camera, landmark_constraint, moved_landmark_constraint
from lineament.reconstruction.fitting.outline import edge_gaps, outline_constraint, outline_vertices
from lineament.reconstruction.fitting.parallax import detail_crop, parallax_constraint
from lineament.reconstruction.fitting.profile import profile_camera
from lineament.reconstruction.fitting.solver import Constraint, Estimate, View, solve

DOUBTFUL_YAW_DEG = 45.0  # the landmarker reads a true profile as 45 to 65 degrees
INNER_LIPS = [13, 14]
PARALLAX_RANGE_DEG = (12.0, 60.0)
MOST_PARALLAX_YAW_DEG = 65.0
ONE_VIEW_SLACKS_MM, SETTLED_NEARNESS = (1.0, 0.5, 0.0, 0.0), 0.6
SEVERAL_VIEW_SLACKS_MM = (2.0, 1.0, 0.0, 0.0)
LEAST_REACH_MM, REACH_PER_SLACK = 10, 7  # how far from the head's outline the person's is looked for
PROFILE_LIKELY_YAW_DEG, PROFILE_PREFERENCE = (52, 58), (1, 2.5)  # the landmarker seldom reads so high short of one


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
    """Fits to the landmarks first, then adds outlines and parallax with less slack in each round."""
    estimate = place_cameras(model, sitting, np.zeros(model.identity_mm.shape[-1]))
    estimate = solve(model, estimate, landmarks_of(model, sitting, estimate), steps=2)
    several = len(estimate.views) > 1
    for slack_mm in progress.each(SEVERAL_VIEW_SLACKS_MM if several else ONE_VIEW_SLACKS_MM, "Fitting the head"):
        nearness = 1000 / estimate.views[0].camera.distance_mm
        estimate = solve(model, estimate, all_constraints(model, sitting, estimate, slack_mm), steps=2)
        if not several and abs(1000 / estimate.views[0].camera.distance_mm - nearness) < SETTLED_NEARNESS:
            break
    return estimate


def place_cameras(model: HeadModel, sitting: Sitting, identity: Floats) -> Estimate:
    return Estimate(
        identity, tuple(_first_view(model, sitting, index, identity) for index in range(len(sitting.portraits)))
    )


def landmarks_of(model: HeadModel, sitting: Sitting, estimate: Estimate) -> list[Constraint]:
    constraints = []
    for index, (portrait, view) in enumerate(zip(sitting.portraits, estimate.views, strict=True)):
        if not is_profile(view):
            constraints.append(landmark_constraint(model, portrait.face, view.camera, index))
        if portrait.face.moved_landmarks:
            constraints.append(moved_landmark_constraint(model, portrait.face, view.camera, index))
    return constraints


def all_constraints(model: HeadModel, sitting: Sitting, estimate: Estimate, slack_mm: float = 0.0) -> list[Constraint]:
    """Landmarks, outlines and parallax. `slack_mm` loosens the outlines while the fit is rough."""
    cameras = [view.camera for view in estimate.views]
    shapes_mm = [model.vertices(estimate.identity, view.expression) for view in estimate.views]
    constraints, reach_mm = landmarks_of(model, sitting, estimate), LEAST_REACH_MM + REACH_PER_SLACK * slack_mm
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
        and max(abs(yaws_deg[[left, right]])) < MOST_PARALLAX_YAW_DEG
    ]


def _first_view(model: HeadModel, sitting: Sitting, index: int, identity: Floats) -> View:
    portrait, vertices_mm = sitting.portraits[index], model.vertices(identity)
    face, landmarks_mm = portrait.face, model.landmarker.anchors.on(vertices_mm)
    camera = first_camera(landmarks_mm, face.landmarks_px, face.pose)
    view = View(
        camera,
        np.zeros(model.expression_mm.shape[-1]),
        np.zeros(model.landmarker.error_modes_mm.shape[-1]),
        float(np.linalg.norm(np.subtract(*face.landmarks_px[INNER_LIPS]))) / camera.px_per_mm,
        portrait.photograph.focal_length_px,
    )
    if abs(face.pose.yaw_deg) < DOUBTFUL_YAW_DEG:
        return view

    # Keep whichever explains the outline better: the landmarker's reading, or a profile.
    silhouette = sitting.silhouettes[index]
    landmarks = [landmark_constraint(model, face, camera, 0)]
    view = solve(model, Estimate(identity, (view,)), landmarks, 3, keep_identity=True).views[0]
    starts = [(view, landmarks)]
    if side_on := profile_camera(vertices_mm, face, silhouette):
        starts.append(
            (
                replace(
                    view,
                    camera=side_on,
                    expression=np.zeros_like(view.expression),
                    lip_gap_mm=0.0,
                    expected_yaw_deg=pose_of(side_on.rotation).yaw_deg,
                ),
                [],
            )
        )
    views = []
    for start, constraints in starts:
        outline = outline_constraint(vertices_mm, start.camera, silhouette, 0, slack_mm=1.5)
        views.append(
            solve(model, Estimate(identity, (start,)), [*constraints, outline], 2, keep_identity=True).views[0]
        )
    misfits_mm = [outline_misfit_mm(vertices_mm, view, silhouette) for view in views]
    misfits_mm[0] *= np.interp(abs(face.pose.yaw_deg), PROFILE_LIKELY_YAW_DEG, PROFILE_PREFERENCE)
    return views[int(np.argmin(misfits_mm))]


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
