"""Linked 3D views of several heads, beside the two photographs."""

from collections.abc import Mapping
from functools import partial
from math import ceil

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from lineament.base.arrays import Rgb
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.recognition.result import SCORE_TITLES
from lineament.reconstruction.registry import METHODS
from lineament_app.rendering import Rendering
from lineament_app.scene import Scene, Shot, Viewpoint
from lineament_app.widgets.head_view import HeadView
from lineament_app.widgets.image_view import Framing, ImageView

HEADS_A_ROW = ceil(len(METHODS) / 2)
CAPTURE = "capture"  # a measured head, which takes the place of the reference's photograph


class HeadGrid(QWidget):
    def __init__(self, rendering: Rendering) -> None:
        super().__init__()
        rendering.request(Scene(()), lambda _: None, self)  # starts the renderer while the first head is made
        self._rendering, self._style, self.viewpoint = rendering, "textured", Viewpoint()
        self._heads: Mapping[str, Head] = {}
        self._drawn: tuple[object, ...] = ()
        self._enlarged = ""  # the head that is shown alone, beside the probe
        self._cells: list[QWidget] = []
        self.reference, self.probe = ImageView("The reference"), ImageView("The probe")
        self.views = {name: HeadView(SCORE_TITLES[name]) for name in (*METHODS, CAPTURE)}
        for name, view in self.views.items():
            view.activated.connect(partial(self._enlarge, name))
            view.moved.connect(self.look_from)
            view.resized.connect(self._draw)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        for cell in self.reference, self.probe, *self.views.values():
            cell.setParent(self)
            cell.hide()

    def show_heads(self, heads: Mapping[str, Head], style: str) -> None:
        for name, view in self.views.items():
            if heads.get(name) is not self._heads.get(name):
                view.show_render(None)
        self._heads, self._style = heads, style
        self._arrange()

    def look_from(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        for view in self.views.values():
            view.viewpoint = viewpoint
        self._draw()

    def look_as_probe(self, camera: Camera) -> None:
        """`camera` is in the probe's pixels. The heads take the place and size that its face has on screen."""
        self.probe.set_framing(Framing())
        to_view = self.probe.to_widget
        similarity = np.array([[to_view.m11(), 0, to_view.dx()], [0, to_view.m22(), to_view.dy()]])
        self.look_from(self.viewpoint.matching(camera.warped(similarity), self.probe.width(), self.probe.height()))

    def _enlarge(self, name: str) -> None:
        self._enlarged = "" if self._enlarged else name
        self._arrange()

    def _arrange(self) -> None:
        heads: list[QWidget] = [self.views[method] for method in METHODS]
        known = self.views[CAPTURE] if CAPTURE in self._heads else self.reference
        cells = [known, *heads[:HEADS_A_ROW], self.probe, *heads[HEADS_A_ROW:]]
        if self._enlarged in self._heads:
            cells = [self.probe, self.views[self._enlarged]]
        if cells != self._cells:
            for cell in self._cells:
                self._grid.removeWidget(cell)
                cell.setVisible(cell in cells)
            self._cells = cells
            for place, cell in enumerate(cells):
                self._grid.addWidget(cell, *divmod(place, 1 + HEADS_A_ROW))
                cell.show()
        self._draw()

    def _draw(self) -> None:
        every = self._style == "disagreement"  # which is measured among the heads in the scene
        heads = {name: head for name, head in self._heads.items() if every or self.views[name] in self._cells}
        sizes = {name: self.views[name].size_px for name in heads}
        if (wanted := (heads, sizes, self.viewpoint, self._style)) == self._drawn:
            return
        self._drawn = wanted
        shots = tuple(Shot(head, self.viewpoint.camera(*sizes[name]), sizes[name]) for name, head in heads.items())

        def show(renders: list[Rgb]) -> None:
            for (name, head), render in zip(heads.items(), renders, strict=True):
                if self._heads.get(name) is head:
                    self.views[name].show_render(render)

        self._rendering.request(Scene(shots, self._style, self.viewpoint.light), show, self)
