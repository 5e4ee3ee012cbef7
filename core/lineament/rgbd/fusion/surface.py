"""The part of one depth image around the head, as smoothed points with normals, and the search for partners in it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from lineament.base.arrays import Bools, Floats, Ints
from lineament.head.maps import ramp
from lineament.rgbd.frames import Frame, moved, turned
from lineament.rgbd.fusion.nearest import nearest_measured

REACH_MM = 170.0  # around the middle of the head
FINEST_MM = 0.6  # finer pixels are skipped
SMOOTHING_MM, EDGE_MM = 1.3, 6.0
STEEPEST_COSINE = 0.12  # a pixel that flies between the head and the wall looks like a surface seen edge on
OUTLINE_MM = 4.0  # this close to an outline, depth cameras smear the nearer surface outward


@dataclass(frozen=True, eq=False)
class Matches:
    """One row for each point asked about, in the frame that it was given in."""

    points_mm: Floats
    normals: Floats
    trust: Floats  # 0 where there is no partner

    def gaps_mm(self, points_mm: Floats) -> Floats:
        """How far the measured surface lies outside each point."""
        return np.einsum("na,na->n", self.points_mm - points_mm, self.normals)


@dataclass(frozen=True, eq=False)
class Surface:
    """Images, in the depth camera's frame."""

    frame: Frame
    points_mm: Floats
    normals: Floats
    trust: Floats  # 0 to 1: falls toward the outline, where depth is worst, and is 0 where there is none
    terms: Floats  # of the lens of these images
    pixel_mm: float
    noise_mm: float  # the median of what smoothing took away

    @property
    def valid(self) -> Bools:
        return self.trust > 0

    def match(self, points_mm: Floats, normals: Floats, pose: Floats, reach_mm: float, search_mm: float = 0) -> Matches:
        """The measured point nearest each of these, which `pose` brings into the camera's frame.

        It is looked for along the line of sight, and up to `search_mm` beside it.
        """
        rows = nearest_measured(
            moved(points_mm, pose),
            turned(normals, pose),
            self.points_mm,
            self.normals,
            self.trust,
            self.terms,
            float(reach_mm),
            round(search_mm / self.pixel_mm),
        )
        back = np.linalg.inv(pose)
        return Matches(moved(rows[:, :3], back), turned(rows[:, 3:6], back), rows[:, 6])

    def samples(self, pose: Floats, spacing_mm: float = 0.0) -> Matches:
        """The measured points in the head's frame."""
        step = max(round(spacing_mm / self.pixel_mm), 1)
        rows, columns = (step * index for index in np.nonzero(self.trust[::step, ::step]))
        back, at = np.linalg.inv(pose), rows * self.trust.shape[1] + columns
        points_mm, normals = (image.reshape(-1, 3).take(at, axis=0) for image in (self.points_mm, self.normals))
        return Matches(moved(points_mm, back), turned(normals, back), self.trust.take(at))


def surface_around(frame: Frame, centre_mm: Floats, pixel_mm: float = FINEST_MM) -> Surface:
    lens, distance_mm = frame.sensor.depth, max(float(centre_mm[2]), REACH_MM)
    step = max(round(pixel_mm * lens.fx / distance_mm), 1)
    centre_px, reach_px = lens.project(centre_mm)[0, :2], 1.1 * REACH_MM * lens.fx / distance_mm
    left, top = np.clip(centre_px - reach_px, 0, [lens.width - 1, lens.height - 1]).astype(int)
    right, bottom = np.maximum(centre_px + reach_px, [left + 1, top + 1]).astype(int)
    window = np.s_[top:bottom:step, left:right:step]
    depth_mm = frame.depth_mm[window].astype(np.float32)
    depth_mm[np.abs(depth_mm - centre_mm[2]) > REACH_MM] = 0
    pixel_mm = step * distance_mm / lens.fx
    spread_px = max(SMOOTHING_MM / pixel_mm, 0.7)
    points_mm, normals, cosines = _smooth(depth_mm, np.ascontiguousarray(lens.rays[window]), spread_px, pixel_mm)
    terms = lens.terms
    terms[:4] = (terms[:4] - [0, 0, left, top]) / step
    trust = cosines**2 * ramp(inside_mm(cosines > 0, pixel_mm), 0, OUTLINE_MM)
    noises_mm = np.abs(depth_mm[::3, ::3] - points_mm[::3, ::3, 2])[trust[::3, ::3] > 0]
    return Surface(frame, points_mm, normals, trust, terms, pixel_mm, float(np.median(np.r_[noises_mm, 0])))


@njit(cache=True, nogil=True, fastmath=True)
def _smooth(depth_mm: Floats, rays: Floats, spread_px: float, pixel_mm: float) -> tuple[Floats, Floats, Floats]:
    """Fits a plane to each pixel's neighbourhood. Unlike a blur, that does not bend the surface at its outline."""
    height, width = depth_mm.shape
    points_mm, normals = np.zeros((height, width, 3), np.float32), np.zeros((height, width, 3), np.float32)
    cosines = np.zeros((height, width), np.float32)
    radius = min(int(1.6 * spread_px + 0.5), 3)
    bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) / spread_px) ** 2)
    edge_mm = EDGE_MM + 2 * radius * pixel_mm
    for row in range(radius, height - radius):
        for column in range(radius, width - radius):
            here = depth_mm[row, column]
            if here == 0:
                continue
            total = sx = sy = sxx = sxy = syy = sz = sxz = syz = 0.0
            for y in range(-radius, radius + 1):
                for x in range(-radius, radius + 1):
                    z = depth_mm[row + y, column + x] - here
                    influence = bell[x + radius] * bell[y + radius] * max(1 - (z / edge_mm) ** 2, 0.0)
                    total, sx, sy, sz = total + influence, sx + influence * x, sy + influence * y, sz + influence * z
                    sxx, sxy, syy = sxx + influence * x * x, sxy + influence * x * y, syy + influence * y * y
                    sxz, syz = sxz + influence * x * z, syz + influence * y * z
            sxx, sxy, syy = sxx - sx * sx / total, sxy - sx * sy / total, syy - sy * sy / total
            sxz, syz = sxz - sx * sz / total, syz - sy * sz / total
            determinant = sxx * syy - sxy * sxy
            if total < 0.4 * bell.sum() ** 2 or determinant < 1e-3:
                continue
            across, down = (sxz * syy - syz * sxy) / determinant, (syz * sxx - sxz * sxy) / determinant
            z = here + (sz - across * sx - down * sy) / total
            x_ray, y_ray = rays[row, column, 0], rays[row, column, 1]
            nx = 2 * across / (z * (rays[row, column + 1, 0] - rays[row, column - 1, 0]) + 1e-9)
            ny = 2 * down / (z * (rays[row + 1, column, 1] - rays[row - 1, column, 1]) + 1e-9)
            nz = -1 - nx * x_ray - ny * y_ray
            length = np.sqrt(nx * nx + ny * ny + nz * nz)
            cosine = 1 / (length * np.sqrt(1 + x_ray**2 + y_ray**2))
            if cosine > STEEPEST_COSINE:
                points_mm[row, column, 0], points_mm[row, column, 1], points_mm[row, column, 2] = (
                    x_ray * z,
                    y_ray * z,
                    z,
                )
                normals[row, column, 0], normals[row, column, 1] = nx / length, ny / length
                normals[row, column, 2], cosines[row, column] = nz / length, cosine
    return points_mm, normals, cosines


def inside_mm(mask: Bools, pixel_mm: float) -> Floats:
    """How far each pixel lies within the mask."""
    return np.minimum(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3), 1000) * np.float32(pixel_mm)


def grid_triangles(kept: Bools, points_mm: Floats, longest_mm: float) -> Ints:
    """Joins the kept pixels of an image of points, numbered in reading order. They face a camera that looks at it."""
    number = np.where(kept, np.cumsum(kept).reshape(kept.shape) - 1, -1)
    a, b, c, d = (corner.ravel() for corner in (number[:-1, :-1], number[:-1, 1:], number[1:, :-1], number[1:, 1:]))
    triangles = np.r_[np.c_[a, c, b], np.c_[b, c, d]]
    triangles = triangles[(triangles[:, 0] | triangles[:, 1] | triangles[:, 2]) >= 0]
    first, second, third = points_mm[..., 2][kept][triangles.T]
    return triangles[np.maximum(np.maximum(abs(first - second), abs(second - third)), abs(third - first)) < longest_mm]
