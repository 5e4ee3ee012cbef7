"""The line under the 3D views that says what their colours mean."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lineament_app.scene import ERROR_RANGE_MM, HEAT_RANGE_MM, HEAT_SCALE, UNSEEN_COLOUR
from lineament_app.theme import colours, font

ESTIMATE = "A reconstruction is an estimate, not a record of the person."
KEYS = {  # the text before the swatch, its colours, and the text after it
    "textured": ("", (), f"{ESTIMATE} Surface that no camera saw is filled in; Unseen shows which."),
    "unseen": ("", (UNSEEN_COLOUR,), "No camera saw this surface: its shape and colour are guessed."),
    "disagreement": (
        "0",
        HEAT_SCALE,
        f"{HEAT_RANGE_MM:g} mm or more from the methods' mean, root mean square. Agreement does not prove them right.",
    ),
    "error": (
        "0",
        HEAT_SCALE,
        f"{ERROR_RANGE_MM:g} mm or more from the true head. The figures are for the face alone.",
    ),
}


class StyleKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(18)
        self.explain("textured")

    def explain(self, style: str) -> None:
        self._before, self._swatch, self._after = KEYS.get(style, ("", (), f"{ESTIMATE} The expression is neutral."))
        self.setAccessibleName(self._after)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12))
            swatch = QRectF(14 if self._before else 0, 4, 24 * len(self._swatch), 10)
            gradient = QLinearGradient(swatch.topLeft(), swatch.topRight())
            for place, colour in enumerate(self._swatch):
                gradient.setColorAt(place / max(1, len(self._swatch) - 1), QColor(*colour))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(gradient)
            painter.drawRoundedRect(swatch, 2, 2)
            painter.setPen(QColor(colours().muted))
            painter.drawText(QPointF(0, 13.5), self._before)
            painter.drawText(QPointF(swatch.right() + (7 if self._swatch else 0), 13.5), self._after)
