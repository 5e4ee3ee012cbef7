"""Joins the session to the workers. Pages ask it for changes, and it tells them when to look again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from lineament.case.case import Case
from lineament.case.contents import VIDEO_SEARCHED, ChosenFace, Comparison, Details, Exhibit, Role
from lineament.case.worksheet import Findings
from lineament.face.face import Face
from lineament.progress import Progress
from lineament.report.laboratory import Laboratory, load_laboratory
from lineament.rgbd.capture import Capture
from lineament.validation.summary import ValidationSummary
from lineament.video.reading import Reading
from lineament_app.adjustments import Adjustment
from lineament_app.jobs import Job, Jobs, Lane
from lineament_app.preferences import MOST_RECENT, load_preferences, save_preferences
from lineament_app.rendering import Rendering
from lineament_app.sample import sample_case
from lineament_app.saving import Saving
from lineament_app.session import CHOICES, Session
from lineament_app.widgets.fields import commit_edits

Result = TypeVar("Result")


class Workbench(QObject):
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
            if pairs := session.pairs_to_compare():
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

    def add_exhibits(self, paths: Sequence[Path], role: Role, source: str, handler: str, person: str) -> None:
        def show(outcome: tuple[list[Exhibit], list[str]]) -> None:
            added, refusals = outcome
            if added and session is self.session:
                self.show_exhibit(added[0])
                if role == "video" or added[0].role == "video":
                    self.page_wanted.emit("Video" if added[0].role == "video" else "Evidence")
                for video in added:
                    if video.role == "video" and not session.case.latest(VIDEO_SEARCHED, video.label):
                        self.search_recording(video.label)
            more = f" ({len(refusals) - 3} more files were refused.)" if len(refusals) > 3 else ""
            self.said.emit(f"Not added. {' '.join(refusals[:3])}{more}" if refusals else "", "error")

        session, title = self.open_session, f"Adding {paths[0].name if len(paths) == 1 else f'{len(paths)} files'}"
        self.run(
            Lane.CASEWORK, lambda p: session.add_exhibits(paths, role, source, handler, person, p), show, title=title
        )

    def find_faces(self, exhibit: Exhibit) -> None:
        def offer(faces: list[Face]) -> None:
            if len(faces) > 1:
                session.candidates[exhibit.label] = faces
            elif session is self.session:
                self.set_face(exhibit.label, ChosenFace(faces[0], 1, 1), "choice of face")

        session = self.open_session
        self.run(Lane.CASEWORK, lambda p: session.find_faces(exhibit, p), offer, title=f"Searching {exhibit.name}")

    def set_face(self, label: str, chosen: ChosenFace, undo_title: str = "") -> None:
        session = self.open_session
        if undo_title and (before := session.case.chosen_face(label)):
            session.undoable.append((undo_title, lambda: self.set_face(label, before)))
        session.candidates.pop(label, None)
        self.save(lambda: session.case.choose_face(label, chosen.face, chosen.number, chosen.faces_found))

    # Computing

    @property
    def searching(self) -> list[str]:
        """The recordings that are being searched, or waiting for it."""
        return [
            label for label, job in self._searches.items() if job in self.jobs.running and not job.cancelled.is_set()
        ]

    def search_recording(self, label: str, reading: Reading | None = None) -> None:
        if label not in self.searching:
            work, title = partial(self.open_session.search, label, reading), f"Searching {label}"
            self._searches[label] = self.jobs.start(Lane.SEARCH, work, title=title)
            self.changed.emit()

    def reconstruct(self) -> None:
        session, reference = self.open_session, self.open_session.reference
        title = f"Reconstructing {reference}"
        self.run(Lane.CASEWORK, lambda p: session.reconstruct(reference, p, self._reload_soon), title=title)

    def compare(self, pairs: Sequence[tuple[str, str]] = ()) -> None:
        """By default, the chosen pair."""
        session = self.open_session
        pairs = pairs or [(session.reference, session.probe)]
        title = f"Comparing {' with '.join(pairs[0]) if len(pairs) == 1 else f'{len(pairs)} pairs'}"
        self.choose()
        self.run(Lane.CASEWORK, lambda p: session.compare(pairs, p, self._reload_soon), title=title)

    def uncover(self, comparisons: Sequence[Comparison], how: str) -> None:
        """Logs that scores are seen. Pages show a score only once that entry is in the case."""

        def log() -> None:
            for comparison in comparisons:
                case.mark_scores_seen(comparison.label, how)

        case = self.open_session.case
        self.save(log)

    def _reload_soon(self) -> None:
        self.jobs.post(self.reload)

    # The examiner's work

    def set_details(self, **changes: str) -> None:
        session = self.open_session
        session.details = details = replace(session.details, **changes)
        self.save(lambda: session.case.set_details(details))

    def record_findings(self, findings: Findings, undoable: bool = True) -> None:
        session, before = self.open_session, self.open_session.findings()
        if undoable:
            session.undoable.append(("worksheet change", lambda: self.record_findings(before, undoable=False)))
        session.draft(findings)
        self.save(lambda: session.case.record_findings(findings))
        self.changed.emit()

    def set_verifier(self, name: str) -> None:
        """Hands the worksheet to a second examiner or, with no name, back to the first."""
        commit_edits()
        session = self.open_session
        action, summary = "verification started", f"By {name}"
        if not name:
            state = "before" if session.verifying else "after"
            action, summary = "verification left", f"The first worksheet was opened {state} the verifier's conclusion"
        pair = f"{session.reference}/{session.probe}"
        session.undoable.clear()  # one examiner cannot undo the other's work
        self.save(lambda: session.case.log(action, summary, pair))
        if bool(name) != (session.view.role == "verifier"):  # nor see how the other had set the images
            theirs, session.set_aside = session.set_aside, session.adjustments
            for label in theirs.keys() | session.adjustments.keys():
                self.adjust(label, theirs.get(label, Adjustment()), undoable=False)
        self.choose(role="verifier" if name else "examiner", verifier=name)

    def adjust(self, label: str, adjustment: Adjustment, undoable: bool = True) -> None:
        session = self.open_session
        if (before := session.adjustment(label)) != adjustment:
            if undoable:
                session.undoable.append(("image adjustment", lambda: self.adjust(label, before, undoable=False)))
            session.adjustments = {**session.adjustments, label: adjustment}
            self.save(lambda: session.record_adjustment(label, adjustment))
            self.changed.emit()

    def undo(self) -> None:
        """Puts back the state before the last change. The log keeps both."""
        commit_edits()
        if self.session and self.session.undoable:
            self.session.undoable.pop()[1]()
