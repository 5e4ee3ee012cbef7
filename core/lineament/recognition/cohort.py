"""Takes out of a score what two faces share with everyone who looks like them.

A network packs some kinds of face more closely than others, so strangers of those kinds score high. Nobody is
classified: the crowd around a face is simply the averages that lie nearest to it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from lineament.base.arrays import Floats

# Both were chosen on FairFace's calibration people, to even out its groups at little cost in error.
SHARPNESS = 25.0  # how much nearer averages outweigh farther ones, per unit of cosine
DISCOUNT = 0.5


@dataclass(frozen=True, eq=False)
class Cohort:
    """The population against which a score is normalised."""

    averages: Floats  # each the mean unit embedding of several people who look alike, and so nobody's own

    def shared(self, first: Floats, second: Floats) -> Floats:
        """For every pair of unit embeddings: each one's cosine with the crowd around the other."""
        return np.asarray(DISCOUNT / 2 * (self._crowd(first) @ second.mT + first @ self._crowd(second).mT))

    def _crowd(self, embeddings: Floats) -> Floats:
        return np.asarray(softmax(SHARPNESS * embeddings @ unit(self.averages).T, axis=-1) @ self.averages)


def unit(embeddings: Floats) -> Floats:
    return np.asarray(embeddings / (np.linalg.norm(embeddings, axis=-1, keepdims=True) + 1e-12))
