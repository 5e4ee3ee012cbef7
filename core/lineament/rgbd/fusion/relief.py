"""A face from the front, as a range image with colour: what every method of fusion can give."""

from dataclasses import dataclass

import cv2
import numpy as np

from lineament.base.arrays import Bools, Floats, Ints, Rgb
from lineament.head.head import Head
from lineament.head.maps import blurred, fill_in, sample, sample_texture, to_bytes
from lineament.head.raster import Raster, rasterise, vertex_normals
from lineament.head.render import Light
from lineament.rgbd.fusion.scan import Scan
from lineament.rgbd.fusion.surface import grid_triangles

SIZE_PX = 224  # a pixel is 1 mm, and the nose tip is in the middle
BACKDROP_LEVEL = 120
FAR_MM = 1000.0
DEEPEST_MM = 110.0  # behind the nose tip
LONGEST_EDGE_MM = 12.0
SOFT_LIGHT = Light((0.0, 0.25, 1.0), ambient=0.4)


@dataclass(frozen=True, eq=False)
class Relief:
    """A face's height and colour on a grid of millimetres."""

    height_mm: Floats  # out of the face, from the nose tip; continued smoothly where it is not `known`
    colours: Rgb
    known: Bools

    @classmethod
    def of_images(cls, height_mm: Floats, colours: Floats, known: Bools) -> "Relief":
        known = known & (height_mm > -DEEPEST_MM)
        filled_mm = fill_in(np.dstack([height_mm] * 3), known.astype(np.float32))[..., 0]
        return cls(filled_mm, to_bytes(np.where(known[..., None], colours, BACKDROP_LEVEL)), known)

    @property
    def points_mm(self) -> Floats:
        return self.points_at(np.indices((SIZE_PX, SIZE_PX)).T)

    def points_at(self, points_px: Floats) -> Floats:
        across_mm = (points_px - SIZE_PX // 2) * [1, -1]
        return np.concatenate([across_mm, sample(self.height_mm, points_px)[..., None]], axis=-1, dtype=np.float32)

    @property
    def scan(self) -> Scan:
        points_mm = self.points_mm
        triangles = grid_triangles(self.known, points_mm, LONGEST_EDGE_MM)
        return Scan(points_mm[self.known], triangles, self.colours[self.known])


def pixels_of(points_mm: Floats) -> Floats:
    return points_mm[:, :2] * [1, -1] + SIZE_PX // 2


def relief_of_head(head: Head) -> Relief:
    """With the expression taken out, and under one standard light."""
    _, y_mm, z_mm = head.vertices_mm.T
    vertices_mm = head.vertices_mm - [0, y_mm[z_mm.argmax()].clip(-40, -18), z_mm.max()]
    raster = _from_the_front(vertices_mm, head.triangles)
    shading = SOFT_LIGHT.shading(vertex_normals(vertices_mm, head.triangles))
    maps = raster.interpolate(np.c_[vertices_mm[:, 2], shading], head.triangles)
    colours = sample_texture(head.texture, raster.interpolate_corners(head.corner_uv))
    return Relief.of_images(maps[..., 0], colours * maps[..., 1:], raster.covered)


def relief_of_points(points_mm: Floats, colours: Rgb) -> Relief:
    """The paper's merge: the mean of the points in each cell of the grid, then a box filter."""
    columns, rows = np.rint(pixels_of(points_mm)).astype(int).clip(0, SIZE_PX - 1).T
    values = np.c_[np.ones(len(rows)), points_mm[:, 2], colours]
    sums = np.dstack(
        [np.bincount(rows * SIZE_PX + columns, each, SIZE_PX**2).reshape(SIZE_PX, -1) for each in values.T]
    )
    sums = sums.astype(np.float32)
    boxed, fine = cv2.blur(sums[..., :2], (5, 5)), blurred(sums, 0.8) + 0.01 * cv2.blur(sums, (5, 5))
    known = boxed[..., 0] > 0.05
    return Relief.of_images(boxed[..., 1] / (boxed[..., 0] + 1e-6), fine[..., 2:] / (fine[..., :1] + 1e-9), known)


def relief_of_scan(scan: Scan) -> Relief:
    raster = _from_the_front(scan.vertices_mm, scan.triangles)
    maps = raster.interpolate(np.c_[scan.vertices_mm[:, 2], scan.colours], scan.triangles)
    return Relief.of_images(maps[..., 0], maps[..., 1:], raster.covered)


def _from_the_front(vertices_mm: Floats, triangles: Ints) -> Raster:
    return rasterise(np.c_[pixels_of(vertices_mm), FAR_MM - vertices_mm[:, 2]], triangles, (SIZE_PX, SIZE_PX))
