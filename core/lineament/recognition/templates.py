"""Makes of a reference's photographs and views what it should look like at a probe's pose."""

from collections.abc import Sequence

import numpy as np

from lineament.base.arrays import Floats
from lineament.recognition.crops import POSES
from lineament.recognition.features import Features
from lineament.recognition.measures import Measures
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.result import SYSTEMS

# Left and right are one here, since every embedding is the mean for a picture and its mirror image.
VIEW_ANGLES_DEG = np.array([[abs(pose.yaw_deg), pose.pitch_deg] for pose in POSES])
VIEW_SPREAD_DEG = 30.0  # neighbouring views are averaged, which evens out what is peculiar to one render
# A profile weighs less than a front view, and less again for a probe that faces the camera.
FRONT_DEG, PROFILE_DEG, PROFILE_WEIGHTS = 30.0, 70.0, (0.1, 0.65)
# A render is less like the person than a photograph is, so it counts in full only far from every photograph.
FULL_VIEW_GAP_DEG, LEAST_VIEW_WEIGHT = 70.0, 0.1


def photographs_and_changes(
    recogniser: Recogniser, references: Sequence[Features], angles_deg: Floats, every_photograph: bool = True
) -> tuple[Floats, Floats]:
    """What the adapters take, each as systems x references x size, for a probe of this turn and tilt.

    The first is the mean of the photographs. The second leads from it to each head's view; the baseline has none.
    """
    nearness = np.exp(-((angles_deg - VIEW_ANGLES_DEG) ** 2).sum(1) / (2 * VIEW_SPREAD_DEG**2))
    nearness = np.eye(len(POSES))[0] if recogniser.frontal_view_only else nearness / nearness.sum()
    means, changes = [], []
    for reference in references:
        used = slice(None if every_photograph else 1)
        measures = Measures(*reference.measures[used].T)
        weights = _photograph_weights(measures.aligned_turn_deg, angles_deg[0])
        mean = np.tensordot(weights, reference.embeddings[used], 1)
        mean = np.broadcast_to(mean, (len(SYSTEMS), mean.shape[1]))
        change = np.zeros_like(mean)
        if len(reference.views):
            weight = 1.0 if recogniser.frontal_view_only else _view_weight(measures, angles_deg)
            change[1:] = weight * (nearness @ reference.views - mean[1:])
        means.append(mean)
        changes.append(change)
    return np.stack(means, 1), np.stack(changes, 1)


def _photograph_weights(turns_deg: Floats, probe_turn_deg: float) -> Floats:
    profile_weight = np.interp(probe_turn_deg, [0, PROFILE_DEG], PROFILE_WEIGHTS)
    weights = np.interp(turns_deg, [FRONT_DEG, PROFILE_DEG], [1, profile_weight])
    return np.asarray(weights / weights.sum())


def _view_weight(photographs: Measures, angles_deg: Floats) -> float:
    gaps_deg = np.hypot(photographs.aligned_turn_deg - angles_deg[0], photographs.aligned_pitch_deg - angles_deg[1])
    return float(np.clip(gaps_deg.min() / FULL_VIEW_GAP_DEG, LEAST_VIEW_WEIGHT, 1))
