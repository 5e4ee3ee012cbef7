"""The one rasteriser: serves pictures, visibility and texture maps."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lineament.base.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Raster:
    """What each pixel shows of a mesh."""

    triangle: Ints  # the nearest at each pixel, or -1
    weights: Floats  # of its three corners
    depth: Floats  # infinite where there is none

    @property
    def covered(self) -> Bools:
        return self.triangle >= 0

    def interpolate(self, values: Floats, triangles: Ints) -> Floats:
        """An image of per-vertex values, zero where nothing is covered."""
        image = np.zeros((*self.triangle.shape, values.shape[1]), np.float32)
        _interpolate(self.triangle, self.weights, _floats(values), _ints(triangles), image)
        return image

    def interpolate_corners(self, corner_values: Floats) -> Floats:
        flat = corner_values.reshape(-1, corner_values.shape[-1])
        return self.interpolate(flat, np.arange(len(flat), dtype=np.int32).reshape(-1, 3))


def rasterise(points: Floats, triangles: Ints, size_px: tuple[int, int]) -> Raster:
    """`points` hold x and y in pixels and a positive depth; `size_px` is width and height."""
    shape = size_px[::-1]
    raster = Raster(np.full(shape, -1, np.int32), np.zeros((*shape, 3), np.float32), np.full(shape, np.inf, np.float32))
    _rasterise(_floats(points), _ints(triangles), raster.triangle, raster.weights, raster.depth)
    return raster


def nearest_depth(points: Floats, triangles: Ints, size_px: tuple[int, int]) -> Floats:
    """Very far, and not infinite, where there is nothing, so that it can be interpolated."""
    return np.minimum(rasterise(points, triangles, size_px).depth, 1e5)


def vertex_normals(vertices: Floats, triangles: Ints) -> Floats:
    return _vertex_normals(_floats(vertices), _ints(triangles))


def _floats(array: Floats) -> Floats:
    return np.ascontiguousarray(array, np.float32)


def _ints(array: Ints) -> Ints:
    return np.ascontiguousarray(array, np.int32)


@njit(cache=True, nogil=True)
def _rasterise(points: Floats, triangles: Ints, nearest: Ints, weights: Floats, depth: Floats) -> None:
    height, width = depth.shape
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        xa, ya, za = points[a, 0], points[a, 1], points[a, 2]
        xb, yb, zb = points[b, 0], points[b, 1], points[b, 2]
        xc, yc, zc = points[c, 0], points[c, 1], points[c, 2]
        area = (xb - xa) * (yc - ya) - (xc - xa) * (yb - ya)
        if not abs(area) > 1e-9 or min(za, zb, zc) <= 0:
            continue
        left, right = max(int(np.ceil(min(xa, xb, xc))), 0), min(int(np.floor(max(xa, xb, xc))), width - 1)
        top, bottom = max(int(np.ceil(min(ya, yb, yc))), 0), min(int(np.floor(max(ya, yb, yc))), height - 1)
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                wa = ((xb - x) * (yc - y) - (xc - x) * (yb - y)) / area
                wb = ((xc - x) * (ya - y) - (xa - x) * (yc - y)) / area
                wc = 1 - wa - wb
                if min(wa, wb, wc) < -1e-5:
                    continue
                z = 1 / (wa / za + wb / zb + wc / zc)
                if z < depth[y, x]:
                    depth[y, x], nearest[y, x] = z, triangle
                    weights[y, x, 0], weights[y, x, 1], weights[y, x, 2] = wa * z / za, wb * z / zb, wc * z / zc


@njit(cache=True, nogil=True)
def _interpolate(nearest: Ints, weights: Floats, values: Floats, triangles: Ints, image: Floats) -> None:
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            triangle = nearest[y, x]
            if triangle >= 0:
                a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
                wa, wb, wc = weights[y, x, 0], weights[y, x, 1], weights[y, x, 2]
                for channel in range(image.shape[2]):
                    image[y, x, channel] = wa * values[a, channel] + wb * values[b, channel] + wc * values[c, channel]


@njit(cache=True, nogil=True)
def _vertex_normals(vertices: Floats, triangles: Ints) -> Floats:
    normals = np.zeros_like(vertices)
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            cross = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            cross -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            normals[a, axis] += cross
            normals[b, axis] += cross
            normals[c, axis] += cross
    for vertex in range(len(normals)):
        length = np.sqrt(normals[vertex, 0] ** 2 + normals[vertex, 1] ** 2 + normals[vertex, 2] ** 2) + 1e-12
        for axis in range(3):
            normals[vertex, axis] /= length
    return normals
