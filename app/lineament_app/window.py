"""The main window: the rail, one page at a time, the banner and the activity strip."""

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget

from lineament_app.dialogs.settings import SettingsDialog
from lineament_app.dialogs.unsaved import UnsavedDialog
from lineament_app.jobs import Lane
from lineament_app.menus import PAGE_KEYS, Menus
from lineament_app.pages.audit import AuditPage
from lineament_app.pages.capture.page import CapturePage
from lineament_app.pages.evidence import EvidencePage
from lineament_app.pages.examination import ExaminationPage
from lineament_app.pages.learn.page import LearnPage
from lineament_app.pages.page import Page
from lineament_app.pages.reconstructions import ReconstructionsPage
from lineament_app.pages.report import ReportPage
from lineament_app.pages.scores import ScoresPage
from lineament_app.pages.start import StartPage
from lineament_app.pages.validation import ValidationPage
from lineament_app.pages.video.page import VideoPage
from lineament_app.theme import apply_theme, icon
from lineament_app.widgets.activity import Activity
from lineament_app.widgets.controls import tip
from lineament_app.widgets.fields import commit_edits
from lineament_app.widgets.layout import column, panel, row
from lineament_app.widgets.notices import Notice
from lineament_app.widgets.rail import Rail
from lineament_app.workbench import Workbench

GROUPS: dict[str, tuple[type[Page], ...]] = {
    "": (StartPage,),
    "Case": (EvidencePage, VideoPage, ReconstructionsPage, ExaminationPage, ScoresPage, ReportPage, AuditPage),
    "Laboratory": (CapturePage, ValidationPage),
    "Training": (LearnPage,),
}
PAGES = {page.title: page for group in GROUPS.values() for page in group}
NO_CASE, KEPT = "No case is open", "They are kept, and are saved as soon as that is put right."


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.bench = Workbench()
        self.pages: dict[str, Page] = {}
        self._losing_changes = False
        self.menus = Menus(self, self.bench, list(PAGES), self.set_dark)
        self._build(StartPage.title)
        self.bench.changed.connect(self._refresh)
        self.bench.case_changed.connect(self._show_case)
        self.bench.page_wanted.connect(self.show_page)
        self.bench.said.connect(lambda text, kind: self.banner.say(text, kind))
        if not self.restoreGeometry(QByteArray(self.bench.preferences.geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 880)))

    @property
    def page(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    def show_page(self, title: str) -> None:
        commit_edits()
        self.banner.say("")
        if title not in self.pages:
            self.pages[title] = PAGES[title](self.bench)
            self._stack.addWidget(self.pages[title])
        if self._stack.isAncestorOf(self.focusWidget() or self):  # or Qt would hand the focus to some button
            self._stack.setFocus()
        self._stack.setCurrentWidget(self.pages[title])
        self.rail.mark(title)
        self._refresh()

    def set_dark(self, dark: bool) -> None:
        self.bench.prefer(dark=dark)
        self._build(self.page.title)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.bench.jobs.closed:
            commit_edits()
            self.bench.saving.retry()
            self.bench.jobs.finish(Lane.SAVE)
            if self.bench.saving.fault and not self._losing_changes:
                UnsavedDialog(self, self.bench, self._quit_anyway)
                event.ignore()
                return
            self.bench.prefer(geometry=bytes(self.saveGeometry().data()))
            for dialog in self.findChildren(QDialog):
                dialog.done(0)
            self.hide()  # at once: a worker may need a moment to notice that it is cancelled
            for page in self.pages.values():
                page.release()
            self.bench.close()
        event.accept()

    def _quit_anyway(self) -> None:
        self._losing_changes = True
        self.close()

    def _build(self, title: str) -> None:
        commit_edits()
        for page in self.pages.values():
            page.release()
        if old := self.takeCentralWidget():  # first, or it too would be styled anew
            old.deleteLater()
        apply_theme(self, self.bench.preferences.dark)
        self.setWindowIcon(icon("lineament"))
        groups = {heading: {page.title: page.icon for page in pages} for heading, pages in GROUPS.items()}
        self.rail = Rail(groups, self.show_page, lambda: SettingsDialog(self, self.bench))
        for (name, entry), keys in zip(self.rail.buttons.items(), PAGE_KEYS, strict=False):
            entry.setToolTip(tip(f"{name}  ({keys})"))
        self.banner, self.activity = Notice(closable=True), Activity(self.bench.jobs)
        self.unsaved = Notice()
        self.pages, self._stack = {}, QStackedWidget()
        content = column(self.unsaved, self.banner, (self._stack, 1), spacing=10)
        content.setContentsMargins(20, 14, 20, 14)
        self.setCentralWidget(panel(row(self.rail, (column((content, 1), self.activity, spacing=0), 1), spacing=0)))
        self._stack.setFocus()
        self.show_page(title)

    def _show_case(self) -> None:
        """A new case gets new pages, so that nothing of the last one lingers."""
        stale = [self.pages.pop(page.title) for page in GROUPS["Case"] if page.title in self.pages]
        self.show_page(EvidencePage.title if self.bench.session else StartPage.title)
        for page in stale:
            page.release()
            self._stack.removeWidget(page)
            page.deleteLater()

    def _refresh(self) -> None:
        case = self.bench.session.case if self.bench.session else None
        self.setWindowTitle(f"{case.path.name} - Lineament".replace("[*]", "[*][*]") if case else "Lineament")
        fault, where = self.bench.saving.fault, f"Saved as you work in {case.path.absolute()}" if case else NO_CASE
        self.activity.set_idle_text("Not saved" if fault else where)
        self.unsaved.say(f"Your latest changes are not saved. {fault} {KEPT}" if fault else "", "error")
        self.menus.refresh()
        self.page.refresh()
