"""A photograph that can be zoomed and panned."""

from dataclasses import dataclass
from math import ceil, floor

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from lineament.base.arrays import Rgb
from lineament.case.worksheet import Box
from lineament_app.adjustments import Adjustment
from lineament_app.theme import ON_STAGE, ON_STAGE_MUTED, STAGE_CAUTION, font
from lineament_app.widgets.painting import ARROWS, TAG_HEIGHT_PX, paint_focus, paint_stage, paint_tag, qt_image

FACE_MARGIN = 1.9  # a framed face is shown with this many times its height, which takes in hair and ears
ZOOM_STEP, LEAST_ZOOM, MOST_ZOOM = 1.25, 0.01, 400.0


@dataclass(frozen=True)
class Framing:
    """Relative to what a view frames, so that one framing shows the same part of two faces of different sizes."""

    x: float = 0.0  # in heights of the framed area
    y: float = 0.0
    zoom: float = 1.0


def rectangle(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


class ImageView(QWidget):
    """Wheel or + and - zoom; dragging or the arrow keys pan; a double click or 0 goes back."""

    reframed = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, accessibleDescription="The arrow keys pan, + and - zoom, and 0 resets.")
        self.setMinimumSize(140, 120)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pixels: Rgb | None = None
        self.framing, self.adjustment = Framing(), Adjustment()
        self.caption, self.caption_colour, self.placeholder = "", ON_STAGE, ""
        self._framed = QRectF(0, 0, 1, 1)
        self._grabbed: QPointF | None = None

    def show_image(self, pixels: Rgb | None, face_px: Box | None = None) -> None:
        """Frames the face if one is given, else the whole image."""
        self.pixels = pixels
        if face_px:
            face = rectangle(face_px)
            self._framed = QRectF(0, 0, 0.75 * FACE_MARGIN * face.height(), FACE_MARGIN * face.height())
            self._framed.moveCenter(face.center() - QPointF(0, 0.08 * face.height()))
        elif pixels is not None:
            self._framed = QRectF(-0.5, -0.5, pixels.shape[1], pixels.shape[0])
        self.update()

    def set_framing(self, framing: Framing) -> None:
        self.framing = framing
        self.update()

    def reframe(self, framing: Framing) -> None:
        self.set_framing(framing)
        self.reframed.emit(framing)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        zoom = min(max(self.framing.zoom * factor, LEAST_ZOOM), MOST_ZOOM)
        offset = QPointF() if around is None else around - QRectF(self.rect()).center()
        shift = offset * (1 - self.framing.zoom / zoom) / (self.scale * self._framed.height())
        self.reframe(Framing(self.framing.x + shift.x(), self.framing.y + shift.y(), zoom))

    def pan_by(self, shift: QPointF) -> None:
        shift = shift / (self.scale * self._framed.height())
        self.reframe(Framing(self.framing.x - shift.x(), self.framing.y - shift.y(), self.framing.zoom))

    @property
    def scale(self) -> float:
        """Widget pixels for each of the image's."""
        return self.framing.zoom * min(self.width() / self._framed.width(), self.height() / self._framed.height())

    @property
    def to_widget(self) -> QTransform:
        """The framing acts on the image as it is shown, so linked views move alike however each is turned."""
        centre, shift = self._framed.center(), QPointF(self.framing.x, self.framing.y) * self._framed.height()
        transform = QTransform.fromTranslate(self.width() / 2, self.height() / 2).scale(self.scale, self.scale)
        transform.translate(-shift.x(), -shift.y()).rotate(self.adjustment.rotation_deg)
        return transform.scale(-1 if self.adjustment.mirrored else 1, 1).translate(-centre.x(), -centre.y())

    def to_image(self, point: QPointF) -> QPointF:
        return self.to_widget.inverted()[0].map(point)

    def paint_over(self, painter: QPainter) -> None:
        """For subclasses that draw on the image."""

    def paint_keys(self, painter: QPainter, *lines: str) -> None:
        """Says at the foot which keys work now."""
        for place, line in enumerate(reversed(lines), 1):
            paint_tag(painter, QPointF(8, self.height() - 6 - place * (TAG_HEIGHT_PX + 2)), line, width_px=self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_stage(painter, QRectF(self.rect()))
            if self.pixels is None:
                painter.setFont(font())
                painter.setPen(QColor(ON_STAGE_MUTED))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), centred, self.placeholder)
            else:
                self._paint_image(painter, self.pixels)
                self.paint_over(painter)
            if self.caption:
                paint_tag(painter, QPointF(8, 8), self.caption, self.caption_colour, self.width() - 16)
            if self.adjustment.mirrored and self.pixels is not None:
                paint_tag(painter, QPointF(8, 12 + TAG_HEIGHT_PX), "Mirrored", STAGE_CAUTION)
            paint_focus(painter, self)

    def _paint_image(self, painter: QPainter, pixels: Rgb) -> None:
        """Takes only the visible part, and at most twice the pixels that the screen has, so any size is as quick."""
        visible = self.to_widget.inverted()[0].mapRect(QRectF(self.rect()))
        density = self.scale * self.devicePixelRatioF()
        step = max(1, ceil(0.5 / density))
        left, top = (max(0, floor(edge / step) - 1) * step for edge in (visible.left(), visible.top()))
        right, bottom = (max(0, ceil(edge) + 2 * step) for edge in (visible.right(), visible.bottom()))
        part = pixels[top:bottom:step, left:right:step]
        if part.size:
            area = QRectF(left - step / 2, top - step / 2, part.shape[1] * step, part.shape[0] * step)
            painter.save()
            painter.setTransform(self.to_widget, combine=True)
            if self.adjustment.crop_px:
                painter.setClipRect(rectangle(self.adjustment.crop_px), Qt.ClipOperation.IntersectClip)
            painter.drawImage(area, qt_image(self.adjustment.toned(part)))
            painter.restore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None:
            self.pan_by(event.position() - self._grabbed)
            self._grabbed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reframe(Framing())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.pan_by(ARROWS[event.key()] * -30)
        elif event.text() in ("+", "=", "-"):
            self.zoom_by(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        elif event.text() == "0":
            self.reframe(Framing())
        else:
            super().keyPressEvent(event)
