"""Measures how often held-out likelihood ratios mislead, for pictures of each quality."""

from collections.abc import Sequence

import numpy as np

from lineament.base.arrays import Bools, Floats, Ints
from lineament.recognition.calibration import pair_information
from lineament.recognition.summary import MISLEADING_LRS, Estimate, QualityBand
from lineament.training.likelihood import Trial

MOST_BANDS, PAIRS_A_BAND = 6, 150  # of one person
RESAMPLES = 400
RULE_OF_THREE = 3  # what n people never showed may yet happen to 3 in n, at 95%


def quality_bands(trials: Sequence[Trial], log10_lrs: Sequence[Floats]) -> tuple[QualityBand, ...]:
    """Among the pairs that got an LR. Different people are look-alikes, as the LR assumes."""
    rows = []
    for trial, values in zip(trials, log10_lrs, strict=True):
        given = (trial.mated | trial.look_alikes) & np.isfinite(values)
        columns = values, pair_information(trial.pairs), trial.mated, trial.people[1], trial.real_cameras
        rows.append(np.column_stack([np.broadcast_to(column, given.shape)[given] for column in columns]))
    values, information, mated, people, real = np.concatenate(rows).T
    mated, people = mated > 0, people.astype(int)
    if not mated.any():
        return ()
    count = int(np.clip(mated.sum() // PAIRS_A_BAND, 1, MOST_BANDS))
    band_of = np.digitize(information, np.quantile(information[mated], np.arange(1, count) / count), right=True)
    bands, steps = [], np.log10(MISLEADING_LRS)
    for inside in (band_of == band for band in np.unique(band_of[mated])):
        same, different = inside & mated, inside & ~mated
        bands.append(
            QualityBand(
                information=round(float(np.median(information[same])), 3),
                people=len(np.unique(people[inside])),
                real_camera_people=len(np.unique(people[inside & (real > 0)])),
                look_alikes_from=tuple(_rate(values[different] >= step, people[different]) for step in steps),
                same_person_to=tuple(_rate(values[same] <= -step, people[same]) for step in steps),
            )
        )
    return tuple(bands)


def _rate(wrong: Bools, people: Ints) -> Estimate:
    """With a 95% interval from resampling people."""
    places = np.unique(people, return_inverse=True)[1]
    errors, pairs = np.bincount(places, wrong), np.bincount(places)
    if not wrong.any():
        return Estimate(0.0, 0.0, round(min(RULE_OF_THREE / max(len(pairs), 1), 1), 6))
    draws = np.random.default_rng(0).multinomial(len(pairs), np.full(len(pairs), 1 / len(pairs)), RESAMPLES)
    low, high = np.percentile(draws @ errors / (draws @ pairs), [2.5, 97.5])
    return Estimate(*(round(float(value), 6) for value in (wrong.mean(), min(low, wrong.mean()), high)))
