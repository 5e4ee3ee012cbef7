"""Each camera's colour and depth, with its state."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lineament.base.arrays import Rgb
from lineament.rgbd.rig import CameraState
from lineament.rgbd.sources.feeds import STANDALONE
from lineament_app.pages.capture.studio import Studio
from lineament_app.theme import ON_STAGE_MUTED, STAGE_CAUTION, font
from lineament_app.widgets.controls import ElidedLabel, label
from lineament_app.widgets.layout import STRETCH, clear, column, panel, row, scrolling
from lineament_app.widgets.painting import paint_stage, paint_tag, qt_image

PICTURE_PX, GAP_PX = 136, 2
WIDTH_PX = 2 * PICTURE_PX + GAP_PX


class Pictures(QWidget):
    def __init__(self, serial: str) -> None:
        super().__init__(accessibleName=f"Colour and depth from {serial}")
        self.setFixedSize(WIDTH_PX, PICTURE_PX)
        self.images: list[QImage] = []
        self.warning, self.shown = "", 0
        self._pair: tuple[Rgb, Rgb] | None = None

    def show_pair(self, pair: tuple[Rgb, Rgb] | None) -> None:
        if pair and pair is not self._pair:
            self._pair, self.images, self.shown = pair, list(map(qt_image, pair)), self.shown + 1
            self.update()

    def warn(self, warning: str) -> None:
        if warning != self.warning:
            self.warning = warning
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_stage(painter, QRectF(self.rect()))
            painter.setOpacity(0.35 if self.warning else 1)
            for place, image in enumerate(self.images):
                painter.drawImage(QRectF(place * (PICTURE_PX + GAP_PX), 0, PICTURE_PX, PICTURE_PX), image)
            painter.setOpacity(1)
            if self.warning:
                paint_tag(painter, QPointF(6, 6), self.warning, STAGE_CAUTION)
            elif not self.images:
                painter.setFont(font(13))
                painter.setPen(QColor(ON_STAGE_MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Waiting for frames…")


class CameraCard(QWidget):
    def __init__(self, camera: CameraState) -> None:
        super().__init__()
        self.camera, serial = camera, camera.feed.sensor.serial
        self.pictures, self.place, self.pace = Pictures(serial), label("", "small"), ElidedLabel("", "small")
        role = label("" if camera.feed.role == STANDALONE else camera.feed.role.capitalize(), "small")
        lines = row((ElidedLabel(serial, "strong"), 1), role), row((self.pace, 1), self.place)
        self.setLayout(column(lines[0], self.pictures, lines[1], spacing=2))
        self.setFixedWidth(WIDTH_PX)


class Cameras(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards: list[CameraCard] = []
        self._list = column(spacing=8)
        area = scrolling(column(panel(self._list), STRETCH))
        self.setLayout(column(area))
        self.setFixedWidth(WIDTH_PX + 12)

    def show_pictures(self, studio: Studio) -> None:
        for place, card in enumerate(self.cards):
            card.pictures.show_pair(studio.previews.get(place))

    def show_states(self, studio: Studio | None) -> None:
        cameras = studio.rig.cameras if studio and studio.rig else []
        if cameras != [card.camera for card in self.cards]:
            clear(self._list)
            self.cards = list(map(CameraCard, cameras))
            for card in self.cards:
                self._list.addWidget(card)
        glimpse = studio.glimpse if studio else None
        for place, card in enumerate(self.cards):
            camera, sighting = card.camera, glimpse.sightings[place] if glimpse else None
            card.pictures.warn("Stopped" if camera.fault else "")
            pace = "Ended" if camera.ended else f"{camera.rate_hz:.0f} frames/s"
            card.pace.setText(f"{pace}, {camera.dropped} dropped" if camera.dropped else pace)
            where = f"{sighting.distance_mm / 1000:.2f} m, {round(sighting.yaw_deg)}°" if sighting else "No face"
            card.place.setText(where.replace("-", "−") if glimpse and not camera.fault else "")
