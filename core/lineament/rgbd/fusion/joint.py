"""Refines all the views' poses together with one head's shape.

Views that overlap are pulled onto each other. Views that hardly do still meet, since both must lie on one head.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from lineament.base.arrays import Floats, Ints
from lineament.head.model import mix
from lineament.head.raster import vertex_normals
from lineament.head.template import template
from lineament.rgbd.frames import pose_from
from lineament.rgbd.fusion.angles import angles_of
from lineament.rgbd.fusion.guide import guide
from lineament.rgbd.fusion.surface import Matches, Surface

REACHES_MM = (14.0, 10.0, 8.0, 6.0, 4.0, 3.0, 3.0, 3.0, 3.0)  # one step each
PAIRING_FROM_MM = 8.0  # views are paired once they are about this close
MODEL_SD_MM, OVERLAP_SD_MM, MIRROR_SD_MM = 1.5, 0.7, 0.5  # of one sample; chosen together, for their ratios
WIDE_GAP_DEG = 80.0  # neighbouring views closer than this hold each other without the help of symmetry
SPACING_MM = 3.0
EXPRESSION_SD = 1.5
MOTION_DAMPING = (1e3, 1e3, 1e3, 0.1, 0.1, 0.1)  # of a view's turn in radians and its shift in mm
LEAST_OVERLAP = 60  # samples
MIRROR = np.array([-1, 1, 1], np.float32)


@dataclass(frozen=True, eq=False)
class Fit:
    """The views' poses and the head's shape, so far."""

    poses: Floats  # views x 4 x 4: from the head's frame to each camera's
    weights: Floats  # of the guide's modes

    @classmethod
    def starting(cls, poses: Sequence[Floats]) -> "Fit":
        return cls(np.array(poses), np.zeros(guide().modes_mm.shape[-1]))

    @property
    def vertices_mm(self) -> Floats:
        return guide().mean_mm + mix(guide().modes_mm, self.weights)

    @property
    def expression_mm(self) -> Floats:
        """How far the expression moves each vertex."""
        model = guide()
        return mix(model.modes_mm, self.weights * (np.arange(len(self.weights)) >= model.identity_count))


@dataclass(frozen=True, eq=False)
class Terms:
    """Linear equations: each row, times the step in its unknowns, should close a gap."""

    rows: Floats
    gaps_mm: Floats
    influences: Floats
    unknowns: Ints | None = None  # one for each column; by default, the first ones

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        return cls(
            *map(np.concatenate, zip(*((part.rows, part.gaps_mm, part.influences) for part in parts), strict=True))
        )


def refine(surfaces: Sequence[Surface], fit: Fit, reaches_mm: Sequence[float] = REACHES_MM) -> Fit:
    """Gauss-Newton. The unknowns are a small motion of each view in the head's frame, then the modes' weights."""
    model, count = guide(), 6 * len(surfaces)
    stiffness = np.where(np.arange(len(fit.weights)) < model.identity_count, 1.0, EXPRESSION_SD**-2)
    far_apart = np.diff(sorted(angles_of(pose).yaw_deg for pose in fit.poses)).max(initial=0) > WIDE_GAP_DEG
    for reach_mm in reaches_mm:
        system = np.diag(np.r_[np.tile(MOTION_DAMPING, len(surfaces)), stiffness])
        pull = np.r_[np.zeros(count), -stiffness * fit.weights]
        groups = [_model_terms(surfaces, fit, reach_mm)]
        if reach_mm <= PAIRING_FROM_MM and len(surfaces) > 1:
            samples = _samples(surfaces, fit.poses)
            groups += overlap_terms(surfaces, fit.poses, reach_mm, samples)
            if far_apart:
                groups += _mirror_terms(surfaces, fit.poses, reach_mm, samples)
        for terms in groups:
            weighted = terms.rows.T * terms.influences.astype(np.float32)
            unknowns = np.arange(len(weighted)) if terms.unknowns is None else terms.unknowns
            system[np.ix_(unknowns, unknowns)] += weighted @ terms.rows
            pull[unknowns] += weighted @ terms.gaps_mm
        step = np.linalg.solve(system, pull)
        motions = [pose_from(cv2.Rodrigues(motion[:3])[0], motion[3:]) for motion in step[:count].reshape(-1, 6)]
        fit = Fit(fit.poses @ np.linalg.inv(motions), fit.weights + step[count:])
    return fit


def _model_terms(surfaces: Sequence[Surface], fit: Fit, reach_mm: float) -> Terms:
    model, vertices_mm, parts = guide(), fit.vertices_mm, []
    points_mm, normals = vertices_mm[model.samples], vertex_normals(vertices_mm, template().triangles)[model.samples]
    for view, surface in enumerate(surfaces):
        found = surface.match(points_mm, normals, fit.poses[view], reach_mm + 3, reach_mm / 2)
        used = np.flatnonzero(found.trust)
        along, gaps_mm, vertices = found.normals[used], found.gaps_mm(points_mm)[used], model.samples[used]
        motion = _motion_rows(points_mm[used], along, view, len(surfaces))
        influences = (
            model.influence[vertices] * np.sqrt(found.trust[used]) * _robust(gaps_mm, reach_mm / 2) / MODEL_SD_MM**2
        )
        parts.append(
            Terms(np.hstack([-motion, (along[:, None] @ model.modes_mm[vertices])[:, 0]]), gaps_mm, influences)
        )
    return Terms.joined(parts)


def overlap_terms(
    surfaces: Sequence[Surface], poses: Floats, reach_mm: float, samples: Sequence[Matches] = ()
) -> Iterator[Terms]:
    """For each pair of views, in those two views' unknowns alone."""
    samples = samples or _samples(surfaces, poses)
    for first, second in permutations(range(len(surfaces)), 2):
        own, gaps_mm = _paired(samples[first], surfaces[second], poses[second], reach_mm)
        rows = _motion_rows(own.points_mm, own.normals, 0, 1)
        influences = own.trust * _robust(gaps_mm, reach_mm / 4) / OVERLAP_SD_MM**2
        yield Terms(
            np.vstack([rows.T, -rows.T]).T, gaps_mm, influences, (6 * np.c_[[first, second]] + np.arange(6)).ravel()
        )


def _mirror_terms(
    surfaces: Sequence[Surface], poses: Floats, reach_mm: float, samples: Sequence[Matches]
) -> list[Terms]:
    """Views from opposite sides share little but the forehead, on which they can slide. Symmetry stops that.

    It only places the views. Broad asymmetry is taken out of these terms, and no surface is ever mirrored.
    """
    count, parts, asymmetries, across_midline = len(surfaces), [], [], 0
    for first, whole in enumerate(samples):
        _, y_mm, z_mm = whole.points_mm.T
        face = np.flatnonzero((z_mm > -30) & (y_mm > -115) & (y_mm < 60))
        mirrored = Matches(whole.points_mm[face] * MIRROR, whole.normals[face] * MIRROR, whole.trust[face])
        for second in range(count):
            own, gaps_mm = _paired(mirrored, surfaces[second], poses[second], reach_mm)
            rows = _motion_rows(own.points_mm * MIRROR, own.normals * MIRROR, first, count)
            rows -= _motion_rows(own.points_mm, own.normals, second, count)
            parts.append(Terms(rows, gaps_mm, own.trust * _robust(gaps_mm, reach_mm / 4) / MIRROR_SD_MM**2))
            (x, y, _), (sideways, up, out) = own.points_mm.T / 50, own.normals.T
            asymmetries.append(np.c_[x * up, x * out, x * y * up, x * y * out, y * sideways, y * y * sideways])
            across_midline += len(gaps_mm) if first == second else 0
    if across_midline < LEAST_OVERLAP:  # no view knows where the midline is
        return []
    terms, asymmetry = Terms.joined(parts), np.concatenate(asymmetries)
    weighted = asymmetry.T * terms.influences
    explain = np.linalg.inv(weighted @ asymmetry + np.eye(6, dtype=np.float32)) @ weighted
    rows, gaps_mm = (values - asymmetry @ (explain @ values) for values in (terms.rows, terms.gaps_mm))
    return [Terms(rows, gaps_mm, terms.influences)]


def _samples(surfaces: Sequence[Surface], poses: Floats) -> list[Matches]:
    return [surface.samples(pose, SPACING_MM) for surface, pose in zip(surfaces, poses, strict=True)]


def _paired(own: Matches, surface: Surface, pose: Floats, reach_mm: float) -> tuple[Matches, Floats]:
    """The points that the surface also shows, with the normal and the trust that they share, and their gaps to it."""
    found = surface.match(own.points_mm, own.normals, pose, 2 * reach_mm)
    used = np.flatnonzero(found.trust)
    points_mm, normals = own.points_mm[used], own.normals[used] + found.normals[used]
    normals /= np.sqrt(np.einsum("na,na->n", normals, normals))[:, None]
    gaps_mm = np.einsum("na,na->n", found.points_mm[used] - points_mm, normals)
    return Matches(points_mm, normals, 2 / (1 / own.trust[used] + 1 / found.trust[used])), gaps_mm


def _motion_rows(points_mm: Floats, normals: Floats, view: int, view_count: int) -> Floats:
    """How a small turn and shift of one view move each point along its normal."""
    rows, (x, y, z), (nx, ny, nz) = np.zeros((6 * view_count, len(normals)), np.float32), points_mm.T, normals.T
    rows[6 * view : 6 * view + 6] = y * nz - z * ny, z * nx - x * nz, x * ny - y * nx, nx, ny, nz
    return rows.T


def _robust(gaps_mm: Floats, scale_mm: float) -> Floats:
    return 1 / (1 + (gaps_mm / scale_mm) ** 2)
