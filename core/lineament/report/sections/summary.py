"""Page one: the question, the examiner's conclusion, the automatic result and the main limits."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from PIL import Image
from reportlab.platypus import HRFlowable, KeepInFrame, Spacer

from lineament.base.laboratory import Laboratory
from lineament.base.text import capitalised, counted
from lineament.case.contents import Comparison
from lineament.case.worksheet import Findings
from lineament.casework.history import history_of, review_of
from lineament.evidence.images import read_photograph
from lineament.recognition.result import format_lr
from lineament.report import conduct, wording
from lineament.report.dossier import Dossier
from lineament.report.fonts import BOLD
from lineament.report.layout import WIDTH, Heading, Picture, Story, beside, bullets, panel, table
from lineament.report.pages import text_height
from lineament.report.text import AMBER, AMBER_TINT, BODY, GREY, LABEL, NAVY, RIGHT, SUBHEADING, TITLE, Style, Text
from lineament.report.wording import shortened
from lineament.rgbd.capture import SIMULATED_NOTICE

VERDICT = Style(12.5, BOLD, NAVY, after=2)
CAVEAT = Style(9.2, BOLD, AMBER, after=2)
PLAIN = replace(BODY, after=2)
MOST_ROWS = 4  # that page one lists one by one
MOST_IN_OVERVIEW = 21
SMALL_FACE_PX = 40


def page_one(dossier: Dossier) -> Story:
    details = dossier.details
    particulars = {
        "Case": details.case_number or dossier.case.path.stem,
        "Examiner": details.examiner or "Not stated",
        "Requested by": details.requested_by or "Not stated",
        "Date of report": dossier.date[:10],
    }
    strip = [[Text(label, LABEL), Text(shortened(value, 60), Style(8.8, BOLD))] for label, value in particulars.items()]
    story = [
        *_letterhead(dossier.laboratory),
        Heading("Facial comparison report" if dossier.opinions else wording.NO_OPINION, TITLE),
        *([Text(shortened(details.title, 160), Style(10.5, colour=GREY, after=6))] if details.title else []),
        beside([part for cell in strip for part in (cell, "")][:-1], (115, 10, 140, 10, 135, 10, 60), after=2),
        *_simulations(dossier),
        Heading("1  Summary", Style(13.5, BOLD, NAVY, before=10)),
        *_question(dossier),
        Text("The examiner's conclusion", SUBHEADING),
        *_conclusions(dossier),
        Text("The automatic result", SUBHEADING),
        *_automatic_result(dossier),
        Text("Main limits", SUBHEADING),
        *bullets(list(_limits(dossier)), Style(8.6)),
    ]
    return [KeepInFrame(WIDTH, text_height(dossier.laboratory.paper) - 1, story, mode="shrink", fakeWidth=False)]


def _letterhead(laboratory: Laboratory) -> Story:
    if not (laboratory.name or laboratory.address or laboratory.logo):
        return []
    logo: Story = []
    if laboratory.logo:
        image = Image.fromarray(read_photograph(Path(laboratory.logo)).pixels)
        image.thumbnail((900, 900))
        logo = [Picture(image, (110, 38), framed=False)]
    logo_width = logo[0].width + 10 if logo else 0.1
    cells = [logo or "", Text(laboratory.name, Style(11.5, BOLD, NAVY)), Text(laboratory.address, LABEL.aligned(RIGHT))]
    rule = HRFlowable(WIDTH, 1.2, "butt", NAVY, spaceAfter=12)
    return [beside(cells, (logo_width, WIDTH - 170 - logo_width, 170), "MIDDLE"), rule]


def _simulations(dossier: Dossier) -> Story:
    simulated = [label for label, capture in dossier.captures.items() if capture.simulated]
    notice = Text(f"{wording.listed(simulated)}. {SIMULATED_NOTICE}", CAVEAT)
    return [Spacer(0, 6), panel([notice], AMBER, AMBER_TINT)] if simulated else []


def _question(dossier: Dossier) -> Story:
    story: Story = [Text("The question", SUBHEADING)]
    story.append(Text(shortened(dossier.details.question or wording.USUAL_QUESTION, 420)))
    faces = {(c.reference_face_entries[0], c.probe_face_entries[0]) for c in dossier.live}
    if len(faces) != 1:
        return story
    comparison, [(reference, probe)] = dossier.live[0], faces
    pictures = [
        Picture(dossier.face_crop(reference), (82, 82), f"Reference {comparison.reference}"),
        Picture(dossier.face_crop(probe), (82, 82), wording.probe_caption(comparison)),
    ]
    return [story[0], beside([story[1], "", *pictures], (WIDTH - 184, 14, 88, 82), after=0)]


def _conclusions(dossier: Dossier) -> Story:
    opinions = dossier.opinions
    if not opinions:
        withdrawn = any(found.conclusion and dossier.is_withdrawn(found) for found in dossier.findings)
        lack = "stands: its exhibit was withdrawn (section 5)" if withdrawn else "is recorded"
        return [Text(f"No examiner's conclusion {lack}. This report gives only what the software computed.")]
    if len(opinions) == 1 and (grade := opinions[0].conclusion):
        [found] = opinions
        blinding, review = _blinding(dossier, found), _review(dossier, found)
        lines = [
            Text(grade.name, VERDICT),
            Text(grade.meaning, PLAIN),
            Text(blinding, PLAIN if blinding == conduct.REACHED_BLIND else CAVEAT),
            Text(f"Second examiner: {review}.", CAVEAT if review.startswith("disagree") else PLAIN),
            Text(f"This concerns {_pair(found)}. The findings and the scale of conclusions are in section 5.", LABEL),
        ]
        return [panel(lines)]
    unblind = [_pair(found) for found in opinions if _blinding(dossier, found) != conduct.REACHED_BLIND]
    caution = f"Not reached blind, or changed afterwards: {', '.join(unblind)} (section 5)."
    blinding_note = Text(caution, CAVEAT) if unblind else Text("Each was reached blind to its scores.", PLAIN)
    if len(opinions) <= MOST_ROWS:
        rows = [(_pair(found), _grade(found), _review(dossier, found)) for found in opinions]
        return [table(("Pair", "Conclusion (scale in section 5)", "Second examiner"), rows, (1, 2.4, 3)), blinding_note]
    by_grade = groupby(sorted(opinions, key=lambda found: -(found.level or 0)), _grade)
    groups = [(name, ", ".join(f"{f.reference}/{f.probe}" for f in group)) for name, group in by_grade]
    disputed = [_pair(found) for found in opinions if _review(dossier, found).startswith("disagree")]
    dissent = [Text(f"The second examiner disagrees, or did, on {', '.join(disputed)}.", CAVEAT)] if disputed else []
    return [table(("Conclusion (scale in section 5)", "Reference/probe"), groups, (2, 3)), blinding_note, *dissent]


def _pair(found: Findings) -> str:
    return f"{found.reference} with {found.probe}"


def _grade(found: Findings) -> str:
    return found.conclusion.name if found.conclusion else ""


def _blinding(dossier: Dossier, found: Findings) -> str:
    return conduct.blinding_of_conclusion(dossier.history(found))


def _review(dossier: Dossier, found: Findings) -> str:
    pair = found.reference, found.probe
    return conduct.second_opinion(review_of(dossier.case, pair), history_of(dossier.case, pair, "verifier"))


def _automatic_result(dossier: Dossier) -> Story:
    if not dossier.comparisons:
        return [Text("No automatic comparison was run.")]
    story = _standing_results(dossier.standing) if dossier.standing else []
    if old := dossier.superseded:
        labels = wording.listed(comparison.label for comparison in old)
        story.append(Text(f"Superseded, and not to be relied on: {labels}. {old[0].result.superseded}", CAVEAT))
    if dossier.set_aside:
        labels = wording.listed(comparison.label for comparison in dossier.set_aside)
        story.append(Text(f"Set aside, since an exhibit was withdrawn: {labels} (section 7).", PLAIN))
    return story


def _standing_results(comparisons: list[Comparison]) -> Story:
    results = [comparison.result for comparison in comparisons]
    given = [result.log10_lr for result in results if result.log10_lr is not None]
    cautions = {result.caveat for result in results if result.caveat and result.log10_lr is not None}
    caveats = [Text(capitalised(caveat), CAVEAT) for caveat in sorted(cautions)]
    if len(results) == 1:
        verdict = f"Likelihood ratio: {format_lr(given[0])}" if given else "No likelihood ratio is given"
        words = [Text(text, PLAIN) for text in (wording.meaning_of(results[0]), results[0].verbal_strength) if text]
        return [panel([Text(verdict, VERDICT), *caveats, *words])]
    same, other = results[0].propositions
    direction = f"A likelihood ratio above 1 supports the proposition that {same}; below 1, that {other}."
    if len(results) <= MOST_ROWS:
        rows = [(c.label, wording.pair_of(c), wording.short_lr(c.result)) for c in comparisons]
        return [table(("Comparison", "Pair", "Likelihood ratio"), rows, (1, 1.4, 4)), *caveats, Text(direction, PLAIN)]
    span = f", with likelihood ratios from {format_lr(min(given))} to {format_lr(max(given))}" if given else ""
    above, below = sum(value > 0 for value in given), sum(value < 0 for value in given)
    tally = f"Above 1: {above}. Below 1: {below}. Equal to 1, or not given: {len(results) - above - below}."
    words = [Text(f"{tally} Section 7 lists every one.", PLAIN), Text(direction, PLAIN)]
    overview = _overview(comparisons) if len(results) <= MOST_IN_OVERVIEW else []
    return [panel([Text(f"{len(results)} comparisons{span}", VERDICT), *caveats, *words]), *overview]


def _overview(comparisons: list[Comparison]) -> Story:
    rows = [
        (c.label, wording.pair_of(c), "none" if c.result.log10_lr is None else format_lr(c.result.log10_lr))
        for c in comparisons
    ]
    each = -(-len(rows) // 3)
    parts = [rows[start : start + each] for start in range(0, len(rows), each)]
    tables = [table(("", "Pair", "Ratio"), part, (1, 2.4, 1.5), text_columns=2, width=150) for part in parts]
    return [beside(tables, (165, 165, 150)[: len(tables)], after=0)]


def _limits(dossier: Dossier) -> Iterator[str]:
    case, comparisons = dossier.case, dossier.live
    yield (
        "Nothing here says how probable it is that the images show one person. That depends on all the other "
        "evidence, and is for the court."
    )
    if any(made.result.indicative and made.result.log10_lr is not None for made in dossier.standing):
        yield (
            "The likelihood ratio has not been validated on this laboratory's own cameras. Its true strength for these "
            "images may be much lower."
        )
    yield from _error_rates(dossier)
    if len(dossier.comparisons) > 1:
        yield (
            f"{len(dossier.comparisons)} comparisons were run. The more that are run, the more likely it is that one "
            "scores high by chance. Their likelihood ratios must not be multiplied."
        )
    for fitness, words in ("unfit", "unfit"), ("limited", "of limited use"):
        live = (found for found in dossier.findings if not dossier.is_withdrawn(found))
        if judged := dict.fromkeys(found.probe for found in live if found.fitness == fitness):
            yield f"An examiner judged {wording.listed(judged)} {words} for comparison (section 5)."
    probe_faces = [case.faces.at(comparison.probe_face_entries[0]).face for comparison in comparisons]
    smallest = min(probe_faces, key=lambda face: face.quality.frontal_eye_distance_px, default=None)
    if smallest and smallest.quality.frontal_eye_distance_px < SMALL_FACE_PX:
        which = "The probe" if len({c.probe for c in comparisons}) == 1 else "The smallest probe"
        size = wording.eye_distance(smallest)
        yield f"{which} has only {size} between the eyes, too few to show fine detail (section 4)."
    if any(len(comparison.probe_face_entries) > 1 for comparison in comparisons):
        yield "Several frames were scored together, on the assumption that they show one person (section 3)."
    used = {entry for c in comparisons for entry in (*c.reference_face_entries, *c.probe_face_entries)}
    if moved := sorted({case.log.entry(entry).subject for entry in used if case.faces.at(entry).face.moved_landmarks}):
        yield f"The examiner placed landmarks by hand in {', '.join(moved)}, which the validation did not test."
    if withdrawn := [e.label for e in case.exhibits.all(with_withdrawn=True) if case.exhibits.withdrawal(e.label)]:
        yield f"{counted(len(withdrawn), 'exhibit')} withdrawn: {', '.join(withdrawn)} (section 3)."
    if comparisons:
        yield "The pictures of 3D heads in section 6 are synthetic. They are not evidence of what anyone looks like."
    yield (
        "Close relatives can be mistaken for each other. Age, disguise, light and camera angle can "
        "make one person look like two."
    )


def _error_rates(dossier: Dossier) -> Iterator[str]:
    given = [made for made in dossier.standing if made.result.log10_lr is not None]
    rates = {made.result.error_rate for made in given if made.result.error_rate}
    if len(rates) == 1:
        yield f"The software makes errors. {rates.pop()}"
    elif rates:
        yield "The software makes errors. Section 7 gives, with each ratio, how often one like it was wrong in tests."
    if unrated := [made.label for made in given if not made.result.error_rate]:
        yield f"No error rates were measured for the calibration used in {wording.listed(unrated)}."
