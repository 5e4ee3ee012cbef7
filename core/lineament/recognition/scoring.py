"""Scores references against probes. One comparison and a whole validation both come through here."""

from collections.abc import Sequence

import numpy as np

from lineament.base.arrays import Floats
from lineament.progress import SILENT, Progress
from lineament.recognition.cohort import Cohort, unit
from lineament.recognition.copies import are_copies
from lineament.recognition.features import Features
from lineament.recognition.measures import Measures, Pairs
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.result import SYSTEMS
from lineament.recognition.templates import photographs_and_changes

POSE_STEP_DEG = 10  # probes this near in pose meet the same templates
BLOCK = 512  # frames scored at once


def score_pairs(
    recogniser: Recogniser,
    references: Sequence[Features | None],
    probes: Sequence[Features | None],
    progress: Progress = SILENT,
    *,
    every_photograph: bool = True,
) -> Pairs:
    """A probe of several frames gets the mean of their scores. None stands for an image with no face.

    Without `every_photograph`, only a reference's first is embedded, as a calibration on single mugshots needs.
    """
    pairs = Pairs(
        scores=np.full((len(references), len(probes), len(SYSTEMS)), np.nan, np.float32),
        copies=np.zeros((len(references), len(probes)), bool),
        resemblance=np.full((len(references),) * 2, np.nan),
        references=_stacked([_reference_measures(each, every_photograph) if each else None for each in references]),
        probes=_stacked([_probe_measures(each) if each else None for each in probes]),
    )
    rows, columns = (np.flatnonzero([image is not None for image in images]) for images in (references, probes))
    enrolled, seen = [image for image in references if image], [image for image in probes if image]
    if not enrolled or not seen:
        return pairs
    mugshots = np.array([image.embeddings[0, 0] for image in enrolled], float)
    pairs.resemblance[np.ix_(rows, rows)] = similarity(mugshots, mugshots, recogniser.by_cosine)
    (first_photographs, _), (first_frames, frames) = _spans(enrolled), _spans(seen)
    scores = _score_frames(recogniser, enrolled, seen, every_photograph, progress)
    pairs.scores[np.ix_(rows, columns)] = np.add.reduceat(scores, first_frames, 1) / frames[:, None]
    known_prints, seen_prints = (np.concatenate([image.fingerprints for image in side]) for side in (enrolled, seen))
    copies = np.logical_or.reduceat(are_copies(known_prints, seen_prints), first_photographs)
    pairs.copies[np.ix_(rows, columns)] = np.logical_or.reduceat(copies, first_frames, 1)
    return pairs


def similarity(templates: Floats, probes: Floats, by_cosine: bool, cohort: Cohort | None = None) -> Floats:
    """From 0 to 1, as the fusion rules need: the paper's equation 2, moved into that range, or its equation 1."""
    if by_cosine:
        one, other = unit(templates), unit(probes)
        cosines = one @ other.mT - (cohort.shared(one, other) if cohort else 0)
        return np.asarray((1 + cosines) / 2).clip(0, 1)
    squares = (templates**2).sum(-1)[..., None] + (probes**2).sum(-1)[..., None, :] - 2 * templates @ probes.mT
    return np.asarray(1 / (1 + np.sqrt(squares.clip(min=0))))


def pose_cells_deg(measures: Measures) -> Floats:
    angles_deg = np.c_[measures.aligned_turn_deg.clip(0, 90), measures.aligned_pitch_deg.clip(0, 60)]
    return np.asarray(POSE_STEP_DEG * np.round(angles_deg / POSE_STEP_DEG))


def _score_frames(
    recogniser: Recogniser, enrolled: list[Features], seen: list[Features], every_photograph: bool, progress: Progress
) -> Floats:
    """References x all the probes' frames x systems."""
    embeddings = np.concatenate([image.embeddings for image in seen])
    cells_deg = pose_cells_deg(Measures(*np.concatenate([image.measures for image in seen]).T))
    scores = np.empty((len(enrolled), len(embeddings), len(SYSTEMS)), np.float32)
    for angles_deg in progress.each(list(np.unique(cells_deg, axis=0)), "Scoring"):
        parts = photographs_and_changes(recogniser, enrolled, angles_deg, every_photograph)
        templates, members = recogniser.adapters.apply(*parts), np.flatnonzero((cells_deg == angles_deg).all(1))
        for block in np.split(members, range(BLOCK, len(members), BLOCK)):
            frames = embeddings[block].swapaxes(0, 1).astype(float)
            scores[:, block] = np.moveaxis(
                similarity(templates, frames, recogniser.by_cosine, recogniser.cohort), 0, -1
            )
    return scores


def _spans(images: list[Features]) -> tuple[np.ndarray, np.ndarray]:
    """Where each one's rows start among everyone's, and how many it has."""
    counts = np.array([len(image.embeddings) for image in images])
    return counts.cumsum() - counts, counts


def _reference_measures(reference: Features, every_photograph: bool) -> Measures:
    each = Measures(*reference.measures.T)
    return Measures(*reference.measures[0])._replace(
        moved_landmarks=each.moved_landmarks.sum(),
        strangers=each.strangers.sum(),
        photographs=len(reference.measures) if every_photograph else 1,
    )


def _probe_measures(probe: Features) -> Measures:
    return Measures(*probe.measures.mean(0))._replace(frames=len(probe.measures))


def _stacked(measures: Sequence[Measures | None]) -> Measures:
    unknown = Measures(*[np.nan] * len(Measures._fields))
    return Measures(*np.array([each or unknown for each in measures], float).T)
