"""The examiner's own comparison: linked views beside the worksheet."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from lineament.case.worksheet import Box, Mark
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
from lineament_app.widgets.controls import Choice, Segments, button
from lineament_app.widgets.fields import commit_edits
from lineament_app.widgets.image_view import Framing, ImageView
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
        self.worksheet, self.pair = Worksheet(bench), PairChooser(bench)
        self.worksheet.changed.connect(self.refresh)
        self.frames = Choice(name="The probe's frame", characters=12)
        self.frames.chosen.connect(lambda label: bench.choose(probe=label))
        self.adjusted = Segments({"probe": "Probe", "reference": "Reference"}, "The image to adjust")
        self.adjusted.chosen.connect(lambda _: self.refresh())
        self.show_head = button(
            "3D", self._remember_head, "box", "quiet", "Show the reconstruction at the probe's pose"
        )
        self.show_head.setCheckable(True)
        self.show_head.setChecked(bench.preferences.show_head)
        self.adjuster = Adjuster(self.adjusted, self.show_head)
        self.adjuster.moving.connect(self._preview_adjustment)
        self.adjuster.settled.connect(bench.adjust)
        self._tools = self.worksheet.mark, self.adjuster.crop
        for tool in self._tools:
            tool.clicked.connect(partial(self._take_up, tool))
        for role, view in self.views.items():
            view.drawn.connect(partial(self._use_box, role))
            view.abandoned.connect(self._put_down)
        self.role = button("Second examiner…", self._change_role, "user-round", hint="Change whose worksheet is shown")
        to_evidence = button("Go to Evidence", lambda: bench.page_wanted.emit("Evidence"))
        missing = "Add a reference and a probe on the Evidence page, with a face chosen in each."
        self.empty = EmptyState("columns-2", "Nothing to examine yet", missing, to_evidence)
        self._handing_over = EmptyState("eye-off", "The first examiner's work is covered", "")
        self._verifier_asked = False
        views = row(*((view, 1) for view in (*self.views.values(), self.head_view)))
        images = column((views, 1), self.adjuster)
        self.lay_out(
            "",
            [self.pair, self.frames, self.role],
            row((images, 1), self.worksheet, spacing=12),
            self.empty,
            self._handing_over,
        )

    def refresh(self) -> None:
        session = self.bench.session
        self.pair.refresh(session)
        ready = session is not None and session.can_compare
        self.display(self._handing_over if self._verifier_asked else self.body if ready else self.empty)
        self.role.setVisible(ready)
        frames = session.case.exhibits.photographs_of(session.probe) if session and ready else []
        self.frames.offer({each.label: f"{each.label}  frame {each.origin.frame:,}" for each in frames if each.origin})
        self.frames.setVisible(len(frames) > 1)
        second = session is not None and session.view.role == "verifier"
        self.subtitle.setText("Your own comparison. Adjustments are logged, and change neither evidence nor scores.")
        if self._verifier_asked or not (session and ready):
            return
        self.frames.select(self._label("probe"))
        if second:
            self.subtitle.setText(f"Verification by {session.findings().examiner}, on a worksheet of their own.")
        self.role.setText("Back to the first examiner" if second else "Second examiner…")
        self.worksheet.refresh()
        analysed = session.findings().fitness is not None
        if analysed:
            self.bench.see_reference(session.reference)
        self.adjusted.buttons["reference"].setEnabled(analysed)
        if not analysed:
            self.adjusted.select("probe")
        adjusted = self._label(self.adjusted.value)
        self.adjuster.show_adjustment(adjusted, session.adjustment(adjusted))
        for role in self.views:
            self._show_photograph(session, role, hidden=role == "reference" and not analysed)
        self.show_head.setEnabled(analysed and bool(session.heads))
        self.head_view.placeholder = self.bench.rendering.fault or "Drawing…"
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
            self._preview_adjustment(label, session.adjustment(label))
        view.caption = f"{role.capitalize()} {label}" + ("" if view.adjustment == Adjustment() else ", adjusted")
        chosen = self.worksheet.component if self.worksheet.steps.value == 1 else ""
        view.marks = [
            (mark.box_px, component if component == chosen else "")
            for component, observation in session.findings().observations.items()
            for mark in observation.marks
            if mark.exhibit == label
        ]
        view.set_drawing(any(tool.isChecked() for tool in self._tools))
        view.show_image(None if hidden else session.pixels(label), face.box_px if face else None)

    def _show_head(self, session: Session) -> None:
        head, probe = list(session.heads.values())[-1], session.probe_portrait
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

    def _remember_head(self) -> None:
        self.bench.prefer(show_head=self.show_head.isChecked())
        self.refresh()

    def _frame(self, framing: Framing) -> None:
        for view in *self.views.values(), self.head_view:
            view.set_framing(framing)

    def _take_up(self, tool: QPushButton, _: bool = False) -> None:
        """From the keyboard, the focus goes on to the image."""
        for other in self._tools:
            other.setChecked(other is tool and tool.isChecked())
        if tool.isChecked() and tool.hasFocus():
            self.views[self.adjusted.value if tool is self.adjuster.crop else "probe"].setFocus()
        self.refresh()

    def _put_down(self) -> None:
        for tool in filter(QPushButton.isChecked, self._tools):
            tool.setChecked(False)
            if any(view.hasFocus() for view in self.views.values()):
                tool.setFocus()
        self.refresh()

    def _use_box(self, role: str, box_px: Box) -> None:
        if self.adjuster.crop.isChecked():
            self.adjusted.select(role)
            self._put_down()
            self.adjuster.change(crop_px=box_px)
        else:
            self.worksheet.add_mark(Mark(self._label(role), box_px))

    def _preview_adjustment(self, label: str, adjustment: Adjustment) -> None:
        for role, view in self.views.items():
            if label == self._label(role):
                view.adjustment = adjustment
                view.update()
        probe = self.views["probe"].adjustment
        self.head_view.adjustment = Adjustment(mirrored=probe.mirrored, rotation_deg=probe.rotation_deg)
        self.head_view.update()

    def _change_role(self) -> None:
        if self.bench.open_session.view.role == "examiner":
            self._ask_verifier(True)
            VerifierDialog(self, self.bench).finished.connect(lambda _: self._ask_verifier(False))
        else:
            self.bench.set_verifier("")

    def _ask_verifier(self, asking: bool) -> None:
        """The second examiner may already be at the screen, so nothing of the first one's stays behind the dialog."""
        commit_edits()
        self._verifier_asked = asking
        self.refresh()
