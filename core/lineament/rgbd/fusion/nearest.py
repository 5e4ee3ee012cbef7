"""The compiled search for partners in a depth image, and rigid ICP on it.

They share a file because Numba's cache does not notice a change to a function that it calls in another.
"""

import numpy as np
from numba import njit

from lineament.base.arrays import Floats
from lineament.rgbd.optics import NEAREST_MM, pixel_of

LEAST_AGREEMENT = 0.5  # the cosine between the normals of partners
FIT_MM = 5.0  # a point counts in full on the surface, and not at all this far from it


@njit(cache=True, nogil=True, fastmath=True)
def nearest_measured(
    points_mm: Floats,
    normals: Floats,
    measured_mm: Floats,
    measured_normals: Floats,
    trust: Floats,
    terms: Floats,
    reach_mm: float,
    search_px: int,
) -> Floats:
    """A row for each point: its partner's place, normal and trust, or zeros."""
    rows = np.zeros((len(points_mm), 7), np.float32)
    height, width = trust.shape
    stride = (search_px + 1) // 2 if search_px else 1
    search_px -= search_px % stride
    for index in range(len(points_mm)):
        x, y, z = points_mm[index, 0], points_mm[index, 1], points_mm[index, 2]
        nx, ny, nz = normals[index, 0], normals[index, 1], normals[index, 2]
        if z < NEAREST_MM or x * nx + y * ny + z * nz > 0:
            continue
        x_px, y_px = pixel_of(x / z, y / z, terms)
        if not (-1 < x_px < width and -1 < y_px < height):
            continue
        least, best_row, best_column = reach_mm**2, -1, -1
        for row in range(round(y_px) - search_px, round(y_px) + search_px + 1, stride):
            for column in range(round(x_px) - search_px, round(x_px) + search_px + 1, stride):
                if 0 <= row < height and 0 <= column < width and trust[row, column] > 0:
                    square = (measured_mm[row, column, 0] - x) ** 2 + (measured_mm[row, column, 1] - y) ** 2
                    square += (measured_mm[row, column, 2] - z) ** 2
                    if square < least:
                        agreement = measured_normals[row, column, 0] * nx + measured_normals[row, column, 1] * ny
                        if agreement + measured_normals[row, column, 2] * nz > LEAST_AGREEMENT:
                            least, best_row, best_column = square, row, column
        if best_row >= 0:
            for axis in range(3):
                rows[index, axis] = measured_mm[best_row, best_column, axis]
                rows[index, 3 + axis] = measured_normals[best_row, best_column, axis]
            rows[index, 6] = trust[best_row, best_column]
    return rows


@njit(cache=True, nogil=True)
def settle_rigidly(
    pose: Floats,
    points_mm: Floats,
    normals: Floats,
    influences: Floats,
    measured_mm: Floats,
    measured_normals: Floats,
    trust: Floats,
    terms: Floats,
    reaches_mm: Floats,
    pixel_mm: float,
) -> float:
    """Moves `pose` by damped point-to-plane steps, and returns its fit."""
    fit, row = 0.0, np.zeros(6)
    at_mm, facing = np.empty_like(points_mm), np.empty_like(normals)
    for reach_mm in reaches_mm:
        for index in range(len(points_mm)):
            for a in range(3):
                at_mm[index, a], facing[index, a] = pose[a, 3], 0
                for b in range(3):
                    at_mm[index, a] += pose[a, b] * points_mm[index, b]
                    facing[index, a] += pose[a, b] * normals[index, b]
        search_px = round(reach_mm / 2.5 / pixel_mm)
        found = nearest_measured(at_mm, facing, measured_mm, measured_normals, trust, terms, reach_mm, search_px)
        system, pull = np.zeros((6, 6)), np.zeros(6)
        for a in range(6):
            system[a, a] = 2e3 if a < 3 else 0.5
        fitting, expected = 0.0, 0.0
        for index in range(len(points_mm)):
            gap_mm = sight = 0.0
            for a in range(3):
                b, c = (a + 1) % 3, (a + 2) % 3
                gap_mm += (found[index, a] - at_mm[index, a]) * found[index, 3 + a]
                sight -= at_mm[index, a] * facing[index, a] / at_mm[index, 2]
                row[a] = (at_mm[index, b] - pose[b, 3]) * found[index, 3 + c]
                row[a] -= (at_mm[index, c] - pose[c, 3]) * found[index, 3 + b]
                row[3 + a] = found[index, 3 + a]
            due = influences[index] * min(max(3 * sight - 0.6, 0.0), 1.0)
            expected += due
            if found[index, 6] > 0:
                fitting += due * max(1 - (gap_mm / FIT_MM) ** 2, 0.0)
                influence = influences[index] / (1 + (3 * gap_mm / reach_mm) ** 2)
                for a in range(6):
                    pull[a] += influence * gap_mm * row[a]
                    for b in range(6):
                        system[a, b] += influence * row[a] * row[b]
        fit = fitting / max(expected, 0.33 * influences.sum())
        _move(pose, _solved(system, pull))
    return fit


# These two are plain loops because Numba takes 6 s to compile its solver, matrix product and slice assignment.


@njit(cache=True, nogil=True)
def _solved(system: Floats, pull: Floats) -> Floats:
    """In place, by elimination. The system is positive definite, so it needs no pivots."""
    for a in range(6):
        for b in range(6):
            share = system[b, a] / system[a, a] if b != a else 0.0
            pull[b] -= share * pull[a]
            for c in range(6):
                system[b, c] -= share * system[a, c]
    for a in range(6):
        pull[a] /= system[a, a]
    return pull


@njit(cache=True, nogil=True)
def _move(pose: Floats, step: Floats) -> None:
    """Turns by Cayley's rotation, and shifts."""
    x, y, z = step[0] / 2, step[1] / 2, step[2] / 2
    gain = 2 / (1 + x * x + y * y + z * z)
    for axis in range(3):
        u, v, w = pose[0, axis], pose[1, axis], pose[2, axis]
        du, dv, dw = y * w - z * v, z * u - x * w, x * v - y * u
        pose[0, axis] += gain * (du + y * dw - z * dv)
        pose[1, axis] += gain * (dv + z * du - x * dw)
        pose[2, axis] += gain * (dw + x * dv - y * du)
        pose[axis, 3] += step[3 + axis]
