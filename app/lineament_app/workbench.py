"""Joins the session to the workers. Pages ask it for changes, and it tells them when to look again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal

from lineament.base.laboratory import Laboratory, load_laboratory
from lineament.case.actions import REFERENCE_SEEN, VIDEO_SEARCHED
from lineament.case.case import Case
from lineament.case.contents import ChosenFace, Details, Exhibit, Role
from lineament.case.worksheet import Findings
from lineament.casework.blinding import Blinding, Pair
from lineament.casework.examining import leave_verification, record_adjustment, record_findings, start_verification
from lineament.casework.sightings import IN_THE_WINDOW, Sighting, note_sightings
from lineament.casework.standing import pairs_to_compare
from lineament.face.face import Face
from lineament.models.store import ensure_models, missing_models
from lineament.progress import Progress
from lineament.recognition.summary import ValidationSummary
from lineament.rgbd.capture import Capture
from lineament.video.reading import Reading
from lineament_app.adjustments import Adjustment
from lineament_app.jobs import Job, Jobs, Lane
from lineament_app.preferences import MOST_RECENT, load_preferences, save_preferences
from lineament_app.rendering import Rendering
from lineament_app.sample import sample_case
from lineament_app.saving import Saving
from lineament_app.session import CHOICES, Session
from lineament_app.widgets.fields import commit_edits

if TYPE_CHECKING:
    from lineament.casework.intake import Intake

Result = TypeVar("Result")
MOST_REFUSALS = 3  # that the banner gives in full


class Workbench(QObject):
    """What every page shares: the open case, the settings and the workers."""

    changed = Signal()
    case_changed = Signal()
    said = Signal(str, str)  # a message for the banner, and its kind
    page_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.rendering, self.saving = Rendering(self.jobs), Saving(self.jobs)
        self.saving.changed.connect(self.reload)
        self.rendering.changed.connect(self.changed)
        self.preferences, self.laboratory = load_preferences(), Laboratory(scores_need_conclusion=True)  # until read
        self.session: Session | None = None
        self.validation: ValidationSummary | None = None  # the latest run's, for the Validation page
        self.capture: Capture | None = None  # the Capture page's latest, which outlives that page and the case
        self.capture_source = ""
        self._searches: dict[str, Job] = {}
        self._cases: list[Case] = []  # every one that a worker opened, so that none is left open at the end
        self.jobs.changed.connect(self.reload)
        self.jobs.failed.connect(lambda message: self.said.emit(message, "error"))
        self.run(Lane.SAVE, lambda _: load_laboratory(), lambda laboratory: setattr(self, "laboratory", laboratory))

    @property
    def open_session(self) -> Session:
        assert self.session
        return self.session

    @property
    def blinding(self) -> Blinding:
        """The rules for whoever is at the window."""
        session = self.open_session
        return Blinding(session.case, session.view.role, self.laboratory.scores_need_conclusion, session.is_sample)

    def run(
        self,
        lane: Lane,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object] | None = None,
        **options: Any,
    ) -> None:
        """Starts a job that sees all that was typed so far, and has the pages look again after it."""

        def finish(result: Result) -> None:
            if then:
                then(result)
            self.reload()

        commit_edits()
        self.saving.retry()
        self.jobs.start(lane, work, finish, **options)

    def save(self, write: Callable[[], object]) -> None:
        """For a change to the open case. If the disk refuses it, it is kept and tried again."""
        commit_edits()
        self.saving.save(self.session, write)

    def export(self, write: Callable[[Progress], object], what: str, path: Path) -> None:
        message = f"Exported {what} to {path}"
        self.run(Lane.DOCUMENTS, write, lambda _: self.said.emit(message, "good"), title=f"Exporting {what}")

    def reload(self) -> None:
        self.changed.emit()
        if self.session:
            self.jobs.start(Lane.LOAD, self.session.load, lambda read: self.changed.emit() if read else None)

    def prefer(self, **changes: Any) -> None:
        if (preferences := replace(self.preferences, **changes)) != self.preferences:
            self.preferences = preferences
            self.run(Lane.SAVE, lambda _: save_preferences(preferences))

    def close(self) -> None:
        commit_edits()
        self.rendering.close()  # first, so that a renderer that hangs cannot hold up its worker
        self.jobs.close()
        for case in self._cases:
            case.close()

    # Cases

    def open_case(self, path: Path) -> None:
        if self.is_open(path):
            self.case_changed.emit()
        else:
            self.run(Lane.SAVE, lambda _: self._session_of(Case.open(path)), self.adopt, title=f"Opening {path.name}")

    def create_case(self, path: Path, details: Details) -> Session:
        """For a worker. Pass the result to `adopt`."""
        path.parent.mkdir(mode=0o700, exist_ok=True)
        case = Case.create(path)
        case.set_details(details)
        return self._session_of(case)

    def open_sample(self, path: Path) -> None:
        def show(session: Session) -> None:
            self.adopt(session)
            if pairs := pairs_to_compare(session.case):
                self.compare(pairs)

        if self.is_open(path):
            self.case_changed.emit()
        else:
            self.run(Lane.CASEWORK, lambda p: self._session_of(sample_case(path, p)), show, title="Making the sample")

    def adopt(self, session: Session | None) -> None:
        commit_edits()
        if self.session:
            self.jobs.cancel(Lane.LOAD, Lane.CASEWORK, Lane.DOCUMENTS, Lane.FRAMES, Lane.SEARCH)
            self.save(self.session.close)
            self.save(partial(self._cases.remove, self.session.case))
        self.session = session
        if session:
            path = str(session.case.path.absolute())
            self.prefer(recent=(path, *(other for other in self.preferences.recent if other != path))[:MOST_RECENT])
        self.case_changed.emit()
        self.reload()

    def is_open(self, path: Path) -> bool:
        return self.session is not None and self.session.case.path.resolve() == path.resolve()

    def _session_of(self, case: Case) -> Session:
        self._cases.append(case)
        return Session(case)

    # Evidence

    def choose(self, **changes: Any) -> None:
        commit_edits()
        self.open_session.choose(**changes)
        self.save(self.open_session.remember_view)
        self.reload()

    def show_exhibit(self, exhibit: Exhibit) -> None:
        self.choose(**{CHOICES[exhibit.role]: exhibit.label})

    def add_exhibits(self, paths: Sequence[Path], role: Role, **options: Any) -> None:
        """`options` are those of `add_files`."""

        def add(progress: Progress) -> "Intake":
            from lineament.casework.intake import add_files

            return add_files(session.case, paths, role, progress=progress, **options)

        def show(intake: "Intake") -> None:
            session.candidates |= intake.candidates
            if intake.added and session is self.session:
                self._show_added(intake.added, role)
            first, more = intake.refusals[:MOST_REFUSALS], intake.refusals[MOST_REFUSALS:]
            rest = f" ({len(more)} more files were refused.)" if more else ""
            self.said.emit(f"Not added. {' '.join(first)}{rest}" if first else "", "error")

        session, title = self.open_session, f"Adding {paths[0].name if len(paths) == 1 else f'{len(paths)} files'}"
        self.run(Lane.CASEWORK, _with_models(add), show, title=title)

    def _show_added(self, added: Sequence[Exhibit], role: Role) -> None:
        if added[0].role == "reference":  # whoever chose the file sees it
            self.see_reference(added[0].main)
        self.show_exhibit(added[0])
        if "video" in (role, added[0].role):
            self.page_wanted.emit("Video" if added[0].role == "video" else "Evidence")
        for video in added:
            if video.role == "video" and not self.open_session.case.log.latest(VIDEO_SEARCHED, video.label):
                self.search_recording(video.label)

    def find_faces(self, exhibit: Exhibit) -> None:
        def offer(faces: list[Face]) -> None:
            if len(faces) > 1:
                session.candidates[exhibit.label] = faces
            elif session is self.session:
                self.set_face(exhibit.label, ChosenFace(faces[0], 1, 1), "choice of face")

        def find(progress: Progress) -> list[Face]:
            from lineament.casework.intake import faces_in

            return faces_in(session.case.exhibits.photograph(exhibit.label), exhibit.role, progress)

        session = self.open_session
        self.run(Lane.CASEWORK, _with_models(find), offer, title=f"Searching {exhibit.name}")

    def set_face(self, label: str, chosen: ChosenFace, undo_title: str = "") -> None:
        session = self.open_session
        if undo_title and (before := session.case.faces.chosen(label)):
            session.undoable.append((undo_title, lambda: self.set_face(label, before)))
        session.candidates.pop(label, None)
        self.save(lambda: session.case.faces.choose(label, chosen.face, chosen.number, chosen.faces_found))

    # Computing

    @property
    def searching(self) -> list[str]:
        """The recordings that are being searched, or waiting for it."""
        return [
            label for label, job in self._searches.items() if job in self.jobs.running and not job.cancelled.is_set()
        ]

    def search_recording(self, label: str, reading: Reading | None = None) -> None:
        def search(progress: Progress) -> None:
            from lineament.casework.footage import search_recording

            search_recording(case, label, reading, progress)

        case = self.open_session.case
        if label not in self.searching:
            self._searches[label] = self.jobs.start(Lane.SEARCH, _with_models(search), title=f"Searching {label}")
            self.changed.emit()

    def reconstruct(self) -> None:
        def make(progress: Progress) -> None:
            from lineament.casework.computing import reconstruct_reference

            reconstruct_reference(case, reference, progress, self._reload_soon)

        case, reference = self.open_session.case, self.open_session.reference
        self.run(Lane.CASEWORK, _with_models(make), title=f"Reconstructing {reference}")

    def compare(self, pairs: Sequence[Pair] = ()) -> None:
        """By default, the chosen pair."""

        def compare(progress: Progress) -> None:
            from lineament.casework.computing import compare_pairs

            compare_pairs(case, pairs, progress, self._reload_soon)

        case, pairs = self.open_session.case, pairs or [self.open_session.pair]
        title = f"Comparing {' with '.join(pairs[0]) if len(pairs) == 1 else f'{len(pairs)} pairs'}"
        self.choose()
        self.run(Lane.CASEWORK, _with_models(compare), title=title)

    def _reload_soon(self) -> None:
        self.jobs.post(self.reload)

    # What the viewer is shown

    def see(self, sightings: Iterable[Sighting], how: str = IN_THE_WINDOW) -> None:
        """Logs that these are shown. It is queued behind what was typed so far, and ahead of what is typed next."""
        session = self.open_session
        if fresh := [each for each in sightings if each not in session.noted and not session.case.log.latest(*each)]:
            session.noted.update(fresh)
            self.save(partial(note_sightings, session.case, fresh, how, session.view.role))

    def see_reference(self, reference: str) -> None:
        self.see([(REFERENCE_SEEN[self.open_session.view.role], reference)])

    def shows_reference(self) -> bool:
        """Whether the chosen reference may be on screen. If so, that is logged."""
        session = self.open_session
        asked_for = (REFERENCE_SEEN[session.view.role], session.reference) in session.noted
        if not session.reference or (self.blinding.covers_reference(session.reference) and not asked_for):
            return False
        self.see_reference(session.reference)
        return True

    # The examiner's work

    def set_details(self, **changes: str) -> None:
        session = self.open_session
        session.details = details = replace(session.details, **changes)
        self.save(lambda: session.case.set_details(details))

    def record_findings(self, findings: Findings, undoable: bool = True) -> None:
        session, before = self.open_session, self.open_session.findings()
        if findings.role == "verifier":  # who may have turned to a pair that someone else began
            findings = replace(findings, examiner=session.view.verifier)
        if undoable:
            session.undoable.append(("worksheet change", lambda: self.record_findings(before, undoable=False)))
        session.draft(findings)
        self.save(lambda: record_findings(session.case, findings))
        self.changed.emit()

    def set_verifier(self, name: str) -> None:
        """Hands the worksheet to a second examiner or, with no name, back to the first."""
        commit_edits()
        session = self.open_session
        session.undoable.clear()  # one examiner cannot undo the other's work
        if name:
            self.save(partial(start_verification, session.case, session.pair, name))
        else:
            self.save(partial(leave_verification, session.case, session.pair))
        if bool(name) != (session.view.role == "verifier"):  # nor see how the other had set the images
            session.adjustments, session.set_aside = session.set_aside, session.adjustments
            self.save(session.remember_adjustments)
        self.choose(role="verifier" if name else "examiner", verifier=name)

    def adjust(self, label: str, adjustment: Adjustment, undoable: bool = True) -> None:
        session = self.open_session
        if (before := session.adjustment(label)) != adjustment:
            if undoable:
                session.undoable.append(("image adjustment", lambda: self.adjust(label, before, undoable=False)))
            session.adjustments = {**session.adjustments, label: adjustment}
            self.save(partial(record_adjustment, session.case, label, str(adjustment), session.view.role))
            self.save(session.remember_adjustments)
            self.changed.emit()

    def undo(self) -> None:
        """Puts back the state before the last change. The log keeps both."""
        commit_edits()
        if self.session and self.session.undoable:
            self.session.undoable.pop()[1]()


def _with_models(work: Callable[[Progress], Result]) -> Callable[[Progress], Result]:
    """Fetches the models first, on their first use."""

    def run(progress: Progress) -> Result:
        if not missing_models():
            return work(progress)
        ensure_models(progress.part(0, 0.7))
        return work(progress.part(0.7, 1))

    return run
