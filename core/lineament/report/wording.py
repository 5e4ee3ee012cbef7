"""Sentences and figures that more than one section uses."""

from collections.abc import Iterable
from itertools import groupby

from lineament.case.contents import Comparison
from lineament.face.face import Face
from lineament.recognition.result import ComparisonResult, format_lr

NO_OPINION = "Automatic result: no examiner's opinion"
SET_ASIDE = "An exhibit that this rests on was withdrawn. It is kept for the record only."
USUAL_QUESTION = (
    "Is the person in the questioned image (the probe) the person in the reference photograph (the mugshot), "
    "or someone else?"
)


def meaning_of(result: ComparisonResult) -> str:
    """The likelihood ratio in a sentence, or why there is none."""
    if result.log10_lr is None:
        return result.withheld or ""
    favoured, other = result.propositions if result.log10_lr > 0 else result.propositions[::-1]
    times = format_lr(abs(result.log10_lr))
    if times == "1":
        return f"The score is about as probable if {favoured} as if {other}."
    at_bound = any(abs(result.log10_lr - bound) < 0.005 for bound in result.log10_lr_bounds or ())
    limit = " The ratio is capped at what the data can support." if at_bound else ""
    return f"The score is about {times} times more probable if {favoured} than if {other}.{limit}"


def short_lr(result: ComparisonResult) -> str:
    if result.log10_lr is None:
        return "not given"
    if result.superseded:
        return f"{format_lr(result.log10_lr)} (superseded)"
    return format_lr(result.log10_lr) + (" (indicative)" if result.indicative else "")


def eye_distance(face: Face) -> str:
    """As if the face were turned to the camera. Every page gives this one value."""
    return f"{face.quality.frontal_eye_distance_px:.1f} px"


def pair_of(comparison: Comparison) -> str:
    return f"{comparison.reference} with {comparison.probe}"


def probe_caption(comparison: Comparison) -> str:
    frames = len(comparison.probe_face_entries)
    return f"Probe {comparison.probe}" if frames == 1 else f"{comparison.probe}, 1 of {frames} frames"


def percent(share: float, of_pairs: int | None = None) -> str:
    """Never a bare zero where the number of pairs is known: a test of few pairs cannot show a rare error."""
    if of_pairs and share * of_pairs < 0.5:
        return f"none of {of_pairs:,}"
    if 0 < share < 1e-4:
        return "under 0.01%"
    return f"{share:.2%}" if 0 < share < 0.001 else f"{share:.1%}"


def when(time: str) -> str:
    return f"{time[:19].replace('T', ' ')} UTC"


def listed(labels: Iterable[str]) -> str:
    """With runs shortened: "C1 to C4, C7"."""
    runs = [[label for _, label in run] for _, run in groupby(enumerate(labels), lambda at: int(at[1][1:]) - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def shortened(text: str, letters: int, section: int = 2) -> str:
    text = " ".join(text.split())
    return text if len(text) <= letters else f"{text[:letters].rstrip()}… (in full in section {section})"


def data_origin(simulated: bool | None) -> str:
    unknown = "cameras that were not stated to be real"
    return unknown if simulated is None else "simulated cameras, not real CCTV" if simulated else "real cameras"
