"""Sends scenes to the head renderer, which runs in a process of its own.

There a faulty graphics driver cannot take the case down with it, and the LLVM in Mesa's drivers cannot meet the
one in triton, which torch may load: the two crash a process that holds both.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE, Popen

from PySide6.QtCore import QObject

from lineament.arrays import Rgb
from lineament.errors import LineamentError
from lineament.head.head import Head
from lineament_app.jobs import Jobs, Lane
from lineament_app.scene import Scene

Request = tuple[Scene, Callable[[list[Rgb]], object], QObject]
NO_OPENGL = "The 3D views could not be drawn; they need OpenGL 2.1. Scores and reports do not. See 'lineament doctor'."


class Rendering:
    """While one scene is drawn only the latest request waits, so a slow renderer skips frames and never lags."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self.process: Popen[bytes] | None = None
        self._sent: set[Head] = set()
        self._waiting: Request | None = None
        self._drawing = False

    def request(self, scene: Scene, then: Callable[[list[Rgb]], object], owner: QObject) -> None:
        self._waiting = scene, then, owner
        if not self._drawing:
            self._next()

    def close(self) -> None:
        process, self.process, self._sent = self.process, None, set()
        if process:
            with suppress(OSError), process:
                process.kill()

    def _next(self) -> None:
        request, self._waiting = self._waiting, None
        self._drawing = request is not None
        if request:
            scene, then, owner = request
            self._jobs.start(Lane.RENDER, lambda _: self._draw(scene), then, owner=owner)
            self._jobs.start(Lane.RENDER, lambda _: None, lambda _: self._next())

    def _draw(self, scene: Scene) -> list[Rgb]:
        command = [sys.executable, "-P", "-m", "lineament_app.head_renderer"]
        self.process = self.process or Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
        assert self.process.stdin and self.process.stdout
        heads = {shot.head for shot in scene.shots}
        new_heads, self._sent = {id(head): head for head in heads - self._sent}, heads
        views = [(id(shot.head), shot.camera, shot.size_px) for shot in scene.shots]
        try:
            pickle.dump((new_heads, views, scene.style, scene.light), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.close()
            raise LineamentError(NO_OPENGL) from error
