"""Runs work on worker threads and brings its progress and results back to the window's thread."""

import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament_app.messages import describe
from lineament_app.responsiveness import Responsiveness

Result = TypeVar("Result")


class Lane(Enum):
    """Each lane has one thread, so its jobs keep their order, and a short job never waits behind a long one."""

    SAVE = auto()  # small writes; never cancelled. A job on another lane waits for those queued before it.
    LOAD = auto()
    CASEWORK = auto()
    DOCUMENTS = auto()
    VALIDATION = auto()
    RENDER = auto()
    PREVIEW = auto()  # pictures that follow a slider
    FRAMES = auto()  # of the recording on show
    SEARCH = auto()  # through a recording, which can take an hour
    TUTOR = auto()  # belongs to no case


@dataclass(eq=False)
class Job:
    title: str  # a job without one is not shown
    lane: Lane
    fraction: float = 0.0
    activity: str = ""
    cancelled: Event = field(default_factory=Event)


class Jobs(QObject):
    """Outlives every worker, and owns the only signal that workers emit."""

    changed = Signal()
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self.closed = False
        self._threads = {lane: ThreadPoolExecutor(1, f"lineament-{lane.name.lower()}") for lane in Lane}
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._responsiveness = Responsiveness(self)

    def start(
        self,
        lane: Lane,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object] | None = None,
        *,
        title: str = "",
        failed: Callable[[str], object] | None = None,
        owner: QObject | None = None,
    ) -> Job:
        """`then` and `failed` run on this thread, unless `owner` is gone. A cancelled job calls neither."""
        job = Job(title, lane)

        def finish(callback: Callable[[Any], object] | None, value: object) -> None:
            self.running.remove(job)
            if callback and (owner is None or isValid(owner)):
                callback(value)
            if title:
                self.changed.emit()

        def report(fraction: float, activity: str) -> None:
            job.fraction, job.activity = fraction, activity

        def run(earlier_saves: Future[None]) -> None:
            try:
                earlier_saves.result()
                progress = Progress(report, job.cancelled)
                progress.report(0, "")
                self.post(partial(finish, then, work(progress)))
            except Exception as error:
                if not isinstance(error, LineamentError | OSError):
                    traceback.print_exc()
                elif self.closed and lane is Lane.SAVE:  # there is no banner left to say it
                    print(f"lineament: {describe(error)}", file=sys.stderr)
                tell = None if job.cancelled.is_set() else failed or self.failed.emit
                self.post(partial(finish, tell, describe(error)))

        if not self.closed:
            self.running.append(job)
            self._threads[lane].submit(run, self._threads[Lane.SAVE].submit(lambda: None))
            if title:
                self.changed.emit()
        return job

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: run `call` on the window's."""
        self._posted.emit(call)

    def busy(self, lane: Lane) -> bool:
        return any(job.lane is lane and job.title for job in self.running)

    def cancel(self, *lanes: Lane) -> None:
        for job in self.running:
            if job.lane in lanes and job.lane is not Lane.SAVE:
                job.cancelled.set()

    def finish(self, lane: Lane) -> None:
        """Waits for the jobs on this lane. Only for quitting."""
        if not self.closed:
            self._threads[lane].submit(lambda: None).result()

    def close(self) -> None:
        """Cancels the work, lets pending saves finish, and joins every thread."""
        self.closed = True
        self.cancel(*Lane)
        for thread in self._threads.values():
            thread.shutdown()
        self._responsiveness.close()

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self.closed:
            call()
