"""A likelihood ratio on a logarithmic scale, within the bounds that its calibration supports."""

from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lineament.recognition.result import format_lr
from lineament_app.theme import colours, font
from lineament_app.widgets.plots import DIFFERENT, SAME

INSET_PX, BAR_Y = 7, 23


class LrScale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(48)
        self.place(0.0, (-1.0, 1.0))

    def place(self, log10_lr: float, bounds: tuple[float, float]) -> None:
        self._log10_lr, self._bounds = log10_lr, bounds
        self.setAccessibleName("The calibration supports ratios from {} to {}".format(*map(format_lr, bounds)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        (low, high), width = self._bounds, self.width()
        reach = max(1, ceil(max(-low, high) + 0.1))

        def at(log10_lr: float) -> QPointF:
            return QPointF(width / 2 + log10_lr / reach * (width / 2 - INSET_PX), BAR_Y)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for start, end, colour in (-reach, reach, colours().line), (low, 0, DIFFERENT), (0, high, SAME):
                painter.setPen(QPen(QColor(colour), 6, c=Qt.PenCapStyle.FlatCap))
                painter.drawLine(at(start), at(end))
            painter.setFont(font(11))
            painter.setPen(QColor(colours().muted))
            above = QRectF(INSET_PX, 0, width - 2 * INSET_PX, 15)
            painter.drawText(above, Qt.AlignmentFlag.AlignLeft, "Favours someone else")
            painter.drawText(above, Qt.AlignmentFlag.AlignRight, "Favours the same person")
            for log10_lr, text in (0, "1"), (low, f"bound {format_lr(low)}"), (high, f"bound {format_lr(high)}"):
                length = painter.fontMetrics().horizontalAdvance(text)
                left = at(log10_lr).x() - length / 2
                if log10_lr:  # clear of the "1" and of the edges
                    left = min(left, width / 2 - length - 10) if log10_lr < 0 else max(left, width / 2 + 10)
                if log10_lr or text == "1":
                    painter.drawText(QPointF(min(max(left, 0), width - length), BAR_Y + 21), text)
            painter.setPen(QPen(QColor(colours().text), 2))
            painter.setBrush(QColor(colours().surface))
            painter.drawEllipse(at(self._log10_lr), 6, 6)
