"""What a comparison returns. Case files store it, so it needs no heavy library."""

from dataclasses import dataclass, field

from lineament.base.records import Record
from lineament.reconstruction.registry import METHODS, TITLES

# Raise it with any change to the code that moves a score: a calibration holds only for the version that made it.
SCORING_VERSION = 2
SYSTEMS = ("baseline", *METHODS)
SCORE_NAMES = (*SYSTEMS, "fused")
SCORE_TITLES = {"baseline": "2D baseline", **TITLES, "fused": "Fused", "capture": "Fused depth capture"}
INDICATIVE = "indicative: not validated on real CCTV"
FIRST_SCORING_FAULTS = (
    "It was made by Lineament 0.2.0 or earlier, whose scores are near chance on real CCTV, and whose ratios overstate "
    "the evidence against people who are not white and people who wear spectacles, a beard or a mask."
)
SAME_PERSON = "the probe shows the person in the mugshot"
LOOK_ALIKE = "the probe shows someone else who looks like the person in the mugshot"
DECIMALS = {"px": 1, "°": 0, "": 2, " frames": 0, " photographs": 0}  # by unit
VERBAL_SCALE = (  # each row holds up to this LR
    (2.0, "no support"),
    (10.0, "weak support"),
    (100.0, "moderate support"),
    (1e3, "moderately strong support"),
    (1e4, "strong support"),
    (1e6, "very strong support"),
    (float("inf"), "extremely strong support"),
)


@dataclass(frozen=True)
class Condition:
    """One measure of the images, beside the range that the calibration was validated on."""

    title: str  # "Probe: eye distance"
    unit: str  # one of DECIMALS
    value: float
    low: float | None  # None: no limit on this side
    high: float | None

    @property
    def met(self) -> bool:
        return (self.low is None or self.value >= self.low) and (self.high is None or self.value <= self.high)

    @property
    def value_text(self) -> str:
        return self._with_unit(self.value)

    @property
    def range_text(self) -> str:
        if self.low is None:
            return "any" if self.high is None else f"at most {self._with_unit(self.high)}"
        if self.high is None:
            return f"at least {self._with_unit(self.low)}"
        return f"{self._with_unit(self.low)} to {self._with_unit(self.high)}"

    def _with_unit(self, number: float) -> str:
        unit = self.unit.removesuffix("s") if number == 1 else self.unit
        return f"{number:z.{DECIMALS[self.unit]}f}{unit.replace('px', ' px')}"


@dataclass(frozen=True)
class ComparisonResult(Record):
    """The scores of one reference against one probe, and the likelihood ratio or why there is none."""

    scores: dict[str, float]  # one for each of SCORE_NAMES, and "capture" for a depth capture; higher is more alike
    log10_lr: float | None
    withheld: str | None  # why there is no LR, in whole sentences
    log10_lr_bounds: tuple[float, float] | None  # the least and most that the calibration data supports (ELUB)
    conditions: tuple[Condition, ...]
    caveat: str | None  # what an indicative ratio was not validated on: show it wherever the LR appears
    verbal_strength: str | None  # a sentence; only with a calibration on real data
    recogniser: str
    fusion: str
    calibration: str | None  # its name
    hashes: dict[str, str]  # SHA-256 of the weights and the calibration
    propositions: tuple[str, str] = (SAME_PERSON, LOOK_ALIKE)
    frames: tuple[int, ...] = ()  # of a recording, the numbers of those that were scored, the best first
    notes: tuple[str, ...] = ()  # on the recording and how it was read, in whole sentences
    error_rate: str | None = None  # a sentence: how often a ratio like this one misled, on pictures like these
    scoring_version: int = field(kw_only=True)

    @property
    def superseded(self) -> str | None:
        """Why it must not be relied on, if a later version scores differently."""
        if self.scoring_version >= SCORING_VERSION:
            return None
        return FIRST_SCORING_FAULTS if self.scoring_version == 1 else "It was made by an earlier version's scoring."

    @property
    def indicative(self) -> bool:
        return self.caveat is not None

    @property
    def lr_text(self) -> str:
        """The LR as it is shown, with its caveat."""
        if self.log10_lr is None:
            return "not given"
        caveat = "superseded" if self.superseded else self.caveat
        return format_lr(self.log10_lr) + (f" ({caveat})" if caveat else "")


def format_lr(log10_lr: float) -> str:
    """Two significant figures: "1,200", "3.4", "1/56"."""
    rounded = float(f"{10 ** abs(log10_lr):.2g}")
    text = f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"
    return f"1/{text}" if log10_lr < 0 and rounded > 1 else text


def verbal_strength(log10_lr: float) -> str:
    words = next(words for most, words in VERBAL_SCALE if 10 ** abs(log10_lr) <= most)
    if words == VERBAL_SCALE[0][1]:
        return "The score gives no support to either proposition over the other."
    favoured, other = (SAME_PERSON, LOOK_ALIKE) if log10_lr > 0 else (LOOK_ALIKE, SAME_PERSON)
    return f"The score gives {words} to the proposition that {favoured}, rather than that {other}."
