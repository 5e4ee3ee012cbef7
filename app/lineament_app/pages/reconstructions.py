"""The four heads in linked views, beside the photographs."""

from functools import partial
from pathlib import Path

from lineament.case.actions import HEAD_EXPORTED
from lineament.head.head import Head
from lineament.progress import Progress
from lineament.reconstruction.registry import METHODS, TITLES
from lineament_app.jobs import Lane
from lineament_app.pages.cover import ReferenceCover
from lineament_app.pages.page import Page, PairChooser
from lineament_app.scene import PRESETS, STYLES, Viewpoint, probe_camera
from lineament_app.session import Session
from lineament_app.widgets.controls import Segments, button, menu_button
from lineament_app.widgets.fields import ask_for_paths
from lineament_app.widgets.head_grid import CAPTURE, HeadGrid
from lineament_app.widgets.layout import STRETCH, column, row
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.widgets.style_key import StyleKey
from lineament_app.workbench import Workbench

MESHES = "glTF binary (*.glb);;Wavefront (*.obj);;Stanford (*.ply)"


class ReconstructionsPage(Page):
    title, icon = "Reconstructions", "box"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.grid = HeadGrid(bench.rendering)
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
        self.cover = ReferenceCover(bench)
        tools = row(self.styles, STRETCH, menu_button("View", presets), self.match, self.export)
        subtitle = "Drag to turn the heads, scroll to zoom, right-drag to move the light, double-click to enlarge one."
        self.lay_out(
            subtitle,
            [self.pair, self.run],
            column(tools, self.notice, (self.grid, 1), self.key),
            self.empty,
            self.cover,
        )

    def refresh(self) -> None:
        session = self.bench.session
        self.pair.refresh(session)
        ready = session is not None and session.is_ready(session.reference)
        self.display(self.body if ready else self.empty)
        working = self.bench.jobs.busy(Lane.CASEWORK)
        self.run.setVisible(ready and not working and len(self.bench.open_session.head_entries) < len(METHODS))
        if not (session and ready):
            return
        if not self.bench.shows_reference():
            self.display(self.cover)
            return
        self._show_photographs(session)
        heads, made = session.heads, session.head_entries
        for method in METHODS:
            view, head = self.grid.views[method], heads.get(method)
            waiting = "Working…" if working or method in made else "Not made yet"
            view.placeholder = (head and self.bench.rendering.fault) or waiting
            view.annotate(
                *(f"Landmark misfit {head.landmark_error_mm:.1f} mm", head.poor_fit or "") if head else ("", "")
            )
        poor = [head for head in heads.values() if head.poor_fit]
        worst = max(poor, key=lambda head: head.landmark_error_mm, default=None)
        self.notice.say((worst and worst.poor_fit) or "", "caution")  # each view's badge has its own reason
        for method, action in zip(METHODS, self.export.menu().actions(), strict=True):
            action.setEnabled(method in heads)
        self.export.setEnabled(bool(heads))
        self.match.setEnabled(bool(heads) and session.probe_portrait is not None)
        self.styles.buttons["disagreement"].setEnabled(len(heads) > 1)
        if self.styles.value == "disagreement" and len(heads) < 2:
            self.styles.select("textured")
        self.key.explain(self.styles.value)
        shown: dict[str, Head] = dict(heads)
        if (capture := session.capture) and self.styles.value != "disagreement":
            shown[CAPTURE] = capture.head
            self.grid.views[CAPTURE].annotate("Simulated rig" if capture.simulated else "Measured where seen")
        self.grid.show_heads(shown, self.styles.value)

    def _show_photographs(self, session: Session) -> None:
        for view, exhibit in (
            (self.grid.reference, session.exhibit("reference")),
            (self.grid.probe, session.exhibit("probe")),
        ):
            face = session.face(exhibit.label) if exhibit else None
            view.caption = f"{exhibit.role.capitalize()} {exhibit.label}" if exhibit else ""
            view.placeholder = "" if exhibit else "No probe yet"
            view.show_image(session.pixels(exhibit.label) if exhibit else None, face.box_px if face else None)

    def _preset(self, name: str) -> None:
        self.grid.look_from(Viewpoint(PRESETS[name], light_deg=self.grid.viewpoint.light_deg))

    def _match(self) -> None:
        session = self.bench.open_session
        head, probe = next(iter(session.heads.values())), session.probe_portrait
        assert probe
        self.bench.jobs.start(Lane.RENDER, lambda _: probe_camera(head, probe), self.grid.look_as_probe, owner=self)

    def _ask_to_export(self, method: str) -> None:
        session = self.bench.open_session
        head, reference = session.heads[method], session.reference

        def export(path: Path, _: Progress) -> None:
            from lineament.head.export import export_head

            export_head(head, path, replace=True)  # the dialog asked
            session.case.log.add(HEAD_EXPORTED, f"{TITLES[method]}, to {path.name}", reference)

        def start(paths: list[Path]) -> None:
            self.bench.export(partial(export, paths[0]), "the head", paths[0])

        suggestion = session.case.path.with_name(f"{reference} {method} (synthetic)")
        ask_for_paths(self, "Export the head", start, "save", MESHES, suggestion)
