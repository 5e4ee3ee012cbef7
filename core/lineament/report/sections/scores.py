"""Every automatic comparison that was run, and how to read a likelihood ratio."""

from dataclasses import replace

from reportlab.platypus import KeepTogether

from lineament.case.contents import Comparison
from lineament.casework.sightings import scores_seen
from lineament.recognition.recognisers import title_of
from lineament.recognition.result import SCORE_NAMES, SCORE_TITLES, VERBAL_SCALE, ComparisonResult, format_lr
from lineament.report.dossier import Dossier
from lineament.report.layout import WIDTH, Cell, Heading, Picture, Story, beside, table
from lineament.report.plot import RatioLine
from lineament.report.text import CELL, NOTE, RIGHT, STRONG_CELL, SUBHEADING, Text
from lineament.report.wording import SET_ASIDE, meaning_of, pair_of, probe_caption, short_lr, when

MOST_IN_FULL = 3  # with more comparisons, only the attached results list each one's conditions


def comparisons(dossier: Dossier) -> Story:
    made = dossier.comparisons
    if not made:
        return [Text("No automatic comparison was run.")]
    same, other = made[0].result.propositions
    story: Story = [
        Text(
            f"Every comparison that was run in this case is here ({len(made)} in all). Each has "
            "several scores for how alike the faces are, one from the reference's photographs and one through each 3D "
            "head. They are fused into one. A higher score means more alike; it is not a probability. The "
            "faces shown are cropped and resized, and not otherwise processed."
        ),
        Text(
            f"The likelihood ratio (LR) says how much more probable the fused score is if {same} than if {other}. "
            "An LR of 1 favours neither. An LR of 20 favours the first as much as 1/20 favours the second. It does not "
            "mean odds of 20 to 1 that the images show one person: such odds depend on the other evidence too."
        ),
        *_ratio_line(dossier.standing),
        *_verbal_scale(dossier.standing),
    ]
    if len(made) > 1:
        names = [name for name in SCORE_NAMES if all(name in each.result.scores for each in made)]
        header = "", "Pair", *(name.capitalize() for name in names), "Likelihood ratio"
        rows = [
            (c.label, pair_of(c), *(f"{c.result.scores[name]:.3f}" for name in names), _listed_lr(dossier, c))
            for c in made
        ]
        shares = 0.55, 1.4, *(0.45 + 0.075 * len(name) for name in names), 1.9
        story += [Text("All comparisons", SUBHEADING), table(header, rows, shares, text_columns=2)]
    return story + [KeepTogether(_one(dossier, comparison)) for comparison in made]


def _listed_lr(dossier: Dossier, comparison: Comparison) -> str:
    return short_lr(comparison.result) + (", set aside" if comparison in dossier.set_aside else "")


def _ratio_line(made: list[Comparison]) -> Story:
    marks = [(c.label, c.result.log10_lr) for c in made if c.result.log10_lr is not None]
    bounds = [bound for comparison in made for bound in comparison.result.log10_lr_bounds or ()]
    key = "The scale of likelihood ratios. The grey band is the range that the calibration data can support."
    return [KeepTogether([RatioLine(marks, bounds, WIDTH), Text(key, NOTE)])] if marks else []


def _verbal_scale(made: list[Comparison]) -> Story:
    if not any(comparison.result.verbal_strength for comparison in made):
        reason = "No scale of words is applied to the LR here. Words such as “strong” are used only with a calibration"
        return [Text(f"{reason} made on real images like those of casework.")]
    limits = [f"up to {most:,.0f}" for most, _ in VERBAL_SCALE[:-1]] + ["more"]
    words = [text.removesuffix(" support").replace("no", "none") for _, text in VERBAL_SCALE]
    shares = [0.9, 0.8, 0.9, 1, 1.7, 1.2, 1.4, 1.6]
    return [Text("The scale of words", SUBHEADING), table(("LR or 1/LR", *limits), [("Support", *words)], shares)]


def _one(dossier: Dossier, comparison: Comparison) -> Story:
    case, result = dossier.case, comparison.result
    pictures = [
        Picture(dossier.face_crop(comparison.reference_face_entries[0]), (88, 88), f"Reference {comparison.reference}"),
        Picture(dossier.face_crop(comparison.probe_face_entries[0]), (88, 88), probe_caption(comparison)),
    ]
    bounds = " to ".join(map(format_lr, result.log10_lr_bounds or ()))
    faces = ", ".join(map(str, (*comparison.reference_face_entries, *comparison.probe_face_entries)))
    seen = scores_seen(case, comparison.label)
    trace = (
        f"Made {when(comparison.made)} from the faces of log entries {faces}. "
        + (f"Scores first shown to the examiner {when(seen.time)}. " if seen else "")
        + f"Recogniser: {result.recogniser} ({title_of(result.recogniser)}). Fusion: {result.fusion}. "
        + f"Calibration: {result.calibration or 'none'}"
        + (f", which supports LRs from {bounds}." if bounds else ".")
    )
    return [
        Heading(f"{comparison.label}: {pair_of(comparison)}", SUBHEADING, level=1),
        beside([*pictures, _score_table(result)], (92, 96, WIDTH - 188), after=0),
        Text(f"Likelihood ratio: {result.lr_text}", replace(STRONG_CELL, size=9.2, before=5)),
        Text(SET_ASIDE if comparison in dossier.set_aside else _reading(result), replace(CELL, size=8.6, after=3)),
        *(_conditions(result) if result.conditions and len(dossier.comparisons) <= MOST_IN_FULL else []),
        Text(trace, replace(NOTE, size=7.4, before=0)),
    ]


def _reading(result: ComparisonResult) -> str:
    if result.superseded:
        return f"Kept for the record, and not to be relied on. {result.superseded}"
    return " ".join(filter(None, (meaning_of(result), result.verbal_strength, result.error_rate)))


def _conditions(result: ComparisonResult) -> Story:
    header = "Measure of the images", "This case", "Validated range", "Within it"
    rows = [(c.title, c.value_text, c.range_text, "yes" if c.met else "NO") for c in result.conditions]
    note = (
        "Information is how much of the face the network could make out, whatever the number of pixels: near 0 for "
        "none, and about 1 for all. For several frames, each measure is their mean."
    )
    return [table(header, rows, (3, 1, 2, 1), text_columns=1), Text(note, replace(NOTE, size=7.4, after=2))]


def _score_table(result: ComparisonResult) -> Story:
    rows: list[list[Cell]] = []
    for name in filter(result.scores.__contains__, SCORE_TITLES):
        style = STRONG_CELL if name == "fused" else CELL
        rows.append([Text(SCORE_TITLES[name], style), Text(f"{result.scores[name]:.3f}", style.aligned(RIGHT))])
    return [table(("System", "Score"), rows, (4, 1), text_columns=1, width=WIDTH - 188)]
