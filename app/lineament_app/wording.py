"""How figures are put into words, in the window and on the command line."""

from datetime import datetime

from lineament.face.face import Face
from lineament.recognition.recognisers import title_of
from lineament.recognition.result import SCORE_TITLES, ComparisonResult, format_lr
from lineament.recognition.summary import ValidationSummary
from lineament.report.wording import eye_distance, meaning_of


def local_time(iso_time: str, seconds: bool = False) -> str:
    return datetime.fromisoformat(iso_time).astimezone().strftime("%Y-%m-%d %H:%M:%S" if seconds else "%Y-%m-%d %H:%M")


def quality_of(face: Face) -> dict[str, str]:
    quality = face.quality
    return {
        "Eye distance": eye_distance(face),
        "Turn": _angle(face.pose.yaw_deg, "right", "left"),
        "Tilt": _angle(face.pose.pitch_deg, "down", "up"),
        "Blur, 0 to 1": f"{quality.blur:.2f}",
        "Brightness": f"{quality.brightness:.0%}",
        "Clipped": f"{quality.clipped_fraction:.0%}",
    }


def provenance(summary: ValidationSummary) -> str:
    cameras = {True: "simulated cameras, not real CCTV", False: "real cameras", None: "cameras not stated"}
    split = f" ({summary.split})" if summary.split else ""
    return f"{summary.dataset}{split}: {summary.people} people, {cameras[summary.simulated]}"


def result_text(result: ComparisonResult) -> str:
    lines = [f"{SCORE_TITLES[name]:<36}{result.scores[name]:.3f}" for name in result.scores]
    lines += ["", f"Likelihood ratio: {result.lr_text}", meaning_of(result)]
    if result.log10_lr is not None and result.log10_lr_bounds:
        lines.append("The calibration supports ratios from {} to {}.".format(*map(format_lr, result.log10_lr_bounds)))
    system = f"Recogniser: {result.recogniser} ({title_of(result.recogniser)})."
    frames = f"Frames scored, the best first: {', '.join(map(str, result.frames))}." if result.frames else None
    return "\n".join(
        [*lines, *filter(None, [result.verbal_strength, result.error_rate, frames]), *result.notes, system]
    )


def _angle(degrees: float, positive: str, negative: str) -> str:
    return f"{abs(degrees):.0f}° {positive if degrees > 0 else negative}" if round(degrees) else "0°"
