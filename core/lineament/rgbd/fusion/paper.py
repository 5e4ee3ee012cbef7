"""Pose fusion as Ding et al. (2019) describe it, and their two baselines: symmetric filling and plain ICP."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numba import njit
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from lineament.base.arrays import Floats, Rgb
from lineament.base.threads import one_blas_thread
from lineament.head.raster import rasterise
from lineament.head.template import template
from lineament.rgbd.frames import Frame, moved, pose_from, turned
from lineament.rgbd.fusion.angles import line_of_sight
from lineament.rgbd.fusion.guide import guide
from lineament.rgbd.fusion.locate import Find
from lineament.rgbd.fusion.relief import Relief, relief_of_points
from lineament.rgbd.fusion.scan import colours_at
from lineament.rgbd.fusion.surface import surface_around

PLAIN_METHODS = ("paper", "symmetric", "icp")
FACE_RADIUS_MM, NOSE_RADIUS_MM, TIP_SEARCH_MM = 100.0, 70.0, 22.0
CELL_MM, NOSE_CELLS, TIP_CELL = 3.0, (27, 25), (13, 17)  # the nose's range image: across, and down from the brow
COARSE_STEP_DEG, FINEST_STEP_DEG = 3.0, 0.3  # the paper starts at pi / 60
PITCHES_DEG, ROLLS_DEG = range(-24, 25, 6), range(-12, 13, 6)
ICP_STEPS = 30


@dataclass(frozen=True, eq=False)
class Cloud:
    """Around the nose tip: x right, y up and z toward the camera, until it is turned."""

    points_mm: Floats
    normals: Floats
    colours: Rgb

    def moved(self, pose: Floats) -> "Cloud":
        return Cloud(moved(self.points_mm, pose), turned(self.normals, pose), self.colours)

    def __add__(self, other: "Cloud") -> "Cloud":
        return Cloud(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


@one_blas_thread()
def fuse_plainly(frames: Sequence[Frame], finds: Sequence[Find], method: str) -> Relief:
    """The paper does not say how it finds the nose tip. `finds` serve for that alone."""
    first, *others = map(cropped_face, frames, finds)
    if method == "paper":
        whole = sum(map(frontalised, others), frontalised(first))
    elif method == "symmetric":
        half = frontalised(first)
        whole = half + half.moved(np.diag([-1.0, 1, 1, 1]))
    else:
        whole = frontalised(sum((_by_icp(other, first) for other in others), first), yaw_side(first))
    front = whole.normals[:, 2] > 0
    return relief_of_points(whole.points_mm[front], whole.colours[front])


def cropped_face(frame: Frame, find: Find) -> Cloud:
    surface = surface_around(frame, find.centre_mm)
    own, model = surface.samples(find.pose), guide()
    from_tip_mm = np.linalg.norm(own.points_mm - model.mean_mm[model.nose_tip], axis=1)
    near_mm = own.points_mm[from_tip_mm < max(TIP_SEARCH_MM, from_tip_mm.min() + 1)]
    tip_mm = near_mm[np.argsort(near_mm[:, 2])[-8:]].mean(axis=0)
    inside = np.linalg.norm(own.points_mm - tip_mm, axis=1) < FACE_RADIUS_MM
    points_mm = own.points_mm[inside]
    cloud = Cloud(points_mm - tip_mm, own.normals[inside], colours_at(points_mm, surface, find.pose, frame.pixels()))
    return cloud.moved(pose_from(line_of_sight(find.centre_mm).T @ find.pose[:3, :3], np.zeros(3)))


def yaw_side(cloud: Cloud) -> int:
    """By the bilateral ratio: with most of the face left of its tip, the nose points right."""
    return 1 if np.mean(cloud.points_mm[:, 0] < 0) > 0.5 else -1


def frontalised(cloud: Cloud, side: int | None = None) -> Cloud:
    nose_mm = cloud.points_mm[np.linalg.norm(cloud.points_mm, axis=1) < NOSE_RADIUS_MM]
    nose_mm = np.ascontiguousarray(nose_mm[:: 1 + len(nose_mm) // 3000], np.float32)

    def best_of(angles_deg: Floats) -> Floats:
        return angles_deg[correlations(nose_mm, _undoing(angles_deg), nose_template()).argmax()]

    yaws_deg = (side or yaw_side(cloud)) * np.arange(0, 91, COARSE_STEP_DEG)
    angles_deg, step_deg = best_of(np.array(list(product(yaws_deg, PITCHES_DEG, ROLLS_DEG)))), COARSE_STEP_DEG
    while step_deg > FINEST_STEP_DEG:
        angles_deg = best_of(angles_deg + step_deg * np.array(list(product(range(-2, 3), repeat=3))))
        step_deg /= 2
    return cloud.moved(pose_from(_undoing(angles_deg[None])[0], np.zeros(3)))


@cache
def nose_template() -> Floats:
    """The mean head's nose as a range image."""
    vertices_mm = guide().mean_mm - guide().mean_mm[guide().nose_tip]
    points = np.c_[vertices_mm[:, :2] * [1, -1] / CELL_MM + TIP_CELL, 1000 - vertices_mm[:, 2]]
    return 1000 - rasterise(points, template().triangles, NOSE_CELLS).depth


@njit(cache=True, nogil=True, fastmath=True)
def correlations(points_mm: Floats, rotations: Floats, wanted_mm: Floats) -> Floats:
    """Equation 1, for each rotation: the normalised cross-correlation, weighted by the share of cells with data."""
    results, (height, width) = np.zeros(len(rotations)), wanted_mm.shape
    image_mm = np.empty((height, width), np.float32)
    for index, r in enumerate(rotations):
        image_mm[:] = -1e3
        for at in range(len(points_mm)):
            x, y, z = points_mm[at, 0], points_mm[at, 1], points_mm[at, 2]
            column = (r[0, 0] * x + r[0, 1] * y + r[0, 2] * z) / CELL_MM + TIP_CELL[0] + 0.5
            row = TIP_CELL[1] + 0.5 - (r[1, 0] * x + r[1, 1] * y + r[1, 2] * z) / CELL_MM
            if 0 <= row < height and 0 <= column < width:
                cell = int(row), int(column)
                image_mm[cell] = max(image_mm[cell], r[2, 0] * x + r[2, 1] * y + r[2, 2] * z)
        valid = image_mm.ravel() > -1e2
        if valid.sum() > 10:
            seen, wanted = image_mm.ravel()[valid], wanted_mm.ravel()[valid]
            seen, wanted = seen - seen.mean(), wanted - wanted.mean()
            results[index] = valid.mean() * (seen * wanted).sum() / np.sqrt((seen**2).sum() * (wanted**2).sum() + 1e-9)
    return results


def _undoing(angles_deg: Floats) -> Floats:
    """The inverses of `rotation_of` for rows of yaw, pitch and roll."""
    return np.ascontiguousarray(Rotation.from_euler("yxz", angles_deg, degrees=True).inv().as_matrix(), np.float32)


def _by_icp(cloud: Cloud, onto: Cloud) -> Cloud:
    """Point to point, from where the two nose tips coincide."""
    tree, pose = KDTree(onto.points_mm[::2]), np.eye(4)
    own_mm = cloud.points_mm[:: 1 + len(cloud.points_mm) // 600]
    for _ in range(ICP_STEPS):
        gaps_mm, nearest = tree.query(moved(own_mm, pose))
        close = gaps_mm <= 2 * np.median(gaps_mm)
        ours_mm, theirs_mm = own_mm[close], tree.data[nearest[close]]
        rotation = Rotation.align_vectors(theirs_mm - theirs_mm.mean(axis=0), ours_mm - ours_mm.mean(axis=0))[0]
        pose = pose_from(rotation.as_matrix(), theirs_mm.mean(axis=0) - rotation.apply(ours_mm.mean(axis=0)))
    return cloud.moved(pose)
