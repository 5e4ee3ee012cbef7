"""Axes with lines and dots on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from lineament_app.theme import colours, font

Line = tuple[str, float, Qt.PenStyle]  # colour, width, style
Ticks = Mapping[Any, str]  # the text at each place
PADDING = 0.035  # of each range, beyond its outermost ticks
CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class _Series:
    points: QPolygonF
    line: Line | None = None
    filled: bool = False
    dot_radius_px: float = 0.0


class Chart(QWidget):
    """`begin` empties it and sets the axes. What is added later lies on top."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setMinimumSize(180, 150)
        self.blank("")

    def begin(self, x_name: str, x_ticks: Ticks, y_name: str, y_ticks: Ticks) -> None:
        """The outermost ticks set the ranges."""
        self._x_name, self._x_ticks, self._y_name, self._y_ticks = x_name, x_ticks, y_name, y_ticks
        self.low, self.high = (min(x_ticks), min(y_ticks)), (max(x_ticks), max(y_ticks))
        self.marked: tuple[float, float] | None = None
        self._series: list[_Series] = []
        self._message = ""
        self.setAccessibleDescription(f"{y_name} against {x_name}")
        self.update()

    def blank(self, message: str) -> None:
        self.begin("", {0: "", 1: ""}, "", {0: "", 1: ""})
        self._message = message
        self.setAccessibleDescription(message)

    def add_line(self, x: ArrayLike, y: ArrayLike, line: Line, filled: bool = False) -> None:
        """A filled line is washed in its colour, and should begin and end on the axis."""
        self._add(_Series(_polygon(x, y), line, filled))

    def add_dots(self, x: ArrayLike, y: ArrayLike, radius_px: float = 3) -> None:
        self._add(_Series(_polygon(x, y), dot_radius_px=radius_px))

    def mark(self, x: float, y: float) -> None:
        """Rings one point. One beyond the axes is drawn on their edge."""
        self.marked = tuple(np.clip((x, y), self.low, self.high).tolist())
        self.update()

    def value_at(self, point: QPointF) -> QPointF:
        """What a point of the widget stands for."""
        return self._to_frame(self._frame(QRectF(self.rect()))).inverted()[0].map(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw_into(painter, QRectF(self.rect()))

    def draw_into(self, painter: QPainter, area: QRectF) -> None:
        frame = self._frame(area)
        to_frame = self._to_frame(frame)
        painter.save()
        self._draw_axes(painter, area, frame, to_frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(frame.adjusted(-4, -4, 4, 4))
        for series in self._series:
            _draw_series(painter, series, to_frame.map(series.points))
        if self.marked:
            painter.setPen(QPen(QColor(colours().text), 2))
            painter.setBrush(QColor(colours().surface))
            painter.drawEllipse(to_frame.map(QPointF(*self.marked)), 5, 5)
        painter.restore()

    def _add(self, series: _Series) -> None:
        self._series.append(series)
        self.update()

    def _frame(self, area: QRectF) -> QRectF:
        return area.adjusted(26 + 6.5 * max(map(len, self._y_ticks.values())), 8, -14, -40)

    def _to_frame(self, frame: QRectF) -> QTransform:
        width, height = np.maximum(np.subtract(self.high, self.low), 1e-12) * (1 + 2 * PADDING)
        x, y = np.add(self.high, self.low) / 2
        centred = QTransform.fromTranslate(frame.center().x(), frame.center().y())
        return centred.scale(frame.width() / width, -frame.height() / height).translate(-x, -y)

    def _draw_axes(self, painter: QPainter, area: QRectF, frame: QRectF, to_frame: QTransform) -> None:
        grid, ink = QColor(colours().line), QColor(colours().muted)
        painter.setFont(font(11))
        painter.setPen(ink)
        for place, text in self._x_ticks.items():
            x = round(to_frame.map(QPointF(place, 0)).x())
            painter.fillRect(QRectF(x, frame.top(), 1, frame.height()), grid)
            painter.drawText(QRectF(x - 60, frame.bottom() + 3, 120, 15), CENTRED, text)
        for place, text in self._y_ticks.items():
            y = round(to_frame.map(QPointF(0, place)).y())
            painter.fillRect(QRectF(frame.left(), y, frame.width(), 1), grid)
            beside = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRectF(frame.left() - 104, y - 8, 100, 16), beside, text)
        painter.setFont(font(12))
        painter.drawText(frame, CENTRED, self._message)
        painter.drawText(QRectF(frame.center().x() - 300, area.bottom() - 20, 600, 18), CENTRED, self._x_name)
        painter.save()
        painter.translate(area.left(), min(frame.center().y() + 8, area.center().y()))
        painter.rotate(-90)
        painter.drawText(QRectF(-300, 0, 600, 18), CENTRED, self._y_name)
        painter.restore()


def _polygon(x: ArrayLike, y: ArrayLike) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in np.c_[x, y].tolist()])


def _draw_series(painter: QPainter, series: _Series, points: QPolygonF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    if series.line is None:
        painter.setBrush(QColor(colours().text))
        for point in points.toList():
            painter.drawEllipse(point, series.dot_radius_px, series.dot_radius_px)
        return
    colour, width, style = series.line
    if series.filled:
        wash = QColor(colour)
        wash.setAlpha(55)
        painter.setBrush(wash)
        painter.drawPolygon(points)
    painter.setPen(QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap))
    painter.drawPolyline(points)
