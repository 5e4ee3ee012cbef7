"""One person from a fixed camera and from one that moves, side by side."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lineament.base.arrays import Rgb
from lineament.progress import Progress
from lineament.tutor.setups import CUSTODY, Occasion, Person
from lineament_app.pages.learn.background import Background, Latest
from lineament_app.pages.learn.picture import Picture
from lineament_app.pages.learn.slider import DISTANCES_MM, Slider, degrees, distance, line_up
from lineament_app.widgets.controls import label
from lineament_app.widgets.layout import card, column, row

PERSON, FAR = Person(seed=3), replace(CUSTODY, distance_mm=3000)


class PerspectiveFigure(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self.fixed, self.moving = Picture(_caption(FAR)), Picture("The camera that you move")
        self._latest = {
            view: Latest(self, background, "Photographing the invented person") for view in (self.fixed, self.moving)
        }
        self.distance = Slider("Distance", DISTANCES_MM, FAR.distance_mm, distance, "From the lens to the eyes")
        self.height_deg = Slider("From above", range(0, 46, 5), 0, degrees, "Raises the camera")
        line_up((self.distance, self.height_deg), 80, 50)
        for slider in self.distance, self.height_deg:
            slider.moved.connect(self._move)
        note = label("Simulated. The zoom follows the distance, so that the eyes stay the same size.", "small")
        self.setLayout(
            column((row(self.fixed, self.moving, spacing=6), 1), card(self.distance, self.height_deg, note, spacing=12))
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._take(self.fixed, FAR)
        self._move()

    def _move(self) -> None:
        self._take(self.moving, replace(FAR, distance_mm=self.distance.value, tilt_deg=self.height_deg.value))

    def _take(self, view: Picture, occasion: Occasion) -> None:
        def take(_: Progress) -> Rgb:
            from lineament.tutor.pictures import photograph

            return photograph(PERSON, occasion)

        def show(pixels: Rgb) -> None:
            view.caption = _caption(occasion)
            view.show_picture(pixels)

        self._latest[view].request(take, show)


def _caption(occasion: Occasion) -> str:
    height = f"{degrees(occasion.tilt_deg)} above" if occasion.tilt_deg else "at eye level"
    return f"From {distance(occasion.distance_mm)}, {height}"
