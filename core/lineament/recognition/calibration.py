"""Turns a fused score into a bounded likelihood ratio, inside the conditions that it was validated on."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from lineament.arrays import Bools, Floats
from lineament.errors import LineamentError
from lineament.recognition.fusion import LEARNED_RULES, Fusion
from lineament.recognition.measures import NEUTRAL_SCORE, Measures, Pairs
from lineament.recognition.result import DECIMALS, INDICATIVE, SYSTEMS, Condition
from lineament.records import Record, read_json
from lineament.validation.summary import ValidationSummary, builtin_file, builtin_validation
from lineament.video.tracks import Scope

FORMAT = 1
MOST_LOG10_LR = 20  # far more than the pairs of everyone alive could support
MEASURE_TITLES = {
    "eye_distance_px": ("eye distance", "px"),
    "blur": ("blur", ""),
    "turn_deg": ("turn to the side", "°"),
    "pitch_deg": ("tilt downward", "°"),
    "brightness": ("brightness", ""),
    "clipped_fraction": ("share that is pure black or white", ""),
    "frames": ("length", " frames"),
}
TERMS = ("score", "size", "blur", "turn", "score*size", "score*blur", "score*turn")


@dataclass(frozen=True)
class Limit:
    of_probe: bool
    measure: str  # one of MEASURE_TITLES
    low: float | None
    high: float | None

    def values(self, pairs: Pairs) -> Floats:
        """Shaped to spread over references x probes, and rounded as they are shown, so that no verdict looks wrong."""
        values = getattr(pairs.probes if self.of_probe else pairs.references, self.measure)
        decimals = DECIMALS[MEASURE_TITLES[self.measure][1]]
        return np.round(values[None] if self.of_probe else values[:, None], decimals)

    def condition(self, pairs: Pairs) -> Condition:
        title, unit = MEASURE_TITLES[self.measure]
        side = "Probe" if self.of_probe else "Mugshot"
        return Condition(f"{side}: {title}", unit, self.values(pairs).item(), self.low, self.high)


@dataclass(frozen=True)
class Calibration(Record):
    name: str
    dataset: str
    simulated: bool
    people: int
    recogniser: str  # as `load_recogniser` takes it
    weights: dict[str, str]  # the SHA-256 of every file that its scores depend on
    fusion: Fusion
    coefficients: dict[str, float]  # of the natural-log LR, for each of TERMS that is used
    bias: float
    log10_lr_bounds: tuple[float, float]
    limits: tuple[Limit, ...]
    split: str | None = None
    look_alike_weight: float = 0.0
    score_centre: float = 0.0  # taken from the fused score before it enters a term
    other_fusions: tuple[Fusion, ...] = ()  # the learned rules, fitted to the same data, for validations to try
    validation: ValidationSummary | None = None
    format: int = FORMAT

    def __post_init__(self) -> None:
        known = set(self.coefficients) <= set(TERMS) and all(limit.measure in MEASURE_TITLES for limit in self.limits)
        if self.format > FORMAT or not known:
            raise LineamentError(f"The calibration '{self.name}' was made by a later version of Lineament.")
        weight_counts = {len(fusion.weights) for fusion in (self.fusion, *self.other_fusions)}
        low, high = self.log10_lr_bounds
        if not weight_counts <= {0, len(SYSTEMS)} or not -MOST_LOG10_LR < low <= 0 <= high < MOST_LOG10_LR:
            raise LineamentError(f"The calibration '{self.name}' is damaged.")

    @property
    def caveat(self) -> str | None:
        return INDICATIVE if self.simulated else None

    @property
    def scope(self) -> Scope:
        return _scope(self.limits)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(replace(self, validation=None).to_json()).hexdigest()

    def check_weights(self, hashes: dict[str, str]) -> None:
        if differing := sorted({name for name, _ in self.weights.items() ^ hashes.items()}):
            raise LineamentError(
                f"The calibration '{self.name}' belongs to other weights ({', '.join(differing)}). Calibrate again."
            )

    def log10_lrs(self, pairs: Pairs) -> Floats:
        """References x probes, with NaN where the LR is withheld."""
        terms = terms_of(self, pairs)
        log_lrs = sum((weight * terms(name) for name, weight in self.coefficients.items()), np.float64(self.bias))
        return np.where(usable(pairs, self.limits), np.clip(log_lrs / np.log(10), *self.log10_lr_bounds), np.nan)

    def why_withheld(self, pair: Pairs) -> str | None:
        reasons = []
        if pair.copies.item():
            reasons.append(
                "The probe appears to be the mugshot itself, or a copy or crop of it, so it is no new evidence."
            )
        if pair.references.moved_landmarks.item() or pair.probes.moved_landmarks.item():
            reasons.append("Landmarks were moved by hand, which the calibration does not cover.")
        if pair.probes.frames.item() > self.scope.most_frames == 1:
            reasons.append("The probe has several frames, and the calibration was made on single pictures.")
        if pair.references.poor_fit.item():
            reasons.append("A reconstruction fits the mugshot poorly.")
        reasons += [
            f"{condition.title} is {condition.value_text}, outside the validated range ({condition.range_text})."
            for condition in (limit.condition(pair) for limit in self.limits)
            if not condition.met
        ]
        return " ".join(reasons) or None


def usable(pairs: Pairs, limits: tuple[Limit, ...]) -> Bools:
    references, probes = pairs.references, pairs.probes
    fit = np.outer((references.moved_landmarks == 0) & (references.poor_fit == 0), probes.moved_landmarks == 0)
    fit &= probes.frames <= _scope(limits).most_frames
    for limit in limits:
        values = limit.values(pairs)
        fit &= (values >= (-np.inf if limit.low is None else limit.low)) & (
            values <= (np.inf if limit.high is None else limit.high)
        )
    return np.asarray(fit & ~pairs.copies)


def _scope(limits: tuple[Limit, ...]) -> Scope:
    most = {limit.measure: limit.high for limit in limits if limit.of_probe and limit.high}
    return Scope(int(most.get("frames", 1)), most.get("eye_distance_px", np.inf))


def terms_of(calibration: Calibration, pairs: Pairs) -> Callable[[str], Floats]:
    """Gives any of TERMS for every pair. A score counts for less where the mugshot's look-alikes score well too."""
    fusion, discounts = calibration.fusion, calibration.look_alike_weight * (pairs.look_alike_scores - NEUTRAL_SCORE)
    rows = zip(pairs.scores, discounts, strict=True)
    fused = np.array([fusion.linear(fusion.fuse((scores - discount[:, None]).clip(0, 1))) for scores, discount in rows])
    factors = {"score": fused - calibration.score_centre, **quality_of(pairs.probes)}
    return lambda term: np.broadcast_to(math.prod(factors[name] for name in term.split("*")), fused.shape)


def quality_of(probes: Measures) -> dict[str, Floats]:
    """Each is near zero for a middling probe."""
    return {
        "size": 1 - 17 / probes.eye_distance_px,
        "blur": probes.blur - 0.67,
        "turn": (probes.turn_deg / 40) ** 2 - 0.3,
    }


def read_calibration(path: Path) -> Calibration:
    calibration = read_json(path, Calibration, "calibration")
    for fusion in calibration.fusion, *calibration.other_fusions:
        if bool(fusion.weights) != (fusion.rule in LEARNED_RULES) or (
            fusion.rule == "pcc" and min(fusion.weights) <= 0
        ):
            raise LineamentError(f"{path}: its weights do not suit the {fusion.rule} rule. Calibrate again.")
    if calibration.validation and not calibration.validation.is_whole:
        raise LineamentError(f"{path}: parts of its validation are missing. Copy it again, or calibrate again.")
    return calibration


@cache
def builtin_calibration(for_clips: bool = False) -> Calibration:
    """There is one for single pictures, and one for several frames of a recording."""
    file = builtin_file("calibration", for_clips)
    return replace(Calibration.from_json(file.read_bytes(), file.name), validation=builtin_validation(for_clips))
