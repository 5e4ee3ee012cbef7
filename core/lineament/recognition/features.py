"""What one pass over a probe or a reference leaves: enough to score it against any other."""

from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.recognition.copies import fingerprint
from lineament.recognition.crops import Crops
from lineament.recognition.measures import Measures
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.strangers import strangers_among

TELLING_EYE_DISTANCE_PX = 15.0  # a face of this size shows about two thirds of what a large one does


@dataclass(frozen=True, eq=False)
class Features:
    """A described reference or probe. Each field but `views` has a row for each photograph or frame."""

    embeddings: Floats  # networks x size
    fingerprints: Rgb
    measures: Floats  # the fields of `Measures`
    views: Floats  # a reference's: methods x poses x size

    @property
    def strangers(self) -> Ints:
        return np.flatnonzero(Measures(*self.measures.T).strangers)


def describe(recogniser: Recogniser, crops: Crops) -> Features:
    """Embeds the crops, and measures how much each picture shows."""
    embeddings, measures = recogniser.embed(crops.pictures).astype(np.float32), Measures(*crops.measures.T)
    if recogniser.length_is_information:
        information = np.linalg.norm(embeddings[:, 0], axis=1)
    else:
        information = 1 - np.exp(-measures.eye_distance_px / TELLING_EYE_DISTANCE_PX)
    measures = measures._replace(information=information)
    if len(crops.views):
        measures = measures._replace(strangers=strangers_among(recogniser, crops, embeddings))
    fingerprints = np.stack([fingerprint(crop) for crop in crops.pictures])
    return Features(embeddings, fingerprints, np.array(measures, float).T, recogniser.embed_views(crops.views))
