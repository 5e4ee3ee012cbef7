"""The audit log, to read, export and verify."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from lineament.base.destinations import unused_path
from lineament.base.text import with_controls_shown
from lineament.case.audit import Entry, export_log
from lineament_app.dialogs.verification import VerifyDialog
from lineament_app.pages.page import Page
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.fields import ask_for_paths
from lineament_app.widgets.layout import card, column
from lineament_app.widgets.notices import EmptyState
from lineament_app.widgets.tables import Table
from lineament_app.wording import local_time
from lineament_app.workbench import Workbench

HEADERS = ("No.", "Time", "By", "Action", "Subject", "Summary")


class AuditPage(Page):
    title, icon = "Audit log", "scroll-text"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._entries: list[Entry] = []
        self._rows: dict[Entry, tuple[str, ...]] = {}
        self._chosen: Entry | None = None
        self.filter = QLineEdit(placeholderText="Filter")
        self.filter.setAccessibleName("Filter")
        self.filter.setMaximumWidth(220)
        self.filter.textChanged.connect(lambda _: self.refresh())
        self.table = Table("Audit log", wide=5, numeric=(0,), selectable=True)
        self.table.chosen.connect(self._choose)
        self.detail = label(role="small", wrap=True)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.export = button("Export…", self._ask_to_export, "download")
        self.verify = button("Verify…", self._verify, "shield-check", "primary")
        self.empty = EmptyState(
            "scroll-text", "No case is open", "Every action in a case is logged, and is shown here."
        )
        subtitle = "Every action, the latest first. Each entry's hash covers the one before it."
        body = column(card((self.table, 1), self.detail))
        self.lay_out(subtitle, [self.filter, self.export, self.verify], body, self.empty)

    def refresh(self) -> None:
        session = self.bench.session
        self.display(self.body if session else self.empty)
        for control in self.filter, self.export:
            control.setEnabled(session is not None)
        if not session:
            return
        wanted = self.filter.text().casefold()
        self._rows |= {entry: _row(entry) for entry in session.case.log.entries[len(self._rows) :]}
        rows = self._rows
        self._entries = [entry for entry in reversed(rows) if not wanted or wanted in " ".join(rows[entry]).casefold()]
        current = self._entries.index(self._chosen) if self._chosen in self._entries else -1
        self.table.fill(HEADERS, [rows[entry] for entry in self._entries], current)
        entry = self._chosen or session.case.log.entries[-1]
        summary, origin = with_controls_shown(entry.summary[:300]), f"Lineament {entry.software}, {entry.time}"
        self.detail.setText(f"Entry {entry.number}: {summary}\n{origin}, hash {entry.hash}")

    def _choose(self, place: int) -> None:
        self._chosen = self._entries[place]
        self.refresh()

    def _verify(self) -> None:
        VerifyDialog(self, self.bench, self.bench.session.case.path if self.bench.session else None)

    def _ask_to_export(self) -> None:
        case = self.bench.open_session.case

        def start(paths: list[Path]) -> None:
            self.bench.export(lambda _: export_log(case.log.entries, paths[0], replace=True), "the log", paths[0])

        suggestion = unused_path(case.path.absolute().parent, f"{case.path.stem[:50]} log", ".csv")
        ask_for_paths(self, "Export the audit log", start, "save", "Spreadsheet (*.csv)", suggestion)


def _row(entry: Entry) -> tuple[str, ...]:
    time = local_time(entry.time, seconds=True)
    return str(entry.number), time, entry.actor, entry.action.capitalize(), entry.subject, entry.summary
