"""The page that the window opens on when it has no case."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from lineament_app.dialogs.cases import NewCaseDialog, ask_to_open_case
from lineament_app.pages.page import Page
from lineament_app.sample import sample_path
from lineament_app.theme import colours
from lineament_app.widgets.controls import ElidedLabel, button, label
from lineament_app.widgets.layout import STRETCH, card, clear, column, panel, row
from lineament_app.widgets.notices import picture
from lineament_app.workbench import Workbench


class StartPage(Page):
    title, icon = "Start", "house"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.new = _tile("file-plus", "New case", "Compare a mugshot with CCTV.", lambda: NewCaseDialog(self, bench))
        self.open = _tile(
            "folder-open", "Open a case", "Carry on where it was left.", lambda: ask_to_open_case(self, bench)
        )
        self.sample = _tile("sparkles", "Sample case", "See it all on an invented person.", self._open_sample)
        self.learn = _tile("graduation-cap", "Learn", "Lessons and exercises.", lambda: bench.page_wanted.emit("Learn"))
        self._recent = column(spacing=0)
        self._listed: tuple[str, ...] | None = None
        promise = "Forensic facial comparison. Evidence is never altered, and never leaves this computer."
        content = column(
            column(label("Lineament", "hero"), label(promise, "muted"), spacing=4),
            row(self.new, self.open, self.sample, self.learn, spacing=12),
            column(label("Recent cases", "heading"), card(self._recent, margin=6)),
            spacing=26,
        )
        self.setLayout(column(STRETCH, row(STRETCH, panel(content, width=940), STRETCH), STRETCH, STRETCH))

    def refresh(self) -> None:
        recent = self.bench.preferences.recent
        if recent == self._listed:
            return
        self._listed = recent
        clear(self._recent)
        for path in map(Path, recent):
            entry = button("", partial(self.bench.open_case, path), role="quiet", hint=f"Open {path}")
            entry.setLayout(
                row((ElidedLabel(path.stem, "strong"), 2), (ElidedLabel(str(path.parent), "muted"), 3), margin=9)
            )
            entry.setFixedHeight(36)
            self._recent.addWidget(entry)
        if not recent:
            self._recent.addWidget(panel(row(label("The cases that you open are listed here.", "muted"), margin=9)))

    def _open_sample(self) -> None:
        self.bench.open_sample(sample_path())


def _tile(icon_name: str, heading: str, text: str, action: Callable[[], object]) -> QPushButton:
    tile = button("", action, role="tile")
    tile.setAccessibleName(heading)
    symbol = picture(icon_name, 24, colours().accent)
    tile.setLayout(column(symbol, STRETCH, label(heading, "heading"), label(text, "small"), spacing=3, margin=16))
    tile.setFixedHeight(116)
    return tile
