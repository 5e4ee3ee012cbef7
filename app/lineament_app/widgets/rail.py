"""The list of pages down the window's left side."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QPushButton

from lineament_app.theme import colours, icon
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.layout import column, row
from lineament_app.widgets.notices import picture


class Rail(QFrame):
    def __init__(
        self, groups: Mapping[str, Mapping[str, str]], choose: Callable[[str], object], settings: Callable[[], object]
    ) -> None:
        """`groups` gives, under each heading, the pages' titles and icons."""
        super().__init__()
        self.setObjectName("rail")
        self.setFixedWidth(184)
        name = row(picture("lineament", 26), (label("Lineament", "heading"), 1), spacing=9)
        name.setContentsMargins(8, 10, 0, 14)
        layout = column(name, spacing=2, margin=10)
        self.buttons: dict[str, QPushButton] = {}
        for heading, pages in groups.items():
            if heading:
                caption = label(heading, "small")
                caption.setContentsMargins(10, 14, 0, 4)
                layout.addWidget(caption)
            for title, icon_name in pages.items():
                self.buttons[title] = _entry(title, icon_name, partial(choose, title))
                self.buttons[title].setCheckable(True)
                layout.addWidget(self.buttons[title])
        layout.addStretch(1)
        self.settings = _entry("Settings", "settings", settings)
        layout.addWidget(self.settings)
        self.setLayout(layout)

    def mark(self, current: str) -> None:
        for title, entry in self.buttons.items():
            entry.setChecked(title == current)


def _entry(title: str, icon_name: str, action: Callable[[], object]) -> QPushButton:
    entry = button(title, action)
    entry.setIcon(icon(icon_name, colours().rail_text, gap=0.375))
    entry.setIconSize(QSize(22, 16))
    return entry
