"""A validation's tables: the metrics, the correlation between systems, and how the likelihood ratios behave."""

from PySide6.QtWidgets import QWidget

from lineament.base.spreadsheets import csv_bytes
from lineament.base.text import capitalised
from lineament.recognition.result import SCORE_NAMES, SYSTEMS
from lineament.recognition.summary import (
    METRIC_TITLES,
    ConditionSummary,
    Estimate,
    LikelihoodSummary,
    ValidationSummary,
)
from lineament.report.wording import percent
from lineament_app.widgets.controls import label
from lineament_app.widgets.layout import STRETCH, column, panel, scrolling
from lineament_app.widgets.plots import short_title
from lineament_app.widgets.tables import Table

TITLES = {
    "metrics": "Error rates, with 95% intervals from resampling people",
    "likelihood": "Likelihood ratios, with a withheld one counted as 1",
    "groups": "Different people of one group",
    "correlation": "Correlation between the systems' scores (PCC)",
}
LR_HEADERS = ("Pairs", "Cllr", "Cllr min", "Withheld", "Same, < 1", "Diff., > 1", "Diff., ≥ 10", "Diff., ≥ 100")


class Figures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tables = {name: Table(title, numeric=range(1, 9)) for name, title in TITLES.items()}
        self.groups_source = label(role="small", wrap=True)
        notes = {"groups": [self.groups_source]}
        self._sections = {
            name: panel(column(label(title, "strong"), self.tables[name], *notes.get(name, []), spacing=0))
            for name, title in TITLES.items()
        }
        self.setLayout(column(scrolling(column(*self._sections.values(), STRETCH, spacing=16))))

    def show_figures(self, summary: ValidationSummary, part: ConditionSummary) -> None:
        metrics = [
            (short_title(name), *(_estimate(key, part.systems[name].metrics[key]) for key in METRIC_TITLES))
            for name in SCORE_NAMES
        ]
        self.tables["metrics"].fill(("System", *METRIC_TITLES.values()), metrics, strong=[SCORE_NAMES.index("fused")])
        groups = [
            _likelihood(f"Among {group.name} ({group.people} people)", group.likelihood) for group in summary.groups
        ]
        self.tables["likelihood"].fill(LR_HEADERS, [_likelihood("These probes", part.likelihood), *groups])
        strangers = [
            (capitalised(group.name), str(group.people), *map(percent, (group.from_10, group.from_100, group.withheld)))
            for group in summary.strangers
        ]
        self.tables["groups"].fill(("Group", "People", "LR ≥ 10", "LR ≥ 100", "Withheld"), strangers)
        self.groups_source.setText(summary.strangers_source)
        self._sections["groups"].setVisible(bool(strangers))
        titles = [short_title(name) for name in SYSTEMS]
        matrix = [(title, *(f"{r:.3f}" for r in line)) for title, line in zip(titles, part.correlation, strict=True)]
        self.tables["correlation"].fill(("System", *titles), matrix)
        for table in self.tables.values():
            table.show_rows(len(table.rows))

    def as_files(self) -> dict[str, bytes]:
        return {
            f"{name}.csv": csv_bytes([table.headers, *table.rows]) for name, table in self.tables.items() if table.rows
        }


def _estimate(metric: str, estimate: Estimate) -> str:
    numbers = estimate.value, estimate.low, estimate.high
    texts = (f"{number:.2f}" if metric == "cohens_d" else f"{100 * number:.1f}" for number in numbers)
    return ("{} ({}–{})" if metric == "cohens_d" else "{}% ({}–{})").format(*texts)


def _likelihood(name: str, figures: LikelihoodSummary | None) -> tuple[str, ...]:
    if figures is None:
        return name, "not measured", *[""] * (len(LR_HEADERS) - 2)
    rates = figures.withheld, figures.mated_below_1, figures.nonmated_above_1
    strong = figures.nonmated_from_10, figures.nonmated_from_100
    return name, f"{figures.cllr:.3f}", f"{figures.cllr_min:.3f}", *map(percent, (*rates, *strong))
