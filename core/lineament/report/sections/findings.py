"""The examiners' own comparison."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from reportlab.platypus import CondPageBreak, KeepTogether

from lineament.case.audit import Entry
from lineament.case.worksheet import (
    COMPONENTS,
    FOR_VIEWING,
    IMAGE_ADJUSTED,
    UNADJUSTED,
    Findings,
    Mark,
    Observation,
    disagreements,
)
from lineament.report.dossier import Dossier, square_crop
from lineament.report.layout import Heading, Picture, Story, beside, facts, table
from lineament.report.text import NOTE, STRONG_CELL, SUBHEADING, Text
from lineament.report.wording import when

FITNESS = {"fit": "Fit for comparison", "limited": "Of limited use for comparison", "unfit": "Unfit for comparison"}
MARKS_IN_A_ROW = 6
UNADJUSTED_IN_FORMAT_1 = "brightness +0, contrast +0, colour"
History = list[tuple[Entry, Findings]]  # of one worksheet


def findings(dossier: Dossier) -> Story:
    if not dossier.findings:
        return [Text("No examiner recorded any findings. This report gives no opinion.")]
    story: Story = [
        Text(
            "The examiner judges whether the probe is fit for comparison, compares the faces feature by feature, and "
            "then weighs the findings. The conclusion is an expert's judgement on the scale at the end of this "
            "section; it is not computed from the automatic scores."
        )
    ]
    histories: dict[tuple[str, str, str], History] = {}
    for entry, found in dossier.case.findings_history():
        histories.setdefault((found.reference, found.probe, found.role), []).append((entry, found))
    adjustments: dict[str, list[Entry]] = {}
    for entry in dossier.case.entries:
        if entry.action == IMAGE_ADJUSTED:
            adjustments.setdefault(entry.subject, []).append(entry)
    for found in sorted(dossier.findings, key=lambda f: (len(f.reference), f.reference, len(f.probe), f.probe, f.role)):
        story += _worksheet(dossier, found, histories[found.reference, found.probe, found.role], adjustments)
    for scale in dict.fromkeys(found.scale for found in dossier.findings):
        rows = [(f"{grade.level:+d}".replace("+0", "0"), grade.name, grade.meaning) for grade in scale]
        grades = table(("Level", "Name", "Meaning"), rows, (1, 5, 8))
        story.append(KeepTogether([Text("The scale of conclusions", SUBHEADING), grades]))
    return story


def _worksheet(dossier: Dossier, found: Findings, history: History, adjustments: dict[str, list[Entry]]) -> Story:
    who = "the examiner" if found.role == "examiner" else "the second examiner"
    first = dossier.case.findings(found.reference, found.probe) if found.role == "verifier" else None
    conclusion = Text(found.conclusion.name, STRONG_CELL) if found.conclusion else "None recorded"
    story: Story = [
        CondPageBreak(150),
        Heading(f"{found.reference} with {found.probe}: {who}", SUBHEADING, level=1),
        facts(
            [
                ("Examined by", found.examiner or (dossier.details.examiner if found.role == "examiner" else "")),
                ("The probe", FITNESS[found.fitness] if found.fitness else "Fitness not recorded"),
                ("Analysis", found.analysis),
                ("Adjustments", _adjustments(dossier, found, history, adjustments)),
                ("Conclusion", conclusion),
                ("Reasons", found.reasons),
                ("Order of work", " ".join(_order_of_work(dossier, found, history))),
                ("Disagreements", ("\n".join(disagreements(first, found)) or "None") if first else ""),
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
    return story + [beside(row, [80] * len(row)) for row in rows_of_pictures]


def _adjustments(dossier: Dossier, found: Findings, history: History, adjustments: dict[str, list[Entry]]) -> str:
    """How each image was set whenever something was entered in the worksheet."""
    lines = []
    exhibits = dossier.case.exhibits(with_withdrawn=True)
    for label in (e.label for main in (found.probe, found.reference) for e in exhibits if e.main == main):
        changes = adjustments.get(label, [])
        states = [UNADJUSTED, *(change.summary.removeprefix(FOR_VIEWING) for change in changes)]
        used = (states[bisect(changes, entry.number, key=lambda change: change.number)] for entry, _ in history)
        in_turn = [state for state, _ in groupby(state.replace(UNADJUSTED_IN_FORMAT_1, UNADJUSTED) for state in used)]
        if in_turn != [UNADJUSTED]:
            lines.append(f"{label}: {'; then '.join(in_turn)}.")
    if not lines:
        return "None was in effect when a finding was entered."
    return "\n".join([*lines, "They were for viewing only, and changed neither the evidence nor the scores."])


def _marked(dossier: Dossier, component: str, mark: Mark) -> Picture:
    left, top, right, bottom = mark.box_px
    pixels = dossier.case.photograph(mark.exhibit).pixels
    half_px = min(max(abs(right - left), abs(bottom - top)), max(pixels.shape)) / 2
    crop = square_crop(pixels, ((left + right) / 2, (top + bottom) / 2), half_px)
    return Picture(crop, (74, 74), f"{mark.exhibit}: {component}")


def _order_of_work(dossier: Dossier, found: Findings, history: History) -> Iterator[str]:
    """Whether a score could have swayed the conclusion, by the order of the log."""
    case, pair = dossier.case, (found.reference, found.probe)
    changes = [(e, f) for index, (e, f) in enumerate(history) if index == 0 or f.level != history[index - 1][1].level]
    reached = [(entry, f.conclusion) for entry, f in changes if f.conclusion]
    if not (found.conclusion and reached):
        return
    *earlier, (concluded, _) = reached
    yield f"Conclusion recorded {when(concluded.time)}."
    views = [case.scores_seen(c.label) for c in dossier.comparisons if (c.reference, c.probe) == pair]
    if seen := min(filter(None, views), key=lambda entry: entry.number, default=None):
        order = "after" if seen.number > concluded.number else "before"
        yield f"This pair's scores were first shown {order} that, {when(seen.time)}."
    elif views:
        yield "This pair's scores had not been shown."
    for label in pair:
        if max(case.face_entries(label), default=0) > concluded.number:
            yield f"The face chosen in {label}, or its landmarks, changed after the conclusion."
    for entry, grade in earlier:
        yield f"An earlier conclusion, of {when(entry.time)}, was: {grade.name.lower()}."
