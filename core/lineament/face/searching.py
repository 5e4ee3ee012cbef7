"""Searches an image for faces of every size and roll, and decides which proposals are faces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lineament.base.arrays import Rgb
from lineament.face.candidates import DOUBTFUL_ERROR_PX, Candidate, examine, looked_at_again
from lineament.face.detector import Proposal, distinct, finer_scales, overlap, tiled_proposals, whole_image_proposals
from lineament.progress import SILENT, Progress

LEAST_SIDE_PX = 16.0  # of the box around a face with 7 px between the eyes
# The evidence that a face needs, where it is a tenth as wide as the image. An image has room for few large false
# alarms and for many small ones, so each doubling of that share lowers it.
LEAST_LOG_ODDS, LOG_ODDS_PER_DOUBLING, LEAST_SHARE = 3.0, 1.5, 0.04
AMPLE_SIDE_PX = 120.0  # no such allowance for one this large that the aligner doubts: mostly the back of a head
FURTHER_FACE_LOG_ODDS = 2.5  # more, for a face beside the likeliest: most pictures of a person show one
ON_A_HEAD_LOG_ODDS, HEAD_SIDES = 5.0, 1.25  # more again this near a likelier face, where ears and hair are
SURE_LOG_ODDS = 5.0  # short of this, the image is searched at other rolls too
OTHER_ROLL_LOG_ODDS = 2.5  # more, since few cameras are on their side
NEAR_MISS_LOG_ODDS = 5.0  # a candidate that falls short by less than this gets a second look
LARGEST_CROP_PX = 256


def search_faces(pixels: Rgb, least_share: float = 0.0, progress: Progress = SILENT) -> list[Candidate]:
    """`least_share` leaves out faces that are that much smaller than the largest."""
    candidates = _candidates(pixels, 0, least_share, progress)
    for quarter_turns in (2, 1, 3):
        if any(each.log_odds > SURE_LOG_ODDS and margin(pixels, each) > 0 for each in candidates):
            break
        candidates += _candidates(pixels, quarter_turns, least_share, progress)
    faces = _faces_among(pixels, candidates) or _faces_among(pixels, _in_tight_crop(pixels))
    largest_px = max((face.proposal.side_px for face in faces), default=0)
    return [face for face in faces if face.proposal.side_px >= 0.7 * max(least_share * largest_px, LEAST_SIDE_PX)]


def margin(pixels: Rgb, candidate: Candidate, likelier: Sequence[Proposal] = ()) -> float:
    """By how much its log odds pass what it needs. `likelier` are the faces already found in the image."""
    place = candidate.place
    share = max(candidate.proposal.side_px / max(pixels.shape[:2]), LEAST_SHARE)
    needed = LEAST_LOG_ODDS - LOG_ODDS_PER_DOUBLING * np.log2(10 * share)
    if candidate.proposal.side_px > AMPLE_SIDE_PX and candidate.sighting.error_px > DOUBTFUL_ERROR_PX:
        needed = max(needed, LEAST_LOG_ODDS)
    needed += OTHER_ROLL_LOG_ODDS * (np.cos(place.roll_rad) < 0.3)
    if likelier:
        needed = max(needed, LEAST_LOG_ODDS) + FURTHER_FACE_LOG_ODDS
    if any(np.linalg.norm(place.centre_px - face.centre_px) < HEAD_SIDES * face.side_px for face in likelier):
        needed += ON_A_HEAD_LOG_ODDS
    return float(candidate.log_odds - needed)


def weigh(pixels: Rgb, proposal: Proposal, likelier: Sequence[Proposal] = ()) -> Candidate:
    """A close call is looked at again."""
    candidate = examine(pixels, proposal)
    close = -NEAR_MISS_LOG_ODDS < margin(pixels, candidate, likelier) < NEAR_MISS_LOG_ODDS / 2
    return looked_at_again(pixels, candidate) if close else candidate


def _candidates(pixels: Rgb, quarter_turns: int, least_share: float, progress: Progress) -> list[Candidate]:
    """Among faces that are rolled by about so many quarter turns, from large ones to small."""
    turned, candidates = np.ascontiguousarray(np.rot90(pixels, quarter_turns)), []
    faces: list[Proposal] = []

    def consider(proposals: list[Proposal]) -> None:
        nonlocal faces
        for proposal in (_turned_back(each, turned, quarter_turns) for each in distinct(proposals)):
            if not any(overlap(proposal, face) for face in faces):
                candidates.append(weigh(pixels, proposal, faces))
                faces = [face.place for face in _faces_among(pixels, candidates)]

    def scales_needed() -> list[float]:
        return finer_scales(pixels, max([LEAST_SIDE_PX, *(least_share * face.side_px for face in faces)]))

    consider(whole_image_proposals(turned))
    for scale in (scales := scales_needed()):
        proposals = []
        for in_tile in tiled_proposals(turned, scale):
            progress.report((scale / scales[-1]) ** 2 / 2, "Finding faces")
            proposals += in_tile
        consider(proposals)
        if scale >= max(scales_needed(), default=0):
            break
    return candidates


def _turned_back(proposal: Proposal, turned: Rgb, quarter_turns: int) -> Proposal:
    """From an image that `np.rot90` turned."""
    (x_px, y_px), (height_px, width_px) = proposal.centre_px, turned.shape[:2]
    for _ in range(quarter_turns):
        x_px, y_px, width_px, height_px = height_px - 1 - y_px, x_px, height_px, width_px
    return replace(proposal, centre_px=np.array([x_px, y_px]), roll_rad=proposal.roll_rad + quarter_turns * np.pi / 2)


def _faces_among(pixels: Rgb, candidates: list[Candidate]) -> list[Candidate]:
    faces: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -margin(pixels, each)):
        places = [face.place for face in faces]
        if not any(overlap(candidate.place, place) for place in places) and margin(pixels, candidate, places) > 0:
            faces.append(candidate)
    return faces


def _in_tight_crop(pixels: Rgb) -> list[Candidate]:
    """The detector can miss a dark or blurred face that fills a small image. The aligner is asked directly."""
    size_px = np.array(pixels.shape[1::-1])
    if size_px.max() > LARGEST_CROP_PX:
        return []
    boxes = (Proposal((size_px - 1) * [0.5, 0.52], share * size_px.min(), 0.0, 0.15) for share in (0.35, 0.5, 0.7))
    return [max((examine(pixels, box) for box in boxes), key=lambda each: each.log_odds)]
