"""What the image and head views paint alike."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from lineament.base.arrays import Rgb
from lineament_app.theme import ON_STAGE, STAGE, STAGE_MARK, font

TAG_HEIGHT_PX = 22
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


def qt_image(pixels: Rgb) -> QImage:
    pixels = np.ascontiguousarray(pixels)
    height, width, _ = pixels.shape
    borrowed = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


def paint_stage(painter: QPainter, area: QRectF) -> None:
    """Fills the rounded backdrop and keeps later painting inside it."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    outline = QPainterPath()
    outline.addRoundedRect(area, 6, 6)
    painter.fillPath(outline, QColor(STAGE))
    painter.setClipPath(outline)


def paint_tag(painter: QPainter, corner: QPointF, text: str, colour: str = ON_STAGE, width_px: float = 400) -> None:
    """Text on a dark plate, which can be read over any image. `corner` is its top left."""
    painter.setFont(font(12))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width_px) - 14)
    plate = QRectF(corner.x(), corner.y(), painter.fontMetrics().horizontalAdvance(text) + 14, TAG_HEIGHT_PX)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(18, 20, 24, 190))
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(QColor(colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def paint_focus(painter: QPainter, widget: QWidget) -> None:
    if widget.hasFocus():
        painter.setPen(QPen(QColor(STAGE_MARK), 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(widget.rect(), 6, 6)
