"""Finds the faces in an image, and settles which one is meant."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from lineament.arrays import Rgb
from lineament.errors import LineamentError
from lineament.evidence.photograph import Photograph
from lineament.face.detector import Proposal, distinct, finer_scales, overlap, tiled_proposals, whole_image_proposals
from lineament.face.face import Face, Portrait
from lineament.face.landmarker import PASSES, place_landmarks, pose_from
from lineament.face.quality import measure_quality
from lineament.face.verifier import face_log_odds
from lineament.progress import SILENT, Progress

LEAST_SIDE_PX = 16.0  # of the box around a face with 7 px between the eyes
BYSTANDER_SHARE = 1 / 3  # a face this much smaller than the largest is not the subject of a portrait
DETECTOR_SAY = 2.5  # the weight of its log odds beside the verifier's
# A tight crop offers one chance of a false alarm and a frame offers thousands, so a crop needs less evidence.
LEAST_LOG_ODDS_IN_CROP, LEAST_LOG_ODDS_IN_FRAME = 2.0, 5.0
LARGEST_CROP_PX = 256
SHARP_SIDE_PX, SURE_SCORE = 80.0, 0.7  # above this size the landmarker's doubt counts, unless the detector is sure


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
            if any(overlap(proposal, known) for known, _ in found) or not is_face(pixels, proposal, first=not found):
                continue
            if face := describe_face(pixels, proposal):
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
    if not found:
        examine(_crop_proposals(pixels))
    faces = [face for proposal, face in found if proposal.side_px >= 0.7 * least_side_px()]
    return sorted(faces, key=lambda face: face.landmarks_px[:, 0].mean())


def _crop_proposals(pixels: Rgb) -> list[Proposal]:
    """The detector can miss a dark or blurred face that fills a small image. The verifier is asked directly."""
    size_px = np.array(pixels.shape[1::-1])
    if size_px.max() > LARGEST_CROP_PX:
        return []
    boxes = [
        Proposal((size_px - 1) * [x, y], share * size_px.min(), 0.0, 0.3)
        for share in (0.3, 0.42, 0.58, 0.75)
        for x in (0.43, 0.5, 0.57)
        for y in (0.48, 0.57)
    ]
    return [max(boxes, key=lambda box: face_log_odds(pixels, box))]


def is_face(pixels: Rgb, proposal: Proposal, first: bool) -> bool:
    tight_crop = first and proposal.side_px > 0.25 * max(pixels.shape[:2])
    return joint_log_odds(pixels, proposal) > (LEAST_LOG_ODDS_IN_CROP if tight_crop else LEAST_LOG_ODDS_IN_FRAME)


def joint_log_odds(pixels: Rgb, proposal: Proposal) -> float:
    """That it is a face, by the detector and the verifier together."""
    return float(face_log_odds(pixels, proposal) + DETECTOR_SAY * logit(proposal.score))


def describe_face(pixels: Rgb, proposal: Proposal, passes: int = PASSES) -> Face | None:
    """None where the landmarks do not settle on it."""
    points, presence = place_landmarks(pixels, proposal, passes)
    settled = Proposal(points[:, :2].mean(0), float(np.ptp(points[:, :2], axis=0).max()), 0.0, presence)
    if not (overlap(proposal, settled) and 0.5 < settled.side_px / proposal.side_px < 2):
        return None
    if presence < 0.5 and settled.side_px > SHARP_SIDE_PX and proposal.score < SURE_SCORE:
        return None
    return Face(points[:, :2], pose_from(points), measure_quality(pixels, points), proposal.score)
