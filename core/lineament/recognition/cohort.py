"""Takes out of a score what two faces share with everyone who looks like them.

A network packs some kinds of face more closely than others, so strangers of those kinds score high. Nobody is
classified: the crowd around a face is simply the averages that lie nearest to it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from lineament.base.arrays import Floats

SHARPNESS = 25.0  # how much nearer averages outweigh farther ones, per unit of cosine; chosen on calibration people
USUAL_SHARED_COSINE = 0.1  # over 99 in 100 pairs of strangers share less; people in one mask share more


@dataclass(frozen=True, eq=False)
class Cohort:
    """The population against which a score is normalised."""

    averages: Floats  # each the mean unit embedding of several people who look alike, and so nobody's own
    discount: float  # how many times what two faces share is taken off
    further_discount: float  # and how many times more, of what they share beyond the usual

    def shared(self, first: Floats, second: Floats) -> Floats:
        """For every pair of unit embeddings: the part of their cosine that is put down to the crowds around them."""
        cosines = (self._crowd(first) @ second.mT + first @ self._crowd(second).mT) / 2
        return np.asarray(self.discount * cosines + self.further_discount * (cosines - USUAL_SHARED_COSINE).clip(min=0))

    def _crowd(self, embeddings: Floats) -> Floats:
        return np.asarray(softmax(SHARPNESS * embeddings @ unit(self.averages).T, axis=-1) @ self.averages)


def unit(embeddings: Floats) -> Floats:
    return np.asarray(embeddings / (np.linalg.norm(embeddings, axis=-1, keepdims=True) + 1e-12))
