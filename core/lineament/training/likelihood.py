"""Fits the likelihood ratio to scored pairs."""

from dataclasses import replace

import numpy as np

from lineament.arrays import Bools, Floats, Ints
from lineament.errors import LineamentError
from lineament.recognition.calibration import TERMS, Calibration, Limit, quality_of, terms_of, usable
from lineament.recognition.elub import elub
from lineament.recognition.fusion import LEARNED_RULES, fit_fusion, fit_log_odds
from lineament.recognition.measures import Pairs

LOOK_ALIKE_SHARE, LEAST_LOOK_ALIKES = 0.08, 5  # of the other people, those who count as looking like a mugshot
# Not fitted: a fit serves the calibration's largest group, and leaves small groups with too many high LRs.
LOOK_ALIKE_WEIGHT = 0.7
PROBE_TRIM = 0.2  # per cent at each end of a range: a few strays validate nothing
FOLDS = 5


def fit_calibration(
    blank: Calibration, pairs: Pairs, people: tuple[Ints, Ints], among: Bools | None = None
) -> Calibration:
    """Fills in the fusion, coefficients and bounds. `among` restricts the pairs that are learned from."""
    mated = np.equal.outer(*people)
    used = (mated | look_alike_pairs(pairs, people)) & usable(pairs, blank.limits) & (True if among is None else among)
    if min(mated[used].sum(), (~mated[used]).sum()) < 2:
        raise LineamentError(f"{blank.dataset}: too few usable pairs. Probes must not be copies of the mugshots.")
    fusions = {rule: fit_fusion(rule, pairs.scores[used], mated[used]) for rule in (blank.fusion.rule, *LEARNED_RULES)}
    fusion = fusions.pop(blank.fusion.rule)
    blank = replace(blank, fusion=fusion, look_alike_weight=LOOK_ALIKE_WEIGHT, score_centre=0.0)
    fused = terms_of(blank, pairs)("score")[used]
    blank = replace(blank, score_centre=float(fused[mated[used]].mean() + fused[~mated[used]].mean()) / 2)
    values = np.column_stack([term[used] for term in map(terms_of(blank, pairs), TERMS)])
    for names in (TERMS, [name for name in TERMS if "*" not in name]):  # few people may not bear the products
        columns = values[:, [TERMS.index(name) for name in names]]
        weights, bias = fit_log_odds(columns, mated[used])
        coefficients = dict(zip(names, weights, strict=True))
        if _rises_with_score(coefficients, pairs):
            break
    else:
        raise LineamentError(f"{blank.dataset}: the scores do not tell its people apart, so they give no LR.")
    low, high = elub((columns @ weights + bias) / np.log(10), mated[used])
    rows, places = np.nonzero(used)
    couples = np.unique(np.sort(np.c_[people[0][rows], people[1][places]]), axis=0)
    same = int((couples[:, 0] == couples[:, 1]).sum())  # ELUB takes pairs as independent; only people are
    bounds = (max(low, round(float(-np.log10(same)), 2)), min(high, round(float(np.log10(len(couples) - same)), 2)))
    return replace(
        blank,
        coefficients=coefficients,
        bias=bias,
        log10_lr_bounds=bounds,
        other_fusions=tuple(fusions.values()),
    )


def cross_validated(blank: Calibration, pairs: Pairs, people: tuple[Ints, Ints]) -> Floats:
    """Each probe's log10 LRs, from a calibration that never saw its person."""
    log10_lrs = np.full(pairs.copies.shape, np.nan)
    for fold in range(FOLDS):
        references, probes = (numbers % FOLDS == fold for numbers in people)
        log10_lrs[:, probes] = fit_calibration(blank, pairs, people, np.outer(~references, ~probes)).log10_lrs(pairs)[
            :, probes
        ]
    return log10_lrs


def look_alike_pairs(pairs: Pairs, people: tuple[Ints, Ints]) -> Bools:
    """Pairs whose probe shows another person with one of the mugshots most like this one. The probe has no say."""
    references, probes = people
    resemblance = np.full((len(references), max(references.max(), probes.max()) + 1), -np.inf)
    np.fmax.at(resemblance.T, references, pairs.resemblance)
    resemblance[np.arange(len(references)), references] = -np.inf
    count = max(LEAST_LOOK_ALIKES, round(LOOK_ALIKE_SHARE * len(set(references))))
    nearest = resemblance >= np.sort(resemblance)[:, -count, None]
    return np.asarray((nearest & np.isfinite(resemblance))[:, probes])


def limits_of(pairs: Pairs) -> tuple[Limit, ...]:
    """A range for the probe, and a least quality for the mugshot."""

    def limit(of_probe: bool, measure: str, below: bool = True, above: bool = True) -> Limit:
        trim = PROBE_TRIM if of_probe else 0
        low, high = np.nanpercentile(
            getattr(pairs.probes if of_probe else pairs.references, measure), [trim, 100 - trim]
        )
        scale = 1 if measure.endswith(("_px", "_deg", "frames")) else 100
        return Limit(
            of_probe,
            measure,
            float(np.floor(low * scale) / scale) if below else None,
            float(np.ceil(high * scale) / scale) if above else None,
        )

    return (
        limit(True, "eye_distance_px"),
        limit(True, "turn_deg", below=False),
        limit(True, "pitch_deg"),
        limit(True, "blur"),
        limit(True, "brightness", above=False),
        limit(True, "clipped_fraction", below=False),
        *([limit(True, "frames")] if np.nanmax(pairs.probes.frames) > 1 else []),
        limit(False, "eye_distance_px", above=False),
        limit(False, "turn_deg", below=False),
        limit(False, "blur", below=False),
    )


def _rises_with_score(coefficients: dict[str, float], pairs: Pairs) -> bool:
    slopes = [coefficients.get(f"score*{name}", 0) * values for name, values in quality_of(pairs.probes).items()]
    return bool(np.nanmin(coefficients["score"] + np.sum(slopes, 0)) > 0)
