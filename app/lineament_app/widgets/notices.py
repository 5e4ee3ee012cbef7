"""Messages: a tinted notice, and what a page says while it has nothing to show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from lineament.base.text import with_controls_shown
from lineament_app.theme import colours, icon
from lineament_app.widgets.controls import button, label, restyle
from lineament_app.widgets.layout import STRETCH, column, row

_LOOKS = {
    "info": ("info", "accent"),
    "good": ("circle-check", "good"),
    "caution": ("triangle-alert", "warning"),
    "error": ("circle-x", "error"),
}


def picture(icon_name: str, size_px: int, colour: str | None = None) -> QLabel:
    result = QLabel()
    result.setPixmap(icon(icon_name, colour).pixmap(size_px, size_px))
    return result


class Notice(QFrame):
    """Hidden while it has no text. Its kind shows as an icon as well as a colour."""

    def __init__(self, text: str = "", kind: str = "info", closable: bool = False) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._icon, self._text = QLabel(), label(wrap=True)
        self._icon.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setMinimumWidth(1)
        self._row = layout = row(self._icon, (self._text, 1), spacing=10)
        layout.setContentsMargins(12, 8, 10, 8)
        if closable:
            layout.addWidget(button("", lambda: self.say(""), "x", "quiet", "Dismiss"))
        self.setLayout(layout)
        self.say(text, kind)

    @property
    def text(self) -> str:
        return self._text.text()

    def add_action(self, control: QWidget) -> None:
        self._row.addWidget(control)

    def say(self, text: str, kind: str = "info") -> None:
        text = with_controls_shown(text)
        if kind != self.property("role"):
            icon_name, colour = _LOOKS[kind]
            self._icon.setPixmap(icon(icon_name, getattr(colours(), colour)).pixmap(16, 16))
            restyle(self, "role", kind)
        if text != self.text:
            self._text.setText(text)
            if text and kind == "error":
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        if not text or self.parentWidget():  # showing a widget that has no parent yet would open it as a window
            self.setVisible(bool(text))


class EmptyState(QFrame):
    def __init__(self, icon_name: str, heading: str, text: str, *actions: QWidget, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.heading, self.text = label(heading, "heading"), label(text, "muted", wrap=True)
        self.text.setFixedWidth(340)
        symbol = picture(icon_name, 32, colours().faint)
        for part in symbol, self.heading, self.text:
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(STRETCH, *actions, STRETCH)
        buttons.setContentsMargins(0, 8, 0, 0)
        centred = row(STRETCH, self.text, STRETCH)
        self.setLayout(column(STRETCH, symbol, self.heading, centred, buttons, STRETCH, spacing=10, margin=8))
