"""Weighs whether a proposal is a face, by the detector and the aligner together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import logit

from lineament.base.arrays import Floats, Rgb
from lineament.base.similarity import scale_of
from lineament.face.aligner import Sighting, sight
from lineament.face.alignment import CROP_PX, inverted
from lineament.face.crop import square_transform, transformed
from lineament.face.detector import Proposal, proposal_near

BOX_CENTRE_PX, BOX_SIDE_PX = np.array([55.5, 62.0]), 81.0  # where the detector's box lies in an aligned crop
DETECTOR_WEIGHT = 2.5  # of its log odds, beside the aligner's
MOST_PASSES, SETTLED_PX = 4, 3.0
HOPELESS_LOG_ODDS = -3.0
DOUBTFUL_ERROR_PX = 3.5  # above this the aligner starts again from other rolls
OTHER_ROLLS_RAD, LEAST_SIDE_FOR_ROLLS_PX = (-0.7, 0.7), 28.0


@dataclass(frozen=True, eq=False)
class Candidate:
    """A proposal, with the aligner's opinion of it."""

    proposal: Proposal
    sighting: Sighting

    @cached_property
    def log_odds(self) -> float:
        return self.sighting.log_odds + DETECTOR_WEIGHT * float(logit(self.proposal.score))

    @cached_property
    def place(self) -> Proposal:
        """The box, where the aligner puts it."""
        return place_of(self.sighting, self.proposal.score)


def examine(pixels: Rgb, proposal: Proposal) -> Candidate:
    return Candidate(proposal, _settle(pixels, proposal))


def looked_at_again(pixels: Rgb, candidate: Candidate) -> Candidate:
    """The aligner starts from other rolls, since the detector often mistakes that of a bowed profile. The detector
    then sees the face upright and at its best size."""
    proposal = candidate.proposal
    if candidate.sighting.error_px > DOUBTFUL_ERROR_PX and proposal.side_px > LEAST_SIDE_FOR_ROLLS_PX:
        others = (examine(pixels, replace(proposal, roll_rad=proposal.roll_rad + roll)) for roll in OTHER_ROLLS_RAD)
        candidate = max(candidate, *others, key=lambda each: each.log_odds - each.sighting.error_px)
    closer = proposal_near(pixels, candidate.place)
    if closer and closer.score > proposal.score:
        return replace(candidate, proposal=closer)
    return replace(
        candidate, proposal=replace(proposal, score=(proposal.score + (closer.score if closer else 0.2)) / 2)
    )


def _settle(pixels: Rgb, box: Proposal) -> Sighting:
    """Lets the aligner move a crop from this box until it rests. One that has left the box found no face in it."""
    to_crop = square_transform(box.centre_px, box.side_px * CROP_PX / BOX_SIDE_PX, box.roll_rad, CROP_PX)
    to_crop[:, 2] += BOX_CENTRE_PX - (CROP_PX - 1) / 2
    for _ in range(MOST_PASSES):
        sighting = sight(pixels, to_crop)
        moved_px = np.abs(transformed(sighting.points_px, to_crop) - transformed(sighting.points_px, sighting.to_crop))
        if sighting.log_odds < HOPELESS_LOG_ODDS or moved_px.max() < SETTLED_PX:
            break
        to_crop = sighting.to_crop
    place = place_of(sighting, 0.0)
    stayed = (
        np.abs(place.centre_px - box.centre_px).max() < 0.7 * box.side_px and 0.45 < place.side_px / box.side_px < 2
    )
    return sighting if stayed else replace(sighting, log_odds=min(sighting.log_odds, HOPELESS_LOG_ODDS))


def place_of(sighting: Sighting, score: float) -> Proposal:
    to_image: Floats = inverted(sighting.to_crop)
    roll_rad = float(np.arctan2(to_image[1, 0], to_image[0, 0]))
    return Proposal(transformed(BOX_CENTRE_PX, to_image), BOX_SIDE_PX * scale_of(to_image), roll_rad, score)
