"""A photograph with its faces, in which a face can be picked and a landmark dragged."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lineament.face.face import Face
from lineament_app.theme import ON_STAGE, STAGE, STAGE_CAUTION, STAGE_MARK
from lineament_app.widgets.image_view import ImageView, rectangle
from lineament_app.widgets.painting import TAG_HEIGHT_PX, paint_tag

# The landmarks that a person can place by eye: corners of eyes, brows, nose and mouth, and the outline.
HANDLES = (
    *(33, 133, 159, 145, 263, 362, 386, 374),
    *(70, 105, 107, 300, 334, 336),
    *(168, 1, 2, 129, 358),
    *(61, 291, 0, 17),
    *(234, 132, 172, 149, 152, 378, 397, 361, 454),
)
REACH_PX = 9


class FaceView(ImageView):
    face_picked = Signal(int)  # from 1, left to right
    landmark_moved = Signal(int, float, float)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMouseTracking(True)
        self.face: Face | None = None
        self.candidates: Sequence[Face] = ()
        self.editing = False
        self._held: int | None = None
        self._held_at = self._pressed_at = QPointF()

    def paint_over(self, painter: QPainter) -> None:
        for number, face in enumerate(self.candidates, 1):
            self._paint_box(painter, face, STAGE_CAUTION)
            box = self.to_widget.mapRect(rectangle(face.box_px))
            paint_tag(painter, box.topLeft() - QPointF(4, TAG_HEIGHT_PX + 7), str(number), STAGE_CAUTION)
        if self.face and self.editing:
            self._paint_landmarks(painter, self.face)
        elif self.face and not self.candidates:
            self._paint_box(painter, self.face, STAGE_MARK)

    def place_of(self, index: int) -> QPointF:
        """Where a landmark is in the widget."""
        assert self.face
        return self._held_at if index == self._held else self.to_widget.map(QPointF(*self.face.landmarks_px[index]))

    def _paint_box(self, painter: QPainter, face: Face, colour: str) -> None:
        painter.setPen(QPen(QColor(colour), 1.5))
        painter.drawRoundedRect(self.to_widget.mapRect(rectangle(face.box_px)).adjusted(-4, -4, 4, 4), 4, 4)

    def _paint_landmarks(self, painter: QPainter, face: Face) -> None:
        painter.setPen(QPen(QColor(255, 255, 255, 110), 1.5))
        painter.drawPoints([self.place_of(index) for index in range(len(face.landmarks_px))])
        for index in HANDLES:
            moved = index in face.moved_landmarks or index == self._held
            painter.setPen(QPen(QColor(ON_STAGE if moved else STAGE), 1))
            painter.setBrush(QColor(STAGE_CAUTION if moved else STAGE_MARK))
            painter.drawEllipse(self.place_of(index), 3.5, 3.5)

    def _handle_at(self, point: QPointF) -> int | None:
        if not (self.face and self.editing):
            return None
        distances = [(self.place_of(index) - point).manhattanLength() for index in HANDLES]
        return HANDLES[np.argmin(distances)] if min(distances) <= REACH_PX else None

    def _candidate_at(self, point: QPointF) -> int | None:
        boxes = (self.to_widget.mapRect(rectangle(face.box_px)).adjusted(-6, -6, 6, 6) for face in self.candidates)
        return next((number for number, box in enumerate(boxes, 1) if box.contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        if (held := self._handle_at(event.position())) is None:
            super().mousePressEvent(event)
        else:
            self._held_at, self._held = self.place_of(held), held

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._held_at = event.position()
            self.update()
            return
        super().mouseMoveEvent(event)
        over = self._handle_at(event.position()) is not None or self._candidate_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        held, self._held = self._held, None
        dragged = (event.position() - self._pressed_at).manhattanLength() > 2
        if held is not None and dragged and self.rect().contains(event.position().toPoint()):
            self.landmark_moved.emit(held, *self.to_image(event.position()).toTuple())
        elif not dragged and (number := self._candidate_at(event.position())):
            self.face_picked.emit(number)
        self.update()
