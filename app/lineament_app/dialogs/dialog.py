"""The frame that every dialog shares."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QProgressBar, QWidget

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament_app.jobs import Job, Lane
from lineament_app.messages import describe
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.fields import PathField, commit_edits
from lineament_app.widgets.layout import STRETCH, Item, column, panel, row
from lineament_app.widgets.notices import Notice
from lineament_app.workbench import Workbench

Result = TypeVar("Result")


class Dialog(QDialog):
    """A subclass lays out its fields and implements `submit`. An error shows in the dialog, which keeps its input."""

    def __init__(self, parent: QWidget, bench: Workbench, title: str, action: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.bench, self.notice = bench, Notice()
        self.action_button = button(action, self._submit, role="primary")
        self.action_button.setDefault(True)
        self.cancel_button = button("Cancel", self.reject)
        self._working = QProgressBar(maximum=0, textVisible=False)
        self._working.setAccessibleName("Working")
        self._working.hide()
        self._job: Job | None = None
        self._replaceable: Path | None = None

    def lay_out(self, introduction: str, *items: Item, width: int = 560) -> None:
        """Lays the dialog out, and opens it."""
        self._body = panel(column(*items, spacing=12))
        words = label(introduction, "muted", wrap=True)
        buttons = row(self._working, STRETCH, self.cancel_button, self.action_button)
        heading = column(label(self.windowTitle(), "title"), words, spacing=4)
        layout = column(heading, self._body, self.notice, buttons, spacing=16, margin=22)
        layout.addStrut(width - 44)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.open()

    def submit(self) -> None:
        raise NotImplementedError

    def work(
        self, lane: Lane, work: Callable[[Progress], Result], then: Callable[[Result], object], close: bool = True
    ) -> None:
        def finish(result: Result) -> None:
            self._set_working(None)
            if close:
                self.accept()
            then(result)

        def fail(message: str) -> None:
            self._set_working(None)
            self.notice.say(message, "error")

        self._set_working(self.bench.jobs.start(lane, work, finish, failed=fail, title=self.windowTitle(), owner=self))

    def required(self, field: PathField) -> Path:
        if field.path is None:
            field.setFocus()
            raise LineamentError(f"Fill in “{field.editor.accessibleName()}”.")
        return field.path

    def destination(self, field: PathField, suffix: str) -> Path:
        """The path to write to. One that is taken needs a second click."""
        path = self.required(field)
        path = path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)
        if path.exists() and path not in (field.confirmed, self._replaceable):
            self._replaceable = path
            raise LineamentError(f"{path.name} already exists. Choose another name, or click again to replace a draft.")
        return path

    def reject(self) -> None:
        if self._job:
            if self._job.lane is Lane.SAVE:
                return
            self._job.cancelled.set()
        super().reject()

    def _submit(self) -> None:
        commit_edits()
        self.bench.saving.retry()
        self.notice.say("")
        try:
            self.submit()
        except (LineamentError, OSError) as error:
            self.notice.say(describe(error), "error")

    def _set_working(self, job: Job | None) -> None:
        self._job = job
        self._working.setVisible(job is not None)
        for part in self._body, self.action_button:
            part.setEnabled(job is None)
