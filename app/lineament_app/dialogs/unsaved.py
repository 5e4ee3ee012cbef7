"""Quitting while changes are waiting for the disk."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from lineament_app.dialogs.dialog import Dialog
from lineament_app.workbench import Workbench


class UnsavedDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, quit_anyway: Callable[[], object]) -> None:
        super().__init__(parent, bench, "Your latest changes are not saved", "Quit and lose them")
        self._quit_anyway = quit_anyway
        self.cancel_button.setText("Stay")
        self.lay_out(f"{bench.saving.fault} Stay and put that right, and they are saved by themselves.")
        self.cancel_button.setFocus()

    def submit(self) -> None:
        self._quit_anyway()
