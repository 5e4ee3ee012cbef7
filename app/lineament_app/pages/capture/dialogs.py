"""The Capture page's questions."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from lineament.case.contents import Exhibit
from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.rgbd.capture import Capture
from lineament.rgbd.identification.gallery import Enrolment, Gallery
from lineament_app.dialogs.dialog import Dialog
from lineament_app.jobs import Lane
from lineament_app.widgets.controls import Choice
from lineament_app.widgets.layout import form
from lineament_app.workbench import Workbench

ARRANGEMENTS = {
    (0, -45, 45): "Three: in front and at ±45°",
    (-30, 30): "Two at ±30°",
    (-60, 60): "Two at ±60°",
    (-90, 90): "Two at ±90°",
    (0,): "One in front",
}


class VirtualRigDialog(Dialog):
    def __init__(
        self, parent: QWidget, bench: Workbench, person: int, start: Callable[[int, tuple[int, ...]], object]
    ) -> None:
        super().__init__(parent, bench, "Virtual rig", "Start")
        self._start, self.cameras = start, Choice(ARRANGEMENTS)
        self.person = QLineEdit(str(person), maxLength=6)
        self.person.selectAll()
        self.lay_out(
            "Simulated cameras film an invented person, for practice. A number always gives the same person: "
            "enrol a few, then see whether other cameras find them again.",
            form({"Person number": self.person, "Cameras": self.cameras}),
            width=480,
        )

    def submit(self) -> None:
        if not self.person.text().strip().isdecimal():
            raise LineamentError("The person's number must be a whole number, such as 1.")
        self._start(int(self.person.text()), self.cameras.value)
        self.accept()


class EnrolDialog(Dialog):
    def __init__(
        self, parent: QWidget, bench: Workbench, capture: Capture, then: Callable[[Enrolment], object]
    ) -> None:
        super().__init__(parent, bench, "Enrol in the gallery", "Enrol")
        self._capture, self._then, self.name = capture, then, QLineEdit()
        self.lay_out(
            f"The face is kept on this computer, in {Gallery().folder}, until you remove it. It belongs to no case.",
            form({"Name or number": self.name}),
            width=480,
        )

    def submit(self) -> None:
        name = self.name.text()
        self.work(Lane.CASEWORK, lambda _: Gallery().enrol(name, self._capture), self._then)


class RemoveDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, person: Enrolment, then: Callable[[int], object]) -> None:
        super().__init__(parent, bench, "Remove from the gallery", "Remove")
        self._person, self._then = person, then
        self.lay_out(
            f"Every enrolment of {person.name} is overwritten and deleted, and cannot be brought back. "
            "Captures in cases, recordings and exported files stay as they are.",
            width=480,
        )

    def submit(self) -> None:
        self.work(Lane.SAVE, lambda _: Gallery().remove(self._person.name, self._person.simulated), self._then)


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, capture: Capture, source: str) -> None:
        super().__init__(parent, bench, "Add the capture to the case", "Add")
        self._capture, self._session = capture, bench.open_session
        self.source, self.handler = QLineEdit(source), QLineEdit(self._session.details.examiner)
        self.lay_out(
            "It becomes a reference, with each camera's raw frames, serial, calibration and hashes. It is scored "
            "beside the four reconstructions. No likelihood ratio is given for it, since none has been validated.",
            form({"Source": self.source, "Captured by": self.handler}),
            width=660,
        )

    def submit(self) -> None:
        source, handler = self.source.text().strip(), self.handler.text().strip()

        def add(_: Progress) -> Exhibit:
            from lineament.casework.captures import file_capture

            return file_capture(self._session.case, self._capture, source=source, handler=handler)

        def show(exhibit: Exhibit) -> None:
            self.bench.see_reference(exhibit.label)
            self.bench.show_exhibit(exhibit)
            self.bench.said.emit(f"The capture is reference {exhibit.label} of the case.", "good")

        self.work(Lane.SAVE, add, show)
