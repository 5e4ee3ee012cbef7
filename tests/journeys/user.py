"""Someone at the real window."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from lineament_app.jobs import Lane

PATIENCE_S = 300
LEFT = Qt.MouseButton.LeftButton


class User:
    """Works the real window as a person would: only through what is visible and enabled."""

    def __init__(self, height=700):
        self._height = height
        self.start()

    def start(self):
        from lineament_app.window import Window

        self.window = Window()
        self.window.resize(1366, self._height)
        self.bench = self.window.bench
        self.window.show()
        self.until(self.window.windowHandle().isExposed)
        self.wait()

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def case(self):
        return self.bench.session.case

    @property
    def dialog(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def wait(self):
        """Until the workers are idle. Running cameras never let the renderer rest, so then it is left out."""
        self.pause(1)
        self.until(lambda: not any(job.lane is not Lane.RENDER or not self._filming for job in self.bench.jobs.running))

    @property
    def _filming(self):
        return getattr(self.window.page, "studio", None) is not None

    def pause(self, time_ms):
        loop = QEventLoop()
        QTimer.singleShot(time_ms, loop.quit)
        loop.exec()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain. The banner says: {self.window.banner.text!r}"
            self.pause(10)

    def run(self, *command):
        """The output of another program. The window carries on meanwhile."""
        with ThreadPoolExecutor(1) as thread:
            finished = thread.submit(subprocess.run, command, capture_output=True, text=True)
            self.until(finished.done)
        return finished.result().stdout

    def open(self, path):
        self.click(self.go("Start").open)
        self.pick(path)

    def go(self, title):
        self.click(self.window.rail.buttons[title])
        return self.window.page

    def click(self, widget, at=None, wait=True):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        if wait:
            self.wait()

    def drag(self, widget, start, end, button=LEFT):
        QTest.mousePress(widget, button, pos=start)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, button, pos=end)
        self.wait()

    def type(self, field, text):
        editor = getattr(field, "editor", field)
        assert editor.isVisible() and editor.isEnabled()
        editor.selectAll()
        QTest.keyClicks(editor, str(text))

    def press(self, widget, *keys, wait=True):
        """Each of `keys` is written as in a menu: "Return", "Shift+Left"."""
        assert widget.isVisible() and widget.isEnabled()
        widget.activateWindow()
        widget.setFocus()
        self.until(widget.hasFocus)
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(widget, combination.key(), combination.keyboardModifiers())
            self.pause(1)
        if wait:
            self.wait()

    def select(self, choice, text):
        assert choice.isVisible() and choice.isEnabled()
        choice.showPopup()
        place = choice.findText(text, Qt.MatchFlag.MatchContains)
        assert place >= 0
        choice.view().setCurrentIndex(choice.model().index(place, 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.wait()

    def click_row(self, table, place):
        self.click(table.viewport(), table.visualRect(table.model().index(place, 0)).center())

    def menu(self, text):
        self._trigger([action.menu() for action in self.window.menuBar().actions()], text)

    def choose(self, button, text):
        """From a button's menu."""
        assert button.isVisible() and button.isEnabled()
        self._trigger([button.menu()], text)

    def _trigger(self, menus, text):
        [action] = [action for menu in menus for action in menu.actions() if text in action.text().replace("&", "")]
        assert action.isEnabled()
        action.trigger()
        self.wait()

    def pick(self, path):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()

    def fill(self, **fields):
        """Types into the open dialog and presses its main button. Returns what it objects to, if anything."""
        dialog, objections = self.dialog, []
        for name, text in fields.items():
            self.type(getattr(dialog, name), text)
        dialog.finished.connect(lambda _: objections.append(""))
        self.click(dialog.action_button)
        return objections[0] if objections else dialog.notice.text

    def drop(self, widget, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        for kind in QDragEnterEvent, QDropEvent:
            event = kind(QPointF(20, 20), actions, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
            QApplication.sendEvent(widget, event)
        assert event.dropAction() == Qt.DropAction.CopyAction  # a move would delete the evidence
        self.wait()

    def make_key(self, path, name):
        self.click(self.dialog.make_button)
        assert not self.fill(name=name, passphrase="open sesame", repeated="open sesame", file=path)

    def logged(self, action):
        return [entry for entry in self.case.log.entries if entry.action == action]


@contextmanager
def newcomer(home):
    """For scripts, what the fixtures give a test: a user whose settings and suggested files are in `home`."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QApplication.instance() or QApplication(["lineament"])
    with patch.dict(os.environ, LINEAMENT_CONFIG=str(home / "config")), patch.object(Path, "home", lambda: home):
        user = User(height=768)
        try:
            yield user
        finally:
            user.quit()
