"""Finds the faces in an image, and settles which one is meant."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lineament.arrays import Rgb
from lineament.errors import LineamentError
from lineament.evidence.photograph import Photograph
from lineament.face.detector import Proposal, distinct, finer_scales, overlap, tiled_proposals, whole_image_proposals
from lineament.face.face import Face, Portrait
from lineament.face.landmarker import place_landmarks, pose_from
from lineament.face.quality import measure_quality
from lineament.progress import SILENT, Progress

LEAST_SIDE_PX = 16.0  # of the box around a face with 7 px between the eyes
BYSTANDER_SHARE = 0.25  # a face this much smaller than the largest is not the subject of a portrait
SMALL_SIDE_PX = 50.0  # the landmarker doubts a third of real faces below this size, so it has less say there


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
    found: list[tuple[Proposal, Face]] = []

    def examine(proposals: list[Proposal]) -> None:
        for proposal in distinct(proposals):
            if not any(overlap(proposal, known) for known, _ in found) and (face := _confirm(pixels, proposal)):
                found.append((proposal, face))

    def least_side_px() -> float:
        return max([LEAST_SIDE_PX, *(proposal.side_px * least_share for proposal, _ in found)])

    examine(whole_image_proposals(pixels))
    scales = finer_scales(pixels, least_side_px())
    for scale in scales:
        proposals = []
        for in_tile in tiled_proposals(pixels, scale):
            progress.report((scale / scales[-1]) ** 2 / 2, "Finding faces")
            proposals += in_tile
        examine(proposals)
        if scale >= max(finer_scales(pixels, least_side_px()), default=0):
            break
    faces = [face for proposal, face in found if proposal.side_px >= 0.7 * least_side_px()]
    return sorted(faces, key=lambda face: face.landmarks_px[:, 0].mean())


def _confirm(pixels: Rgb, proposal: Proposal) -> Face | None:
    points, presence = place_landmarks(pixels, proposal)
    side_px = float(np.ptp(points[:, :2], axis=0).max())
    settled = Proposal(points[:, :2].mean(0), side_px, 0.0, presence)
    if not (overlap(proposal, settled) and 0.5 < side_px / proposal.side_px < 2):
        return None
    if proposal.score < _least_score(proposal, presence, max(pixels.shape[:2])):
        return None
    return Face(points[:, :2], pose_from(points), measure_quality(pixels, points), proposal.score)


def _least_score(proposal: Proposal, presence: float, image_side_px: int) -> float:
    """A tight crop offers one chance of a false alarm and a frame offers thousands, so a crop needs less."""
    tight_crop = proposal.side_px > 0.45 * image_side_px
    if presence > 0.5:
        return 0.3 if tight_crop else 0.55
    if proposal.side_px < SMALL_SIDE_PX:
        return 0.42 if tight_crop else 0.65
    return 0.75
