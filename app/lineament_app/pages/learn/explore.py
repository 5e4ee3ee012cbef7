"""One invented head under sliders. The pictures follow at once, and the figures when they are ready."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from lineament.base.arrays import Rgb
from lineament.reconstruction.registry import METHODS
from lineament.tutor.exploration import Exploration, Setup, Task
from lineament_app.jobs import Job, Lane
from lineament_app.pages.learn.background import Background, Latest
from lineament_app.pages.learn.heads import Heads
from lineament_app.pages.learn.picture import Picture
from lineament_app.pages.learn.scoreboard import Scoreboard
from lineament_app.pages.learn.setup_panel import SetupPanel
from lineament_app.widgets.layout import STRETCH, column, row, scrolling

REST_MS = 250  # how long the sliders must lie still before slow work starts
TITLES = {"study": "Reconstructing the invented head", "enrolment": "Enrolling it", "scores": "Scoring it"}


class ExploreView(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self._jobs, self.exploration = background.jobs, Exploration()
        self._running: tuple[Task, Job] | None = None
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._advance)
        self._mugshot_job, self._frames_job = (
            Latest(self, background, f"{verb} the invented person") for verb in ("Photographing", "Filming")
        )
        self.panel, self.board, self.heads = SetupPanel(), Scoreboard(self._advance), Heads(self, background, METHODS)
        self.mugshot, self.frames = Picture("Mugshot"), (Picture("CCTV: same person"), Picture("CCTV: look-alike"))
        self.panel.changed.connect(self._change)
        self._jobs.changed.connect(self._notice_a_stop)
        top = row((self.mugshot, 8), (column(*self.frames), 5), (self.board, 12))
        heads = row(*((view, 1) for view in self.heads.views.values()), spacing=6)
        right = column((top, 3), row(self.heads.surface, STRETCH), (heads, 2), self.heads.key, spacing=6)
        whole = scrolling(row(self.panel, (right, 1), spacing=12))
        whole.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setLayout(column(whole))

    def showEvent(self, event: QShowEvent) -> None:
        self._change(everything=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest.stop()
        self._cancel()

    def _change(self, everything: bool = False) -> None:
        before, setup = self.exploration.setup, self.panel.setup
        self.exploration.setup = setup
        if everything or (setup.person, setup.mugshot) != (before.person, before.mugshot):
            self._mugshot_job.request(lambda _: _photograph(setup), self.mugshot.show_picture)
        if everything or (setup.person, setup.footage) != (before.person, before.footage):
            self._frames_job.request(lambda _: _film(setup), self._show_frames)
        if self._running and not self.exploration.still_wants(self._running[0]):
            self._cancel()
        self._rest.start()
        self._show()

    def _show_frames(self, frames: list[Rgb]) -> None:
        for view, frame in zip(self.frames, frames, strict=True):
            view.show_picture(frame)

    def _advance(self) -> None:
        def accept(result: object) -> None:
            assert task
            self.exploration.accept(task, result)
            if self._running and self._running[0] is task:
                self._running = None
                self._advance()

        idle = not (self._running or self._rest.isActive())
        if idle and (task := self.exploration.next_task()):
            job = self._jobs.start(Lane.TUTOR, task.run, accept, title=TITLES[task.stage], owner=self)
            self._running = task, job
        self._show()

    def _cancel(self) -> None:
        if self._running:
            self._running[1].cancelled.set()
        self._running = None

    def _notice_a_stop(self) -> None:
        """A job that failed, or that the trainee cancelled, gives no result."""
        if self._running and self._running[1] not in self._jobs.running:
            self._running = None
            self._show()

    def _show(self) -> None:
        state = self.exploration
        self.heads.show_study(state.setup.person, state.setup.mugshot, state.study, state.is_current("study"))
        self.board.show_figures(state, paused=not (self._running or self._rest.isActive()))


def _photograph(setup: Setup) -> Rgb:
    from lineament.tutor.pictures import photograph

    return photograph(setup.person, setup.mugshot)


def _film(setup: Setup) -> list[Rgb]:
    from lineament.tutor.pictures import cctv_frame

    return [cctv_frame(person, setup.footage) for person in setup.filmed]
