"""The trainee's record: accuracy overall, by confidence and by level."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from lineament.tutor.marking import CONFIDENCES, Marks, by_confidence, judge_confidence
from lineament.tutor.plans import LEVELS
from lineament_app.pages.learn.logbook import Logbook
from lineament_app.theme import colours
from lineament_app.widgets.chart import Chart
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.layout import STRETCH, card, column, panel, row
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.widgets.plots import SAME, Legend
from lineament_app.widgets.tables import Table

TOTALS = ("Exercises", "Right, of those decided", "Look-alikes taken for the person", "Inconclusive")
SCOPE = "Practice on invented people is not a proficiency test. The record stays on this computer."
EARNED = "You are too confident if the whole interval lies below what you expected."
DECIDED = "An inconclusive answer counts as neither right nor wrong."


class MarksView(QWidget):
    def __init__(self, logbook: Logbook, practise: Callable[[], object]) -> None:
        super().__init__()
        self._logbook = logbook
        self.totals = {name: label(role="hero") for name in TOTALS}
        self.confidences = Table("Accuracy by confidence", wide=0, numeric=(1, 2, 3, 4, 5))
        self.levels = Table("Accuracy by level", wide=0, numeric=(1, 2, 3, 4))
        self.chart, self.legend = Chart("Accuracy against confidence"), Legend()
        self.afresh = button(
            "Start a new record", logbook.start_afresh, hint="The present record is kept, under another name"
        )
        self.moved = Notice()
        tiles = row(
            *((card(label(name, "small"), shown, spacing=0), 1) for name, shown in self.totals.items()), spacing=12
        )
        tables = column(
            (card(label("By confidence", "heading"), self.confidences, STRETCH, label(EARNED, "small"), spacing=2), 1),
            (card(label("By level", "heading"), self.levels, STRETCH, label(DECIDED, "small"), spacing=2), 1),
            spacing=12,
        )
        chart = card(label("Is your confidence earned?", "heading"), (self.chart, 1), self.legend)
        foot = row(label(SCOPE, "small"), STRETCH, self.afresh)
        self.body = panel(column(tiles, (row((tables, 3), (chart, 2), spacing=12), 1), foot, spacing=12))
        start = button("Go to the exercises", practise, role="primary")
        self.empty = EmptyState(
            "chart-spline",
            "No answers yet",
            "Your accuracy appears here, and whether you are right as often as you are sure.",
            start,
        )
        self._stack = QStackedLayout()
        for part in self.empty, self.body:
            self._stack.addWidget(part)
        self.setLayout(column(self.moved, (self._stack, 1)))
        logbook.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        answers, kept = self._logbook.record.answers if self._logbook.record else (), self._logbook.set_aside
        self.moved.say(f"The earlier record is kept as {kept}" if kept and not answers else "", "good")
        unreadable = self._logbook.record is None and self._logbook.fault
        self.empty.heading.setText("Your record cannot be read" if unreadable else "No answers yet")
        self._stack.setCurrentWidget(self.body if answers else self.empty)
        every, stated = Marks.of(answers), by_confidence(answers)
        totals = f"{every.answered:,}", _accuracy(every), _false_same(every), f"{every.answered - every.decided:,}"
        for shown, total in zip(self.totals.values(), totals, strict=True):
            shown.setText(total)
        self.confidences.fill(
            ("You said", "Answers", "Expected", "Right", "95% interval", "Your confidence"),
            [
                (
                    CONFIDENCES[sure],
                    f"{marks.decided:,}",
                    f"{sure}%",
                    _accuracy(marks),
                    _interval(marks),
                    judge_confidence(sure, marks),
                )
                for sure, marks in stated.items()
            ],
        )
        levels = {level.title: Marks.of(a for a in answers if a.level == name) for name, level in LEVELS.items()}
        self.levels.fill(
            ("Level", "Exercises", "Right", "95% interval", "Look-alikes taken"),
            [(title, f"{m.answered:,}", _accuracy(m), _interval(m), _false_same(m)) for title, m in levels.items()],
        )
        for table in self.confidences, self.levels:
            table.show_rows(len(table.rows))
        self._plot(stated)

    def _plot(self, stated: dict[int, Marks]) -> None:
        ideal, interval = (colours().faint, 1.4, Qt.PenStyle.DashLine), (SAME, 3.0, Qt.PenStyle.SolidLine)
        shares = {share: f"{share}%" for share in range(0, 101, 25)}
        self.chart.begin("You said", {50: "", **CONFIDENCES, 100: ""}, "You were right", shares)
        self.chart.add_line([50, 100], [50, 100], ideal)
        for sure, marks in stated.items():
            if marks.accuracy is not None:
                self.chart.add_line([sure, sure], [100 * end for end in marks.interval], interval)
                self.chart.add_dots([sure], [100 * marks.accuracy], 5)
        self.legend.explain({"Right as often as sure": ideal, "95% interval": interval})


def _accuracy(marks: Marks) -> str:
    return "–" if marks.accuracy is None else f"{marks.accuracy:.0%}"


def _interval(marks: Marks) -> str:
    return "{:.0%} to {:.0%}".format(*marks.interval) if marks.decided else "–"


def _false_same(marks: Marks) -> str:
    return f"{marks.false_same:,} of {marks.look_alikes:,}" if marks.look_alikes else "–"
