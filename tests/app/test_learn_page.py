import subprocess
import sys
from threading import Event

import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QScrollBar, QSlider

from lineament.errors import LineamentError
from lineament.models import store
from lineament.recognition.summary import builtin_validation
from lineament.tutor import trial
from lineament.tutor.record import read_record, record_file


def open_part(user, name):
    page = user.go("Learn")
    user.click(page.tabs.buttons[name])
    return page.view


def open_lesson(user, figure):
    view = open_part(user, "Lessons")
    user.click(next(button for lesson, button in view.chooser.buttons.items() if lesson.figure == figure))
    return view


def answer(user, view, verdict="same", sure=80):
    for control in view.verdict.buttons[verdict], view.confidence.buttons[sure], view.check:
        user.click(control)


def reached_by_tab(user):
    reached = []
    while user.window.focusNextChild() and QApplication.focusWidget() not in reached:
        reached.append(QApplication.focusWidget())
    return reached


@pytest.fixture
def active_user(user):
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    return user


def test_the_window_starts_without_the_pages_parts_and_they_load_no_heavy_library():
    code = """
import pkgutil, sys
import lineament_app.window, lineament_app.pages.learn as learn
assert not [name for name in sys.modules if name.startswith("lineament.tutor")]
before = set(sys.modules)
for module in pkgutil.walk_packages(learn.__path__, learn.__name__ + "."):
    if not module.name.endswith("drawing"):
        __import__(module.name)
assert not {"torch", "cv2", "scipy", "numba", "sklearn"} & (set(sys.modules) - before)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_part_fits_and_is_named_and_can_be_reached_by_keyboard(active_user):
    user = active_user

    def check(page):
        assert user.window.size() == QSize(1366, 700)
        assert not [bar for bar in page.findChildren(QScrollBar) if bar.isVisible()]
        reached = reached_by_tab(user)
        for kind in QAbstractButton, QAbstractItemView, QSlider:
            for control in page.findChildren(kind):
                if control.isVisible() and control.isEnabled() and not control.inherits("QHeaderView"):
                    group = control.group().buttons() if kind is QAbstractButton and control.group() else [control]
                    assert control.accessibleName() and set(group) & set(reached), control.accessibleName()

    view, page = open_part(user, "Lessons"), user.window.page
    while page.view is view:
        check(page)
        user.press(view.next, "Return")
    user.until(lambda: page.view.board.state.text() == "Up to date")
    check(page)
    answer(user, open_part(user, "Exercises"))
    check(page)
    open_part(user, "Your record")
    check(page)


def test_the_threshold_lesson_shows_the_shipped_validation_and_is_found_again(user):
    figure = open_lesson(user, "threshold").figure
    user.click(figure.camera.buttons["far"])
    plot, before = figure.plots["Scores"], figure.threshold.value
    user.drag(plot, plot.rect().center(), plot.rect().center() - QPoint(plot.width() // 8, 0))
    assert figure.threshold.value < before
    far = next(part for part in builtin_validation().conditions if part.name == "far")
    rates = far.systems["fused"].rates_at(figure.threshold.value)
    assert [float(shown.text().rstrip("%")) / 100 for shown in figure.rates] == pytest.approx(rates, abs=6e-4)
    user.quit()
    user.start()
    assert user.go("Learn").view.lesson.figure == "threshold"


def test_pictures_follow_a_slider_while_slow_work_is_superseded_cancelled_and_resumed(user, monkeypatch):
    view = open_part(user, "Explore")
    user.until(lambda: view.board.state.text() == "Up to date")
    started, released, study = [], Event(), trial.study

    def held_up(person, occasions, progress):
        started.append((person.chin_height_mm, progress.cancelled))
        while not released.wait(0.01):
            progress.report(0, "")
        return study(person, occasions, progress=progress)

    monkeypatch.setattr(trial, "study", held_up)
    rows, chin = view.board.table.rows, view.panel.person["chin_height_mm"].handle
    for count in 1, 2:
        mugshot, truth = view.mugshot.pixels, view.heads.views["truth"].image
        user.press(chin, "PgUp", wait=False)
        user.until(lambda count=count: len(started) == count)
        user.until(lambda old=mugshot: view.mugshot.pixels is not old)
        user.until(lambda old=truth: view.heads.views["truth"].image != old)
    assert [(chin_mm, cancelled.is_set()) for chin_mm, cancelled in started] == [(2, True), (4, False)]
    assert view.board.state.text() == "Out of date: working…" and not view.board.table.isEnabled()
    assert [name for name, head in view.heads.views.items() if not head.stale] == ["truth"]

    user.until(lambda: len(user.bench.jobs.running) == 1)
    user.click(user.window.activity.cancel)
    assert view.board.state.text() == "Out of date" and view.board.table.rows == rows
    released.set()
    user.click(view.board.resume)
    assert view.board.state.text() == "Up to date" and view.board.table.rows != rows


def test_without_the_models_the_page_says_why_and_recovers(user, monkeypatch):
    def offline(_):
        raise LineamentError("The models could not be downloaded.")

    with monkeypatch.context() as patch:
        patch.setattr(store, "ensure_models", offline)
        view, page = open_part(user, "Exercises"), user.window.page
        assert "could not be downloaded" in page.stoppage.text and not view.verdict.buttons["same"].isEnabled()
    user.click(page.again)
    assert view.exercise and not page.stoppage.isVisible()


def test_answers_by_keyboard_survive_a_restart(active_user):
    user, view = active_user, open_part(active_user, "Exercises")
    plan = view.exercise.plan
    for key in Qt.Key.Key_D, Qt.Key.Key_3, Qt.Key.Key_Return, Qt.Key.Key_S:  # the last comes too late
        QTest.keyClick(user.window.windowHandle(), key)
    assert view.verdict.value == "different"
    user.quit()
    [stored] = read_record(record_file()).answers
    assert (stored.number, stored.same, stored.verdict, stored.confidence_percent) == (1, plan.same, "different", 95)

    user.start()
    assert user.go("Learn").view.heading.text() == "Exercise 2"
    marks = open_part(user, "Your record")
    assert marks.confidences.rows[-1][:4] == ("Very sure", "1", "95%", "0%" if plan.same else "100%")
    user.click(marks.afresh)
    assert marks.empty.isVisible() and read_record(user.window.page.logbook.set_aside).answers == (stored,)


def test_a_damaged_record_is_reported_and_left_alone_until_it_is_set_aside(user):
    record_file().parent.mkdir(exist_ok=True)
    record_file().write_bytes(damaged := b'{"format": 1, "answers": [{"num')
    view, page = open_part(user, "Exercises"), user.window.page
    answer(user, view)
    assert str(record_file()) in page.fault.text and "not recorded" in page.fault.text
    assert record_file().read_bytes() == damaged and view.feedback.text.startswith(("Right", "Wrong"))
    assert user.window.size() == QSize(1366, 700)

    user.click(page.afresh)
    user.click(view.next)
    answer(user, view)
    assert not page.fault.isVisible() and page.logbook.set_aside.read_bytes() == damaged
    assert len(read_record(record_file()).answers) == 1
