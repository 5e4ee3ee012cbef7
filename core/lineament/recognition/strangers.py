"""Notices a photograph of someone else among a reference's photographs."""

import numpy as np

from lineament.arrays import Bools
from lineament.recognition.cohort import unit
from lineament.recognition.crops import Crops
from lineament.recognition.measures import Measures
from lineament.recognition.recognisers import BASIC, load_recogniser

# The least cosine between one person's photographs, by the larger of their turns.
LEAST_COSINE = {30.0: 0.3, 70.0: 0.15}
LEAST_INFORMATION = 0.5  # a poorer photograph cannot be told either way


def strangers_among(crops: Crops) -> Bools:
    """Which are unlike the first. The basic system decides, so that the answer is the same on every computer."""
    if len(crops.pictures) < 2:
        return np.zeros(len(crops.pictures), bool)
    embeddings, turns_deg = (
        load_recogniser(BASIC).embed(crops.pictures)[:, 0],
        Measures(*crops.measures.T).aligned_turn_deg,
    )
    least = np.interp(np.maximum(turns_deg, turns_deg[0]), list(LEAST_COSINE), list(LEAST_COSINE.values()))
    clear = np.linalg.norm(embeddings, axis=1) >= LEAST_INFORMATION
    return np.asarray(clear & clear[0] & (unit(embeddings) @ unit(embeddings[0]) < least))
