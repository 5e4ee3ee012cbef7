"""Tables 1 to 3 of La Cava et al. 2025 for a data set, and whether its two claims hold there."""

from pathlib import Path

import numpy as np

from lineament.progress import SILENT, Progress
from lineament.recognition.fusion import FUSION_RULES
from lineament.recognition.result import SCORE_TITLES, SYSTEMS
from lineament.recognition.summary import Estimate
from lineament.reconstruction.registry import METHODS
from lineament.training.division import divide
from lineament.training.options import TrainingOptions
from lineament.training.protocols import COLUMNS, run_protocols
from lineament.validation.datasets import read_dataset
from lineament.validation.intervals import estimate_metrics
from lineament.validation.metrics import correlations
from lineament.validation.sheet import Sheet
from lineament.validation.tables import markdown, metric_table

TITLES = SCORE_TITLES | {rule: f"Fusion: {title}" for rule, title in FUSION_RULES.items()}


def paper_tables(
    dataset: Path,
    other: Path | None,
    recogniser: str,
    options: TrainingOptions,
    work: Path,
    progress: Progress = SILENT,
) -> str:
    """Markdown. `other` is the data set that Table 3 tests on: its test split, if it has one."""
    tested = read_dataset(other, "test" if "test" in read_dataset(other).splits else None) if other else None
    results = run_protocols(divide(read_dataset(dataset)), tested, recogniser, options, work, progress.part(0, 0.95))
    parts = []
    for number, (protocol, every) in enumerate(results.items(), 1):
        progress.report(0.95, "Measuring error rates")
        sheets = [sheet for sheet in every if sheet.has_both_kinds]
        parts.append(f"## Table {number}: {protocol}, {recogniser}, mean of {len(sheets)} experiments")
        if not sheets:
            parts.append(
                "Not run: it needs " + ("a second data set." if protocol == "cross-dataset" else "more settings.")
            )
            continue
        metrics = dict(zip(COLUMNS, estimate_metrics(sheets, sheets[0].dataset.people), strict=True))
        parts += [metric_table({TITLES[name]: figures for name, figures in metrics.items()}), _verdict(metrics)]
        if protocol == "intra-setting":
            parts += ["Pearson's correlation between the systems:", _correlation_table(sheets)]
    return "\n\n".join(parts)


def _verdict(metrics: dict[str, dict[str, Estimate]]) -> str:
    aucs = {name: figures["auc"].value for name, figures in metrics.items()}
    better = sum(aucs[method] > aucs["baseline"] for method in METHODS)
    beaten = sum(aucs["average"] > aucs[system] for system in SYSTEMS)
    return (
        f"By AUC, {better} of the {len(METHODS)} 3D systems beat the baseline, and fusion by average beats {beaten} of "
        f"the {len(SYSTEMS)} single systems. A gap well inside the intervals may be chance."
    )


def _correlation_table(sheets: list[Sheet]) -> str:
    matrix = np.mean([correlations(sheet.scores[..., : len(SYSTEMS)].reshape(-1, len(SYSTEMS))) for sheet in sheets], 0)
    return markdown(
        ["", *SYSTEMS], [[name, *(f"{value:.3f}" for value in row)] for name, row in zip(SYSTEMS, matrix, strict=True)]
    )
