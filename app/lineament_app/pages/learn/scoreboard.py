"""The true errors, scores and ratios of the head that is being explored."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from lineament.recognition.result import SCORE_NAMES, ComparisonResult, format_lr
from lineament.tutor.exploration import Exploration
from lineament_app.pages.learn.heads import OUT_OF_DATE
from lineament_app.widgets.controls import button, label, restyle, tip
from lineament_app.widgets.layout import STRETCH, column, row
from lineament_app.widgets.plots import short_title
from lineament_app.widgets.tables import Table

HEADERS = ("", "True error", "Same person", "Look-alike")
NONE, ROW_PX = "–", 24
MEANINGS = (
    "True error: the mean distance of the face's points from the true head's, after the best shift, turn and scaling. "
    "The average head uses no photograph. Invented heads flatter the methods, and the regressor most: it learned on "
    "such heads.\n\nSame person, Look-alike: the mugshot's score against each CCTV frame. Higher is more alike."
)


class Scoreboard(QFrame):
    def __init__(self, resume: Callable[[], object]) -> None:
        super().__init__()
        self.setToolTip(tip(MEANINGS))
        self.setProperty("role", "card")
        self.setMinimumWidth(432)
        self.state, self.note = label(), label(role="small", wrap=True)
        self.resume = button("Update", resume, role="quiet", hint="Compute the figures for the sliders as they are now")
        self.table = Table("True errors and scores, in simulation", numeric=(1, 2, 3))
        self.table.verticalHeader().setDefaultSectionSize(ROW_PX)
        self.table.setMinimumHeight(34 + (len(SCORE_NAMES) + 2) * ROW_PX)
        heading = row(label("Simulated results", "heading"), STRETCH, self.state, self.resume)
        heading.addStrut(26)
        self.setLayout(column(heading, (self.table, 1), self.note, spacing=0, margin=10))

    def show_figures(self, exploration: Exploration, paused: bool) -> None:
        study, results, current = exploration.study, exploration.scores, exploration.is_current("scores")
        errors_mm = study.errors_mm if study else {}
        rows: list[tuple[str, ...]] = [("Average head", _length(study.average_error_mm if study else None), NONE, NONE)]
        for name in SCORE_NAMES:
            scores = (f"{result.scores[name]:.3f}" if result else NONE for result in results)
            rows.append((short_title(name), _length(errors_mm.get(name)), *scores))
        rows.append(("Likelihood ratio", NONE, _ratio(results[0]), _ratio(results[1])))
        self.table.fill(HEADERS, rows, strong=[len(SCORE_NAMES)])
        for part in self.table, self.note:
            part.setEnabled(current)
        waiting = OUT_OF_DATE if paused else f"{OUT_OF_DATE}: working…" if study else "Working…"
        self.state.setText("Up to date" if current else waiting)
        restyle(self.state, "role", "small" if current else "warning")
        self.resume.setVisible(paused and not current)
        if current:
            self.note.setText(_note(exploration))


def _length(length_mm: float | None) -> str:
    return NONE if length_mm is None else f"{length_mm:.2f} mm"


def _ratio(result: ComparisonResult | None) -> str:
    return NONE if result is None else "not given" if result.log10_lr is None else format_lr(result.log10_lr)


def _note(exploration: Exploration) -> str:
    results = list(filter(None, exploration.scores))
    if exploration.study is None:
        return "No face was found in the mugshot, so a case would refuse it."
    remarks = ["No face was found in a CCTV frame, so a case would refuse it."] if len(results) < 2 else []
    remarks += [f"No ratio. {result.withheld.split('. ')[0].rstrip('.')}." for result in results if result.withheld][:1]
    remarks += [
        f"The ratio is {result.caveat}. It overstates for invented people, who score far more alike than real ones."
        for result in results
        if not result.withheld
    ][:1]
    return " ".join(remarks)
