"""Prior odds times the likelihood ratio, as a crowd of dots."""

from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lineament.report.wording import percent
from lineament.tutor.odds import Odds
from lineament_app.pages.learn.background import Background
from lineament_app.pages.learn.slider import Slider, line_up
from lineament_app.theme import colours, font
from lineament_app.widgets.controls import label
from lineament_app.widgets.layout import card, column, row
from lineament_app.widgets.plots import DIFFERENT, SAME

STOPS = [first * 10**power for power in range(5) for first in (1, 2, 5)]
KEY_HEIGHT_PX, LARGEST_CELL_PX, LEAST_MARK_PX = 30, 44.0, 7.0


class Crowd(QWidget):
    """The person in the mugshot is a square, and the others are dots, so that colour is not the only sign."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Everyone who could have been on camera")
        self.setMinimumHeight(180)
        self._odds = Odds(1, 1)

    def show_odds(self, odds: Odds, description: str) -> None:
        self._odds = odds
        self.setAccessibleDescription(description)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        people, width, height = self._odds.others + 1, self.width() - 8, self.height() - KEY_HEIGHT_PX - 8
        columns = min(people, ceil(sqrt(people * width / height)))
        rows = ceil(people / columns)
        cell_px = min(width / columns, height / rows, LARGEST_CELL_PX)
        down, across = np.divmod(np.random.default_rng(0).permutation(people), columns)
        places = np.c_[across - (columns - 1) / 2, down - (rows - 1) / 2] * cell_px + [width / 2 + 4, height / 2 + 4]
        whole, part = divmod(self._odds.others_scoring_alike, 1)
        alike = int(whole)
        mark_px = max(0.7 * cell_px, LEAST_MARK_PX if alike < 500 else 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, cell_px > 8)  # thousands of smooth dots are slow
            _dots(painter, places[1 + alike :], colours().edge, 0.7 * cell_px if cell_px > 8 else int(0.6 * cell_px))
            _dots(
                painter, places[1 : 1 + alike], DIFFERENT, mark_px if cell_px > 8 or alike < 500 else int(0.6 * cell_px)
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if part:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(DIFFERENT))
                painter.drawPie(_square(QPointF(*places[1 + alike]), mark_px), 90 * 16, -round(part * 360 * 16))
            _person(painter, QPointF(*places[0]), max(mark_px, 11))
            self._paint_key(painter)

    def _paint_key(self, painter: QPainter) -> None:
        x, y = 7.0, self.height() - 9.0
        painter.setFont(font(12))
        for text, colour in (
            ("The person in the mugshot", SAME),
            ("Others who would score like this", DIFFERENT),
            ("Others who would not", colours().edge),
        ):
            if colour == SAME:
                _person(painter, QPointF(x, y), 11)
            else:
                _dots(painter, np.array([[x, y]]), colour, 10)
            painter.setPen(QColor(colours().muted))
            painter.drawText(QPointF(x + 12, y + 4.5), text)
            x += 40 + painter.fontMetrics().horizontalAdvance(text)


class OddsFigure(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self.ratio = Slider("Likelihood ratio", STOPS[:12], 100, "{:,}".format, "What the examiner reports")
        self.others = Slider(
            "Others", STOPS[:13], 1000, "{:,}".format, "How many look-alikes could as well have been on camera"
        )
        line_up((self.ratio, self.others), 104, 46)
        self.crowd, self.counts = Crowd(), label(wrap=True)
        self.counts.setMinimumHeight(36)
        names = (
            "Prior odds",
            "Likelihood ratio",
            "Posterior odds",
            "Is it the person?",
            "The fallacy says",
        )
        self.terms = {name: label(role="title") for name in names}
        prior, ratio, posterior, true, false = (column(label(n, "small"), self.terms[n], spacing=0) for n in names)
        times, equals = (column(label(" ", "small"), label(sign, "title"), spacing=0) for sign in "×=")
        sum_up = row(prior, times, ratio, equals, (posterior, 1), true, false, spacing=14)
        self.setLayout(column(card(self.ratio, self.others, (self.crowd, 1), self.counts, sum_up, spacing=12)))
        for slider in self.ratio, self.others:
            slider.moved.connect(self._show)
        self._show()

    def _show(self) -> None:
        odds = Odds(int(self.others.value), self.ratio.value)
        alike = odds.others_scoring_alike
        story = (
            f"Suppose that the person in the mugshot, if filmed, always scores like this. Then 1 in {odds.lr:,} of "
            f"the others would too: of {odds.others:,}, that is {alike:,g} on average. The score cannot tell these "
            "people apart."
        )
        self.counts.setText(story)
        self.crowd.show_odds(odds, story)
        posterior = f"1 to {alike:,g}" if alike >= 1 else f"{1 / alike:,g} to 1"
        values = f"1 to {odds.others:,}", f"{odds.lr:,}", posterior, _chance(odds.posterior), _chance(odds.fallacy)
        for term, value in zip(self.terms.values(), values, strict=True):
            term.setText(value)


def _chance(probability: float) -> str:
    """Never rounded to certainty."""
    return f"{probability:.2%}" if probability > 0.9994 else percent(probability)


def _square(centre: QPointF, side_px: float) -> QRectF:
    return QRectF(centre.x() - side_px / 2, centre.y() - side_px / 2, side_px, side_px)


def _dots(painter: QPainter, places_px: np.ndarray, colour: str, size_px: float) -> None:
    painter.setPen(QPen(QColor(colour), size_px, c=Qt.PenCapStyle.RoundCap))
    painter.drawPointsNp(*np.ascontiguousarray(places_px.T, float))


def _person(painter: QPainter, centre: QPointF, side_px: float) -> None:
    painter.setPen(QPen(QColor(colours().text), 1.5))
    painter.setBrush(QColor(SAME))
    painter.drawRect(_square(centre, side_px))
