"""What a calibration needs to know of pairs, apart from the images."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lineament.arrays import Bools, Floats

NEUTRAL_SCORE = 0.5  # the look-alikes' score for a recogniser that has no cohort


class Measures(NamedTuple):
    """Each is a number for one image, or an array for many."""

    eye_distance_px: Any  # as if frontal
    blur: Any
    brightness: Any
    clipped_fraction: Any
    turn_deg: Any  # to either side: the larger of the landmarker's and the aligner's opinions
    yaw_deg: Any  # the aligner's
    pitch_deg: Any
    moved_landmarks: Any
    poor_fit: Any
    frames: Any = 1  # in a probe of several, the other measures are their mean


@dataclass(frozen=True, eq=False)
class Pairs:
    """Every reference against every probe. NaN stands where an image had no face."""

    scores: Floats  # references x probes x systems
    look_alike_scores: Floats  # the probe's, against invented people who resemble the reference
    copies: Bools  # whether the probe is the reference picture itself
    resemblance: Floats  # references x references: the baseline score between mugshots
    references: Measures
    probes: Measures
