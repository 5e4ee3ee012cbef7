"""The sliders that set the invented person, the mugshot and the CCTV camera."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFrame

from lineament.tutor.exploration import Setup
from lineament.tutor.setups import CORRIDOR, CUSTODY, Footage, Person
from lineament_app.pages.learn.slider import DISTANCES_MM, Slider, degrees, distance, line_up
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.layout import column, row

SUGGESTION = (
    "Try a longer nose, and turn the heads to profile: did the methods see it? Then shrink the face on CCTV, and watch "
    "the two scores draw together."
)


class SetupPanel(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(276)
        self._seed = Person().seed
        # Each slider is filed under the field that it sets.
        self.person = {
            "jaw_width_mm": Slider("Jaw", range(-10, 11), 0, _change, "Narrows or broadens the jaw"),
            "nose_projection_mm": Slider(
                "Nose", range(-8, 9), 0, _change, "How far the nose stands out, which a frontal photograph hardly shows"
            ),
            "chin_height_mm": Slider("Chin", range(-8, 9), 0, _change, "Shortens or lengthens the chin"),
        }
        self.mugshot = {
            "smile": Slider("Smile", _tenths(15), 0, "{:.0%}".format, "100% is a usual smile"),
            "turn_deg": Slider("Turn", range(-60, 61, 5), 0, degrees, "Turns the head to the side", "Mugshot"),
            "tilt_deg": Slider("From above", range(-25, 36, 5), 0, degrees, "Raises or lowers the camera", "Mugshot"),
            "light_deg": Slider(
                "Light", range(-90, 91, 10), CUSTODY.light_deg, degrees, "Moves the lamp from left to right"
            ),
            "distance_mm": Slider("Distance", DISTANCES_MM, CUSTODY.distance_mm, distance, "From the lens to the eyes"),
        }
        self.footage = {
            "eye_distance_px": Slider(
                "Face size", range(6, 51, 2), Footage().eye_distance_px, "{:.0f} px".format, "Pixels between the eyes"
            ),
            "quality": Slider(
                "Quality", _tenths(10), Footage().quality, "{:.0%}".format, "Less is more blur, noise and compression"
            ),
        }
        self.filming = {
            "turn_deg": Slider(
                "Turn", range(-70, 71, 5), CORRIDOR.turn_deg, degrees, "Turns the head to the side", "CCTV"
            ),
            "tilt_deg": Slider("From above", range(0, 46, 5), CORRIDOR.tilt_deg, degrees, "Raises the camera", "CCTV"),
        }
        groups = self.person, self.mugshot, self.footage, self.filming
        self._starts = {slider: slider.value for group in groups for slider in group.values()}
        line_up(self._starts, 74, 50)
        for slider in self._starts:
            slider.moved.connect(self.changed)
        self.another = button("Another person", self._invent, "user-round", hint="Invent someone else")
        self.reset = button("Reset", self._reset, "rotate-ccw", hint="Put every slider back")
        self.setLayout(
            column(
                column(label("Shape", "heading"), *self.person.values(), spacing=7),
                column(label("Mugshot", "heading"), *self.mugshot.values(), spacing=7),
                column(label("CCTV", "heading"), *self.footage.values(), *self.filming.values(), spacing=7),
                (label(SUGGESTION, "small", wrap=True), 1),
                row((self.another, 1), self.reset),
                spacing=12,
                margin=14,
            )
        )

    @property
    def setup(self) -> Setup:
        return Setup(
            Person(self._seed, **_values(self.person)),
            replace(CUSTODY, **_values(self.mugshot)),
            Footage(replace(CORRIDOR, **_values(self.filming)), **_values(self.footage)),
        )

    def _invent(self) -> None:
        self._seed += 1
        self.changed.emit()

    def _reset(self) -> None:
        with QSignalBlocker(self):
            for slider, start in self._starts.items():
                slider.set_value(start)
        self.changed.emit()


def _values(sliders: dict[str, Slider]) -> dict[str, Any]:
    return {field: slider.value for field, slider in sliders.items()}


def _tenths(most: int) -> list[float]:
    return [tenths / 10 for tenths in range(most + 1)]


def _change(length_mm: float) -> str:
    return f"{length_mm:+.0f} mm".replace("-", "−") if length_mm else "0 mm"
