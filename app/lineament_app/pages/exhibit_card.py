"""Half of the Evidence page: the reference or the probe."""

from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QStackedLayout

from lineament.case.contents import ChosenFace, Exhibit, Role
from lineament.rgbd.capture import SIMULATED_NOTICE
from lineament_app.dialogs.cases import accept_files, ask_for_exhibits, offer_dropped
from lineament_app.jobs import Lane
from lineament_app.pages.cover import ReferenceCover
from lineament_app.session import Session
from lineament_app.widgets.controls import Choice, button, label, restyle
from lineament_app.widgets.face_view import FaceView
from lineament_app.widgets.image_view import ZOOM_STEP, Framing
from lineament_app.widgets.layout import STRETCH, card, row
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.widgets.tables import Facts
from lineament_app.wording import quality_of
from lineament_app.workbench import Workbench

INVITATIONS = {
    "reference": ("user-round", "Drop the mugshot here. Several photographs of one person make a better head."),
    "probe": ("cctv", "Drop the CCTV recording here, or a questioned image: a whole frame, or one face."),
}
QUALITY = {"Eye distance": 6, "Turn": 5, "Tilt": 5, "Blur, 0 to 1": 5, "Brightness": 5, "Clipped": 4}


class ExhibitCard(QFrame):
    def __init__(self, bench: Workbench, role: Role) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.bench, self.role = bench, role
        self._framed: tuple[object, ...] = ()
        self.exhibits, self.faces = Choice(name=f"The {role} shown"), Choice(name="The face to use", characters=8)
        self.exhibits.chosen.connect(lambda chosen: bench.show_exhibit(bench.open_session.case.exhibits.get(chosen)))
        self.faces.chosen.connect(self._pick)
        self.view, self.facts, self.notice = FaceView(f"The {role}"), Facts(QUALITY), Notice()
        self.view.placeholder = "Reading the image…"
        self.view.face_picked.connect(self._pick)
        self.view.landmark_moved.connect(self._move_landmark)
        self.close_up = button("Close-up", self.refresh, "maximize", "quiet", "Frame the face, or the whole image")
        self.landmarks = button("Landmarks", self._edit_landmarks, "move", "quiet", "Drag a landmark that is wrong")
        for toggle in self.close_up, self.landmarks:
            toggle.setCheckable(True)
        self.search = button("Choose a face", self._search, role="quiet", hint="Search the image for faces again")
        self.refit = button("Refit", self._refit, hint="Fit the heads to the landmarks as they are now")
        zoom_in = button("", lambda: self.view.zoom_by(ZOOM_STEP), "zoom-in", "quiet", "Zoom in")
        zoom_out = button("", lambda: self.view.zoom_by(1 / ZOOM_STEP), "zoom-out", "quiet", "Zoom out")
        self.notice.setMinimumHeight(48)  # with or without its buttons, so that the image stays still during a drag
        for action in self.faces, self.refit:
            self.notice.add_action(action)
        self.add_another = button("Add…", self._browse, "plus", hint=f"Add another {role} image")
        self._filled = card(
            row(label(role.capitalize(), "heading"), (self.exhibits, 1), self.add_another, spacing=10),
            (self.view, 1),
            row(zoom_out, zoom_in, self.close_up, self.landmarks, STRETCH, self.search, spacing=2),
            self.notice,
            self.facts,
            margin=12,
        )
        self.add = button("Choose a file…", self._browse, "folder-open")
        icon_name, invitation = INVITATIONS[role]
        self._empty = EmptyState(icon_name, role.capitalize(), invitation, self.add, role="drop")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._filled)
        self.cover = ReferenceCover(bench) if role == "reference" else None
        if self.cover:
            self._stack.addWidget(self.cover)

    @property
    def exhibit(self) -> Exhibit:
        exhibit = self.bench.open_session.exhibit(self.role)
        assert exhibit
        return exhibit

    def refresh(self) -> None:
        session = self.bench.session
        exhibit = session.exhibit(self.role) if session else None
        if exhibit and self.cover and not self.bench.shows_reference():
            self._stack.setCurrentWidget(self.cover)
            return
        self._stack.setCurrentWidget(self._filled if exhibit else self._empty)
        if not (session and exhibit):
            return
        self.exhibits.offer({other.label: _title(other) for other in session.case.exhibits.all(self.role)})
        self.exhibits.select(exhibit.label)
        face, candidates = session.face(exhibit.label), session.candidates.get(exhibit.label, [])
        self.view.face, self.view.candidates, self.view.editing = face, candidates, self.landmarks.isChecked()
        close_up = self.close_up.isChecked() and not candidates
        pixels = session.pixels(exhibit.label)
        if (framed := (exhibit.label, close_up, pixels is None, bool(face))) != self._framed:
            self._framed = framed
            self.view.show_image(pixels, face.box_px if face and close_up else None)
            self.view.set_framing(Framing(0, 0.04, 1.5) if face and close_up else Framing())
        self.view.update()
        self.faces.offer({0: "Which face?"} | {number: f"Face {number}" for number in range(1, len(candidates) + 1)})
        self.faces.select(0)
        self.faces.setVisible(bool(candidates))
        self.facts.state(quality_of(face) if face else {})
        for toggle in self.close_up, self.landmarks:
            toggle.setEnabled(face is not None and not candidates)
        self._advise(session, exhibit, len(candidates))

    def _advise(self, session: Session, exhibit: Exhibit, candidates: int) -> None:
        chosen, idle = session.case.faces.chosen(exhibit.label), not self.bench.jobs.busy(Lane.CASEWORK)
        moved = len(chosen.face.moved_landmarks) if chosen else 0
        tracked = bool(exhibit.origin and exhibit.origin.track)  # another face in one frame would mix two people
        self.search.setVisible(not candidates and (not chosen or moved > 0 or (chosen.faces_found > 1 and not tracked)))
        self.search.setText("Reset" if chosen and chosen.faces_found == 1 else "Choose a face")
        self.refit.setVisible(self.role == "reference" and moved > 0 and not session.head_entries)
        self.refit.setEnabled(idle and session.is_ready(session.reference))
        if candidates:
            self.notice.say(f"{candidates} faces were found. Click the one in question.", "caution")
        elif not chosen:
            self.notice.say("No face has been chosen in this image yet." if idle else "", "caution")
        elif lacking := [
            e.label for e in session.case.exhibits.photographs_of(exhibit.main) if not session.face(e.label)
        ]:
            self.notice.say(f"Choose the face in {', '.join(lacking)} too: it is in the list above.", "caution")
        elif moved:
            self.notice.say(f"{moved} placed by hand, so no likelihood ratio is given.", "caution")
        elif (
            exhibit.origin
            and not self.landmarks.isChecked()
            and len(frames := session.case.exhibits.photographs_of(exhibit.main)) > 1
        ):
            self.notice.say(
                f"One of the {len(frames)} frames of probe {exhibit.main}. Check the others in the list above."
            )
        elif self.role == "reference" and session.capture and session.capture.simulated:
            self.notice.say(SIMULATED_NOTICE, "caution")
        else:
            self.notice.say("Drag a blue point to where it belongs." if self.landmarks.isChecked() else "")

    def _browse(self) -> None:
        ask_for_exhibits(self, self.bench, self.role)

    def _edit_landmarks(self) -> None:
        self.close_up.setChecked(self.close_up.isChecked() or self.landmarks.isChecked())
        self.refresh()

    def _search(self) -> None:
        self.bench.find_faces(self.exhibit)

    def _refit(self) -> None:
        self.bench.reconstruct()
        self.bench.page_wanted.emit("Reconstructions")

    def _pick(self, number: int) -> None:
        faces = self.bench.open_session.candidates.get(self.exhibit.label, [])
        if 1 <= number <= len(faces):
            self.bench.set_face(self.exhibit.label, ChosenFace(faces[number - 1], number, len(faces)), "choice of face")

    def _move_landmark(self, index: int, x_px: float, y_px: float) -> None:
        from lineament.face.finder import move_landmark

        if (chosen := self.bench.open_session.case.faces.chosen(self.exhibit.label)) and self.view.face:
            self.view.face = move_landmark(self.view.face, index, (x_px, y_px))
            self.bench.set_face(self.exhibit.label, replace(chosen, face=self.view.face), "landmark move")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._highlight(accept_files(event))

    def dragLeaveEvent(self, event: QEvent) -> None:
        self._highlight(False)

    def _highlight(self, dropping: bool) -> None:
        for frame in self._empty, self._filled:
            restyle(frame, "dropping", dropping)

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(event)
        offer_dropped(self, self.bench, self.role, event)


def _title(exhibit: Exhibit) -> str:
    further = exhibit.main != exhibit.label and not exhibit.origin
    return f"{exhibit.label}  {exhibit.name}" + (f"  (same person as {exhibit.main})" if further else "")
