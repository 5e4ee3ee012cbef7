"""Describes a face by its colour and its geometry."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lineament.base.arrays import Bools, Floats
from lineament.base.threads import one_blas_thread
from lineament.face.alignment import Framed, fit_similarity
from lineament.face.detector import Proposal
from lineament.face.landmarker import place_landmarks
from lineament.head.head import Head
from lineament.head.landmarks import five_points_of
from lineament.head.maps import blurred
from lineament.head.template import template
from lineament.recognition.cohort import unit
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recognisers import BASIC
from lineament.rgbd.frames import moved
from lineament.rgbd.fusion.guide import guide
from lineament.rgbd.fusion.relief import SIZE_PX, Relief, pixels_of, relief_of_head, relief_of_scan
from lineament.rgbd.identification.geodesics import LANDMARKS_68, geodesics_mm
from lineament.rgbd.identification.ucs import unified_coordinates

VERSION = 2  # renumber when a face's description changes: the gallery then describes its people again
USUAL_FACE = Proposal(np.array([SIZE_PX / 2, SIZE_PX / 2 - 3]), 155.0, 0.0, 1.0)
SURFACE_STEP_MM, SURFACE_BLUR_MM = 4, 2.0
SURFACE_HALF_SIZE_MM, UPPER_LIP_MM = (50, 76), -14  # expressions move what lies below


@dataclass(frozen=True, eq=False)
class Description:
    """What the gallery compares of a face."""

    colour: Floats  # the basic network's unit embedding of the face in the unified coordinate system
    geodesics_mm: Floats  # between each pair of 68 landmarks
    surface_mm: Floats  # how the face above the mouth departs from the mean one; not in the paper
    unit_mm: float  # the paper divides its distances by this


@one_blas_thread()
def describe(relief: Relief) -> Description:
    landmarks_mm = relief.points_at(place_landmarks(relief.colours, USUAL_FACE)[0][:, :2])
    to_unified, unit_mm = unified_coordinates(landmarks_mm)
    scan = relief.scan
    unified = relief_of_scan(replace(scan, vertices_mm=moved(scan.vertices_mm, to_unified)))
    crop = Framed(unified.colours, fit_similarity(five_points_of(pixels_of(moved(landmarks_mm, to_unified))))).crop()
    geodesics = geodesics_mm(relief, pixels_of(landmarks_mm)[LANDMARKS_68])
    return Description(_embed(crop), geodesics, _departures_mm(relief.height_mm), unit_mm)


def _departures_mm(height_mm: Floats) -> Floats:
    """What a small error of pose could explain is taken out."""
    cells, mean_mm, motions = _mean_surface()
    departures_mm = blurred(height_mm, SURFACE_BLUR_MM)[cells] - mean_mm
    return (departures_mm - motions @ (departures_mm @ motions)).astype(np.float32)


@cache
def _mean_surface() -> tuple[Bools, Floats, Floats]:
    mean_mm, mesh = guide().mean_mm, template()
    texture, seen = np.zeros((2, 2, 3), np.uint8), np.zeros((2, 2))
    relief = relief_of_head(Head(mean_mm, mesh.triangles, mesh.corner_uv, texture, seen, mean_mm, mean_mm))
    (x, y, _), z = np.moveaxis(relief.points_mm, -1, 0), blurred(relief.height_mm, SURFACE_BLUR_MM)
    cells = (np.hypot(x / SURFACE_HALF_SIZE_MM[0], y / SURFACE_HALF_SIZE_MM[1]) < 1) & (y > UPPER_LIP_MM)
    cells &= (x % SURFACE_STEP_MM == 0) & (y % SURFACE_STEP_MM == 0)
    down, right = np.gradient(z)
    motions = np.dstack([np.ones_like(z), right, down, x + z * right, y - z * down, x * down + y * right])
    return cells, z[cells], np.linalg.qr(motions[cells])[0]


def _embed(crop: np.ndarray) -> Floats:
    """By the basic recogniser, so that a gallery means the same on every computer."""
    return unit(load_recogniser(BASIC).embed(crop[None])[0, 0])
