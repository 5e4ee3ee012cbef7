"""A photograph on which a box can be drawn, to mark a region or to crop."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from lineament.case.worksheet import Box
from lineament_app.theme import STAGE_CAUTION, STAGE_MARK
from lineament_app.widgets.image_view import ImageView, rectangle
from lineament_app.widgets.painting import ARROWS, TAG_HEIGHT_PX, paint_tag

LEAST_SIDE_PX, KEY_STEP_PX = 4, 8


class MarkView(ImageView):
    """Boxes are in the image's own pixels, so they turn with it.

    From the keyboard, the box stays in the middle of the view and the image moves under it.
    """

    drawn = Signal(object)  # a Box
    abandoned = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.marks: Sequence[tuple[Box, str]] = ()  # only a mark with a name stands out
        self._drawing = False
        self._dragged: QRectF | None = None
        self._keyed_px = QSizeF(64, 64)  # on the screen

    def set_drawing(self, drawing: bool) -> None:
        self._drawing = drawing
        self.setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.ArrowCursor)

    @property
    def _keyed(self) -> QRectF:
        box = QRectF(QPointF(), self._keyed_px / self.scale)
        if 45 < abs(self.adjustment.rotation_deg) < 135:
            box = box.transposed()
        box.moveCenter(self.to_image(QRectF(self.rect()).center()))
        return box

    def paint_over(self, painter: QPainter) -> None:
        for box, name in self.marks:
            outline = self.to_widget.map(QPolygonF(rectangle(box)))
            painter.setPen(QPen(QColor(STAGE_CAUTION if name else STAGE_MARK), 1.6 if name else 1))
            painter.drawPolygon(outline)
            if name:
                corner = outline.boundingRect().topLeft()
                paint_tag(painter, corner - QPointF(1, TAG_HEIGHT_PX + 3), name, STAGE_CAUTION)
        if self._dragged is not None or (self._drawing and self.hasFocus()):
            painter.setPen(QPen(QColor(STAGE_CAUTION), 1.6, Qt.PenStyle.DashLine))
            painter.drawPolygon(self.to_widget.map(QPolygonF(self._keyed if self._dragged is None else self._dragged)))
            if self._dragged is None:
                self.paint_keys(painter, "Arrows move the box", "Shift+arrows resize it", "Enter keeps it")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawing and event.button() == Qt.MouseButton.LeftButton:
            self._dragged = QRectF(self.to_image(event.position()), QSizeF(0, 0))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._dragged is not None:
            self._dragged.setBottomRight(self.to_image(event.position()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        dragged, self._dragged = self._dragged, None
        if dragged is not None:
            self._keep(dragged.normalized())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._drawing:
            super().keyPressEvent(event)
        elif event.key() in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            size_px = self._keyed_px + QSizeF(*ARROWS[event.key()].toTuple()) * KEY_STEP_PX
            self._keyed_px = size_px.expandedTo(QSizeF(KEY_STEP_PX, KEY_STEP_PX)).boundedTo(self.size())
            self.update()
        elif event.key() in ARROWS:
            self.pan_by(ARROWS[event.key()] * -KEY_STEP_PX)
        elif event.text() == "\r":
            self._keep(self._keyed)
        elif event.key() == Qt.Key.Key_Escape:
            self.abandoned.emit()
        else:
            super().keyPressEvent(event)

    def _keep(self, box: QRectF) -> None:
        if self.pixels is not None:
            box = box.intersected(QRectF(0, 0, self.pixels.shape[1] - 1, self.pixels.shape[0] - 1))
            if min(box.width(), box.height()) * self.scale >= LEAST_SIDE_PX:
                self.drawn.emit(tuple(round(edge, 1) for edge in (box.left(), box.top(), box.right(), box.bottom())))
        self.update()
