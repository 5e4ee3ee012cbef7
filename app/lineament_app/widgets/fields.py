"""Fields for text and paths."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol
from weakref import WeakSet

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from lineament_app.widgets.controls import button
from lineament_app.widgets.layout import row

PAUSE_MS = 4000


class Edit(Protocol):
    def commit(self) -> None: ...


pending_edits: "WeakSet[Edit]" = WeakSet()


def commit_edits() -> None:
    """Hands over whatever is typed or adjusted and not yet saved."""
    for edit in list(pending_edits):
        edit.commit()


class TextArea(QPlainTextEdit):
    editingFinished = Signal()

    def __init__(self, text: str = "", lines: int = 3, hint: str = "") -> None:
        super().__init__(text, tabChangesFocus=True, placeholderText=hint)
        self.setMinimumHeight(14 + 16 * lines)
        if lines <= 4:
            self.setMaximumHeight(self.minimumHeight())

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()


class SavedText:
    """A field that saves when the user leaves it or pauses: each save is a log entry, so not at every key."""

    def __init__(self, name: str, save: Callable[[str], object], lines: int = 1, hint: str = "") -> None:
        self.editor = QLineEdit(placeholderText=hint) if lines == 1 else TextArea("", lines, hint)
        self.editor.setAccessibleName(name)
        self._save, self._saved = save, ""
        self._pause = QTimer(self.editor, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.commit)
        self.editor.editingFinished.connect(self.commit)
        self.editor.textChanged.connect(lambda *_: self._typed())

    def show(self, text: str) -> None:
        """Leaves alone what the user is typing."""
        if self not in pending_edits and text != self.editor.text():
            self._saved = text
            self.editor.setText(text)

    def commit(self) -> None:
        pending_edits.discard(self)
        if isValid(self.editor) and self.editor.text() != self._saved:
            self._saved = self.editor.text()
            self._save(self._saved)

    def _typed(self) -> None:
        if self.editor.text() != self._saved:
            pending_edits.add(self)
            self._pause.start()


def secret_field() -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password)


def ask_for_paths(
    parent: QWidget,
    title: str,
    then: Callable[[list[Path]], object],
    mode: str = "open",
    filters: str = "",
    start: Path | str = "",
) -> None:
    """`mode` is "open", "several", "save" or "folder". A file to save gets the chosen filter's suffix."""
    modes = QFileDialog.FileMode
    dialog = QFileDialog(parent.window(), title, str(start), filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    file_modes = {"open": modes.ExistingFile, "several": modes.ExistingFiles, "folder": modes.Directory}
    dialog.setFileMode(file_modes.get(mode, modes.AnyFile))
    if mode == "save":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_first_suffix(chosen)))
        dialog.setDefaultSuffix(_first_suffix(filters))
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.resize(820, 520)
    dialog.open()


def _first_suffix(filters: str) -> str:
    return filters.partition("*.")[2].partition(")")[0].partition(" ")[0]


class PathField(QWidget):
    """A path that can be typed or browsed for."""

    edited = Signal()

    def __init__(self, path: Path | str = "", mode: str = "open", filters: str = "", hint: str = "") -> None:
        super().__init__()
        self.editor = QLineEdit(str(path), placeholderText=hint)
        self.editor.editingFinished.connect(self.edited)
        self.confirmed: Path | None = None  # picked in a dialog, which asks before a file is replaced
        self._mode, self._filters = mode, filters
        self.setLayout(row((self.editor, 1), button("", self._browse, "folder-open", hint="Browse"), spacing=6))
        self.setFocusProxy(self.editor)

    @property
    def path(self) -> Path | None:
        text = self.editor.text().strip().strip('"')  # Windows copies a path with quotes around it
        return (Path.home() / text[2:] if text.startswith("~/") else Path(text)) if text else None

    def text(self) -> str:
        return str(self.path or "")

    def setAccessibleName(self, name: str) -> None:
        self.editor.setAccessibleName(name)

    def _browse(self) -> None:
        ask_for_paths(self, self.editor.accessibleName(), self._take, self._mode, self._filters, self.text())

    def _take(self, paths: list[Path]) -> None:
        self.confirmed = paths[0]
        self.editor.setText(str(paths[0]))
        self.edited.emit()
