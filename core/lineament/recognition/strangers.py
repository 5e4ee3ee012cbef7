"""Notices a photograph of someone else among a reference's photographs."""

from collections.abc import Sequence

import numpy as np

from lineament.face.face import Portrait
from lineament.recognition.features import describe_probe
from lineament.recognition.measures import Measures
from lineament.recognition.recognisers import load_recogniser

# Among the train people of London and LFW, about 1% of one person's photographs lie further apart than this, and
# 95% or more of different people's. Profiles and small faces cannot be told either way.
MOST_DISTANCE = 1.05
MOST_TURN_DEG, LEAST_EYE_DISTANCE_PX = 52.0, 25.0


def strangers_among(portraits: Sequence[Portrait]) -> tuple[str, ...]:
    """The names of those unlike the first, by the built-in recogniser."""
    if len(portraits) < 2:
        return ()
    main, *others = (describe_probe(load_recogniser(), portrait) for portrait in portraits)
    return tuple(
        portrait.photograph.name
        for portrait, other in zip(portraits[1:], others, strict=True)
        if all(_is_clear(Measures(*each.measures)) for each in (main, other))
        and np.linalg.norm(other.embeddings[0] - main.embeddings[0]) > MOST_DISTANCE
    )


def _is_clear(measures: Measures) -> bool:
    return bool(measures.turn_deg <= MOST_TURN_DEG and measures.eye_distance_px >= LEAST_EYE_DISTANCE_PX)
