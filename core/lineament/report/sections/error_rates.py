"""How often the system erred in validation, with this case marked on the curves."""

import math
from bisect import bisect
from statistics import NormalDist

from reportlab.platypus import CondPageBreak, KeepTogether

from lineament.base.text import capitalised, counted
from lineament.recognition.result import SCORE_TITLES
from lineament.recognition.summary import METRIC_TITLES, Estimate, LikelihoodSummary, ValidationSummary
from lineament.report.dossier import Benchmark, Dossier
from lineament.report.layout import WIDTH, Heading, Story, beside, bullets, table
from lineament.report.plot import Axis, Curve, Plot, ratio_axis
from lineament.report.text import CELL, GREY, NAVY, NOTE, SUBHEADING, Text
from lineament.report.wording import data_origin, listed, percent

ACCEPTED, REJECTED = "Different people wrongly accepted (FMR)", "Same person wrongly rejected (FNMR)"
KEY = (
    "A threshold accepts the pairs that score at least that much. ROC and DET show the errors at every threshold, and "
    "a dot marks this case's fused score as the threshold; a hollow dot lies beyond the axes. The Tippett plot shows "
    "the share of test pairs that got each LR or more. Where LRs are well calibrated, the last plot follows its "
    "diagonal."
)
METRICS_KEY = (
    "EER: the error rate at the threshold where both kinds of error are equally common. AUC: the chance that a "
    "same-person pair outscores a pair of different people. FMR and FNMR: the two kinds of error, named on the DET "
    "curve. Cohen's d: the gap between the two kinds of score, in "
    "standard deviations. Brackets hold 95% intervals, from resampling people."
)
LR_KEY = (
    "Cllr is the cost of the LRs' errors: 0 is perfect and 1 is no information. Cllr min is the cost if they were "
    "perfectly calibrated."
)


def error_rates(dossier: Dossier) -> Story:
    if not dossier.benchmarks:
        return [Text("No error rates are on record for this case.")]
    story: Story = [
        Text(
            "The system was tested on pairs of images whose truth is known. The rates describe those tests. On other "
            "cameras and other people they may be worse, and they say nothing of the examiner's own error rate. The "
            "rate that goes with a likelihood ratio is in section 7, and is among look-alikes. The curves and tables "
            "here describe the system among random strangers, most of whom look nothing alike."
        )
    ]
    for benchmark in dossier.benchmarks:
        story += _benchmark(benchmark)
    for validation in {id(benchmark.validation): benchmark.validation for benchmark in dossier.benchmarks}.values():
        story += _groups(validation)
    keys = bullets((KEY, METRICS_KEY, LR_KEY), CELL)
    return [*story, KeepTogether([Text("How to read the plots and tables", SUBHEADING), *keys])]


def _benchmark(benchmark: Benchmark) -> Story:
    validation, condition = benchmark.validation, benchmark.condition
    split = f", {validation.split} split" if validation.split else ""
    outside = [c.label for c in benchmark.comparisons if c.result.log10_lr is None]
    origin = (
        f"Used for {listed(comparison.label for comparison in benchmark.comparisons)}. Data: {validation.dataset}"
        f"{split}, {validation.people:,} people, through {data_origin(validation.simulated)}. This part has "
        f"{counted(condition.probes, 'probe')}, giving {counted(condition.mated_pairs, 'same-person pair')} and "
        f"{counted(condition.nonmated_pairs, 'pair')} of different people. Probes with no face found, which count as "
        f"errors: {condition.failed_probes:,}."
    )
    if outside:
        origin += f" These rates do not apply to {listed(outside)}, for which no LR is given."
    plots = [*_score_plots(benchmark), *_lr_plots(benchmark)]
    metrics = [name for name in METRIC_TITLES if name in condition.systems["fused"].metrics]
    rows = [
        (SCORE_TITLES[name].partition(" (")[0], *(_estimate(m, condition.systems[name].metrics[m]) for m in metrics))
        for name in condition.systems
    ]
    header = "System", *(METRIC_TITLES[metric] for metric in metrics)
    story = [
        CondPageBreak(590),
        Heading(f"Probes with about {condition.eye_distance_px:.0f} pixels between the eyes", SUBHEADING, level=1),
        Text(origin),
        *(beside(plots[start : start + 2], (WIDTH / 2, WIDTH / 2), after=2) for start in range(0, len(plots), 2)),
        table(header, rows, [1] + [1.2] * len(metrics), text_columns=1),
    ]
    if condition.likelihood:
        story += _lr_table([("LR (indicative)" if validation.caveat else "LR", condition.likelihood)])
    return story


def _estimate(metric: str, estimate: Estimate) -> str:
    scale, digits, unit = {"auc": (1, 3, ""), "cohens_d": (1, 2, "")}.get(metric, (100, 1, "%"))
    value, low, high = (f"{scale * number:.{digits}f}" for number in (estimate.value, estimate.low, estimate.high))
    return f"{value}{unit} ({low}–{high})"


def _lr_table(rows: list[tuple[str, LikelihoodSummary | None]]) -> Story:
    def figures(lr: LikelihoodSummary) -> list[str]:
        shares = lr.mated_below_1, lr.nonmated_above_1, lr.nonmated_from_10, lr.withheld
        return [f"{lr.cllr:.2f}", f"{lr.cllr_min:.2f}", *map(percent, shares)]

    wrong = "Same person, LR below 1", "Different people, LR above 1", "Different people, LR 10 or more"
    cells = [(name, *(figures(lr) if lr else ["–", "–", "not measured", "–", "–", "–"])) for name, lr in rows]
    return [
        table(("", "Cllr", "Cllr min", *wrong, "No LR given"), cells, (3, 0.7, 0.9, 1.5, 1.7, 1.7, 0.9), text_columns=1)
    ]


def _groups(validation: ValidationSummary) -> Story:
    if validation.strangers:
        return _strangers(validation)
    if not validation.groups:
        return [
            Text(f"Error rates by gender and ethnicity were not measured on {validation.dataset}. They may differ.")
        ]
    rows = [(f"{group.name} ({group.people})", group.likelihood) for group in validation.groups]
    note = (
        f"Pairs of people who share a gender and an ethnicity, in {validation.dataset}; brackets hold the number of "
        "people."
    )
    return [Text("By group", SUBHEADING), *_lr_table(rows), Text(note, NOTE)]


def _strangers(validation: ValidationSummary) -> Story:
    rows = [
        (capitalised(group.name), str(group.people), *map(percent, (group.from_10, group.from_100, group.withheld)))
        for group in validation.strangers
    ]
    header = "Different people of one group", "People", "LR 10 or more", "LR 100 or more", "No LR given"
    note = f"{validation.strangers_source} The software itself never classifies anyone's gender or ethnicity."
    return [
        KeepTogether(
            [Text("By group", SUBHEADING), table(header, rows, (3, 1, 1.5, 1.5, 1.5), text_columns=1), Text(note, NOTE)]
        )
    ]


def _percents(*shares: float) -> dict[float, str]:
    return {share: f"{share * 100:g}%" for share in shares}


def _score_plots(benchmark: Benchmark) -> list[Plot]:
    fused, baseline = (benchmark.condition.systems[name] for name in ("fused", "baseline"))
    marks = [(c.label, *fused.rates_at(c.result.scores["fused"])) for c in benchmark.comparisons]
    det = [Curve("Fused", fused.fmr, fused.fnmr), Curve("2D baseline", baseline.fmr, baseline.fnmr, GREY, dashed=True)]
    roc = [Curve(curve.name, curve.x, [1 - y for y in curve.y], curve.colour, curve.dashed) for curve in det]
    logarithmic = Axis(ACCEPTED, _percents(1e-4, 1e-3, 0.01, 0.1, 1), math.log10)
    found = Axis("Same person rightly accepted", _percents(0, 0.2, 0.4, 0.6, 0.8, 1))
    ticks, probit = _percents(1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95), NormalDist().inv_cdf
    return [
        Plot("ROC curve", logarithmic, found, roc, [(label, fmr, 1 - fnmr) for label, fmr, fnmr in marks]),
        Plot("DET curve", Axis(ACCEPTED, ticks, probit), Axis(REJECTED, ticks, probit), det, marks),
    ]


def _lr_plots(benchmark: Benchmark) -> list[Plot]:
    if not (lr := benchmark.condition.likelihood):
        return []
    given = [(c.label, c.result.log10_lr) for c in benchmark.comparisons if c.result.log10_lr is not None]
    ratios = ratio_axis([*lr.stated_log10_lr, *(value for _, value in given)])
    ticks, reach = ratios.ticks, max(ratios.ticks)
    curves = [
        Curve("Same person", lr.tippett_log10_lr, lr.tippett_mated),
        Curve("Different people", lr.tippett_log10_lr, lr.tippett_nonmated, GREY, dashed=True),
    ]
    marks = [
        (label * (curve is curves[0]), value, curve.y[max(bisect(curve.x, value) - 1, 0)])
        for label, value in given
        for curve in curves
    ]
    shares = Axis("Pairs with this LR or more", _percents(0, 0.2, 0.4, 0.6, 0.8, 1))
    agreement = [
        Curve("Measured", lr.stated_log10_lr, lr.observed_log10_lr, NAVY),
        Curve("Ideal", (-reach, reach), (-reach, reach), GREY, dashed=True),
    ]
    return [
        Plot("Tippett plot", ratios, shares, curves, marks),
        Plot(
            "Calibration plot",
            Axis("LR that the system stated", ticks),
            Axis("LR that the test bore out", ticks),
            agreement,
        ),
    ]
