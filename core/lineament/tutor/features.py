"""Named features of an invented person's true shape, which sliders change and feedback describes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lineament.base.arrays import Floats
from lineament.head.head import Head
from lineament.head.model import head_model
from lineament.reconstruction.disagreement import laid_on

X, Y, Z = range(3)


class Feature(NamedTuple):
    """How far some landmarks lie beyond others, along one axis."""

    axis: int
    landmarks: list[int]
    beyond: list[int]
    less: str
    more: str

    def of(self, landmarks_mm: Floats) -> Floats:
        return landmarks_mm[self.landmarks, self.axis].mean(0) - landmarks_mm[self.beyond, self.axis].mean(0)


FEATURES = {
    "jaw width": Feature(X, [397], [172], "a narrower jaw", "a broader jaw"),
    "nose projection": Feature(Z, [4], [129, 358], "a flatter nose", "a more prominent nose"),
    "chin height": Feature(Y, [17], [152], "a shorter chin", "a longer chin"),
    "nose width": Feature(X, [358], [129], "a narrower nose", "a broader nose"),
    "nose length": Feature(Y, [168], [2], "a shorter nose", "a longer nose"),
    "mouth width": Feature(X, [291], [61], "a narrower mouth", "a wider mouth"),
    "lips": Feature(Y, [0], [17], "thinner lips", "fuller lips"),
    "eye opening": Feature(Y, [159, 386], [145, 374], "narrower eye openings", "rounder eyes"),
    "brow height": Feature(Y, [105, 334], [159, 386], "lower eyebrows", "higher eyebrows"),
    "cheek width": Feature(X, [454], [234], "narrower cheeks", "broader cheeks"),
}


def identity_change(changes_mm: Mapping[str, float]) -> Floats:
    """The likeliest change of the identity's weights that moves these features, and none of the others."""
    wanted_mm = [changes_mm.get(name, 0.0) for name in FEATURES]
    return np.linalg.pinv([_mm_per_weight(feature) for feature in FEATURES.values()]) @ wanted_mm


def chief_differences(head: Head, other: Head, count: int = 3) -> list[str]:
    """What `other` has that `head` has not, the most unusual difference first. Overall size is left out."""
    other_mm = laid_on(other.landmarks_mm, head.landmarks_mm, np.arange(len(head.landmarks_mm)))
    gaps_sd = {
        name: float(feature.of(other_mm - head.landmarks_mm) / np.linalg.norm(_mm_per_weight(feature)))
        for name, feature in FEATURES.items()
    }
    chief = sorted(gaps_sd, key=lambda name: -abs(gaps_sd[name]))[:count]
    return [FEATURES[name].more if gaps_sd[name] > 0 else FEATURES[name].less for name in chief]


def _mm_per_weight(feature: Feature) -> Floats:
    model = head_model()
    return feature.of(model.landmarker.anchors.on(model.identity_mm))
