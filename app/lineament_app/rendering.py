"""Sends scenes to the head renderer, which runs in a process of its own.

There a faulty graphics driver cannot take the case down with it, and the LLVM in Mesa's drivers cannot meet the
one in triton, which torch may load: the two crash a process that holds both.
"""

import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE, Popen
from threading import Lock

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from lineament.base.arrays import Rgb
from lineament.errors import Cancelled, LineamentError
from lineament.head.head import Head
from lineament_app.jobs import Jobs, Lane
from lineament_app.scene import Scene

COMMAND = (sys.executable, "-P", "-m", "lineament_app.head_renderer")
RETRY_S = 5.0  # a live view must not start one doomed process after another
NO_OPENGL = "The 3D views could not be drawn; they need OpenGL 2.1. Scores and reports do not. See 'lineament doctor'."


class Rendering(QObject):
    """While one scene is drawn only each owner's latest waits, so a slow renderer skips frames and never lags."""

    changed = Signal()  # `fault`

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.process: Popen[bytes] | None = None
        self.fault = ""  # for the views to show in place of a head
        self._failed_at_s = -RETRY_S
        self._sent: set[Head] = set()
        self._waiting: dict[QObject, tuple[Scene, Callable[[list[Rgb]], object]]] = {}
        self._drawing = self._closed = False
        self._starting = Lock()

    def request(self, scene: Scene, then: Callable[[list[Rgb]], object], owner: QObject) -> None:
        self._waiting[owner] = scene, then
        if not self._drawing:
            self._next()

    def close(self) -> None:
        with self._starting:
            self._closed = True
            if self.process:
                self.process.kill()
        self._jobs.finish(Lane.RENDER)
        self._stop()

    def _next(self) -> None:
        if time.monotonic() < self._failed_at_s + RETRY_S:
            self._waiting.clear()
        self._drawing = bool(self._waiting)
        if self._waiting:
            scene, then = self._waiting.pop(owner := next(iter(self._waiting)))

            def show(renders: list[Rgb]) -> None:
                if self.fault:
                    self.fault = ""
                    self.changed.emit()
                if isValid(owner):
                    then(renders)

            self._jobs.start(Lane.RENDER, lambda _: self._draw(scene), show, failed=self._fail)
            self._jobs.start(Lane.RENDER, lambda _: None, lambda _: self._next())

    def _fail(self, message: str) -> None:
        self._failed_at_s = time.monotonic()
        if not self.fault:
            self.fault = "No 3D view"
            self._jobs.failed.emit(message)
            self.changed.emit()

    def _draw(self, scene: Scene) -> list[Rgb]:
        """A renderer that has died is replaced. If the new one dies too, the fault is this computer's."""
        for _ in range(2 if self.process else 1):
            try:
                return self._ask(scene)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()
        raise LineamentError(NO_OPENGL)

    def _ask(self, scene: Scene) -> list[Rgb]:
        with self._starting:
            if self._closed:
                raise Cancelled
            process = self.process = self.process or Popen(COMMAND, stdin=PIPE, stdout=PIPE, start_new_session=True)
        assert process.stdin and process.stdout
        heads = {shot.head for shot in scene.shots}
        new_heads, self._sent = {id(head): head for head in heads - self._sent}, heads
        views = [(id(shot.head), shot.camera, shot.size_px) for shot in scene.shots]
        pickle.dump((new_heads, views, scene.style, scene.light), process.stdin, pickle.HIGHEST_PROTOCOL)
        process.stdin.flush()
        return pickle.load(process.stdout)

    def _stop(self) -> None:
        with self._starting:
            process, self.process, self._sent = self.process, None, set()
        if process:
            with suppress(OSError), process:
                process.kill()
