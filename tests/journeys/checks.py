"""What every page and dialog must have."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QHeaderView, QLabel, QProgressBar, QScrollBar, QWidget

SMALLEST_SCREEN_PX = 1366, 700  # what a title bar and a task bar leave of 1366 x 768


def controls_in(top):
    """Hidden ones too."""
    for widget in top.findChildren(QWidget):
        part_of_another = isinstance(widget, QHeaderView | QScrollBar | QLabel) or widget.objectName().startswith("qt_")
        part_of_another |= widget.inherits("QTableCornerButton") or widget.focusProxy() is not None
        takes_input = isinstance(widget, QAbstractButton | QComboBox) or widget.focusPolicy() != Qt.FocusPolicy.NoFocus
        if takes_input and widget.window() is top and not part_of_another:
            yield widget


def shortcomings(top):
    found = [
        f"a {type(control).__name__} in a {type(control.parent()).__name__} has no accessible name"
        for control in (*controls_in(top), *top.findChildren(QProgressBar))
        if not control.accessibleName()
        and not (isinstance(control, QAbstractButton) and (control.isHidden() or control.text()))
    ]
    for control in controls_in(top):
        if isinstance(control, QAbstractButton) and control.isVisible() and not control.icon().isNull():
            found += [f"the icon of {control.accessibleName()} has no tool tip"] * (
                not control.text() + control.toolTip()
            )
    needed_px = top.minimumSizeHint().toTuple()
    if any(needed > most for needed, most in zip(needed_px, SMALLEST_SCREEN_PX, strict=True)):
        found.append(f"{type(top).__name__} needs {needed_px} px")
    return found
