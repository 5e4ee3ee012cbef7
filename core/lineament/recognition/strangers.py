"""Notices a photograph of someone else among a reference's photographs."""

import numpy as np

from lineament.base.arrays import Bools, Floats
from lineament.recognition.cohort import unit
from lineament.recognition.crops import Crops
from lineament.recognition.loading import judge_of_likeness
from lineament.recognition.measures import Measures
from lineament.recognition.recogniser import Recogniser


def strangers_among(recogniser: Recogniser, crops: Crops, embeddings: Floats) -> Bools:
    """Which photographs are unlike the first. `embeddings` are the recogniser's, of the crops' pictures."""
    if len(crops.pictures) < 2:
        return np.zeros(len(crops.pictures), bool)
    judge = judge_of_likeness(recogniser)
    assert judge.likeness
    embeddings = (embeddings if judge is recogniser else judge.embed(crops.pictures))[:, 0]
    turns_deg, limits = Measures(*crops.measures.T).aligned_turn_deg, judge.likeness.least_cosine_by_turn_deg
    least_cosines = np.interp(np.maximum(turns_deg, turns_deg[0]), list(limits), list(limits.values()))
    clear = np.linalg.norm(embeddings, axis=1) >= judge.likeness.least_information
    return np.asarray(clear & clear[0] & (unit(embeddings) @ unit(embeddings[0]) < least_cosines))
