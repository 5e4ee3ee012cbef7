"""The trainee's record as the window holds it, for the exercises and for the view of the marks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lineament.tutor.record import Answer, TraineeRecord, add_answer, read_record, record_file, start_afresh
from lineament_app.jobs import Jobs, Lane

UNREAD = "The file is left as it is, and your answers are not recorded. Restore it, or start a new record."


class Logbook(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.record: TraineeRecord | None = None  # None until it is read, and while it cannot be
        self.fault = ""
        self.set_aside: Path | None = None  # where the last record went

    @property
    def ready(self) -> bool:
        return self.record is not None or bool(self.fault)

    def read(self) -> None:
        def refuse(cause: str) -> None:
            self.record = None
            self._fail(f"{cause} {UNREAD}")

        self._jobs.start(Lane.SAVE, lambda _: read_record(record_file()), self._adopt, failed=refuse, owner=self)

    def add(self, answer: Answer) -> None:
        if self.record is not None:
            self._write(lambda: add_answer(record_file(), answer), "That answer was not recorded.")

    def start_afresh(self) -> None:
        def start() -> TraineeRecord:
            record, self.set_aside = start_afresh(record_file())
            return record

        self._write(start, "No new record was started.")

    def _write(self, write: Callable[[], TraineeRecord], outcome: str) -> None:
        self._jobs.start(
            Lane.SAVE, lambda _: write(), self._adopt, failed=lambda cause: self._fail(f"{outcome} {cause}"), owner=self
        )

    def _adopt(self, record: TraineeRecord) -> None:
        self.record, self.fault = record, ""
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.fault = message
        self.changed.emit()
