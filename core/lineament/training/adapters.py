"""Learns each reconstruction method's adapter, and the cohort of invented people."""

from collections.abc import Sequence

import numpy as np
from sklearn.mixture import GaussianMixture

from lineament.arrays import Floats
from lineament.recognition.features import Features
from lineament.recognition.measures import Measures
from lineament.recognition.recogniser import Adapters, Recogniser

MATRIX_PRIOR = 100.0  # how firmly an adapter keeps to what it was, in pairs for each dimension of the embedding
OFFSET_PRIOR = 10.0  # in pairs
COHORT_SIZE, PEOPLE_A_COMPONENT = 2500, 150


def fit_adapters(recogniser: Recogniser, mated: Sequence[tuple[Features, Features]]) -> Adapters:
    """Ridge regression of each probe's embedding on its own mugshot and on the view at its pose."""
    measures = Measures(*np.array([probe.measures for _, probe in mated]).T)
    sizes = recogniser.nearest_sizes(measures.eye_distance_px)
    poses = recogniser.nearest_poses(measures.yaw_deg, measures.pitch_deg)
    mugshots = np.stack([reference.embeddings[size] for (reference, _), size in zip(mated, sizes, strict=True)], 1)
    changes = np.stack(
        [reference.changes[:, pose] for (reference, _), pose in zip(mated, poses, strict=True)], 1
    ).astype(float)
    before = recogniser.adapters
    errors = np.stack([probe.embeddings for _, probe in mated], 1) - before.apply(mugshots, changes)
    inputs = np.concatenate([changes, np.ones((*changes.shape[:2], 1))], -1)
    firmness = np.r_[np.full(changes.shape[-1], MATRIX_PRIOR * (changes[1:] ** 2).sum(-1).mean()), OFFSET_PRIOR]
    learned = np.linalg.solve(inputs.mT @ inputs + np.diag(firmness), inputs.mT @ errors)
    if before.matrices is not None and before.offsets is not None:
        learned += np.concatenate([before.matrices, before.offsets[:, None]], 1)
    return Adapters(before.view_share, learned[:, :-1], learned[:, -1])


def invent_cohort(embeddings: Floats) -> Floats:
    """Draws from a mixture, so nobody's embedding is kept. Each part has its own spread, because the network packs
    the groups that it saw little of more tightly."""
    components = max(1, len(embeddings) // PEOPLE_A_COMPONENT)
    mixture = GaussianMixture(components, random_state=0).fit(embeddings.astype(float))
    return np.asarray(mixture.sample(COHORT_SIZE)[0])
