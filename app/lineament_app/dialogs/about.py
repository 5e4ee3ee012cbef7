"""The version and the keyboard shortcuts."""

from PySide6.QtWidgets import QWidget

from lineament.base.version import __version__
from lineament_app.dialogs.dialog import Dialog
from lineament_app.widgets.tables import Table
from lineament_app.workbench import Workbench

KEYS = (
    ("Ctrl and a digit, Ctrl+L", "Go to a page, to Learn"),
    ("Tab, then Space or Enter", "Reach and press any control; arrows choose within a row"),
    ("Ctrl+R, Ctrl+Shift+R", "Add a reference, a probe"),
    ("F5", "Compare"),
    ("Ctrl+Z", "Undo a landmark move, an adjustment or a worksheet change"),
    ("Arrows or drag", "Pan an image; turn the heads"),
    ("Ctrl+arrows or right-drag", "Move the light on the heads"),
    ("Shift+arrows or Shift+drag", "Pan the heads"),
    ("+ and − or the wheel", "Zoom"),
    ("0", "Reset the view"),
    ("Arrows, Shift+arrows, Enter", "Place, size and keep a marked region or a crop"),
    ("Space, arrows, Enter", "Take the next landmark, move it, keep it"),
    ("Enter or a double click", "Enlarge one head, or show all four again"),
)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, bench, f"Lineament {__version__}", "Close")
        self.cancel_button.hide()
        table = Table("Keys", wide=1)
        table.fill(("Keys", "Action"), KEYS)
        table.show_rows(len(KEYS))
        introduction = (
            "Forensic facial comparison, under the Apache License 2.0. The typeface is Inter; the icons are Lucide."
        )
        self.lay_out(introduction, table, width=680)

    def submit(self) -> None:
        self.accept()
