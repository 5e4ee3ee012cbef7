"""The shipped validation's curves, with a threshold that moves along them."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from lineament.recognition.summary import ValidationSummary, builtin_validation
from lineament.report.wording import percent
from lineament_app.jobs import Lane
from lineament_app.pages.learn.background import Background
from lineament_app.pages.learn.slider import Slider, line_up
from lineament_app.widgets.controls import Segments, label, tip
from lineament_app.widgets.layout import STRETCH, card, column, row
from lineament_app.widgets.plots import PAIR_LINES, Legend, Plot
from lineament_app.wording import provenance

SYSTEM = "fused"
CAMERAS = {"near": "Near camera", "mid": "Middle", "far": "Far"}
THRESHOLDS = np.arange(460, 781, 2) / 1000


class ScorePlot(Plot):
    """The threshold can be dragged across it."""

    def __init__(self, threshold: Slider) -> None:
        super().__init__("Scores")
        self._threshold = threshold
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._threshold.set_value(self.value_at(event.position()).x())


class ThresholdFigure(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self._summary: ValidationSummary | None = None
        self.camera = Segments(CAMERAS, "Camera")
        self.camera.select("mid")
        self.camera.chosen.connect(lambda _: self._show())
        self.threshold = Slider(
            "Threshold", THRESHOLDS.tolist(), 0.6, "{:.3f}".format, "Pairs that score this or more are accepted"
        )
        self.threshold.moved.connect(self._show)
        line_up([self.threshold], 66, 40)
        self.plots = {"Scores": ScorePlot(self.threshold), "ROC": Plot("ROC"), "DET": Plot("DET")}
        self.rates, self.counts = ([label(role=role, wrap=True) for _ in range(2)] for role in ("title", "small"))
        self.source, legend = label(role="small"), Legend()
        legend.explain({**PAIR_LINES, "Threshold": None})
        names = "Different people accepted (FMR)", "Same person rejected (FNMR)"
        errors = zip(names, self.rates, self.counts, strict=True)
        readout = column(
            STRETCH, *(column(label(name, "strong"), *parts, spacing=2) for name, *parts in errors), STRETCH, spacing=16
        )
        readout.setContentsMargins(48, 0, 0, 0)
        heaps, roc, det = (column(label(title, "strong"), (plot, 1), spacing=0) for title, plot in self.plots.items())
        heaps.addWidget(legend)
        grid = QGridLayout()
        grid.setVerticalSpacing(12)
        for place, part in enumerate((heaps, readout, roc, det)):
            grid.addLayout(part, *divmod(place, 2))
        for line in range(2):
            grid.setRowStretch(line, 1)
            grid.setColumnStretch(line, 1)
        self.setLayout(column(card(row((self.threshold, 1), self.camera, spacing=24), (grid, 1), self.source)))
        background.jobs.start(Lane.PREVIEW, lambda _: builtin_validation(), self._adopt, owner=self)

    def _adopt(self, summary: ValidationSummary) -> None:
        self._summary = summary
        for part in summary.conditions:
            if part.name in CAMERAS:
                self.camera.buttons[part.name].setToolTip(tip(f"About {part.eye_distance_px:.0f} px between the eyes"))
        self._show()

    def _show(self) -> None:
        if self._summary is None:
            return
        part = next(part for part in self._summary.conditions if part.name == self.camera.value)
        system, threshold = part.systems[SYSTEM], self.threshold.value
        self.plots["Scores"].distributions(system, threshold)
        self.plots["ROC"].roc({SYSTEM: system}, SYSTEM, threshold)
        self.plots["DET"].det({SYSTEM: system}, SYSTEM, threshold)
        totals = part.nonmated_pairs, part.mated_pairs
        for rate, pairs, shown, count in zip(system.rates_at(threshold), totals, self.rates, self.counts, strict=True):
            errors = round(rate * pairs)
            shown.setText(percent(rate, pairs).capitalize())
            count.setText(f"About {errors:,} of {pairs:,} pairs" if errors else "A larger test might find some")
        self.source.setText(
            f"The fused score on {provenance(self._summary)}; about {part.eye_distance_px:.0f} px between the eyes."
        )
