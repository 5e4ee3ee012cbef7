"""Scores references against probes. One comparison and a whole validation both come through here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lineament.arrays import Floats
from lineament.progress import SILENT, Progress
from lineament.recognition.copies import are_copies
from lineament.recognition.features import Features, frames_of
from lineament.recognition.measures import NEUTRAL_SCORE, Measures, Pairs
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.result import SYSTEMS

LOOK_ALIKES = 50
NEIGHBOURS = 200
CROWDING_POWER = 0.3  # a distance counts for more where the population's faces lie close together
BLOCK = 512  # probes scored at once


def score_pairs(
    recogniser: Recogniser,
    references: Sequence[Features | None],
    probes: Sequence[Features | None],
    progress: Progress = SILENT,
) -> Pairs:
    """A probe of several frames gets the mean of their scores.

    The mean of their embeddings would lie nearer to everyone's, by more as the frames differ more, and no calibration
    could allow for that.
    """
    groups: list[Sequence[Features | None]] = [frames_of(probe) if probe else [None] for probe in probes]
    pairs = _score_pictures(recogniser, references, [frame for group in groups for frame in group], progress)
    counts = np.array([len(group) for group in groups])
    if (counts == 1).all():
        return pairs
    starts = counts.cumsum() - counts

    def mean(values: Floats) -> Floats:
        """Over the last axis."""
        return np.asarray(np.add.reduceat(values, starts, -1) / counts.astype(values.dtype))

    return replace(
        pairs,
        scores=mean(pairs.scores.mT).mT,
        look_alike_scores=mean(pairs.look_alike_scores),
        copies=np.logical_or.reduceat(pairs.copies, starts, -1),
        probes=Measures(*map(mean, pairs.probes))._replace(frames=counts * mean(pairs.probes.frames)),
    )


def _score_pictures(
    recogniser: Recogniser, references: Sequence[Features | None], probes: Sequence[Features | None], progress: Progress
) -> Pairs:
    shape = (len(references), len(probes))
    pairs = Pairs(
        scores=np.full((*shape, len(SYSTEMS)), np.nan, np.float32),
        look_alike_scores=np.full(shape, NEUTRAL_SCORE, np.float32),
        copies=np.zeros(shape, bool),
        resemblance=np.full((len(references),) * 2, np.nan),
        references=_measures_of(references),
        probes=_measures_of(probes),
    )
    rows, columns = (np.flatnonzero([image is not None for image in images]) for images in (references, probes))
    enrolled, seen = [image for image in references if image], [image for image in probes if image]
    if not enrolled or not seen:
        return pairs
    compare = partial(similarity, by_cosine=recogniser.by_cosine, cohort=recogniser.cohort)
    mugshots = np.array([image.embeddings for image in enrolled], float)
    changes = np.array([image.changes for image in enrolled])
    pairs.resemblance[np.ix_(rows, rows)] = compare(mugshots[:, -1, 0], mugshots[:, -1, 0])
    prints = np.concatenate([image.fingerprints for image in enrolled])
    first_prints = np.cumsum([0] + [len(image.fingerprints) for image in enrolled[:-1]])
    measures = _measures_of(seen)
    copies = are_copies(prints, np.concatenate([image.fingerprints for image in seen]), measures.eye_distance_px)
    pairs.copies[np.ix_(rows, columns)] = np.logical_or.reduceat(copies, first_prints)
    cells = np.c_[
        recogniser.nearest_sizes(measures.eye_distance_px),
        recogniser.nearest_poses(measures.yaw_deg, measures.pitch_deg),
    ]
    for size, pose in progress.each(np.unique(cells, axis=0).tolist(), "Scoring"):
        templates = recogniser.adapters.apply(mugshots[:, size].swapaxes(0, 1), changes[:, :, pose].swapaxes(0, 1))
        members = np.flatnonzero((cells == (size, pose)).all(1))
        for block in np.split(members, range(BLOCK, len(members), BLOCK)):
            embeddings = np.array([seen[member].embeddings for member in block], float).swapaxes(0, 1)
            place = np.ix_(rows, columns[block])
            pairs.scores[place] = np.moveaxis(compare(templates, embeddings), 0, -1)
            if recogniser.cohort is not None:
                pairs.look_alike_scores[place] = _look_alike_scores(
                    recogniser.cohort, mugshots[:, size, 0], embeddings[0]
                )
    return pairs


def _measures_of(images: Sequence[Features | None]) -> Measures:
    unknown = Measures(*[np.nan] * len(Measures._fields))
    return Measures(*np.array([Measures(*image.measures) if image else unknown for image in images]).T)


def similarity(templates: Floats, probes: Floats, by_cosine: bool, cohort: Floats | None = None) -> Floats:
    if by_cosine:  # equation 2, moved to run from 0 to 1 as the fusion rules need
        one, other = (side / (np.linalg.norm(side, axis=-1, keepdims=True) + 1e-12) for side in (templates, probes))
        return np.asarray((1 + one @ other.mT) / 2).clip(0, 1)
    squares = _squared_distances(templates, probes)
    if cohort is not None:
        rooms = _room(cohort, templates)[..., None] * _room(cohort, probes)[..., None, :]
        squares /= rooms**CROWDING_POWER
    return np.asarray(1 / (1 + np.sqrt(squares)))  # equation 1


def _room(cohort: Floats, embeddings: Floats) -> Floats:
    squares = _squared_distances(embeddings, cohort)
    return np.asarray(np.partition(squares, NEIGHBOURS)[..., :NEIGHBOURS].mean(-1))


def _look_alike_scores(cohort: Floats, mugshots: Floats, probes: Floats) -> Floats:
    nearest = cohort[np.argpartition(_squared_distances(mugshots, cohort), LOOK_ALIKES)[:, :LOOK_ALIKES]]
    mean_squares = _squared_distances(nearest.mean(1), probes) + nearest.var(1).sum(-1, keepdims=True)
    return np.asarray(1 / (1 + np.sqrt(mean_squares)))


def _squared_distances(first: Floats, second: Floats) -> Floats:
    return np.asarray((first**2).sum(-1)[..., None] + (second**2).sum(-1)[..., None, :] - 2 * first @ second.mT).clip(
        min=0
    )
