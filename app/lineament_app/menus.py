"""The menu bar and its shortcuts."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from lineament.report.keys import KeyFile
from lineament_app.dialogs.about import AboutDialog
from lineament_app.dialogs.calibration import CalibrateDialog, ChooseCalibrationDialog
from lineament_app.dialogs.cases import NewCaseDialog, ask_for_exhibits, ask_to_open_case
from lineament_app.dialogs.settings import SettingsDialog
from lineament_app.dialogs.signing import CountersignDialog, KeyDialog
from lineament_app.dialogs.verification import VerifyDialog
from lineament_app.jobs import Lane
from lineament_app.sample import sample_path
from lineament_app.workbench import Workbench

PAGE_KEYS = (*(f"Ctrl+{digit}" for digit in "1234567890"), "Ctrl+L")  # in the rail's order, which ends with Learn


class Menus:
    def __init__(
        self, window: QMainWindow, bench: Workbench, pages: Sequence[str], set_dark: Callable[[bool], None]
    ) -> None:
        self._bench, bar = bench, window.menuBar()

        menu = bar.addMenu("&File")
        _add(menu, "&New case…", lambda: NewCaseDialog(window, bench), "Ctrl+N")
        _add(menu, "&Open a case…", lambda: ask_to_open_case(window, bench), "Ctrl+O")
        recent = menu.addMenu("Open a &recent case")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        _add(menu, "Open the &sample", lambda: bench.open_sample(sample_path()))
        close = _add(menu, "&Close the case", lambda: bench.adopt(None), "Ctrl+W")
        menu.addSeparator()
        _add(menu, "Se&ttings…", lambda: SettingsDialog(window, bench), "Ctrl+,")
        _add(menu, "&Quit", window.close, "Ctrl+Q")

        menu = bar.addMenu("&Case")
        self.undo = _add(menu, "&Undo", bench.undo, "Ctrl+Z")
        menu.addSeparator()
        _add(menu, "Add a &reference…", lambda: ask_for_exhibits(window, bench, "reference"), "Ctrl+R")
        _add(menu, "Add a &probe…", lambda: ask_for_exhibits(window, bench, "probe"), "Ctrl+Shift+R")
        self.compare = _add(menu, "&Compare", bench.compare, "F5")
        calibration = _add(menu, "Choose the ca&libration…", lambda: ChooseCalibrationDialog(window, bench))
        self._needing_case = close, calibration

        menu = bar.addMenu("&View")
        for title, keys in zip(pages, PAGE_KEYS, strict=False):
            _add(menu, title, partial(bench.page_wanted.emit, title), keys)
        menu.addSeparator()
        self.dark = _add(menu, "&Dark theme", lambda: set_dark(not bench.preferences.dark))
        self.dark.setCheckable(True)

        menu = bar.addMenu("&Tools")
        _add(menu, "&Verify a case or a report…", lambda: VerifyDialog(window, bench))
        _add(menu, "&Countersign a report…", lambda: CountersignDialog(window, bench))
        _add(menu, "Make a self-signed &key…", lambda: KeyDialog(window, bench, self._key_made))
        _add(menu, "Calibrate on your own &data…", lambda: CalibrateDialog(window, bench))

        _add(bar.addMenu("&Help"), "&Keys, and about Lineament", lambda: AboutDialog(window, bench), "F1")

    def refresh(self) -> None:
        session = self._bench.session
        for action in self._needing_case:
            action.setEnabled(session is not None)
        self.compare.setEnabled(bool(session and session.can_compare) and not self._bench.jobs.busy(Lane.CASEWORK))
        self.undo.setEnabled(bool(session and session.undoable))
        self.undo.setText(f"&Undo the {session.undoable[-1][0]}" if session and session.undoable else "&Undo")
        self.dark.setChecked(self._bench.preferences.dark)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in map(Path, self._bench.preferences.recent):
            _add(menu, path.name.replace("&", "&&"), partial(self._bench.open_case, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _key_made(self, key: KeyFile) -> None:
        self._bench.prefer(key_file=str(key.path), use_token=False)


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str = "") -> QAction:
    entry = menu.addAction(text)
    entry.setShortcut(QKeySequence(keys))
    entry.triggered.connect(lambda: action())
    return entry
