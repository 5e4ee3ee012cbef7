"""A slider with its name and its value beside it."""

from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from lineament_app.widgets.controls import label, tip
from lineament_app.widgets.layout import row

DISTANCES_MM = (250, 300, 350, 400, 500, 600, 800, 1000, 1250, 1500, 2000, 3000, 5000)


class Slider(QWidget):
    moved = Signal()

    def __init__(
        self,
        name: str,
        stops: Iterable[float],
        start: float,
        wording: Callable[[float], str],
        hint: str,
        group: str = "",
    ) -> None:
        """`group` tells a screen reader which of two sliders of one name this is."""
        super().__init__(toolTip=tip(hint))
        self._stops, self._wording = list(stops), wording
        self.handle = QSlider(Qt.Orientation.Horizontal)
        self.handle.setMaximum(len(self._stops) - 1)
        self.handle.setPageStep(max(1, len(self._stops) // 8))
        self.handle.setAccessibleName(f"{group}: {name}" if group else name)
        self.caption, self.reading = label(name, "muted"), label()
        self.reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self.caption, (self.handle, 1), self.reading))
        self.set_value(start)
        self._read()
        self.handle.valueChanged.connect(self._read)

    @property
    def value(self) -> float:
        return self._stops[self.handle.value()]

    def set_value(self, value: float) -> None:
        """Goes to the nearest stop."""
        self.handle.setValue(int(np.abs(np.subtract(self._stops, value)).argmin()))

    def _read(self) -> None:
        self.reading.setText(self._wording(self.value))
        self.handle.setAccessibleDescription(self.reading.text())
        self.moved.emit()


def line_up(sliders: Iterable[Slider], name_px: int, value_px: int) -> None:
    for slider in sliders:
        slider.caption.setFixedWidth(name_px)
        slider.reading.setFixedWidth(value_px)


def degrees(angle_deg: float) -> str:
    return f"{angle_deg:.0f}°".replace("-", "−")


def distance(distance_mm: float) -> str:
    return f"{distance_mm / 10:.0f} cm" if distance_mm < 1000 else f"{distance_mm / 1000:g} m"
