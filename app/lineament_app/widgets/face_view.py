"""A photograph with its faces, in which a face can be picked and a landmark moved."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from lineament.base.arrays import Rgb
from lineament.case.worksheet import Box
from lineament.face.face import Face
from lineament_app.theme import ON_STAGE, STAGE, STAGE_CAUTION, STAGE_MARK
from lineament_app.widgets.image_view import ImageView, rectangle
from lineament_app.widgets.painting import ARROWS, TAG_HEIGHT_PX, paint_tag

# The landmarks that a person can place by eye: corners of eyes, brows, nose and mouth, and the outline.
# Left and right are as they lie in the image.
HANDLES = {
    33: "Left eye, outer corner",
    159: "Left eye, upper lid",
    133: "Left eye, inner corner",
    145: "Left eye, lower lid",
    362: "Right eye, inner corner",
    386: "Right eye, upper lid",
    263: "Right eye, outer corner",
    374: "Right eye, lower lid",
    70: "Left brow, outer end",
    105: "Left brow, top",
    107: "Left brow, inner end",
    336: "Right brow, inner end",
    334: "Right brow, top",
    300: "Right brow, outer end",
    168: "Nose, bridge",
    1: "Nose, tip",
    2: "Nose, base",
    129: "Nose, left wing",
    358: "Nose, right wing",
    61: "Mouth, left corner",
    0: "Upper lip",
    291: "Mouth, right corner",
    17: "Lower lip",
    234: "Outline, at the left ear",
    132: "Outline, below the left ear",
    172: "Jaw, left",
    149: "Chin, left",
    152: "Chin",
    378: "Chin, right",
    397: "Jaw, right",
    361: "Outline, below the right ear",
    454: "Outline, at the right ear",
}
TURNS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_Space: 1, Qt.Key.Key_PageUp: -1}
KEYS = "Space takes the next. Arrows move it, Enter keeps it, Esc puts it back."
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
        self._keyed = next(iter(HANDLES))  # the landmark that the arrow keys move
        self._nudge_px = QPointF()  # how far they have, in the image; one move is logged when it is kept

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
        return self._held_at if index == self._held else self.to_widget.map(self._in_image(index))

    def show_image(self, pixels: Rgb | None, face_px: Box | None = None) -> None:
        self._nudge_px = QPointF()
        super().show_image(pixels, face_px)

    def _in_image(self, index: int) -> QPointF:
        assert self.face
        return QPointF(*self.face.landmarks_px[index]) + (self._nudge_px if index == self._keyed else QPointF())

    def _paint_box(self, painter: QPainter, face: Face, colour: str) -> None:
        painter.setPen(QPen(QColor(colour), 1.5))
        painter.drawRoundedRect(self.to_widget.mapRect(rectangle(face.box_px)).adjusted(-4, -4, 4, 4), 4, 4)

    def _paint_landmarks(self, painter: QPainter, face: Face) -> None:
        painter.setPen(QPen(QColor(255, 255, 255, 110), 1.5))
        painter.drawPoints(self.to_widget.map(QPolygonF([QPointF(*point) for point in face.landmarks_px.tolist()])))
        for index in HANDLES:
            moved = index in face.moved_landmarks or index == self._held
            painter.setPen(QPen(QColor(ON_STAGE if moved else STAGE), 1))
            painter.setBrush(QColor(STAGE_CAUTION if moved else STAGE_MARK))
            painter.drawEllipse(self.place_of(index), 3.5, 3.5)
        if self.hasFocus():
            painter.setPen(QPen(QColor(ON_STAGE), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self.place_of(self._keyed), 8, 8)
            self.paint_keys(painter, HANDLES[self._keyed], KEYS)

    def _handle_at(self, point: QPointF) -> int | None:
        if not (self.face and self.editing):
            return None
        distances = [(self.place_of(index) - point).manhattanLength() for index in HANDLES]
        return list(HANDLES)[np.argmin(distances)] if min(distances) <= REACH_PX else None

    def _candidate_at(self, point: QPointF) -> int | None:
        boxes = (self.to_widget.mapRect(rectangle(face.box_px)).adjusted(-6, -6, 6, 6) for face in self.candidates)
        return next((number for number, box in enumerate(boxes, 1) if box.contains(point)), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.face and self.editing):
            super().keyPressEvent(event)
        elif event.key() in ARROWS:
            step_px = 8 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._nudge_px += ARROWS[event.key()] * (step_px / self.scale)
        elif event.key() == Qt.Key.Key_Escape:
            self._nudge_px = QPointF()
        elif event.key() in TURNS or event.text() == "\r":
            self._keep_nudge()
            order = list(HANDLES)
            self._keyed = order[(order.index(self._keyed) + TURNS.get(event.key(), 0)) % len(order)]
            self.setAccessibleDescription(f"{HANDLES[self._keyed]}. {KEYS}")
            if not QRectF(self.rect()).contains(self.place_of(self._keyed)):
                self.pan_by(QRectF(self.rect()).center() - self.place_of(self._keyed))
        else:
            super().keyPressEvent(event)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._keep_nudge()

    def _keep_nudge(self) -> None:
        if self.face and not self._nudge_px.isNull():
            place_px, self._nudge_px = self._in_image(self._keyed), QPointF()
            self.landmark_moved.emit(self._keyed, *place_px.toTuple())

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
