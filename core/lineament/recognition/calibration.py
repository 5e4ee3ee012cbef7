"""Turns a fused score into a bounded likelihood ratio, inside the conditions that it was validated on."""

import hashlib
import math
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from lineament.base.arrays import Bools, Floats
from lineament.base.formats import CALIBRATION
from lineament.base.records import Record, read_json
from lineament.errors import LineamentError
from lineament.recognition.fusion import LEARNED_RULES, Fusion
from lineament.recognition.measures import Pairs
from lineament.recognition.recognisers import BUILTIN, resolved
from lineament.recognition.result import DECIMALS, INDICATIVE, SCORING_VERSION, SYSTEMS, Condition
from lineament.recognition.summary import ValidationSummary, builtin_file, builtin_validation

MOST_LOG10_LR = 20  # far more than the pairs of everyone alive could support
MEASURE_TITLES = {
    "eye_distance_px": ("eye distance", "px"),
    "information": ("information", ""),
    "turn_deg": ("turn to the side", "°"),
    "pitch_deg": ("tilt downward", "°"),
    "frames": ("length", " frames"),
    "photographs": ("set", " photographs"),
}
# Products of the factors in `terms_of`. Each holds the information, so that pictures that show nothing give an LR of 1.
TERMS = (
    "information",
    "information*score",
    "information*information",
    "information*information*score",
    "information*several_photographs",
    "information*several_frames",
)
STRANGERS = "The reference's photographs may not all show one person: check {} against the main one."


@dataclass(frozen=True)
class Limit:
    """The range of one measure within which a calibration was validated."""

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
    """What turns one recogniser's scores into likelihood ratios, and the pictures for which it may."""

    stored_as = CALIBRATION

    name: str
    dataset: str
    simulated: bool
    people: int
    recogniser: str  # its portable name
    weights: dict[str, str]  # the SHA-256 of every file that its scores depend on
    fusion: Fusion
    coefficients: dict[str, float]  # of the natural-log LR, for each of TERMS that is used
    bias: float
    log10_lr_bounds: tuple[float, float]
    limits: tuple[Limit, ...]
    split: str | None = None
    score_centre: float = 0.0  # taken from the fused score before it enters a term
    other_fusions: tuple[Fusion, ...] = ()  # the learned rules, fitted to the same data, for validations to try
    validation: ValidationSummary | None = None
    most_information: float = 1.0  # better pictures count as the best that it was made on
    further_datasets: tuple[str, ...] = ()  # the folders of others on which it was fitted too, to all their people
    tested_on: str = ""  # for an indicative one that has met some real CCTV, how little
    scoring_version: int = field(kw_only=True)
    format: int = CALIBRATION.version

    def __post_init__(self) -> None:
        known = set(self.coefficients) <= set(TERMS) and all(limit.measure in MEASURE_TITLES for limit in self.limits)
        if self.scoring_version > SCORING_VERSION or not (known or self.is_superseded):
            raise LineamentError(f"The calibration '{self.name}' was made by a later version of Lineament.")
        weight_counts = {len(fusion.weights) for fusion in (self.fusion, *self.other_fusions)}
        low, high = self.log10_lr_bounds
        weights_fit = self.is_superseded or weight_counts <= {0, len(SYSTEMS)}
        if not weights_fit or not -MOST_LOG10_LR < low <= 0 <= high < MOST_LOG10_LR:
            raise LineamentError(f"The calibration '{self.name}' is damaged.")

    @property
    def caveat(self) -> str | None:
        if not self.simulated:
            return None
        return f"indicative: {self.tested_on}" if self.tested_on else INDICATIVE

    @property
    def is_superseded(self) -> bool:
        return self.scoring_version < SCORING_VERSION

    @property
    def most_frames(self) -> int:
        return _most_frames(self.limits)

    @property
    def covers_several_photographs(self) -> bool:
        return any(limit.measure == "photographs" for limit in self.limits)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(replace(self, validation=None).to_json()).hexdigest()

    def check_version(self) -> None:
        if self.is_superseded:
            whose = "0.2.0's system" if self.scoring_version == 1 else "an earlier version's scoring"
            options = ["--split", self.split] if self.split else []
            options += ["--name", self.name, "--simulated-cameras" if self.simulated else "--real-cameras"]
            command = shlex.join(["lineament", "train", "calibration", self.dataset, *options, "--out", "NEW.json"])
            raise LineamentError(
                f"The calibration '{self.name}' belongs to {whose}, and does not fit today's scores. "
                f"Remake it from the same data with: {command}"
            )

    def check_weights(self, hashes: dict[str, str]) -> None:
        self.check_version()
        if differing := sorted({name for name, _ in self.weights.items() ^ hashes.items()}):
            raise LineamentError(
                f"The calibration '{self.name}' belongs to other weights ({', '.join(differing)}). Calibrate again."
            )

    def log10_lrs(self, pairs: Pairs) -> Floats:
        """References x probes, with NaN where the LR is withheld."""
        terms = terms_of(self, pairs)
        log_lrs = sum((weight * terms(name) for name, weight in self.coefficients.items()), np.float64(self.bias))
        return np.where(usable(pairs, self.limits), np.clip(log_lrs / np.log(10), *self.log10_lr_bounds), np.nan)

    def why_withheld(self, pair: Pairs, stranger_names: Sequence[str] = ()) -> str | None:
        reasons = [STRANGERS.format(", ".join(stranger_names))] if pair.references.strangers.item() else []
        if pair.copies.item():
            reasons.append(
                "The probe appears to be the mugshot itself, or a copy or crop of it, so it is no new evidence."
            )
        if pair.references.moved_landmarks.item() or pair.probes.moved_landmarks.item():
            reasons.append("Landmarks were moved by hand, which the calibration does not cover.")
        if pair.probes.frames.item() > self.most_frames == 1:
            reasons.append("The probe has several frames, and the calibration was made on single pictures.")
        for limit in self.limits:
            if not (met := limit.condition(pair)).met:
                reasons.append(f"{met.title} is {met.value_text}, outside the validated range ({met.range_text}).")
                if limit.measure == "information":
                    reasons.append("It shows too little of a face, or is no human face.")
        return " ".join(reasons) or None


def usable(pairs: Pairs, limits: tuple[Limit, ...]) -> Bools:
    """References x probes: the pairs that may be given an LR."""
    references, probes = pairs.references, pairs.probes
    fit = np.outer((references.moved_landmarks == 0) & (references.strangers == 0), probes.moved_landmarks == 0)
    fit &= probes.frames <= _most_frames(limits)
    for limit in limits:
        values = limit.values(pairs)
        fit &= (values >= (-np.inf if limit.low is None else limit.low)) & (
            values <= (np.inf if limit.high is None else limit.high)
        )
    return np.asarray(fit & ~pairs.copies)


def _most_frames(limits: tuple[Limit, ...]) -> int:
    return next((int(limit.high) for limit in limits if limit.measure == "frames" and limit.high), 1)


def pair_information(pairs: Pairs) -> Floats:
    """References x probes: what one picture lacks cannot be compared, whatever the other shows."""
    return np.outer(pairs.references.information, pairs.probes.information)


def terms_of(calibration: Calibration, pairs: Pairs) -> Callable[[str], Floats]:
    """Gives any of TERMS for every pair."""
    fusion = calibration.fusion
    fused = np.array([fusion.linear(fusion.fuse(scores)) for scores in pairs.scores])
    factors = {
        "score": fused - calibration.score_centre,
        "information": np.minimum(pair_information(pairs), calibration.most_information),
        "several_photographs": (pairs.references.photographs > 1)[:, None],
        "several_frames": pairs.probes.frames > 1,
    }
    return lambda term: np.broadcast_to(math.prod(factors[name] for name in term.split("*")), fused.shape)


def read_calibration(path: Path) -> Calibration:
    calibration = read_json(path, Calibration, "calibration", CALIBRATION)
    for fusion in calibration.fusion, *calibration.other_fusions:
        if bool(fusion.weights) != (fusion.rule in LEARNED_RULES) or (
            fusion.rule == "pcc" and min(fusion.weights) <= 0
        ):
            raise LineamentError(f"{path}: its weights do not suit the {fusion.rule} rule. Calibrate again.")
    if calibration.validation and not calibration.validation.is_whole:
        raise LineamentError(f"{path}: parts of its validation are missing. Copy it again, or calibrate again.")
    return calibration


def builtin_calibration(for_clips: bool = False, recogniser: str = BUILTIN) -> Calibration:
    """It comes with the validation on single pictures, or with that on several frames of a clip."""
    return _read_builtin(resolved(recogniser), for_clips)


@cache
def _read_builtin(recogniser: str, for_clips: bool) -> Calibration:
    file = builtin_file(recogniser, "calibration")
    calibration = Calibration.from_json(file.read_bytes(), file.name)
    return replace(calibration, validation=builtin_validation(for_clips, recogniser))
