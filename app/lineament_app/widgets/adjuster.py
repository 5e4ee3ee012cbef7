"""Sliders for brightness and contrast."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from lineament_app.adjustments import Adjustment
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.layout import row


class Adjuster(QWidget):
    moving = Signal(object)
    settled = Signal(object)  # once for a whole movement, since each is logged

    def __init__(self) -> None:
        super().__init__()
        self.brightness, self.contrast = _slider("Brightness"), _slider("Contrast")
        self.grey = QCheckBox("Grey")
        self.grey.clicked.connect(self.commit)
        self._pause = QTimer(self, singleShot=True, interval=600)
        self._pause.timeout.connect(self.commit)
        for slider in self.brightness, self.contrast:
            slider.actionTriggered.connect(self._moved)
            slider.sliderReleased.connect(self.commit)
        self.reset = button(
            "", lambda: self.settled.emit(Adjustment()), "rotate-ccw", "quiet", "Show the image as it is"
        )
        brightness, contrast = label("Brightness", "small"), label("Contrast", "small")
        self.setLayout(row(brightness, self.brightness, contrast, self.contrast, self.grey, self.reset))

    @property
    def adjustment(self) -> Adjustment:
        return Adjustment(self.brightness.sliderPosition(), self.contrast.sliderPosition(), self.grey.isChecked())

    @property
    def in_use(self) -> bool:
        return self._pause.isActive() or self.brightness.isSliderDown() or self.contrast.isSliderDown()

    def show_adjustment(self, adjustment: Adjustment) -> None:
        if not self.in_use:
            self.brightness.setValue(adjustment.brightness)
            self.contrast.setValue(adjustment.contrast)
            self.grey.setChecked(adjustment.grey)

    def commit(self) -> None:
        self._pause.stop()
        self.settled.emit(self.adjustment)

    def _moved(self) -> None:
        self.moving.emit(self.adjustment)
        if not (self.brightness.isSliderDown() or self.contrast.isSliderDown()):
            self._pause.start()


def _slider(name: str) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(-100, 100)
    slider.setSingleStep(5)
    slider.setAccessibleName(name)
    return slider
