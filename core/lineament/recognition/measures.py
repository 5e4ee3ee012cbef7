"""What a calibration needs to know of pairs, apart from the images."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lineament.base.arrays import Bools, Floats


class Measures(NamedTuple):
    """Each is a number for one image, or an array for many."""

    eye_distance_px: Any  # as if frontal
    turn_deg: Any  # to either side; these two are the face's pose, as it is shown
    pitch_deg: Any
    aligned_turn_deg: Any  # the aligner's, which is surer of steep angles, for the choice of photograph and view
    aligned_pitch_deg: Any
    moved_landmarks: Any
    information: Any = 0.0  # how much of the face the picture shows: near 0 for none, and about 1 for all
    strangers: Any = 0  # among a reference's photographs, those that seem to show someone else
    frames: Any = 1  # in a probe of several, the other measures are their mean
    photographs: Any = 1  # in a reference of several, the other measures are the first one's


@dataclass(frozen=True, eq=False)
class Pairs:
    """Every reference against every probe. NaN stands where an image had no face."""

    scores: Floats  # references x probes x systems
    copies: Bools  # whether the probe is the reference picture itself
    resemblance: Floats  # references x references: how alike the mugshots are
    references: Measures
    probes: Measures
