"""Gauss-Newton for one identity and, for each photograph, a camera, an expression and the landmarker's error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.linalg import cho_factor, cho_solve

from lineament.base.arrays import Floats, Ints
from lineament.head.camera import Camera, pose_of
from lineament.head.model import Anchors, HeadModel, mix

CAMERA_TERMS = 7  # three small turns, two shifts in mm, log scale, and nearness (1 / metres)
USUAL_NEARNESS, NEARNESS_SD = 0.75, 0.3  # custody cameras stand at 1 to 2 m; the prior's tail admits a selfie
EXIF_NEARNESS_SHARE = 0.06  # heads differ in size by about this much
NEARNESS_RANGE = (0.1, 9.0)
LEAST_EXPRESSION_SD, SMILE_SD = 0.2, 0.35
USUAL_SMILE_GAP_MM = 8.0
LOG_SCALE, NEARNESS = 5, 6  # their places among the camera's terms
CAMERA_DAMPING = (1, 1, 1, 1e-4, 1e-4, 1, 0)  # precisions that only keep each step solvable
PROFILE_POSE_SD_DEG = 3.0


@dataclass(frozen=True, eq=False)
class View:
    """The terms that are fitted for one photograph, and what is known of it beforehand."""

    camera: Camera
    expression: Floats
    landmark_error: Floats
    lip_gap_mm: float = 0.0
    focal_length_px: float | None = None
    expected_yaw_deg: float | None = None  # for a profile, whose outline says little about its yaw


@dataclass(frozen=True, eq=False)
class Estimate:
    """The fit so far: one identity, in standard deviations of the model's modes, and each view."""

    identity: Floats
    views: tuple[View, ...]
    information: Floats | None = None  # the inverse covariance of all terms, in the order of `view_columns`


@dataclass(frozen=True, eq=False)
class Sighting:
    """Where one photograph shows a constraint's points."""

    view: int
    target_px: Floats  # points x 2
    weights: Floats  # points x rows x 2: turns a miss in pixels into standard deviations
    perspective_share: float = 1.0  # of a near camera's distortion, how much the measurement follows


@dataclass(frozen=True, eq=False)
class Constraint:
    """Asks that, for each anchor, the weighted misses in its sightings add up to zero."""

    anchors: Anchors
    sightings: tuple[Sighting, ...]
    outlier_sd: float = np.inf  # Cauchy's scale
    error_modes: Floats | None = None  # points x rows x modes, in standard deviations


def view_columns(model: HeadModel, view: int) -> tuple[Ints, Ints, Ints]:
    """Where a view's camera, expression and landmark error stand among all terms. The identity comes first."""
    sizes = [CAMERA_TERMS, model.expression_mm.shape[-1], model.landmarker.error_modes_mm.shape[-1]]
    columns = model.identity_mm.shape[-1] + view * sum(sizes) + np.arange(sum(sizes))
    camera, expression, error = np.split(columns, np.cumsum(sizes)[:2])
    return camera, expression, error


def solve(
    model: HeadModel, estimate: Estimate, constraints: Sequence[Constraint], steps: int, *, keep_identity: bool = False
) -> Estimate:
    """Takes Gauss-Newton steps toward the most probable estimate, with outliers weighted down by Cauchy's loss."""
    anchored = [
        HeadModel(
            c.anchors.on(model.mean_mm),
            c.anchors.on(model.identity_mm),
            c.anchors.on(model.expression_mm),
            model.landmarker,
        )
        for c in constraints
    ]
    for _ in range(steps):
        information, gradient = _priors(model, estimate)
        for constraint, points in zip(constraints, anchored, strict=True):
            columns, jacobian, residuals = _linearise(points, estimate, constraint)
            information[np.ix_(columns, columns)] += jacobian.T @ jacobian
            gradient[columns] += residuals.astype(np.float32) @ jacobian
        free = slice(len(estimate.identity) if keep_identity else 0, None)
        step = np.zeros_like(gradient)
        try:
            step[free] = -cho_solve(cho_factor(information[free, free], check_finite=False), gradient[free])
        except np.linalg.LinAlgError:  # parallax on a surface seen edge-on can swamp the rest: keep the last step
            break
        estimate = replace(stepped(model, estimate, step), information=information)
    return estimate


def stepped(model: HeadModel, estimate: Estimate, step: Floats) -> Estimate:
    views = []
    for index, view in enumerate(estimate.views):
        camera_step, expression_step, error_step = (step[columns] for columns in view_columns(model, index))
        camera = moved_camera(view.camera, camera_step)
        expression, error = view.expression + expression_step, view.landmark_error + error_step
        views.append(replace(view, camera=camera, expression=expression, landmark_error=error))
    return replace(estimate, identity=estimate.identity + step[: len(estimate.identity)], views=tuple(views))


def moved_camera(camera: Camera, step: Floats) -> Camera:
    return Camera(
        cv2.Rodrigues(step[:3].astype(float))[0] @ camera.rotation,
        camera.centre_px + step[3:5] * camera.px_per_mm,
        float(camera.px_per_mm * np.exp(step[LOG_SCALE])),
        float(1000 / np.clip(1000 / camera.distance_mm + step[NEARNESS], *NEARNESS_RANGE)),
    )


def with_perspective_share(camera: Camera, share: float) -> Camera:
    return replace(camera, distance_mm=1000 / (USUAL_NEARNESS + share * (1000 / camera.distance_mm - USUAL_NEARNESS)))


def project_with_slopes(camera: Camera, points_mm: Floats) -> tuple[Floats, Floats, Floats]:
    """Pixels, and their slopes by the point (n x 2 x 3) and by the camera's terms (n x 2 x 7)."""
    turned = points_mm @ camera.rotation.T
    gain = 1 / (1 - turned[:, 2:] / camera.distance_mm)
    offset_px = turned[:, :2] * [1, -1] * gain * camera.px_per_mm
    by_turned = np.zeros((len(turned), 2, 3))
    by_turned[:, 0, 0] = gain[:, 0] * camera.px_per_mm
    by_turned[:, 1, 1] = -by_turned[:, 0, 0]
    by_turned[:, :, 2] = offset_px * gain / camera.distance_mm
    by_camera = np.empty((len(turned), 2, CAMERA_TERMS))
    by_camera[..., :3] = np.cross(turned[:, None], by_turned)
    by_camera[..., 3:5] = np.eye(2) * camera.px_per_mm
    by_camera[..., LOG_SCALE] = offset_px
    by_camera[..., NEARNESS] = offset_px * gain * turned[:, 2:] / 1000
    return camera.centre_px + offset_px, by_turned @ camera.rotation, by_camera


def _linearise(points: HeadModel, estimate: Estimate, constraint: Constraint) -> tuple[Ints, Floats, Floats]:
    neutral_mm = points.vertices(estimate.identity)
    columns: list[Ints] = [np.arange(len(estimate.identity))]
    blocks, misses, by_points = [], [], []
    for sighting in constraint.sightings:
        view = estimate.views[sighting.view]
        camera = with_perspective_share(view.camera, sighting.perspective_share)
        at_px, by_point, by_camera = project_with_slopes(
            camera, neutral_mm + mix(points.expression_mm, view.expression)
        )
        by_camera[..., NEARNESS] *= sighting.perspective_share
        misses.append(np.einsum("nra,na->nr", sighting.weights, at_px - sighting.target_px))
        by_points.append((sighting.weights @ by_point).astype(np.float32))
        camera_columns, expression_columns, error_columns = view_columns(points, sighting.view)
        columns += [camera_columns, expression_columns]
        blocks += [sighting.weights @ by_camera, by_points[-1] @ points.expression_mm]
        if constraint.error_modes is not None:
            misses.append(mix(constraint.error_modes, view.landmark_error))
            columns.append(error_columns)
            blocks.append(constraint.error_modes)
    residuals = np.sum(misses, axis=0)
    trust = 1 / np.sqrt(1 + (residuals**2).sum(axis=1, keepdims=True) / constraint.outlier_sd**2)
    jacobian = np.concatenate([np.sum(by_points, axis=0) @ points.identity_mm, *blocks], axis=-1, dtype=np.float32)
    jacobian *= trust[..., None].astype(np.float32)
    return np.concatenate(columns), jacobian.reshape(-1, jacobian.shape[-1]), (residuals * trust).ravel()


def _priors(model: HeadModel, estimate: Estimate) -> tuple[Floats, Floats]:
    precisions, departures = [np.ones_like(estimate.identity)], [estimate.identity]
    for view in estimate.views:
        camera_precision, camera_departure = _camera_prior(view)
        precisions += [camera_precision, _expression_sd(view) ** -2, np.ones_like(view.landmark_error)]
        departures += [camera_departure, view.expression, view.landmark_error]
    precision = np.concatenate(precisions)
    return np.diag(precision), precision * np.concatenate(departures)


def _expression_sd(view: View) -> Floats:
    """A face at rest is held near rest; the more it smiles or gapes, the freer every other mode is."""
    gape = view.lip_gap_mm / USUAL_SMILE_GAP_MM
    sd = np.full(len(view.expression), np.interp(max(gape, view.expression[0]), [0.25, 1], [LEAST_EXPRESSION_SD, 1]))
    sd[:4] = SMILE_SD + min(gape, 0.5), LEAST_EXPRESSION_SD + gape, 1, 1
    return sd


def _camera_prior(view: View) -> tuple[Floats, Floats]:
    precision, departure = np.array(CAMERA_DAMPING), np.zeros(CAMERA_TERMS)
    nearness = 1000 / view.camera.distance_mm
    if view.focal_length_px:
        expected = np.clip(1000 * view.camera.px_per_mm / view.focal_length_px, *NEARNESS_RANGE)
        variance = (EXIF_NEARNESS_SHARE * expected) ** 2
    else:
        expected, variance = USUAL_NEARNESS, NEARNESS_SD**2 + (nearness - USUAL_NEARNESS) ** 2 / 2
    departure[NEARNESS], precision[NEARNESS] = nearness - expected, 1 / variance
    if view.expected_yaw_deg is not None:
        pose = pose_of(view.camera.rotation)
        departure[:2] = np.radians([pose.pitch_deg, pose.yaw_deg - view.expected_yaw_deg])
        precision[:2] = np.radians(PROFILE_POSE_SD_DEG) ** -2
    return precision, departure
