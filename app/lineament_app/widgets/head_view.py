"""One of the linked 3D views. It shows the image that OpenGL drew, and turns the mouse and keys into viewpoints."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from lineament.base.arrays import Rgb
from lineament_app.scene import Viewpoint
from lineament_app.theme import ON_STAGE_MUTED, STAGE_CAUTION, font
from lineament_app.widgets.controls import tip
from lineament_app.widgets.painting import ARROWS, TAG_HEIGHT_PX, paint_focus, paint_stage, paint_tag, qt_image

DEGREES_PER_PX = 0.45


class HeadView(QWidget):
    """Dragging turns; with the right button or Ctrl it moves the light; with the middle one or Shift it pans."""

    moved = Signal(object)
    resized = Signal()
    activated = Signal()  # a double click, or Enter

    def __init__(self, title: str) -> None:
        super().__init__(accessibleName=title)
        self.setMinimumSize(160, 140)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.title, self.viewpoint = title, Viewpoint()
        self.image: QImage | None = None
        self.note = self.warning = self.placeholder = ""
        self._grabbed = QPointF()

    @property
    def size_px(self) -> tuple[int, int]:
        """In the screen's own pixels."""
        return round(self.width() * self.devicePixelRatioF()), round(self.height() * self.devicePixelRatioF())

    def show_render(self, pixels: Rgb | None) -> None:
        self.image = None if pixels is None else qt_image(pixels)
        self.update()

    def annotate(self, note: str, warning: str = "") -> None:
        self.note, self.warning = note, warning
        self.setToolTip(tip(warning))
        self.setAccessibleDescription(f"Synthetic. {note} {warning}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            paint_stage(painter, area)
            if self.image:
                place = QRectF(QPointF(), self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
                place.moveCenter(area.center())
                painter.drawImage(place, self.image)
                foot = QPointF(8, area.bottom() - TAG_HEIGHT_PX - 8)
                paint_tag(painter, foot, "Synthetic")
                if self.warning:
                    paint_tag(painter, QPointF(8, 12 + TAG_HEIGHT_PX), "Poor fit", STAGE_CAUTION)
            painter.setFont(font(12 if self.image else 13))
            painter.setPen(QColor(ON_STAGE_MUTED))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            where = corner if self.image else Qt.AlignmentFlag.AlignCenter
            painter.drawText(area.adjusted(12, 12, -12, -12), where, self.note if self.image else self.placeholder)
            paint_tag(painter, QPointF(8, 8), self.title, width_px=area.width() - 16)
            paint_focus(painter, self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.moved.emit(self.viewpoint.zoomed(1.15 ** (event.angleDelta().y() / 120)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shift, self._grabbed = event.position() - self._grabbed, event.position()
        modifiers = {
            Qt.MouseButton.RightButton: Qt.KeyboardModifier.ControlModifier,
            Qt.MouseButton.MiddleButton: Qt.KeyboardModifier.ShiftModifier,
        }.get(event.buttons(), event.modifiers())
        self._move(shift, modifiers)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.activated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._move(ARROWS[event.key()] * 20, event.modifiers())
        elif event.text() in ("+", "=", "-"):
            self.moved.emit(self.viewpoint.zoomed(0.8 if event.text() == "-" else 1.25))
        elif event.text() == "0":
            self.moved.emit(Viewpoint())
        elif event.text() == "\r":
            self.activated.emit()
        else:
            super().keyPressEvent(event)

    def _move(self, shift: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            px_per_mm = self.viewpoint.camera(self.width(), self.height()).px_per_mm
            self.moved.emit(self.viewpoint.shifted(shift.x() / px_per_mm, shift.y() / px_per_mm))
        elif modifiers & Qt.KeyboardModifier.ControlModifier:
            self.moved.emit(self.viewpoint.relit(shift.x() * DEGREES_PER_PX, -shift.y() * DEGREES_PER_PX))
        else:
            self.moved.emit(self.viewpoint.turned(shift.x() * DEGREES_PER_PX, shift.y() * DEGREES_PER_PX))
