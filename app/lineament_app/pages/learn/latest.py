"""Background work of which only the latest request matters."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from lineament.progress import Progress
from lineament_app.jobs import Jobs, Lane

Result = TypeVar("Result")


class Latest:
    """A request that is overtaken before it starts is skipped, so a picture drops frames and never lags."""

    def __init__(self, jobs: Jobs, owner: QObject, title: str, lane: Lane = Lane.PREVIEW) -> None:
        """`title` is shown until the first result, which may have to wait for libraries or for the models."""
        self._jobs, self._owner, self._title, self._lane = jobs, owner, title, lane
        self._wanted: object = None

    def request(self, work: Callable[[Progress], Result], then: Callable[[Result], object]) -> None:
        def run(progress: Progress) -> list[Result]:
            from lineament.models.store import ensure_models

            if self._wanted is not run:
                return []
            ensure_models(progress)
            return [work(progress)]

        def deliver(results: list[Result]) -> None:
            for result in results:
                self._title = ""
                then(result)

        self._wanted = run
        self._jobs.start(self._lane, run, deliver, title=self._title, owner=self._owner)
