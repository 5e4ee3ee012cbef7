"""Confidence intervals from resampling people, since one person's pairs are not independent."""

import numpy as np
from scipy.sparse import csr_array

from lineament.base.arrays import Bools, Floats, Ints
from lineament.recognition.summary import Estimate
from lineament.validation.metrics import METRICS, Tally
from lineament.validation.sheet import Sheet

RESAMPLES = 200
MOST_PAIRS = 50_000  # of different people, in a resample; more would hardly narrow the interval
LEVELS = 300  # quantiles of each kind of score that a resample is counted on


def estimate_metrics(experiments: list[Sheet], people: list[str]) -> list[dict[str, Estimate]]:
    """For each column of scores, the metrics' mean over the experiments."""
    rng = np.random.default_rng(0)
    draws = rng.multinomial(len(people), np.full(len(people), 1 / len(people)), RESAMPLES).T.astype(np.float32)
    numbers = {name: number for number, name in enumerate(people)}
    values = np.mean(
        [_resampled(sheet, draws[[numbers[name] for name in sheet.dataset.people]], rng) for sheet in experiments], 0
    )
    return [{name: _estimate(metric) for name, metric in zip(METRICS, column, strict=True)} for column in values]


def _estimate(values: Floats) -> Estimate:
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(*(round(float(value), 6) for value in (values[0], min(low, values[0]), max(high, values[0]))))


def _resampled(sheet: Sheet, draws: Floats, rng: np.random.Generator) -> Floats:
    """Columns x metrics x (the measured value, then each resample's)."""
    mated, (reference_people, probe_people) = sheet.mated.ravel(), sheet.people
    kept = np.flatnonzero(mated | (rng.random(len(mated), np.float32) < MOST_PAIRS / (~mated).sum()))
    rows, columns = np.divmod(kept, len(probe_people))
    weights = draws[reference_people[rows]] * np.where(mated[kept, None], 1, draws[probe_people[columns]])
    whole = (weights[mated[kept]].sum(0) > 0) & (weights[~mated[kept]].sum(0) > 0)
    results = []
    for scores in sheet.scores.reshape(len(mated), -1).T:
        tally, tallies = Tally.of(scores, mated), _coarse_tallies(scores[kept], mated[kept], weights)
        results.append([np.r_[metric(tally), np.where(whole, metric(tallies), np.nan)] for metric in METRICS.values()])
    return np.array(results)


def _coarse_tallies(scores: Floats, mated: Bools, weights: Floats) -> Tally:
    scored = np.isfinite(scores)
    kinds = [scores[scored & kind] for kind in (mated, ~mated) if (scored & kind).any()]
    edges = np.unique([np.quantile(kind, np.linspace(0, 1, LEVELS), method="lower") for kind in kinds])
    places: Ints = np.where(scored, np.searchsorted(edges, scores, "right"), 0)
    levels = np.bincount(places, np.where(scored, scores, 0)) / np.bincount(places).clip(min=1)
    levels[0] = -np.inf
    pairs = np.arange(len(scores))
    counts = [
        (csr_array((kind.astype(np.float32), (places, pairs))) @ weights).T.astype(float) for kind in (mated, ~mated)
    ]
    return Tally(levels, *counts)
