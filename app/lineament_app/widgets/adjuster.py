"""The controls of an image's adjustment."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QSlider, QWidget
from shiboken6 import isValid

from lineament_app.adjustments import Adjustment
from lineament_app.widgets.controls import button, label, tip
from lineament_app.widgets.fields import pending_edits
from lineament_app.widgets.layout import STRETCH, column, row

PAUSE_MS = 600
SLIDERS = {  # for each field: its name, its range, an arrow key's and a page key's steps, and a hint
    "brightness": ("Brightness", (-100, 100), 5, 25, "Lightens or darkens every pixel alike"),
    "contrast": ("Contrast", (-100, 100), 5, 25, "From a quarter to four times"),
    "rotation_deg": ("Rotate", (-180, 180), 1, 90, "Arrow keys turn by 1°, and Page Up and Page Down by 90°"),
    "black": ("Black level", (0, 254), 1, 16, "This level, and all below it, are shown as black"),
    "white": ("White level", (1, 255), 1, 16, "This level, and all above it, are shown as white"),
    "midtones": ("Gamma", (-100, 100), 5, 25, "Lightens or darkens what lies between black and white"),
}


class Adjuster(QFrame):
    """Both signals give the exhibit's label and its adjustment."""

    moving = Signal(str, object)
    settled = Signal(str, object)  # once for a whole movement, since each is logged

    def __init__(self, first: QWidget, last: QWidget) -> None:
        """`first` and `last` flank its buttons."""
        super().__init__()
        self.setProperty("role", "card")
        self._exhibit, self._adjustment = "", Adjustment()
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.commit)
        self.grey = _switch("Grey", "Show the image without colour")
        self.mirror = _switch("Mirror", "Swap left and right. Faces are not symmetric, so have a reason.")
        self.grey.clicked.connect(lambda on: self.change(grey=on))
        self.mirror.clicked.connect(lambda on: self.change(mirrored=on))
        self.crop = button("Crop", lambda: None, "crop", "quiet", "Draw a box around what is to stay in view")
        self.crop.setCheckable(True)
        self.reset = button(
            "Reset", lambda: self.change(**vars(Adjustment())), "rotate-ccw", "quiet", "Show the image as it is"
        )
        self.sliders = {field: QSlider(Qt.Orientation.Horizontal) for field in SLIDERS}
        self._values = {field: label(role="small") for field in SLIDERS}
        grid = QGridLayout()
        grid.setSpacing(8)
        for place, (field, (name, limits, step, page_step, hint)) in enumerate(SLIDERS.items()):
            slider = self.sliders[field]
            slider.setRange(*limits)
            slider.setSingleStep(step)
            slider.setPageStep(page_step)
            slider.setAccessibleName(name)
            slider.setToolTip(tip(hint))
            slider.actionTriggered.connect(partial(self._slide, field))
            slider.sliderReleased.connect(self.commit)
            self._values[field].setFixedWidth(36)
            for part, widget in enumerate((label(name, "small"), slider, self._values[field])):
                grid.addWidget(widget, place // 3, place % 3 * 3 + part)
        switches = row(first, self.grey, self.mirror, self.crop, self.reset, STRETCH, last, spacing=12)
        self.setLayout(column(switches, grid, margin=10))

    @property
    def in_use(self) -> bool:
        return self in pending_edits

    def show_adjustment(self, exhibit: str, adjustment: Adjustment) -> None:
        """Leaves alone a movement that is under way."""
        if exhibit != self._exhibit:
            self.commit()
        if not self.in_use:
            self._exhibit = exhibit
            self._show(adjustment)

    def change(self, **changes: Any) -> None:
        self._move(replace(self._adjustment, **changes))
        self.commit()

    def commit(self) -> None:
        if self.in_use:
            pending_edits.discard(self)
            if isValid(self):
                self.settled.emit(self._exhibit, self._adjustment)

    def _slide(self, field: str, _: int) -> None:
        slider, before = self.sliders[field], self._adjustment
        lowest, highest = {"black": (0, before.white - 1), "white": (before.black + 1, 255)}.get(
            field, SLIDERS[field][1]
        )
        slider.setSliderPosition(value := min(max(slider.sliderPosition(), lowest), highest))
        changes: dict[str, Any] = {field: value}
        self._move(replace(before, **changes))
        self._pause.stop() if slider.isSliderDown() else self._pause.start()

    def _move(self, adjustment: Adjustment) -> None:
        pending_edits.add(self)
        self._show(adjustment)
        self.moving.emit(self._exhibit, adjustment)

    def _show(self, adjustment: Adjustment) -> None:
        self._adjustment = adjustment
        texts = {"midtones": f"{adjustment.gamma:.2f}", "rotation_deg": f"{adjustment.rotation_deg}°"}
        for field, slider in self.sliders.items():
            slider.setValue(getattr(adjustment, field))
            self._values[field].setText(texts.get(field, str(slider.value())).replace("-", "−"))
        self.grey.setChecked(adjustment.grey)
        self.mirror.setChecked(adjustment.mirrored)
        self.reset.setEnabled(adjustment != Adjustment())


def _switch(name: str, hint: str) -> QCheckBox:
    switch = QCheckBox(name)
    switch.setToolTip(tip(hint))
    return switch
