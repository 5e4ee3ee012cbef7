"""Writes changes to their cases in order, and keeps those that the disk refuses until it takes them."""

import sqlite3
from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from lineament_app.jobs import Jobs, Lane
from lineament_app.messages import describe

RETRY_MS = 2000
Write = Callable[[], object]


class Saving(QObject):
    """A case whose disk is full holds up no other."""

    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.fault = ""  # why changes are waiting, if any are
        self._jobs = jobs
        self._queues: dict[object, deque[Write]] = {}  # only the saving lane touches it
        self._clock = QTimer(self, interval=RETRY_MS)
        self._clock.timeout.connect(self.retry)

    def save(self, case: object, write: Write) -> None:
        def work(_: object) -> None:
            self._queues.setdefault(case, deque()).append(write)
            self._write_all()

        self._jobs.start(Lane.SAVE, work, lambda _: self._tell())

    def retry(self) -> None:
        if self.fault:
            self._jobs.start(Lane.SAVE, lambda _: self._write_all(), lambda _: self._tell())

    def _tell(self) -> None:
        self._clock.start() if self.fault else self._clock.stop()
        self.changed.emit()

    def _write_all(self) -> None:
        faults = [fault for writes in self._queues.values() if (fault := self._write(writes))]
        self._queues = {case: writes for case, writes in self._queues.items() if writes}
        self.fault = faults[0] if faults else ""

    def _write(self, writes: deque[Write]) -> str:
        while writes:
            try:
                writes[0]()
            except Exception as error:
                if isinstance(error.__cause__, sqlite3.OperationalError):  # the disk's fault, which may pass
                    return describe(error).partition(", so ")[0].rstrip(".") + "."
                self._jobs.post(partial(self._jobs.failed.emit, describe(error)))
            writes.popleft()
        return ""
