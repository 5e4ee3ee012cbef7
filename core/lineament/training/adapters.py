"""Learns each reconstruction method's adapter, for the paper's protocols."""

from collections.abc import Sequence

import numpy as np

from lineament.recognition.features import Features
from lineament.recognition.measures import Measures
from lineament.recognition.recogniser import Adapters, Recogniser
from lineament.recognition.scoring import pose_cells_deg
from lineament.recognition.templates import photographs_and_changes

MATRIX_PRIOR = 100.0  # how firmly an adapter keeps to the plain share, in pairs for each dimension of the embedding
OFFSET_PRIOR = 10.0  # in pairs


def fit_adapters(recogniser: Recogniser, mated: Sequence[tuple[Features, Features]]) -> Adapters:
    """Ridge regression of each probe's embedding on its own reference's photographs and on the view at its pose."""
    cells_deg = pose_cells_deg(Measures(*np.array([probe.measures[0] for _, probe in mated]).T))
    parts = [photographs_and_changes(recogniser, [pair[0]], cell) for pair, cell in zip(mated, cells_deg, strict=True)]
    photographs, changes = (np.concatenate(side, 1).astype(float) for side in zip(*parts, strict=True))
    plain = Adapters(recogniser.adapters.view_share)
    errors = np.stack([probe.embeddings[0] for _, probe in mated], 1) - plain.apply(photographs, changes)
    inputs = np.concatenate([changes, np.ones((*changes.shape[:2], 1))], -1)
    spread = (changes[1:] ** 2).sum(-1).mean() + 1e-9
    firmness = np.r_[np.full(changes.shape[-1], MATRIX_PRIOR * spread), OFFSET_PRIOR]
    learned = np.linalg.solve(inputs.mT @ inputs + np.diag(firmness), inputs.mT @ errors)
    return Adapters(plain.view_share, learned[:, :-1], learned[:, -1])
