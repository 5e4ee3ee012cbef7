"""Describes a face by its colour and its geometry."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from lineament.arrays import Floats
from lineament.face.detector import Proposal
from lineament.face.landmarker import place_landmarks
from lineament.head.maps import blurred
from lineament.models.store import model_file
from lineament.recognition.alignment import KEY_LANDMARKS, Framed, fit_similarity
from lineament.rgbd.frames import moved
from lineament.rgbd.fusion.relief import SIZE_PX, Relief, pixels_of, relief_of_scan
from lineament.rgbd.identification.geodesics import LANDMARKS_68, geodesics_mm
from lineament.rgbd.identification.ucs import unified_coordinates

VERSION = 1  # renumber when a face's description changes: the gallery then describes its people again
USUAL_FACE = Proposal(np.array([SIZE_PX / 2, SIZE_PX / 2 - 3]), 155.0, 0.0, 1.0)
USUAL_UNIT_MM = 42.0


@dataclass(frozen=True, eq=False)
class Description:
    colour: Floats  # dlib's network, on the face in the unified coordinate system
    geodesics_mm: Floats  # between each pair of 68 landmarks
    heights_mm: Floats  # of the surface on a grid over the middle of the face; not in the paper
    unit_mm: float  # the paper divides its distances by this


def describe(relief: Relief) -> Description:
    landmarks_mm = relief.points_at(place_landmarks(relief.colours, USUAL_FACE)[0][:, :2])
    to_unified, unit_mm = unified_coordinates(landmarks_mm)
    scan = relief.scan
    unified = relief_of_scan(replace(scan, vertices_mm=moved(scan.vertices_mm, to_unified)))
    crop = Framed(unified.colours, fit_similarity(pixels_of(moved(landmarks_mm, to_unified))[KEY_LANDMARKS])).crop()
    geodesics = geodesics_mm(relief, pixels_of(landmarks_mm)[LANDMARKS_68])
    return Description(_embed(crop), geodesics, blurred(relief.height_mm, 1.5)[::4, ::4], unit_mm)


def _embed(crop: np.ndarray) -> Floats:
    import torch

    from lineament.recognition.resnet import as_input

    with torch.no_grad():
        return _network()(as_input(np.stack([crop, crop[:, ::-1]]))).mean(0).numpy()


@cache
def _network() -> Any:
    """As published, not the copy that is tuned for CCTV."""
    from lineament.recognition.resnet import read_dlib

    return read_dlib(model_file("recogniser"))
