"""Fits the likelihood ratio to scored pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lineament.base.arrays import Bools, Floats, Ints
from lineament.errors import LineamentError
from lineament.recognition.calibration import TERMS, Calibration, Limit, pair_information, terms_of, usable
from lineament.recognition.elub import elub
from lineament.recognition.fusion import LEARNED_RULES, fit_fusion, fit_log_odds
from lineament.recognition.measures import Pairs

LOOK_ALIKE_SHARE, LEAST_LOOK_ALIKES = 0.08, 5  # of the other people, those who count as looking like a mugshot
REAL_CAMERA_WEIGHT = 4.0  # beside a simulated pair, where a calibration has both: they are few, and casework is real
TRIM = 0.2  # per cent at each end of a range: a few strays validate nothing
NEVER_BELOW = {
    "eye_distance_px": 6.0,  # no smaller face is looked for, so one that seems so was mismeasured
    "information": 0.35,  # emoji, animals and things get less from the built-in networks, and few faces do
}
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """One data set's scored pairs. A person has the same number in every trial, and shares it with nobody."""

    pairs: Pairs
    people: tuple[Ints, Ints]  # of the references, and of the probes
    real_cameras: bool = False

    @cached_property
    def mated(self) -> Bools:
        return np.asarray(np.equal.outer(*self.people))

    @cached_property
    def look_alikes(self) -> Bools:
        """Pairs whose probe shows another person with one of the mugshots most like this one. The probe has no say."""
        numbers, places = np.unique(np.concatenate(self.people), return_inverse=True)
        references, probes = np.split(places, [len(self.people[0])])
        resemblance = np.full((len(references), len(numbers)), -np.inf)
        np.fmax.at(resemblance.T, references, self.pairs.resemblance)
        resemblance[np.arange(len(references)), references] = -np.inf
        count = max(LEAST_LOOK_ALIKES, round(LOOK_ALIKE_SHARE * len(set(references))))
        nearest = resemblance >= np.sort(resemblance)[:, -min(count, len(numbers)), None]
        return np.asarray((nearest & np.isfinite(resemblance))[:, probes])


def fit_calibration(blank: Calibration, trials: Sequence[Trial], left_out: Sequence[int] | Ints = ()) -> Calibration:
    """Fills in the fusion, coefficients and bounds. Nothing is learned from the people `left_out`."""
    used = [_pairs_to_learn_from(trial, blank.limits, left_out) for trial in trials]

    def gathered(values: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate([each[among] for each, among in zip(values, used, strict=True)])

    mated, scores = gathered([trial.mated for trial in trials]), gathered([trial.pairs.scores for trial in trials])
    if min(mated.sum(), (~mated).sum()) < 2:
        raise LineamentError(f"{blank.dataset}: too few usable pairs. Probes must not be copies of the mugshots.")
    fusions = {rule: fit_fusion(rule, scores, mated) for rule in (blank.fusion.rule, *LEARNED_RULES)}
    fusion = fusions.pop(blank.fusion.rule)
    fused, information = fusion.linear(fusion.fuse(scores)), gathered([pair_information(t.pairs) for t in trials])
    blank = replace(
        blank,
        fusion=fusion,
        other_fusions=tuple(fusions.values()),
        score_centre=float(fused[mated].mean() + fused[~mated].mean()) / 2,
        most_information=float(np.percentile(information, 99)),
    )
    evaluators = [terms_of(blank, trial.pairs) for trial in trials]
    values = {name: gathered([evaluate(name) for evaluate in evaluators]) for name in TERMS}
    weights = np.concatenate([_pair_weights(trial, among) for trial, among in zip(trials, used, strict=True)])
    coefficients = _coefficients(values, mated, weights, blank)
    log10_lrs = sum(weight * values[name] for name, weight in coefficients.items()) / np.log(10)
    people = len(np.unique(gathered([np.broadcast_to(trial.people[1], trial.mated.shape) for trial in trials])[mated]))
    return replace(blank, coefficients=coefficients, log10_lr_bounds=_bounds(np.asarray(log10_lrs), mated, people))


def cross_validated(blank: Calibration, tested: Sequence[Trial], others: Sequence[Trial] = ()) -> list[Floats]:
    """The tested trials' log10 LRs, each probe's from a calibration that never saw its person."""
    log10_lrs = [np.full(trial.mated.shape, np.nan) for trial in tested]
    people = np.unique(np.concatenate([side for trial in tested for side in trial.people]))
    for fold in range(FOLDS):
        calibration = fit_calibration(blank, [*tested, *others], left_out=people[fold::FOLDS])
        for trial, values in zip(tested, log10_lrs, strict=True):
            probes = np.isin(trial.people[1], people[fold::FOLDS])
            values[:, probes] = calibration.log10_lrs(trial.pairs)[:, probes]
    return log10_lrs


def limits_of(trials: Sequence[Trial]) -> tuple[Limit, ...]:
    """The poorest and the most turned pictures that were met. No picture is too good, and none too dark as such."""

    def limit(of_probe: bool, measure: str, below: bool = False, above: bool = False) -> Limit:
        sides = (trial.pairs.probes if of_probe else trial.pairs.references for trial in trials)
        trim = TRIM if of_probe else 0
        low, high = np.nanpercentile(np.concatenate([getattr(side, measure) for side in sides]), [trim, 100 - trim])
        scale = 100 if measure == "information" else 1
        low, high = float(np.floor(low * scale) / scale), float(np.ceil(high * scale) / scale)
        return Limit(of_probe, measure, low if below else None, high if above else None)

    def least(of_probe: bool, measure: str) -> Limit:
        met = limit(of_probe, measure, below=True)
        return replace(met, low=max(met.low or 0, NEVER_BELOW[measure]))

    frames, photographs = limit(True, "frames", below=True, above=True), limit(False, "photographs", below=True)
    several_photographs = any(np.nanmax(trial.pairs.references.photographs) > 1 for trial in trials)
    return (
        least(True, "eye_distance_px"),
        least(True, "information"),
        limit(True, "turn_deg", above=True),
        limit(True, "pitch_deg", below=True, above=True),
        *([frames] if frames.high != 1 else []),
        least(False, "eye_distance_px"),
        least(False, "information"),
        limit(False, "turn_deg", above=True),
        *([photographs] if several_photographs else []),
    )


def _pairs_to_learn_from(trial: Trial, limits: tuple[Limit, ...], left_out: Sequence[int] | Ints) -> Bools:
    kept = np.outer(*(~np.isin(side, left_out) for side in trial.people))
    return np.asarray((trial.mated | trial.look_alikes) & usable(trial.pairs, limits) & kept)


def _pair_weights(trial: Trial, used: Bools) -> Floats:
    """Even prior odds within each trial."""
    mated = trial.mated[used]
    weights = np.where(mated, 1, mated.sum() / max((~mated).sum(), 1))
    return weights * (REAL_CAMERA_WEIGHT if trial.real_cameras else 1)


def _coefficients(values: dict[str, Floats], mated: Bools, weights: Floats, blank: Calibration) -> dict[str, float]:
    """Few people may not bear every term: the LR must rise with the score at every quality."""
    varying = [name for name in TERMS if "*several" not in name or 0 < np.count_nonzero(values[name]) < len(mated)]
    for names in (varying, [name for name in varying if name != "information*information*score"]):
        columns = np.column_stack([values[name] for name in names])
        coefficients = dict(zip(names, fit_log_odds(columns, mated, weights, with_bias=False)[0], strict=True))
        growth = coefficients.get("information*information*score", 0)
        if (coefficients["information*score"] + growth * values["information"]).min() > 0:
            return coefficients
    raise LineamentError(f"{blank.dataset}: the scores do not tell its people apart, so they give no LR.")


def _bounds(log10_lrs: Floats, mated: Bools, people: int) -> tuple[float, float]:
    """One rule for both sides: ELUB, which takes pairs as independent, and the number of people, who really are."""
    (low, high), reach = elub(log10_lrs, mated), round(float(np.log10(people)), 2)
    return max(low, -reach), min(high, reach)
