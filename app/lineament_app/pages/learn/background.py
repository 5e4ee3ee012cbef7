"""The Learn page's background work, of which only the latest request matters."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from lineament.errors import Cancelled
from lineament.progress import Progress
from lineament_app.jobs import Job, Jobs, Lane

Result = TypeVar("Result")


class Background(QObject):
    stopped = Signal(str)  # something that the trainee waits for will not come, and why

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.jobs = jobs


class Latest(QObject):
    """A request that is overtaken before it starts is skipped, so a picture drops frames and never lags."""

    def __init__(self, parent: QObject, background: Background, title: str, lane: Lane = Lane.PREVIEW) -> None:
        """`title` is shown until the first result, which may have to wait for libraries or for the models."""
        super().__init__(parent)
        self._background, self._title, self._lane = background, title, lane
        self._wanted: object = None
        self._awaited: Job | None = None
        background.jobs.changed.connect(self._notice_cancelling)

    def request(self, work: Callable[[Progress], Result], then: Callable[[Result], object]) -> None:
        def run(progress: Progress) -> list[Result]:
            from lineament.models.store import ensure_models

            if self._wanted is not run:
                return []
            ensure_models(progress)
            return [work(progress)]

        def deliver(results: list[Result]) -> None:
            if self._wanted is run:
                self._awaited = None
            for result in results:
                self._title = ""
                then(result)

        self._wanted, self._awaited, jobs = run, None, self._background.jobs
        self._awaited = jobs.start(self._lane, run, deliver, title=self._title, failed=self._stop, owner=self)

    def _notice_cancelling(self) -> None:
        if self._awaited and self._awaited not in self._background.jobs.running:
            self._stop(str(Cancelled()))

    def _stop(self, cause: str) -> None:
        self._awaited = None
        self._background.stopped.emit(cause)
