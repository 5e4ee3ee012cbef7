"""The frame on show, with each tracked face boxed, and the time line under it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from lineament.video.tracks import Track
from lineament_app.theme import ON_STAGE, STAGE_MARK, colours
from lineament_app.widgets.controls import tip
from lineament_app.widgets.image_view import ImageView
from lineament_app.widgets.painting import TAG_HEIGHT_PX, paint_tag

BOX_SIDES = 1.3  # drawn this much larger than the face, so as not to cover it
LANES, LANE_PX, INSET_PX = 4, 6, 6


class FrameView(ImageView):
    track_picked = Signal(int)  # from 1

    def __init__(self) -> None:
        super().__init__("The frame")
        self.boxes_px: dict[int, np.ndarray] = {}  # by track: x, y and side
        self.chosen = 0
        self._pressed_at = QPointF()

    def box_of(self, track: int) -> QRectF:
        x_px, y_px, side_px = map(float, self.boxes_px[track] * [1, 1, BOX_SIDES])
        return self.to_widget.mapRect(QRectF(x_px - side_px / 2, y_px - side_px / 2, side_px, side_px))

    def paint_over(self, painter: QPainter) -> None:
        for track in self.boxes_px:
            box, (colour, width_px) = self.box_of(track), (STAGE_MARK, 2.5) if track == self.chosen else (ON_STAGE, 1)
            painter.setPen(QPen(QColor(colour), width_px))
            painter.drawRoundedRect(box, 4, 4)
            paint_tag(painter, box.topLeft() - QPointF(0, TAG_HEIGHT_PX + 3), str(track), colour)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        under = [track for track in self.boxes_px if self.box_of(track).contains(event.position())]
        if under and (event.position() - self._pressed_at).manhattanLength() <= 2:
            self.track_picked.emit(under[0])


class Timeline(QSlider):
    """A bar for each track, and a mark for each frame of the probe. `sought` tells of the user's moves only."""

    sought = Signal(int)
    play_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Position in the recording")
        self.setFixedHeight(LANES * LANE_PX + 16)
        self.setToolTip(tip("Left and Right step one frame, Page Up and Page Down a twentieth. Space plays."))
        self._spans: list[tuple[int, int, int]] = []  # each track's first frame, last frame and lane
        self.chosen, self.marks = 0, list[int]()
        self.actionTriggered.connect(lambda _: self.sought.emit(self.sliderPosition()))

    def show_tracks(self, frames: int, tracks: Sequence[Track]) -> None:
        self.setRange(0, frames - 1)
        self.setPageStep(max(frames // 20, 1))
        ends, self._spans = [-1] * LANES, []
        for track in tracks:
            first, last = track.frames[[0, -1]].tolist()
            lane = next((lane for lane, end in enumerate(ends) if end < first), int(np.argmin(ends)))
            ends[lane] = max(ends[lane], last)
            self._spans.append((first, last, lane))
        self.update()

    def x_of(self, frame: float) -> float:
        return INSET_PX + (self.width() - 2 * INSET_PX) * frame / max(self.maximum(), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, ground = colours(), QRectF(self.rect()).adjusted(0.5, 3.5, -0.5, -3.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(palette.accent if self.hasFocus() else palette.line))
            painter.setBrush(QColor(palette.hover))
            painter.drawRoundedRect(ground, 5, 5)
            painter.setPen(Qt.PenStyle.NoPen)
            lane_px = min(LANES * LANE_PX / (1 + max((lane for *_, lane in self._spans), default=0)), 12)
            for track, (first, last, lane) in sorted(enumerate(self._spans, 1), key=lambda e: e[0] == self.chosen):
                bar = QRectF(
                    self.x_of(first), 9 + lane * lane_px, max(self.x_of(last) - self.x_of(first), 3), lane_px - 2
                )
                painter.setBrush(QColor(palette.accent if track == self.chosen else palette.edge))
                painter.drawRoundedRect(bar, 2, 2)
                painter.setBrush(QColor(palette.surface))
                for frame in self.marks if track == self.chosen else ():
                    painter.drawEllipse(QPointF(self.x_of(frame), bar.center().y()), 2.2, 2.2)
            painter.setBrush(QColor(palette.text))
            painter.drawRoundedRect(QRectF(self.x_of(self.value()) - 1.5, 0, 3, self.height()), 1.5, 1.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - INSET_PX) / (self.width() - 2 * INSET_PX)
        self.sought.emit(round(share * self.maximum()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.play_wanted.emit()
        else:
            super().keyPressEvent(event)
