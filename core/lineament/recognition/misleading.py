"""Words the one error rate that goes with a likelihood ratio."""

from lineament.recognition.summary import MISLEADING_LRS, ValidationSummary


def error_rate_sentence(validation: ValidationSummary | None, information: float, log10_lr: float | None) -> str | None:
    """How often a ratio of this size pointed the wrong way in tests on pictures of this quality.

    Different people are look-alikes, as the ratio assumes. A rate among random strangers would be far lower.
    """
    if log10_lr is None or not (validation and validation.bands):
        return None
    band = min(validation.bands, key=lambda band: abs(band.information - information))
    step = max(place for place, ratio in enumerate(MISLEADING_LRS) if ratio <= 10 ** abs(log10_lr) + 1e-9)
    if log10_lr >= 0:
        rate, pairs, size = band.look_alikes_from[step], "pairs of look-alikes", f"of {MISLEADING_LRS[step]} or more"
    else:
        rate, pairs, size = band.same_person_to[step], "pairs of one person", f"of 1/{MISLEADING_LRS[step]} or less"
    if step == 0:
        size = "above 1" if log10_lr >= 0 else "below 1"
    real = {0: "none", band.people: "all"}.get(band.real_camera_people, str(band.real_camera_people))
    return (
        f"In tests on pictures of about this quality, {_percent(rate.value)} of {pairs} wrongly got a ratio {size} "
        f"(95% interval {_percent(rate.low)} to {_percent(rate.high)}; {band.people:,} people, {real} of them on real "
        "CCTV)."
    )


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.995 else "100%"
