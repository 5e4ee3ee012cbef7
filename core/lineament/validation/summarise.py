"""From every pair's scores to figures and curves."""

import re
from collections import Counter

import numpy as np
from scipy.special import ndtr

from lineament.base.arrays import Bools, Floats
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration
from lineament.recognition.fusion import FUSION_RULES
from lineament.recognition.result import SCORE_NAMES, SYSTEMS
from lineament.recognition.summary import (
    ALL_PROBES,
    ConditionSummary,
    Estimate,
    GroupSummary,
    LikelihoodSummary,
    SystemSummary,
    ValidationSummary,
)
from lineament.validation.intervals import estimate_metrics
from lineament.validation.metrics import Tally, cllr, cllr_min, correlations, pool_adjacent_violators
from lineament.validation.sheet import Sheet

LEAST_GROUP = 8
CURVE_RATES = ndtr(np.linspace(-4.2, 4.2, 85))  # evenly spread on a DET plot
BINS = 48
TIPPETT_POINTS = 121


def summarise(
    sheet: Sheet, recogniser: str, rule: str, calibration: Calibration | None, progress: Progress = SILENT
) -> ValidationSummary:
    return ValidationSummary(
        dataset=sheet.dataset.name,
        split=sheet.dataset.split,
        simulated=calibration.simulated if calibration and calibration.dataset == sheet.dataset.name else None,
        people=len(sheet.dataset.people),
        recogniser=recogniser,
        fusion=FUSION_RULES[rule],
        calibration=calibration.name if calibration else None,
        caveat=calibration.caveat if calibration else None,
        conditions=summarise_conditions(sheet, progress),
        groups=summarise_groups(sheet) if calibration else (),
    )


def summarise_conditions(sheet: Sheet, progress: Progress = SILENT) -> tuple[ConditionSummary, ...]:
    conditions = np.array([probe.condition for probe in sheet.dataset.probes])
    names = sorted(set(conditions.tolist()) - {""}, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))
    summaries = []
    for place, name in enumerate(progress.each([ALL_PROBES, *names], "Measuring error rates")):
        part = sheet.part(None, conditions == name) if place else sheet
        if part.has_both_kinds:
            summaries.append(_summarise_condition(name, part))
    return tuple(summaries)


def summarise_groups(sheet: Sheet) -> tuple[GroupSummary, ...]:
    dataset = sheet.dataset
    groups = {name: dataset.subjects[name].group if name in dataset.subjects else "" for name in dataset.people}
    summaries = []
    for name, people in Counter(filter(None, groups.values())).most_common():
        members = (
            np.array([groups[s.subject] == name for s in samples]) for samples in (dataset.references, dataset.probes)
        )
        part = sheet.part(*members)
        measured = people >= LEAST_GROUP and part.has_both_kinds
        summaries.append(GroupSummary(name, people, _likelihood_of(part) if measured else None))
    return tuple(summaries)


def summarise_likelihood(log10_lrs: Floats, mated: Bools) -> LikelihoodSummary:
    """Cllr, misleading evidence, and the Tippett and calibration plots. NaN is a withheld LR."""
    counted = np.nan_to_num(log10_lrs)
    tally = Tally.of(counted, mated)
    grid = np.linspace(min(-1, tally.levels[0]) - 0.1, max(1, tally.levels[-1]) + 0.1, TIPPETT_POINTS)
    reached = np.searchsorted(tally.levels, grid)
    posterior, steps = pool_adjacent_violators(tally)
    weights = tally.mated / tally.mated.sum() + tally.nonmated / tally.nonmated.sum()
    stated = np.add.reduceat(weights * tally.levels, steps[:-1]) / np.add.reduceat(weights, steps[:-1])
    observed = posterior[steps[:-1]]
    finite = (observed > 0) & (observed < 1)
    return LikelihoodSummary(
        cllr=cllr(counted, mated),
        cllr_min=cllr_min(tally),
        withheld=float(np.isnan(log10_lrs).mean()),
        mated_below_1=float(np.mean(counted[mated] < 0)),
        nonmated_above_1=float(np.mean(counted[~mated] > 0)),
        nonmated_from_10=float(np.mean(counted[~mated] >= 1)),
        nonmated_from_100=float(np.mean(counted[~mated] >= 2)),
        tippett_log10_lr=_rounded(grid),
        tippett_mated=_rounded(1 - tally.fnmr[reached]),
        tippett_nonmated=_rounded(tally.fmr[reached]),
        stated_log10_lr=_rounded(stated[finite]),
        observed_log10_lr=_rounded(np.log10(observed[finite] / (1 - observed[finite]))),
    )


def _likelihood_of(sheet: Sheet) -> LikelihoodSummary | None:
    return None if sheet.log10_lrs is None else summarise_likelihood(sheet.log10_lrs.ravel(), sheet.mated.ravel())


def _summarise_condition(name: str, sheet: Sheet) -> ConditionSummary:
    labels = np.array(sheet.experiments)
    experiments = [part for label in np.unique(labels) if (part := sheet.part(None, labels == label)).has_both_kinds]
    metrics = estimate_metrics(experiments or [sheet], sheet.dataset.people)
    mated, found = sheet.mated.ravel(), np.isfinite(sheet.eye_distances_px)
    scores = sheet.scores.reshape(len(mated), -1)
    matrices = [
        correlations(part.scores.reshape(-1, len(SCORE_NAMES))[:, : len(SYSTEMS)]) for part in experiments or [sheet]
    ]
    return ConditionSummary(
        name=name,
        probes=len(found),
        failed_probes=int((~found).sum()),
        mated_pairs=int(mated.sum()),
        nonmated_pairs=int((~mated).sum()),
        eye_distance_px=round(float(np.median(sheet.eye_distances_px[found])), 1) if found.any() else 0.0,
        systems={
            s: _summarise_system(scores[:, column], mated, metrics[column]) for column, s in enumerate(SCORE_NAMES)
        },
        correlation=tuple(_rounded(row) for row in np.mean(matrices, 0)),
        likelihood=_likelihood_of(sheet),
    )


def _summarise_system(scores: Floats, mated: Bools, metrics: dict[str, Estimate]) -> SystemSummary:
    tally = Tally.of(scores, mated)
    scored = np.isfinite(tally.levels)
    if not scored.any():
        return SystemSummary(metrics, (0.0, 1.0), (0.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0,), (0.0,))
    levels = tally.levels[scored].astype(float)
    thresholds = np.r_[tally.levels, levels[-1] + 1e-6]
    corners = np.r_[np.searchsorted(tally.fnmr, CURVE_RATES), np.searchsorted(-tally.fmr, -CURVE_RATES)]
    points = np.unique(np.r_[0, corners, len(thresholds)].clip(np.argmax(scored), len(thresholds) - 1))
    edges = np.linspace(levels[0], thresholds[-1], BINS + 1)
    mated_density, nonmated_density = (
        _rounded(np.histogram(levels, edges, weights=counts)[0] / max(counts.sum(), 1) / (edges[1] - edges[0]))
        for counts in (tally.mated[scored], tally.nonmated[scored])
    )
    curve = (_rounded(values[points]) for values in (thresholds, tally.fmr, tally.fnmr))
    return SystemSummary(
        metrics, next(curve), next(curve), next(curve), _rounded(edges), mated_density, nonmated_density
    )


def _rounded(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.6g}") for value in values)
