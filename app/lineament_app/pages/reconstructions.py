"""The four heads in linked views, beside the photographs."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QGridLayout

from lineament.arrays import Rgb
from lineament.head.camera import Camera
from lineament.progress import Progress
from lineament.reconstruction.result import METHODS, TITLES
from lineament_app.jobs import Lane
from lineament_app.pages.page import Page, PairChooser
from lineament_app.scene import PRESETS, STYLES, Scene, Shot, Viewpoint, probe_camera
from lineament_app.session import Session
from lineament_app.widgets.controls import Segments, button, menu_button
from lineament_app.widgets.fields import ask_for_paths
from lineament_app.widgets.head_view import HeadView
from lineament_app.widgets.image_view import Framing, ImageView
from lineament_app.widgets.layout import STRETCH, column, row
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.widgets.style_key import StyleKey
from lineament_app.workbench import Workbench

MESHES = "glTF binary (*.glb);;Wavefront (*.obj);;Stanford (*.ply)"


class ReconstructionsPage(Page):
    title, icon = "Reconstructions", "box"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        bench.rendering.request(Scene(()), lambda _: None, self)  # starts VTK while the first head is made
        self.viewpoint = Viewpoint()
        self._drawn: tuple[object, ...] = ()
        self.views = {method: HeadView(TITLES[method]) for method in METHODS}
        self.reference, self.probe = ImageView("The reference"), ImageView("The probe")
        self.enlarged = ""  # the method whose head is shown alone, beside the probe
        self._grid = grid = QGridLayout()
        grid.setSpacing(8)
        self._arrange()
        for method, view in self.views.items():
            view.activated.connect(partial(self._enlarge, method))
            view.moved.connect(self.look_from)
            view.resized.connect(self._draw)
        self.styles, self.key, self.notice = Segments(STYLES, "Surface"), StyleKey(), Notice()
        self.styles.chosen.connect(lambda _: self.refresh())
        presets = {name: partial(self._preset, name) for name in PRESETS}
        self.match = button(
            "Probe's view", self._match, "cctv", hint="Turn the heads to the probe's pose and perspective"
        )
        self.export = menu_button(
            "Export", {TITLES[name]: partial(self._ask_to_export, name) for name in METHODS}, "download"
        )
        self.pair = PairChooser(bench)
        self.run = button("Reconstruct", bench.reconstruct, "play", "primary")
        to_evidence = button("Go to Evidence", lambda: bench.page_wanted.emit("Evidence"))
        self.empty = EmptyState(
            "box", "No reference yet", "Add a mugshot, and four methods each estimate the head.", to_evidence
        )
        tools = row(self.styles, STRETCH, menu_button("View", presets), self.match, self.export)
        subtitle = "Drag to turn the heads, scroll to zoom, right-drag to move the light, double-click to enlarge one."
        self.lay_out(subtitle, [self.pair, self.run], column(tools, self.notice, (grid, 1), self.key), self.empty)

    def refresh(self) -> None:
        session = self.bench.session
        self.pair.refresh(session)
        ready = session is not None and session.is_ready(session.reference)
        self.display(self.body if ready else self.empty)
        working = self.bench.jobs.busy(Lane.CASEWORK)
        self.run.setVisible(ready and not working and len(self.bench.open_session.head_entries) < len(METHODS))
        if not (session and ready):
            return
        self._show_photographs(session)
        heads = session.heads
        for method, view in self.views.items():
            view.placeholder = "Working…" if working or method in session.head_entries else "Not made yet"
            if head := heads.get(method):
                view.annotate(f"Landmarks ±{head.landmark_error_mm:.1f} mm", head.poor_fit or "")
            else:
                view.show_render(None)
                view.annotate("")
        reasons = dict.fromkeys(head.poor_fit for head in heads.values() if head.poor_fit)
        self.notice.say(" ".join(reasons), "caution")
        for method, action in zip(METHODS, self.export.menu().actions(), strict=True):
            action.setEnabled(method in heads)
        self.export.setEnabled(bool(heads))
        self.match.setEnabled(bool(heads) and session.portrait(session.probe) is not None)
        self.styles.buttons["disagreement"].setEnabled(len(heads) > 1)
        if self.styles.value == "disagreement" and len(heads) < 2:
            self.styles.select("textured")
        self.key.explain(self.styles.value)
        self._draw()

    def look_from(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        for view in self.views.values():
            view.viewpoint = viewpoint
        self._draw()

    def _enlarge(self, method: str) -> None:
        self.enlarged = "" if self.enlarged else method
        self._arrange()
        self._draw()

    def _arrange(self) -> None:
        first, second, third, fourth = self.views.values()
        cells = [self.reference, first, second, self.probe, third, fourth]
        shown = [self.probe, self.views[self.enlarged]] if self.enlarged else cells
        for cell in cells:
            self._grid.removeWidget(cell)
        for place, cell in enumerate(shown):
            self._grid.addWidget(cell, *divmod(place, 3))
        for cell in cells:
            if cell.parentWidget():
                cell.setVisible(cell in shown)

    def _show_photographs(self, session: Session) -> None:
        for view, exhibit in (self.reference, session.exhibit("reference")), (self.probe, session.exhibit("probe")):
            face = session.face(exhibit.label) if exhibit else None
            view.caption = f"{exhibit.role.capitalize()} {exhibit.label}" if exhibit else ""
            view.placeholder = "" if exhibit else "No probe yet"
            view.show_image(session.pixels(exhibit.label) if exhibit else None, face.box_px if face else None)

    def _draw(self) -> None:
        heads = self.bench.session.heads if self.bench.session else {}
        if self.enlarged in heads and self.styles.value != "disagreement":
            heads = {self.enlarged: heads[self.enlarged]}
        wanted = (*heads.values(), self.viewpoint, self.styles.value, *(view.size_px for view in self.views.values()))
        if not heads or wanted == self._drawn:
            return
        self._drawn = wanted
        sizes = [self.views[method].size_px for method in heads]
        shots = (
            Shot(head, self.viewpoint.camera(*size), size) for head, size in zip(heads.values(), sizes, strict=True)
        )

        def show(renders: list[Rgb]) -> None:
            for (method, head), render in zip(heads.items(), renders, strict=True):
                if self.bench.session and self.bench.session.heads.get(method) is head:
                    self.views[method].show_render(render)

        self.bench.rendering.request(Scene(tuple(shots), self.styles.value, self.viewpoint.light), show, self)

    def _preset(self, name: str) -> None:
        self.look_from(Viewpoint(PRESETS[name], light_deg=self.viewpoint.light_deg))

    def _match(self) -> None:
        session = self.bench.open_session
        head, probe = next(iter(session.heads.values())), session.portrait(session.probe)
        assert probe

        def look(camera: Camera) -> None:
            self.probe.set_framing(Framing())
            to_view = self.probe.to_widget
            similarity = np.array([[to_view.m11(), 0, to_view.dx()], [0, to_view.m22(), to_view.dy()]])
            self.look_from(self.viewpoint.matching(camera.warped(similarity), self.probe.width(), self.probe.height()))

        self.bench.jobs.start(Lane.RENDER, lambda _: probe_camera(head, probe), look, owner=self)

    def _ask_to_export(self, method: str) -> None:
        session = self.bench.open_session
        head, reference = session.heads[method], session.reference

        def export(path: Path, _: Progress) -> None:
            from lineament.head.export import export_head

            export_head(head, path)
            session.case.log("head exported", f"{TITLES[method]}, to {path}", reference)

        def start(paths: list[Path]) -> None:
            self.bench.export(partial(export, paths[0]), "the head", paths[0])

        suggestion = session.case.path.with_name(f"{reference} {method} (synthetic)")
        ask_for_paths(self, "Export the head", start, "save", MESHES, suggestion)
