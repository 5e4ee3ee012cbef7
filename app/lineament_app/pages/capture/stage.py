"""The fused head, live or as captured, and how much of the face it covers."""

from PySide6.QtWidgets import QProgressBar, QWidget

from lineament.base.arrays import Rgb
from lineament.head.head import Head
from lineament_app.rendering import Rendering
from lineament_app.scene import Scene, Shot, Viewpoint
from lineament_app.widgets.controls import ElidedLabel, Segments, label
from lineament_app.widgets.head_view import HeadView
from lineament_app.widgets.layout import STRETCH, column, row

LIVE, CAPTURED = "Live", "Captured"
SURFACES = {"textured": "Colour", "clay": "Shape", "unseen": "Unseen"}


class Stage(QWidget):
    def __init__(self, rendering: Rendering) -> None:
        super().__init__()
        self._rendering, self.drawn = rendering, 0
        self._head: Head | None = None
        self.view = HeadView("Fused head")
        self.view.moved.connect(self._look_from)
        self.view.resized.connect(self._draw)
        self.which = Segments({LIVE: LIVE, CAPTURED: CAPTURED}, "Which head")
        self.surfaces = Segments(SURFACES, "Surface")
        self.surfaces.chosen.connect(lambda _: self._draw())
        self.coverage, self._bar = label("", "small"), QProgressBar(maximum=100, textVisible=False)
        self.details = ElidedLabel("", "small")
        self._bar.setFixedWidth(90)
        self._bar.setAccessibleName("Share of the face measured")
        tools, foot = row(self.which, STRETCH, self.surfaces), row((self.details, 1), self.coverage, self._bar)
        self.setLayout(column(tools, (self.view, 1), foot, spacing=6))

    def show_head(self, head: Head | None, coverage: float, simulated: bool, placeholder: str = "") -> None:
        title = "Fused head, simulated" if simulated else "Fused head"
        placeholder = self._rendering.fault or placeholder
        if (head, title, placeholder) != (self._head, self.view.title, self.view.placeholder):
            self._head, self.view.title, self.view.placeholder = head, title, placeholder
            self.coverage.setText(f"{coverage:.0%} of the face measured" if head else "")
            self._bar.setValue(round(100 * coverage))
            self._draw()

    def _look_from(self, viewpoint: Viewpoint) -> None:
        self.view.viewpoint = viewpoint
        self._draw()

    def _draw(self) -> None:
        def show(renders: list[Rgb]) -> None:
            if self._head:
                self.view.show_render(renders[0])
                self.drawn += 1

        viewpoint, size_px = self.view.viewpoint, self.view.size_px
        if self._head is None:
            self.view.show_render(None)
        elif self.isVisible():
            shot = Shot(self._head, viewpoint.camera(*size_px), size_px)
            self._rendering.request(Scene((shot,), self.surfaces.value, viewpoint.light), show, self)
