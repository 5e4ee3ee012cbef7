"""The lens model, compiled: a pinhole with rational radial and tangential distortion."""

import numpy as np
from numba import njit

from lineament.base.arrays import Floats

NEAREST_MM = 20.0


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def pixel_of(x: float, y: float, terms: Floats) -> tuple[float, float]:
    """Of the point (x, y, 1). `terms` are those of `Lens`."""
    r2 = x * x + y * y
    radial = 1 + r2 * (terms[4] + r2 * (terms[5] + r2 * terms[8]))
    radial /= 1 + r2 * (terms[9] + r2 * (terms[10] + r2 * terms[11]))
    bent_x = x * radial + 2 * terms[6] * x * y + terms[7] * (r2 + 2 * x * x)
    bent_y = y * radial + 2 * terms[7] * x * y + terms[6] * (r2 + 2 * y * y)
    return terms[0] * bent_x + terms[2], terms[1] * bent_y + terms[3]


@njit(cache=True, nogil=True, fastmath=True)
def project_all(points_mm: Floats, terms: Floats) -> Floats:
    projected = np.empty_like(points_mm)
    for index in range(len(points_mm)):
        z_mm = max(points_mm[index, 2], NEAREST_MM)
        x_px, y_px = pixel_of(points_mm[index, 0] / z_mm, points_mm[index, 1] / z_mm, terms)
        projected[index, 0], projected[index, 1], projected[index, 2] = x_px, y_px, points_mm[index, 2]
    return projected


@njit(cache=True, nogil=True, fastmath=True)
def unproject_all(width: int, height: int, terms: Floats) -> Floats:
    """Each pixel starts from its neighbour's answer, so a step or two settle it."""
    rays = np.ones((height, width, 3), np.float32)
    for row in range(height):
        for first, end, step in ((width // 2, width, 1), (width // 2 - 1, -1, -1)):
            x, y, stride_x = (first - terms[2]) / terms[0], (row - terms[3]) / terms[1], 0.0
            for column in range(first, end, step):
                before = x
                x += stride_x
                for _ in range(40):
                    x_px, y_px = pixel_of(x, y, terms)
                    if abs(column - x_px) + abs(row - y_px) < 0.002:
                        break
                    x = min(max(x + (column - x_px) / terms[0], -3.0), 3.0)
                    y = min(max(y + (row - y_px) / terms[1], -3.0), 3.0)
                rays[row, column, 0], rays[row, column, 1] = x, y
                stride_x = x - before if column != first else 0.0
    return rays
