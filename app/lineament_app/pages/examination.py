"""The examiner's own comparison: linked views beside the worksheet."""

from functools import partial

from lineament.case.worksheet import Mark
from lineament.head.camera import Camera, pose_of
from lineament_app.adjustments import Adjustment
from lineament_app.dialogs.verifier import VerifierDialog
from lineament_app.jobs import Lane
from lineament_app.pages.page import Page, PairChooser
from lineament_app.pages.worksheet import Worksheet
from lineament_app.scene import Scene, Shot, Viewpoint, probe_camera
from lineament_app.session import Session
from lineament_app.theme import STAGE_CAUTION
from lineament_app.widgets.adjuster import Adjuster
from lineament_app.widgets.controls import Segments, button
from lineament_app.widgets.image_view import Box, Framing, ImageView
from lineament_app.widgets.layout import column, row
from lineament_app.widgets.mark_view import MarkView
from lineament_app.widgets.notices import EmptyState
from lineament_app.workbench import Workbench

RENDER_SIZE_PX = (900, 1100)


class ExaminationPage(Page):
    title, icon = "Examination", "columns-2"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.views = {"probe": MarkView("The probe"), "reference": MarkView("The reference")}
        self.views["reference"].placeholder = "The reference is shown once you have analysed the probe."
        self.head_view = ImageView("A synthetic view at the probe's pose")
        self.head_view.caption, self.head_view.caption_colour = "Synthetic, at the probe's pose", STAGE_CAUTION
        self._rendered: tuple[object, ...] = ()
        for view in *self.views.values(), self.head_view:
            view.reframed.connect(self._frame)
        for role, view in self.views.items():
            view.marked.connect(partial(self._mark, role))
        self.worksheet, self.pair = Worksheet(bench), PairChooser(bench)
        self.worksheet.changed.connect(self.refresh)
        self.adjusted = Segments({"probe": "Probe", "reference": "Reference"}, "The image to adjust")
        self.adjusted.chosen.connect(lambda _: self.refresh())
        self.adjuster = Adjuster()
        self.adjuster.moving.connect(self._preview_adjustment)
        self.adjuster.settled.connect(lambda adjustment: bench.adjust(self._label(self.adjusted.value), adjustment))
        self.show_head = button("3D", self.refresh, "box", hint="Also show the reconstruction at the probe's pose")
        self.show_head.setCheckable(True)
        self.role = button("", self._change_role, "user-round")
        to_evidence = button("Go to Evidence", lambda: bench.page_wanted.emit("Evidence"))
        missing = "Add a reference and a probe on the Evidence page, with a face chosen in each."
        self.empty = EmptyState("columns-2", "Nothing to examine yet", missing, to_evidence)
        views = row(*((view, 1) for view in (*self.views.values(), self.head_view)))
        images = column((views, 1), row(self.adjusted, (self.adjuster, 1), self.show_head, spacing=12))
        self.lay_out("", [self.pair, self.role], row((images, 1), self.worksheet, spacing=12), self.empty)

    def refresh(self) -> None:
        session = self.bench.session
        self.pair.refresh(session)
        ready = session is not None and session.can_compare
        self.display(self.body if ready else self.empty)
        self.role.setVisible(ready)
        second = session is not None and session.view.role == "verifier"
        self.subtitle.setText("Your own comparison. Adjustments are logged, and change neither evidence nor scores.")
        if not (session and ready):
            return
        if second:
            self.subtitle.setText(f"Verification by {session.findings().examiner}, on a worksheet of their own.")
        self.role.setText("Back to the first examiner" if second else "Second examiner…")
        self.worksheet.refresh()
        analysed = session.findings().fitness is not None
        self.adjusted.buttons["reference"].setEnabled(analysed)
        if not analysed:
            self.adjusted.select("probe")
        self.adjuster.show_adjustment(session.adjustments.get(self._label(self.adjusted.value), Adjustment()))
        for role in self.views:
            self._show_photograph(session, role, hidden=role == "reference" and not analysed)
        self.show_head.setEnabled(analysed and bool(session.heads))
        self.head_view.setVisible(self.show_head.isEnabled() and self.show_head.isChecked())
        if not self.head_view.isHidden():
            self._show_head(session)

    def _label(self, role: str) -> str:
        exhibit = self.bench.open_session.exhibit("probe" if role == "probe" else "reference")
        return exhibit.label if exhibit else ""

    def _show_photograph(self, session: Session, role: str, hidden: bool) -> None:
        view, label = self.views[role], self._label(role)
        face = session.face(label)
        if not self.adjuster.in_use:
            view.adjustment = session.adjustments.get(label, Adjustment())
        view.caption = f"{role.capitalize()} {label}" + ", adjusted" * (view.adjustment != Adjustment())
        chosen = self.worksheet.component if self.worksheet.steps.value == 1 else ""
        view.marks = [
            (mark.box_px, component if component == chosen else "")
            for component, observation in session.findings().observations.items()
            for mark in observation.marks
            if mark.exhibit == label
        ]
        view.set_marking(self.worksheet.mark.isChecked())
        view.show_image(None if hidden else session.pixels(label), face.box_px if face else None)

    def _show_head(self, session: Session) -> None:
        head, probe = list(session.heads.values())[-1], session.portrait(session.probe)
        if probe is None or (head, probe.face) == self._rendered:
            return
        self._rendered = head, probe.face

        def draw(fitted: Camera) -> None:
            viewpoint = Viewpoint(pose_of(fitted.rotation), zoom=0.8, distance_mm=fitted.distance_mm)
            camera = viewpoint.camera(*RENDER_SIZE_PX)
            landmarks_px = camera.project(head.landmarks_mm)[:, :2]
            box_px = (*landmarks_px.min(0).tolist(), *landmarks_px.max(0).tolist())
            scene = Scene((Shot(head, camera, RENDER_SIZE_PX),))
            self.bench.rendering.request(scene, lambda renders: self.head_view.show_image(renders[0], box_px), self)

        self.head_view.show_image(None)
        self.bench.jobs.start(Lane.RENDER, lambda _: probe_camera(head, probe), draw, owner=self)

    def _frame(self, framing: Framing) -> None:
        for view in *self.views.values(), self.head_view:
            view.set_framing(framing)

    def _mark(self, role: str, box_px: Box) -> None:
        self.worksheet.add_mark(Mark(self._label(role), box_px))

    def _preview_adjustment(self, adjustment: Adjustment) -> None:
        self.views[self.adjusted.value].adjustment = adjustment
        self.views[self.adjusted.value].update()

    def _change_role(self) -> None:
        if self.bench.open_session.view.role == "examiner":
            VerifierDialog(self, self.bench)
        else:
            self.bench.set_verifier("")
