import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

PATIENCE_MS = 300_000
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="session")
def qapp_args():
    """On Linux, the X server that pytest-xvfb started; without one, no screen at all."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    platform = ["-platform", "xcb" if os.environ.get("DISPLAY") else "offscreen"]
    return ["lineament", *(platform if sys.platform == "linux" else [])]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps settings and suggested files away from the real user's."""
    monkeypatch.setenv("LINEAMENT_CONFIG", str(tmp_path / "config"))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def _compared(tmp_path_factory, sample_images):
    from lineament.case.case import Case
    from lineament.case.computing import compare_exhibits
    from lineament.face.finder import find_subjects

    with Case.create(tmp_path_factory.mktemp("compared") / "Burglary.lineament") as case:
        for role, image in zip(("reference", "probe"), sample_images, strict=True):
            label = case.add_exhibit(image, role).label
            case.choose_face(label, find_subjects(case.photograph(label).pixels)[0])
        compare_exhibits(case, "R1", "P1")
    return case.path


@pytest.fixture
def compared_case(_compared, tmp_path):
    """The path of a case with one comparison, whose scores nobody has seen."""
    return Path(shutil.copy(_compared, tmp_path))


@pytest.fixture(scope="session")
def two_faces(tmp_path_factory, sample_images):
    from PIL import Image

    face = Image.open(sample_images[0])
    face.thumbnail((240, 240))
    both = Image.new("RGB", (2 * face.width, face.height))
    for left in 0, face.width:
        both.paste(face, (left, 0))
    both.save(path := tmp_path_factory.mktemp("faces") / "two.png")
    return path


class User:
    """Works the real window as a person would: only through what is visible and enabled."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.start()

    def start(self):
        from lineament_app.window import Window

        self.window = Window()
        self.window.resize(1366, 700)
        self.bench = self.window.bench
        with self.qtbot.waitExposed(self.window):
            self.window.show()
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
        self.qtbot.wait(1)
        self.until(lambda: not self.bench.jobs.running)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def open(self, path):
        self.click(self.go("Start").open)
        self.pick(path)

    def go(self, title):
        self.click(self.window.rail.buttons[title])
        return self.window.page

    def click(self, widget, at=None, wait=True):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        if wait:
            self.wait()

    def drag(self, widget, start, end, button=LEFT):
        self.qtbot.mousePress(widget, button, pos=start)
        self.qtbot.mouseMove(widget, end)
        self.qtbot.mouseRelease(widget, button, pos=end)
        self.wait()

    def type(self, field, text):
        editor = getattr(field, "editor", field)
        assert editor.isVisible() and editor.isEnabled()
        editor.selectAll()
        self.qtbot.keyClicks(editor, str(text))

    def select(self, choice, text):
        assert choice.isVisible() and choice.isEnabled()
        choice.showPopup()
        place = choice.findText(text, Qt.MatchFlag.MatchContains)
        assert place >= 0
        choice.view().setCurrentIndex(choice.model().index(place, 0))
        self.qtbot.keyClick(choice.view(), Qt.Key.Key_Return)
        self.wait()

    def click_row(self, table, place):
        self.click(table.viewport(), table.visualRect(table.model().index(place, 0)).center())

    def menu(self, text):
        menus = (action.menu() for action in self.window.menuBar().actions())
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
        return [entry for entry in self.case.entries if entry.action == action]


@pytest.fixture
def user(qtbot):
    """Fails a test that leaves a thread, a process or a window behind."""
    person = User(qtbot)
    yield person
    renderer = person.bench.rendering.process
    person.quit()
    assert renderer is None or renderer.returncode is not None
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("lineament")]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def examiner(user, compared_case):
    """A user with `compared_case` open."""
    user.open(compared_case)
    return user
