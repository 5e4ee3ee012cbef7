"""ROC, DET, score distribution, Tippett and calibration plots."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lineament.recognition.result import SCORE_NAMES, SCORE_TITLES, SYSTEMS, format_lr
from lineament.recognition.summary import LikelihoodSummary, SystemSummary
from lineament_app.theme import colours, font
from lineament_app.widgets.chart import Chart, Line

# Okabe and Ito's colours, which colour-blind people can tell apart. The line styles differ too.
SAME, DIFFERENT = "#2F8FD0", "#D55E00"
LINES = (  # for the systems, in their order
    ("#8A93A0", Qt.PenStyle.DashLine),
    ("#E69F00", Qt.PenStyle.SolidLine),
    ("#009E73", Qt.PenStyle.SolidLine),
    ("#CC79A7", Qt.PenStyle.DashDotLine),
    ("#56B4E9", Qt.PenStyle.DashDotLine),
    ("#D55E00", Qt.PenStyle.DotLine),
    ("#0072B2", Qt.PenStyle.DotLine),
)
SYSTEM_LINES = dict(zip(SYSTEMS, cycle(LINES)))
ROC_RATES = {0.0001: "≤0.01%", 0.001: "0.1%", 0.01: "1%", 0.1: "10%", 1: "100%"}
DET_RATES = {0.0001: "≤0.01%", 0.01: "1%", 0.1: "10%", 0.5: "50%", 0.9: "≥90%"}
PAIR_LINES = {
    "Same person": (SAME, 2.0, Qt.PenStyle.SolidLine),
    "Different people": (DIFFERENT, 2.0, Qt.PenStyle.DashLine),
}


def short_title(system: str) -> str:
    return SCORE_TITLES[system].split(" (")[0]


def system_line(system: str, chosen: str) -> Line:
    colour, style = SYSTEM_LINES.get(system, (colours().text, Qt.PenStyle.SolidLine))
    return colour, 2.4 if system == chosen else 1.2, style


def _probit(rates: ArrayLike) -> list[float]:
    return [NormalDist().inv_cdf(rate) for rate in np.clip(rates, 1e-5, 1 - 1e-5)]


class Legend(QWidget):
    """One row. A line of None stands for this case's marker."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(20)
        self._lines: Mapping[str, Line | None] = {}

    def explain(self, lines: Mapping[str, Line | None]) -> None:
        self._lines = lines
        self.setAccessibleName("Legend: " + ", ".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12))
            x = 2.0
            for name, line in self._lines.items():
                if line:
                    painter.setPen(QPen(QColor(line[0]), max(line[1], 1.6), line[2], Qt.PenCapStyle.FlatCap))
                    painter.drawLine(QPointF(x, 10), QPointF(x + 18, 10))
                else:
                    painter.setPen(QPen(QColor(colours().text), 2))
                    painter.drawEllipse(QPointF(x + 12, 10), 4.5, 4.5)
                painter.setPen(QColor(colours().muted))
                painter.drawText(QPointF(x + 24, 14.5), name)
                x += 40 + painter.fontMetrics().horizontalAdvance(name)


class Plot(Chart):
    def roc(self, systems: Mapping[str, SystemSummary], chosen: str, score: float | None = None) -> None:
        rates = {np.log10(rate): text for rate, text in ROC_RATES.items()}
        shares = {share: f"{share:.0%}" for share in np.linspace(0, 1, 5)}
        self.begin("Different people accepted (FMR)", rates, "Same person accepted", shares)
        self._curves(
            systems, chosen, score, lambda fmr: np.log10(np.clip(fmr, 1e-6, 1)), lambda fnmr: 1 - np.array(fnmr)
        )

    def det(self, systems: Mapping[str, SystemSummary], chosen: str, score: float | None = None) -> None:
        ticks = dict(zip(_probit(list(DET_RATES)), DET_RATES.values(), strict=True))
        self.begin("Different people accepted (FMR)", ticks, "Same person rejected", ticks)
        self._curves(systems, chosen, score, _probit, _probit)

    def distributions(self, system: SystemSummary, score: float | None = None) -> None:
        top = 1.12 * max(*system.mated_density, *system.nonmated_density, 1e-9)
        shown = [*system.bin_edges, *([] if score is None else [score])]
        self.begin("Score", _round_ticks(min(shown), max(shown)), "Density", {0: "", top: ""})
        for density, (colour, _, style) in zip(
            (system.mated_density, system.nonmated_density), PAIR_LINES.values(), strict=True
        ):
            steps = np.repeat(system.bin_edges, 2), np.r_[0, np.repeat(density, 2), 0]
            self.add_line(*steps, (colour, 1.2, style), filled=True)
        if score is not None:
            self._rule([score, score], [0, 0.94 * top], colours().text)
            self.mark(score, 0.94 * top)

    def tippett(self, likelihood: LikelihoodSummary, log10_lr: float | None = None) -> None:
        shares = {share: f"{share:.0%}" for share in np.linspace(0, 1, 5)}
        self.begin("Likelihood ratio", _lr_ticks(likelihood.tippett_log10_lr), "Pairs with this LR or more", shares)
        for curve, line in zip(
            (likelihood.tippett_mated, likelihood.tippett_nonmated), PAIR_LINES.values(), strict=True
        ):
            self.add_line(likelihood.tippett_log10_lr, curve, line)
        if log10_lr is not None:
            self._rule([log10_lr, log10_lr], [0, 0.94], colours().text)
            self.mark(log10_lr, 0.94)

    def calibration(self, likelihood: LikelihoodSummary) -> None:
        stated, observed = likelihood.stated_log10_lr, likelihood.observed_log10_lr
        ticks = _lr_ticks([*stated, *observed])
        self.begin("Stated LR", ticks, "Observed LR", ticks)
        self._rule(list(ticks), list(ticks), colours().faint)
        self.add_line(stated, observed, (colours().text, 1.5, Qt.PenStyle.SolidLine))
        self.add_dots(stated, observed)

    def _curves(self, systems: Mapping[str, SystemSummary], chosen: str, score: float | None, x: Any, y: Any) -> None:
        for name in sorted((name for name in SCORE_NAMES if name in systems), key=lambda name: name == chosen):
            # What lies beyond an axis runs along its edge, so that a case is always on its curve.
            points = np.clip(np.c_[x(systems[name].fmr), y(systems[name].fnmr)], self.low, self.high)
            self.add_line(points[:, 0], points[:, 1], system_line(name, chosen))
        if score is not None:
            fmr, fnmr = systems[chosen].rates_at(score)
            self.mark(x([fmr])[0], y([fnmr])[0])

    def _rule(self, x: Sequence[float], y: Sequence[float], colour: str) -> None:
        self.add_line(x, y, (colour, 1.2, Qt.PenStyle.DashLine))


def _round_ticks(low: float, high: float) -> dict[float, str]:
    step = next((step for step in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5) if (high - low) / step <= 5), 10)
    return {place * step: f"{place * step:g}" for place in range(int(low // step), int(np.ceil(high / step)) + 1)}


def _lr_ticks(log10_lrs: Sequence[float]) -> dict[float, str]:
    reach = int(np.ceil(max([1.0, *np.abs(log10_lrs)])))
    step = (reach + 1) // 2
    return {power: "" if power % step else format_lr(power) for power in range(-reach, reach + 1)}
