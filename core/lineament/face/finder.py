"""Finds the faces in an image, and settles which one is meant."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lineament.base.arrays import Rgb
from lineament.errors import LineamentError
from lineament.evidence.photograph import Photograph
from lineament.face.description import describe_face
from lineament.face.face import Face, Portrait
from lineament.face.searching import search_faces
from lineament.progress import SILENT, Progress

BYSTANDER_SHARE = 1 / 3  # a face this much smaller than the largest is not the subject of a portrait


def find_faces(pixels: Rgb, progress: Progress = SILENT) -> list[Face]:
    """Every face down to 7 px between the eyes, from left to right."""
    return _search(pixels, 0.0, progress)


def find_subjects(pixels: Rgb, progress: Progress = SILENT) -> list[Face]:
    """The faces that a reference photograph could be of, from left to right. Far quicker than `find_faces`."""
    return _search(pixels, BYSTANDER_SHARE, progress)


def central_face(pixels: Rgb, around_px: ArrayLike | None = None) -> Face | None:
    """The face nearest a point, by default the centre. For data sets, which promise a face there."""
    centre_px = np.array(pixels.shape[1::-1]) / 2 if around_px is None else np.asarray(around_px)
    faces = find_subjects(pixels) if around_px is None else find_faces(pixels)
    return min(faces, key=lambda face: float(np.linalg.norm(face.landmarks_px.mean(0) - centre_px)), default=None)


def choose_face(photograph: Photograph, faces: Sequence[Face], number: int | None, option: str = "--face") -> Portrait:
    """`number` counts from 1, left to right. It may be left out only where there is one face."""
    if not faces:
        raise LineamentError(f"{photograph.name}: no face found.")
    if number is None and len(faces) > 1:
        places = ", ".join(
            f"{index} at ({x:.0f}, {y:.0f})" for index, (x, y) in enumerate((f.landmarks_px.mean(0) for f in faces), 1)
        )
        raise LineamentError(f"{photograph.name}: {len(faces)} faces found: {places}. Choose one with {option} N.")
    if number is not None and not 1 <= number <= len(faces):
        raise LineamentError(f"{photograph.name}: there is no face {number}; {len(faces)} found.")
    return Portrait(photograph, faces[(number or 1) - 1])


def move_landmark(face: Face, index: int, to_px: ArrayLike) -> Face:
    landmarks_px = face.landmarks_px.copy()
    landmarks_px[index] = to_px
    return replace(face, landmarks_px=landmarks_px, moved_landmarks=tuple(sorted({*face.moved_landmarks, index})))


def _search(pixels: Rgb, least_share: float, progress: Progress) -> list[Face]:
    faces = [describe_face(pixels, candidate) for candidate in search_faces(pixels, least_share, progress)]
    return sorted(faces, key=lambda face: face.landmarks_px[:, 0].mean())
