"""Starting a case, and adding or withdrawing its exhibits."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from lineament.base.destinations import unused_path
from lineament.case.case import SUFFIX
from lineament.case.contents import Details, Exhibit, Role
from lineament.errors import LineamentError
from lineament_app.dialogs.dialog import Dialog
from lineament_app.jobs import Lane
from lineament_app.preferences import work_folder
from lineament_app.session import Session
from lineament_app.widgets.controls import Choice, ElidedLabel
from lineament_app.widgets.fields import PathField, ask_for_paths
from lineament_app.widgets.layout import form
from lineament_app.workbench import Workbench

NEW_PERSON, PERSON_EACH = "one", "each"  # whom new reference photographs show, unless a reference's label says
CASES = f"Lineament cases (*{SUFFIX});;All files (*)"
IMAGE_FILES = "*.jpg *.jpeg *.png *.tif *.tiff *.bmp *.webp *.heic *.heif *.jp2 *.gif *.pgm *.ppm *.an2 *.eft"
VIDEO_FILES = "*.mp4 *.mov *.avi *.mkv *.webm *.ts *.mts *.mpg *.wmv *.asf *.flv *.3gp *.dav *.264 *.h264 *.265 *.mjpeg"
IMAGES = f"Images ({IMAGE_FILES});;All files (*)"
FILTERS: dict[Role, str] = {
    "reference": IMAGES,
    "probe": f"Images and recordings ({IMAGE_FILES} {VIDEO_FILES});;All files (*)",
    "video": f"Recordings ({VIDEO_FILES} *.gif);;All files (*)",
}


def ask_to_open_case(parent: QWidget, bench: Workbench) -> None:
    folder = Path(bench.preferences.recent[0]).parent if bench.preferences.recent else Path.home()
    ask_for_paths(parent, "Open a case", lambda paths: bench.open_case(paths[0]), "open", CASES, folder)


def ask_for_exhibits(parent: QWidget, bench: Workbench, role: Role) -> None:
    window = parent.window()
    ask_for_paths(window, f"Add a {role}", partial(offer_exhibits, window, bench, role), "several", FILTERS[role])


def accept_files(event: QDragEnterEvent) -> bool:
    if files := any(url.isLocalFile() for url in event.mimeData().urls()):
        event.acceptProposedAction()
    return files


def offer_dropped(parent: QWidget, bench: Workbench, role: Role, event: QDropEvent) -> None:
    event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager would delete the original
    event.accept()
    offer_exhibits(
        parent, bench, role, [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    )


def offer_exhibits(parent: QWidget, bench: Workbench, role: Role, paths: Sequence[Path]) -> None:
    """Evidence is kept only in a case, so one is started first if none is open."""
    window = parent.window()
    if bench.session:
        ExhibitDialog(window, bench, role, paths)
    else:
        NewCaseDialog(window, bench, lambda: ExhibitDialog(window, bench, role, paths))


class NewCaseDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, then: Callable[[], object] = lambda: None) -> None:
        super().__init__(parent, bench, "New case", "Create")
        self._then = then
        self.number, self.examiner = QLineEdit(), QLineEdit(bench.preferences.examiner)
        self.file = PathField(self._suggestion(""), "save", CASES)
        self.number.textEdited.connect(self._suggest)
        self.lay_out(
            "A case is one file. It holds the untouched evidence and every result, and is saved as you work.",
            form({"Case number": self.number, "Examiner": self.examiner, "Case file": self.file}),
        )

    def submit(self) -> None:
        path, preferences = self.required(self.file), self.bench.preferences
        path = path if path.suffix == SUFFIX else path.with_name(path.name + SUFFIX)
        examiner = self.examiner.text().strip()
        qualifications = preferences.qualifications if examiner == preferences.examiner else ""
        details = Details(case_number=self.number.text().strip(), examiner=examiner, qualifications=qualifications)
        self.bench.prefer(examiner=examiner, qualifications=qualifications)
        self.work(Lane.SAVE, lambda _: self.bench.create_case(path, details), self._created)

    def _created(self, session: Session) -> None:
        self.bench.adopt(session)
        self._then()

    def _suggest(self, number: str) -> None:
        if not (self.file.editor.isModified() or self.file.confirmed):
            self.file.editor.setText(str(self._suggestion(number)))

    def _suggestion(self, number: str) -> Path:
        return unused_path(work_folder(), number.strip() or f"Case {date.today()}", SUFFIX)


class ExhibitDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, role: Role, paths: Sequence[Path]) -> None:
        several, session = len(paths) > 1, bench.open_session
        super().__init__(parent, bench, f"Add {len(paths)} {role} files" if several else f"Add a {role}", "Add")
        self._role, self._paths = role, paths
        self.source = QLineEdit(placeholderText="Who or what it came from. If empty, the file's path.")
        self.handler = QLineEdit(session.details.examiner, placeholderText="If empty, your account's name.")
        people = {PERSON_EACH: "A different person in each" if several else "A new person"}
        if role == "reference":
            people |= {NEW_PERSON: "One new person in all of them"} if several else {}
            people |= {e.label: f"The same person as {e.label}, {e.name}" for e in session.case.exhibits.references()}
        self.person = Choice(people)
        fields: dict[str, QWidget] = {"Files" if several else "File": ElidedLabel(", ".join(p.name for p in paths))}
        fields |= {"Source": self.source, "Handler": self.handler} | ({"Shows": self.person} if len(people) > 1 else {})
        note = " Several photographs of one person make one, better head." if len(people) > 1 else ""
        self.lay_out(f"The case keeps an untouched copy with its hash, source, handler and time.{note}", form(fields))

    def submit(self) -> None:
        source, handler = self.source.text().strip(), self.handler.text().strip()
        person = self.person.value
        main, one_person = "" if person in (NEW_PERSON, PERSON_EACH) else person, person == NEW_PERSON
        self.bench.add_exhibits(
            self._paths, self._role, source=source, handler=handler, main=main, one_person=one_person
        )
        self.accept()


class WithdrawDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, exhibit: Exhibit) -> None:
        super().__init__(parent, bench, f"Withdraw {exhibit.label}", "Withdraw")
        self._exhibit, self.reason = exhibit, QLineEdit()
        others = [other.label for other in bench.open_session.case.exhibits.resting_on(exhibit.label)]
        self.lay_out(
            "For an exhibit added by mistake. It stays in the case and the report, with any comparison made from it."
            + (f" What belongs to it ({', '.join(others)}) is withdrawn too." if others else ""),
            form({"File": ElidedLabel(exhibit.name), "Reason": self.reason}),
        )

    def submit(self) -> None:
        case, reason = self.bench.open_session.case, self.reason.text().strip()
        if not reason:
            raise LineamentError("Give a reason: it goes into the audit log.")
        self.work(Lane.SAVE, lambda _: case.exhibits.withdraw(self._exhibit.label, reason), lambda _: None)
