"""Proposes faces with MediaPipe's full-range BlazeFace, on tiles at several scales."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from lineament.base.arrays import Bools, Floats, Rgb
from lineament.base.similarity import scale_of
from lineament.face.crop import roll_of, square_transform, transformed, warp
from lineament.models.tflite import run_tflite

TILE_PX = 192
LEAST_BOX_PX = 16  # in a tile; a box is about 2.3 eye distances wide
SCALE_STEP = 2.2
OVERLAP_PX = 32  # holds a box that is too small for the next coarser scale
NEAR_BOX_PX, MOST_NEAR_ENLARGEMENT = 56, 2.0
LEAST_SCORE = 0.2
FLAT_RANGE = 12  # grey levels: a tile with less contrast holds no face
ANCHORS_PX = (np.mgrid[:48, :48][::-1].reshape(2, -1).T + 0.5) * 4 - 0.5


@dataclass(frozen=True, eq=False)
class Proposal:
    """A square in which the detector sees a face."""

    centre_px: Floats
    side_px: float
    roll_rad: float
    score: float


def whole_image_proposals(pixels: Rgb) -> list[Proposal]:
    """The image in one tile, then again with a margin, without which a face that fills it is missed."""
    length_px = max(pixels.shape[:2])
    fields_px = [length_px, 1.8 * length_px]
    if fields_px[-1] < 0.6 * TILE_PX:
        fields_px.append(0.75 * TILE_PX)  # a tiny face looks most like one when it is hardly enlarged
    centre_px, shrunk = (np.array(pixels.shape[1::-1]) - 1) / 2, _shrunk(pixels, TILE_PX / length_px)
    return [p for field_px in fields_px for p in _in_tile(*shrunk, square_transform(centre_px, field_px, 0.0, TILE_PX))]


def finer_scales(pixels: Rgb, least_side_px: float) -> list[float]:
    """Enlargements, coarse to fine, that bring every face down to this size into the detector's range."""
    whole, finest = TILE_PX / max(pixels.shape[:2]), LEAST_BOX_PX / least_side_px
    count = max(int(np.ceil(np.log(finest / whole) / np.log(SCALE_STEP) - 0.2)), 0)
    return np.geomspace(whole, finest, count + 1)[1:].tolist()


def tiled_proposals(pixels: Rgb, scale: float, where: Bools | None = None) -> Iterator[list[Proposal]]:
    """Yields each tile's proposals. `where` is a mask of the image at any size; tiles that miss it are left out."""
    starts, shrunk = [], _shrunk(pixels, scale)
    for length_px in pixels.shape[:2]:
        spare_px = max(length_px * scale - TILE_PX, 0)
        starts.append(np.linspace(0, spare_px, int(np.ceil(spare_px / (TILE_PX - OVERLAP_PX))) + 1))
    for top in starts[0]:
        for left in starts[1]:
            if where is None or _touches(where, np.array([top, left]), np.array(pixels.shape[:2]) * scale):
                yield _in_tile(*shrunk, np.array([[scale, 0, -left], [0, scale, -top]]))


def proposal_near(pixels: Rgb, expected: Proposal) -> Proposal | None:
    """From one tile around the place where a face is expected, turned so that it is upright."""
    field_px = TILE_PX / min(NEAR_BOX_PX / expected.side_px, MOST_NEAR_ENLARGEMENT)
    proposals = _in_tile(pixels, 1, square_transform(expected.centre_px, field_px, expected.roll_rad, TILE_PX))
    return next((p for p in proposals if overlap(p, expected) and 0.55 < p.side_px / expected.side_px < 1.8), None)


def distinct(proposals: list[Proposal]) -> list[Proposal]:
    """The best of each group that covers one face."""
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: -proposal.score):
        if not any(overlap(proposal, other) for other in kept):
            kept.append(proposal)
    return kept


def overlap(first: Proposal, second: Proposal) -> bool:
    return bool(np.abs(first.centre_px - second.centre_px).max() < 0.45 * max(first.side_px, second.side_px))


def _touches(mask: Bools, corner_px: Floats, size_px: Floats) -> bool:
    """Leaves out a rim of the tile, which the next tile holds better."""
    rim_px = OVERLAP_PX / 3
    start, end = (
        corner_px + rim_px * (corner_px > 0),
        corner_px + TILE_PX - rim_px * (corner_px + TILE_PX < size_px - 1),
    )
    (top, left), (bottom, right) = (start / size_px * mask.shape).astype(int), np.ceil(end / size_px * mask.shape)
    return bool(mask[top : int(bottom), left : int(right)].any())


def _shrunk(pixels: Rgb, scale: float) -> tuple[Rgb, int]:
    """The image halved as often as this scale allows, once for all its tiles, and by what factor."""
    factor = 1
    while scale * factor < 0.6 and min(pixels.shape[:2]) > 1:
        height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
        pixels = cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        factor *= 2
    return pixels, factor


def _in_tile(shrunk: Rgb, factor: int, transform: Floats) -> list[Proposal]:
    from_shrunk = np.c_[transform[:, :2] * factor, transformed(np.full(2, (factor - 1) / 2), transform)]
    tile = warp(shrunk, from_shrunk, TILE_PX, cv2.BORDER_CONSTANT)
    if np.ptp(tile[..., 1]) <= FLAT_RANGE:
        return []
    boxes, logits = run_tflite("detector", tile * np.float32(1 / 127.5) - 1)
    scores = expit(logits[:, 0])
    to_image = cv2.invertAffineTransform(transform)
    proposals = []
    for anchor in np.flatnonzero(scores > LEAST_SCORE):
        box = boxes[anchor]
        centre_px = transformed(ANCHORS_PX[anchor] + box[:2], to_image)
        eye, other_eye, _, mouth = box[4:12].reshape(4, 2) @ to_image[:, :2].T
        roll_rad = roll_of(other_eye - eye, mouth - (eye + other_eye) / 2)
        proposals.append(
            Proposal(centre_px, float(box[2:4].max() * scale_of(to_image)), roll_rad, float(scores[anchor]))
        )
    return distinct(proposals)
