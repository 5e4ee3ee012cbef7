"""The examiners' own comparison."""

from collections.abc import Iterator
from dataclasses import replace

from reportlab.platypus import CondPageBreak, KeepTogether

from lineament.base.text import capitalised
from lineament.case.worksheet import COMPONENTS, UNADJUSTED, Findings, Mark, Observation, disagreements
from lineament.casework.history import History, Meeting, adjustments_during, review_of
from lineament.report import conduct
from lineament.report.dossier import Dossier, square_crop
from lineament.report.layout import Heading, Picture, Story, beside, facts, table
from lineament.report.text import NOTE, STRONG_CELL, SUBHEADING, Text
from lineament.report.wording import SET_ASIDE, when

FITNESS = {"fit": "Fit for comparison", "limited": "Of limited use for comparison", "unfit": "Unfit for comparison"}
MARKS_IN_A_ROW = 6


def findings(dossier: Dossier) -> Story:
    if not dossier.findings:
        return [Text("No examiner recorded any findings. This report gives no opinion.")]
    story: Story = [
        Text(
            "The examiner judges whether the probe is fit for comparison, compares the faces feature by feature, and "
            "then weighs the findings. The conclusion is an expert's judgement on the scale at the end of this "
            "section; it is not computed from the automatic scores. What is said here of blinding comes from the log "
            "of what Lineament showed. It cannot tell what anyone learned in some other way."
        )
    ]
    for found in sorted(dossier.findings, key=lambda f: (len(f.reference), f.reference, len(f.probe), f.probe, f.role)):
        story += _worksheet(dossier, found)
        if found.role == "verifier":
            story += _verification(dossier, found)
    for scale in dict.fromkeys(found.scale for found in dossier.findings):
        rows = [(f"{grade.level:+d}".replace("+0", "0"), grade.name, grade.meaning) for grade in scale]
        grades = table(("Level", "Name", "Meaning"), rows, (1, 5, 8))
        story.append(KeepTogether([Text("The scale of conclusions", SUBHEADING), grades]))
    return story


def _worksheet(dossier: Dossier, found: Findings) -> Story:
    who, history = "the examiner" if found.role == "examiner" else "the second examiner", dossier.history(found)
    conclusion = Text(found.conclusion.name, STRONG_CELL) if found.conclusion else "None recorded"
    story: Story = [
        CondPageBreak(150),
        Heading(f"{found.reference} with {found.probe}: {who}", SUBHEADING, level=1),
        facts(
            [
                ("Set aside", SET_ASIDE if dossier.is_withdrawn(found) else ""),
                ("Examined by", found.examiner or (dossier.details.examiner if found.role == "examiner" else "")),
                ("The probe", FITNESS[found.fitness] if found.fitness else "Fitness not recorded"),
                ("Analysis", found.analysis),
                ("Adjustments", _adjustments(dossier, found, history)),
                ("Conclusion", conclusion),
                ("Reasons", found.reasons),
                ("Order of work", " ".join([*conduct.order_of_work(history), *_changed_faces(dossier, history)])),
                ("Blinding", conduct.blinding(history)),
            ]
        ),
    ]
    observations = {name: Observation() for name in COMPONENTS} | found.observations
    made = {name: seen for name, seen in observations.items() if seen != Observation()}
    if made:
        rows = [(name, (seen.outcome or "not stated").capitalize(), seen.note) for name, seen in made.items()]
        story.append(table(("Component", "Finding", "Notes"), rows, (1.7, 1, 4.8)))
    if omitted := [name.lower() for name in observations if name not in made]:
        story.append(Text(f"Not examined: {', '.join(omitted)}." if made else "No component was examined.", NOTE))
    pictures = [_marked(dossier, name, mark) for name, seen in made.items() for mark in seen.marks]
    rows_of_pictures = (pictures[start : start + MARKS_IN_A_ROW] for start in range(0, len(pictures), MARKS_IN_A_ROW))
    if pictures:
        story.append(
            Text("Regions that the examiner marked, enlarged and without adjustments", replace(NOTE, after=3, room=110))
        )
    return [*story, *(beside(row, [80] * len(row)) for row in rows_of_pictures), *_changes(history)]


def _changes(history: History) -> Story:
    rows = [
        (when(version.entry.time), change, capitalised(conduct.exposure(version.shown)))
        for version, change in conduct.later_changes(history)
    ]
    title = Text("Changes since the blind version", replace(STRONG_CELL, before=4, after=3, room=70))
    return [title, table(("When", "Change", "By then"), rows, (1.75, 4, 2.2))] if rows else []


def _verification(dossier: Dossier, second: Findings) -> Story:
    pair = second.reference, second.probe
    first, review = dossier.case.worksheets.latest(*pair), review_of(dossier.case, pair)
    if first is None:
        return []
    rows = []
    if met := review.first:
        rows.append(("First conclusions", f"{capitalised(conduct.both_conclusions(met))} ({when(met.entry.time)})."))
        if (met.examiner, met.verifier) != (first, second):
            rows.append(("Differences then", "\n".join(disagreements(met.examiner, met.verifier)) or "None"))
    if dispute := review.dispute:
        if dispute != review.first:
            rows.append(("Disagreement", f"{when(dispute.entry.time)}, {conduct.both_conclusions(dispute)}."))
        rows.append(("Outcome", " ".join(_outcome(review.state, dispute, first, second))))
    rows.append(("Differences now", "\n".join(disagreements(first, second)) or "None"))
    return [CondPageBreak(110), Heading(f"{pair[0]} with {pair[1]}: verification", SUBHEADING, level=1), facts(rows)]


def _outcome(state: str, dispute: Meeting, first: Findings, second: Findings) -> Iterator[str]:
    yield "The conclusions are now the same." if state == "resolved" else "The disagreement is not resolved."
    for who, then, now in ("first", dispute.examiner, first), ("second", dispute.verifier, second):
        if then.level != now.level:
            yield f"The {who} examiner changed their conclusion to: {conduct.grade_of(now)}."
        if now.resolution:
            yield f"The {who} examiner's account: “{now.resolution}”"
    if not (first.resolution or second.resolution):
        yield "Neither examiner recorded an account of it."


def _adjustments(dossier: Dossier, found: Findings, history: History) -> str:
    """How each image was set whenever something was entered in the worksheet."""
    lines = []
    exhibits = dossier.case.exhibits.all(with_withdrawn=True)
    for label in (each.label for main in (found.probe, found.reference) for each in exhibits if each.main == main):
        if (in_turn := adjustments_during(dossier.case, history, label)) != [UNADJUSTED]:
            lines.append(f"{label}: {'; then '.join(in_turn)}.")
    if not lines:
        return "None was in effect when a finding was entered."
    return "\n".join([*lines, "They were for viewing only, and changed neither the evidence nor the scores."])


def _marked(dossier: Dossier, component: str, mark: Mark) -> Picture:
    left, top, right, bottom = mark.box_px
    pixels = dossier.case.exhibits.photograph(mark.exhibit).pixels
    half_px = min(max(abs(right - left), abs(bottom - top)), max(pixels.shape)) / 2
    crop = square_crop(pixels, ((left + right) / 2, (top + bottom) / 2), half_px)
    return Picture(crop, (74, 74), f"{mark.exhibit}: {component}")


def _changed_faces(dossier: Dossier, history: History) -> Iterator[str]:
    if concluded := history.concluded:
        for label in concluded.findings.reference, concluded.findings.probe:
            if max(dossier.case.faces.entries(label), default=0) > concluded.entry.number:
                yield f"The face chosen in {label}, or its landmarks, changed after the conclusion."
