import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from journeys.checks import shortcomings
from journeys.user import User
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog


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
    from lineament.casework.computing import compare_exhibits
    from lineament.face.finder import find_subjects

    with Case.create(tmp_path_factory.mktemp("compared") / "Burglary.lineament") as case:
        for role, image in zip(("reference", "probe"), sample_images, strict=True):
            label = case.exhibits.add(image, role).label
            case.faces.choose(label, find_subjects(case.exhibits.photograph(label).pixels)[0])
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


@pytest.fixture
def user(qtbot, monkeypatch):
    """Fails a test that leaves a thread, a process or a window behind, or that meets a dialog with shortcomings."""
    from lineament_app.dialogs.dialog import Dialog

    def open_checked(dialog):
        QDialog.open(dialog)
        found.extend(shortcomings(dialog))

    found = []
    monkeypatch.setattr(Dialog, "open", open_checked)
    person = User()
    person.qtbot = qtbot
    yield person
    renderer = person.bench.rendering.process
    person.quit()
    assert not found
    assert renderer is None or renderer.returncode is not None
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("lineament")]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def examiner(user, compared_case):
    """A user with `compared_case` open."""
    user.open(compared_case)
    return user


@pytest.fixture
def unblinded(user, compared_case):
    """The same, where the reference has already been seen."""
    from lineament.case.case import Case
    from lineament.casework.sightings import note_sightings

    with Case.open(compared_case) as case:
        note_sightings(case, [("reference first seen", "R1")], "Shown in the window", "examiner")
    user.open(compared_case)
    return user
