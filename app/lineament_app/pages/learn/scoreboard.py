"""The true errors, scores and ratios of the head that is being explored."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from lineament.learning.exploration import Exploration
from lineament.recognition.result import SCORE_NAMES, ComparisonResult, format_lr
from lineament_app.pages.learn.heads import OUT_OF_DATE
from lineament_app.widgets.controls import button, label, restyle, tip
from lineament_app.widgets.layout import STRETCH, column, row
from lineament_app.widgets.plots import short_title
from lineament_app.widgets.tables import Table

HEADERS = ("", "True error", "Same person", "Look-alike")
NONE = "–"
TOO_ALIKE = (
    "Invented people are far more alike than the real ones that the ratio was calibrated on, so it overstates here."
)
MEANINGS = (
    "True error: the mean distance of the face's points from the true head's, after the best shift, turn and scaling.\n"
    "Same person, Look-alike: the mugshot's score against each CCTV frame. Higher is more alike."
)


class Scoreboard(QFrame):
    def __init__(self, resume: Callable[[], object]) -> None:
        super().__init__(toolTip=tip(MEANINGS))
        self.setProperty("role", "card")
        self.state, self.note = label(), label(role="small", wrap=True)
        self.resume = button("Update", resume, role="quiet", hint="Compute the figures for the sliders as they are now")
        self.table = Table("True errors and scores, in simulation", numeric=(1, 2, 3))
        self.table.verticalHeader().setDefaultSectionSize(ROW_PX := 25)
        self.table.setMinimumHeight(self.table.horizontalHeader().sizeHint().height() + 7 * ROW_PX + 8)
        heading = row(label("Simulated results", "heading"), STRETCH, self.state, self.resume)
        heading.addStrut(26)
        self.setLayout(column(heading, (self.table, 1), self.note, spacing=2, margin=10))

    def show_figures(self, exploration: Exploration, paused: bool) -> None:
        study, results, current = exploration.study, exploration.scores, exploration.is_current("scores")
        errors_mm = study.errors_mm if study else {}
        rows = [
            (
                short_title(name),
                f"{errors_mm[name]:.2f} mm" if name in errors_mm else NONE,
                *(f"{result.scores[name]:.3f}" if result else NONE for result in results),
            )
            for name in SCORE_NAMES
        ]
        rows.append(("Likelihood ratio", NONE, *map(_ratio, results)))
        self.table.fill(HEADERS, rows, strong=[SCORE_NAMES.index("fused")])
        for part in self.table, self.note:
            part.setEnabled(current)
        waiting = OUT_OF_DATE if paused else f"{OUT_OF_DATE}: working…" if study else "Working…"
        self.state.setText("Up to date" if current else waiting)
        restyle(self.state, "role", "small" if current else "warning")
        self.resume.setVisible(paused and not current)
        if current or not self.note.text():
            self.note.setText(_note(exploration) if current else TOO_ALIKE)


def _ratio(result: ComparisonResult | None) -> str:
    return NONE if result is None else "not given" if result.log10_lr is None else format_lr(result.log10_lr)


def _note(exploration: Exploration) -> str:
    if exploration.study is None:
        return "No face was found in the mugshot, so a case would refuse it."
    average = f"The average head, with no photograph, is {exploration.study.average_error_mm:.2f} mm off."
    if not all(exploration.scores):
        return f"{average} No face was found in a CCTV frame, so a case would refuse it."
    withheld = next((result.withheld for result in exploration.scores if result and result.withheld), None)
    return f"{average} {withheld or TOO_ALIKE}"
