"""Puts into words how the examiners worked: in what order, how blind, and whether they agreed."""

from collections.abc import Iterator
from itertools import groupby

from lineament.case.worksheet import COMPONENTS, Findings, Observation, Shown
from lineament.casework.history import History, Meeting, Review, Version
from lineament.report.wording import listed, when

ANALYSIS_ORDER = {  # by whether the reference had been shown
    False: "The probe was analysed before the reference was shown.",
    True: "The reference had been shown before the probe was analysed.",
    None: "Whether the reference was shown before the probe was analysed was not recorded.",
}
ANALYSIS_CHANGED = "The analysis was changed after the reference was shown."
ALL_BLIND = "Every finding was entered blind: no score for this pair, and no other examiner's work, had been shown."
NONE_BLIND = "No finding is known to have been entered blind"
PARTLY_BLIND = "The findings were blind up to"
REACHED_BLIND = "Reached blind to the scores."
REACHED_BLIND_THEN_CHANGED = "Reached blind to the scores; the worksheet was changed afterwards (section 5)."
NOT_REACHED_BLIND = "Not reached blind"
TYPED_POINTS = ("Analysis", "Reasons", "Resolution")


def order_of_work(history: History) -> Iterator[str]:
    """Sentences on what came first, and on each conclusion."""
    if analysed := history.analysed:
        yield ANALYSIS_ORDER[analysed.shown.reference]
        if not analysed.shown.reference and history.analysis_changed_after_reference:
            yield ANALYSIS_CHANGED
    if concluded := history.concluded:
        yield f"Conclusion recorded {when(concluded.entry.time)}."
    for version in history.conclusions:
        if version != concluded:
            yield f"An earlier conclusion, of {when(version.entry.time)}, was: {grade_of(version.findings)}."


def blinding(history: History) -> str:
    if not history.later:
        return ALL_BLIND
    if not (blind := history.blind):
        return f"{NONE_BLIND}: {exposure(history.later[0].shown)} before the first."
    return (
        f"{PARTLY_BLIND} {when(blind.entry.time)}, and the conclusion then was: {grade_of(blind.findings)}. They were "
        f"changed after {exposure(history.later[0].shown)}. Each change is listed below, with what stood before it."
    )


def blinding_of_conclusion(history: History) -> str:
    """For page one, of a worksheet that has a conclusion."""
    assert history.concluded
    if history.concluded.shown.is_blind:
        return REACHED_BLIND_THEN_CHANGED if history.later else REACHED_BLIND
    blind = history.blind.findings if history.blind else None
    earlier = f" The blind conclusion was: {grade_of(blind)}." if blind and blind.conclusion else ""
    return f"{NOT_REACHED_BLIND}: {exposure(history.concluded.shown)}.{earlier}"


def exposure(shown: Shown) -> str:
    causes = {
        f"the scores of {listed(shown.scores)} had been shown": shown.scores,
        "the other examiner's conclusion or worksheet had been shown": shown.other_worksheet,
        "the window had been handed back to the first examiner": shown.interrupted,
    }
    return " and ".join(cause for cause, applies in causes.items() if applies)


def later_changes(history: History) -> list[tuple[Version, str]]:
    """Each change since the blind version. Text is saved as it is typed, so a run of edits to it is one change."""
    if not history.blind:
        return []
    steps = list(zip((history.blind, *history.later), history.later, strict=False))

    def kind(step: tuple[Version, Version]) -> object:
        points = tuple(_differences(step[0].findings, step[1].findings))
        is_typing = all(point in TYPED_POINTS or point.endswith(", note") for point in points)
        return (points, step[1].shown) if is_typing else step[1].entry.number

    changes = []
    for _, run in groupby(steps, kind):
        befores, afters = zip(*run, strict=True)
        differences = _differences(befores[0].findings, afters[-1].findings).items()
        lines = [f"{point}: from {_quoted(old)} to {_quoted(new)}." for point, (old, new) in differences]
        changes.append((afters[-1], "\n".join(lines) or "Edited, and put back as it was."))
    return changes


def second_opinion(review: Review, verifier: History | None) -> str:
    """Completes "Second examiner: "."""
    now, dispute = review.now, review.dispute
    if now is None:
        meeting = dispute or review.first
        if meeting is None:
            return "no conclusion recorded"
        return f"{'disagreed' if dispute else 'agreed'} ({grade_of(meeting.verifier)}), and now has no conclusion"
    if not now.agrees:
        return f"disagrees ({grade_of(now.verifier)})"
    if dispute:
        return f"disagreed ({both_conclusions(dispute)}); the conclusions were the same only after a change"
    is_blind = verifier and verifier.concluded and verifier.concluded.shown.is_blind
    return "agrees" if is_blind else "agrees, but is not known to have been blind"


def both_conclusions(meeting: Meeting) -> str:
    return f"first examiner: {grade_of(meeting.examiner)}; second: {grade_of(meeting.verifier)}"


def grade_of(findings: Findings) -> str:
    return findings.conclusion.name.lower() if findings.conclusion else "none"


def _differences(before: Findings, after: Findings) -> dict[str, tuple[str, str]]:
    old, new = _answers(before), _answers(after)
    return {point: (old[point], new[point]) for point in old if old[point] != new[point]}


def _answers(findings: Findings) -> dict[str, str]:
    answers = {"Examiner": findings.examiner, "The probe": findings.fitness or "", "Analysis": findings.analysis}
    for name in COMPONENTS:
        seen = findings.observations.get(name, Observation())
        marks = "; ".join("{} at {:.0f}, {:.0f}".format(mark.exhibit, *mark.box_px[:2]) for mark in seen.marks)
        answers |= {name: seen.outcome or "", f"{name}, note": seen.note, f"{name}, marks": marks}
    conclusion = grade_of(findings) if findings.conclusion else ""
    return answers | {"Conclusion": conclusion, "Reasons": findings.reasons, "Resolution": findings.resolution}


def _quoted(answer: str) -> str:
    return f"“{answer}”" if answer else "nothing"
