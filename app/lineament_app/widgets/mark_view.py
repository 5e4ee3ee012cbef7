"""A photograph on which regions can be marked."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lineament_app.theme import STAGE_CAUTION, STAGE_MARK
from lineament_app.widgets.image_view import Box, ImageView, rectangle
from lineament_app.widgets.painting import TAG_HEIGHT_PX, paint_tag

LEAST_SIDE_PX = 4


class MarkView(ImageView):
    marked = Signal(object)  # a Box

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.marks: Sequence[tuple[Box, str]] = ()  # only a mark with a name stands out
        self._marking = False
        self._drawn: QRectF | None = None

    def set_marking(self, marking: bool) -> None:
        self._marking = marking
        self.setCursor(Qt.CursorShape.CrossCursor if marking else Qt.CursorShape.ArrowCursor)

    def paint_over(self, painter: QPainter) -> None:
        for box, name in self.marks:
            place = self.to_widget.mapRect(rectangle(box))
            painter.setPen(QPen(QColor(STAGE_CAUTION if name else STAGE_MARK), 1.6 if name else 1))
            painter.drawRect(place)
            if name:
                paint_tag(painter, place.topLeft() - QPointF(1, TAG_HEIGHT_PX + 3), name, STAGE_CAUTION)
        if self._drawn is not None:
            painter.setPen(QPen(QColor(STAGE_CAUTION), 1.6, Qt.PenStyle.DashLine))
            painter.drawRect(self._drawn)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._marking and event.button() == Qt.MouseButton.LeftButton:
            self._drawn = QRectF(event.position(), event.position())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._drawn is not None:
            self._drawn.setBottomRight(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        drawn, self._drawn = self._drawn, None
        if drawn is not None and self.pixels is not None:
            image = QRectF(0, 0, self.pixels.shape[1] - 1, self.pixels.shape[0] - 1)
            box = self.to_widget.inverted()[0].mapRect(drawn.normalized()).intersected(image)
            if min(box.width(), box.height()) * self.scale >= LEAST_SIDE_PX:
                self.marked.emit(tuple(round(edge, 1) for edge in (box.left(), box.top(), box.right(), box.bottom())))
        self.update()
