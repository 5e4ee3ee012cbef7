"""A validation's figures and curves, small enough to keep in a case file. Rates are fractions, not per cent."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lineament.base.records import Record
from lineament.recognition.recognisers import BUILTIN, resolved
from lineament.recognition.result import SCORE_NAMES
from lineament_resources import RESOURCES

ALL_PROBES = "all"
MISLEADING_LRS = 1, 10, 100
METRIC_TITLES = {
    "auc": "AUC",
    "eer": "EER",
    "cohens_d": "Cohen's d",
    "fmr_at_fnmr_1": "FMR at FNMR 1%",
    "fnmr_at_fmr_1": "FNMR at FMR 1%",
}


@dataclass(frozen=True)
class Estimate:
    """A figure with its uncertainty."""

    value: float
    low: float  # the 95% interval, from resampling people
    high: float


@dataclass(frozen=True)
class SystemSummary:
    """One system's error rates and curves."""

    metrics: dict[str, Estimate]  # one for each of METRIC_TITLES
    thresholds: tuple[float, ...]  # rising. ROC is fmr against 1 - fnmr, and DET is fmr against fnmr.
    fmr: tuple[float, ...]  # share of different-person pairs that score the threshold or more
    fnmr: tuple[float, ...]  # share of same-person pairs that score less, or not at all
    bin_edges: tuple[float, ...]
    mated_density: tuple[float, ...]  # one for each bin
    nonmated_density: tuple[float, ...]

    @property
    def is_whole(self) -> bool:
        return (
            self.metrics.keys() >= METRIC_TITLES.keys()
            and len(self.thresholds) == len(self.fmr) == len(self.fnmr) > 0
            and len(self.bin_edges) - 1 == len(self.mated_density) == len(self.nonmated_density)
        )

    def rates_at(self, score: float) -> tuple[float, float]:
        """FMR and FNMR with this score as the threshold: where a case lies on the curves."""
        return float(np.interp(score, self.thresholds, self.fmr)), float(np.interp(score, self.thresholds, self.fnmr))


@dataclass(frozen=True)
class LikelihoodSummary:
    """A withheld LR counts as 1."""

    cllr: float
    cllr_min: float
    withheld: float  # share of pairs
    mated_below_1: float  # misleading evidence: same-person pairs with LR < 1
    nonmated_above_1: float  # and different-person pairs with LR > 1
    nonmated_from_10: float
    nonmated_from_100: float
    tippett_log10_lr: tuple[float, ...]
    tippett_mated: tuple[float, ...]  # share of pairs with that log10 LR or more
    tippett_nonmated: tuple[float, ...]
    stated_log10_lr: tuple[float, ...]  # the calibration plot: a well calibrated system lies on the diagonal
    observed_log10_lr: tuple[float, ...]


@dataclass(frozen=True)
class ConditionSummary:
    """The results on one kind of probe."""

    name: str  # ALL_PROBES, or a part of them: "far", "mid", "near", "pan 30°"
    probes: int
    failed_probes: int  # no face was found: each counts as an error
    mated_pairs: int
    nonmated_pairs: int
    eye_distance_px: float  # the probes' median, as if frontal
    systems: dict[str, SystemSummary]  # one for each of SCORE_NAMES
    correlation: tuple[tuple[float, ...], ...]  # Pearson's, between the scores of SYSTEMS, in that order
    likelihood: LikelihoodSummary | None


@dataclass(frozen=True)
class GroupSummary:
    """Pairs of people who share a gender and an ethnicity."""

    name: str
    people: int
    likelihood: LikelihoodSummary | None  # None: too few people, so "not measured"


@dataclass(frozen=True)
class StrangerRates:
    """Pairs of different people within one group, from a data set that has one picture of each."""

    name: str
    people: int
    from_10: float  # share of pairs with that LR or more
    from_100: float
    withheld: float


@dataclass(frozen=True)
class QualityBand:
    """How often the LR misleads on pairs of pictures that hold about this much information."""

    information: float  # the pairs' median
    people: int
    real_camera_people: int
    look_alikes_from: tuple[Estimate, ...]  # share with an LR of at least each of MISLEADING_LRS
    same_person_to: tuple[Estimate, ...]  # share with an LR of at most one over each


@dataclass(frozen=True)
class ValidationSummary(Record):
    """One recogniser's results on one data set."""

    dataset: str
    split: str | None
    simulated: bool | None  # whether the probes came from a simulated camera; None where nobody said
    people: int
    recogniser: str
    fusion: str
    calibration: str | None
    caveat: str | None  # to show with the LR figures
    conditions: tuple[ConditionSummary, ...]  # ALL_PROBES comes first
    groups: tuple[GroupSummary, ...] = ()
    protocol: str = "installed"
    bands: tuple[QualityBand, ...] = ()
    strangers: tuple[StrangerRates, ...] = ()
    strangers_source: str = ""

    @property
    def is_whole(self) -> bool:
        """Whether it has all that a report draws from it."""
        counts = {len(rates) for band in self.bands for rates in (band.look_alikes_from, band.same_person_to)}
        return (
            bool(self.conditions)
            and counts <= {len(MISLEADING_LRS)}
            and all({"baseline", "fused"} <= part.systems.keys() <= set(SCORE_NAMES) for part in self.conditions)
            and all(system.is_whole for part in self.conditions for system in part.systems.values())
        )

    def condition_for(self, frontal_eye_distance_px: float) -> ConditionSummary:
        """The part whose probes are nearest in size to a case's."""
        parts = [part for part in self.conditions if part.name in ("far", "mid", "near") and part.eye_distance_px > 0]
        ratios = [frontal_eye_distance_px / part.eye_distance_px for part in parts]
        gaps = [max(ratio, 1 / ratio) for ratio in ratios]
        return parts[gaps.index(min(gaps))] if parts else self.conditions[0]


def builtin_validation(for_clips: bool = False, recogniser: str = BUILTIN) -> ValidationSummary:
    """A built-in recogniser's result on the test people of lfw-cctv, or on simulated clips of them."""
    return _read_validation(builtin_file(resolved(recogniser), "clips-validation" if for_clips else "validation"))


def builtin_file(recogniser: str, kind: str) -> Path:
    return RESOURCES / "recognition" / f"{recogniser}-{kind}.json"


@cache
def _read_validation(file: Path) -> ValidationSummary:
    return ValidationSummary.from_json(file.read_bytes(), file.name)
