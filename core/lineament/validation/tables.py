"""A validation's figures as CSV and as Markdown."""

from collections.abc import Sequence

from lineament.base.spreadsheets import csv_text
from lineament.recognition.result import SCORE_TITLES
from lineament.recognition.summary import METRIC_TITLES, Estimate, LikelihoodSummary, ValidationSummary


def metrics_csv(summary: ValidationSummary) -> str:
    rows = (
        (condition.name, system, metric, estimate.value, estimate.low, estimate.high)
        for condition in summary.conditions
        for system, figures in condition.systems.items()
        for metric, estimate in figures.metrics.items()
    )
    return csv_text([("condition", "system", "metric", "value", "low", "high"), *rows]).replace("\r\n", "\n")


def markdown(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    lines = [heading, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def metric_table(systems: dict[str, dict[str, Estimate]]) -> str:
    """Rates in per cent, each with its 95% interval."""
    rows = [
        [title, *(_estimate_text(name, metrics[name]) for name in METRIC_TITLES)] for title, metrics in systems.items()
    ]
    return markdown(
        ["System", *(title + ("" if name == "cohens_d" else " [%]") for name, title in METRIC_TITLES.items())], rows
    )


def summary_text(summary: ValidationSummary) -> str:
    split = f", {summary.split} split" if summary.split else ""
    parts = [
        f"{summary.dataset}{split}: {summary.people} people; {summary.protocol}; {summary.recogniser}; {summary.fusion}"
    ]
    for condition in summary.conditions:
        parts.append(f"{condition.name}: {condition.probes} probes, {condition.failed_probes} with no face found")
        parts.append(metric_table({SCORE_TITLES[name]: system.metrics for name, system in condition.systems.items()}))
    if summary.calibration:
        rows = [[condition.name, *_likelihood_cells(condition.likelihood)] for condition in summary.conditions]
        rows += [[f"{group.name} ({group.people})", *_likelihood_cells(group.likelihood)] for group in summary.groups]
        parts.append(
            f"Likelihood ratio by '{summary.calibration}'" + (f" ({summary.caveat})" if summary.caveat else "")
        )
        heading = [
            "Pairs",
            "Cllr",
            "Cllr min",
            "Withheld",
            "Same: LR < 1",
            "Different: LR >= 10",
            "Different: LR >= 100",
        ]
        parts.append(markdown(heading, rows))
    return "\n\n".join(parts)


def _estimate_text(metric: str, estimate: Estimate) -> str:
    scale = 1 if metric == "cohens_d" else 100
    return f"{estimate.value * scale:.2f} ({estimate.low * scale:.1f}-{estimate.high * scale:.1f})"


def _likelihood_cells(figures: LikelihoodSummary | None) -> list[str]:
    if figures is None:
        return ["not measured", *[""] * 5]
    shares = figures.withheld, figures.mated_below_1, figures.nonmated_from_10, figures.nonmated_from_100
    return [f"{figures.cllr:.3f}", f"{figures.cllr_min:.3f}", *(f"{share:.2%}" for share in shares)]
