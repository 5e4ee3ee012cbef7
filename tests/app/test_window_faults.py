"""Each fault gives a clear message, and loses nothing."""

import os
import subprocess
import sys
import threading

import pytest

from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.progress import Progress
from lineament.reconstruction.registry import METHODS
from lineament.report.export import export_report
from lineament_app import rendering


def fill_the_disk(case):
    """SQLite meets its own limit as it does a full disk."""
    [(pages,)] = case._storage.rows("PRAGMA page_count")
    case._storage.rows(f"PRAGMA max_page_count = {pages}")


def free_the_disk(case):
    case._storage.rows("PRAGMA max_page_count = 1000000")


def write_at_length(user):
    sheet = user.go("Examination").worksheet
    sheet.analysis.editor.setText(text := "Soft. " * 20_000)
    user.click(sheet.fitness.buttons["limited"])
    return text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("setting", [{}, {"DISPLAY": "none", "QT_QPA_PLATFORM": "xcb"}], ids=["none", "unusable"])
def test_no_display(compared_case, setting):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    before = compared_case.read_bytes()
    command = [sys.executable, "-m", "lineament_app", compared_case]
    ended = subprocess.run(command, env=bare | setting, capture_output=True, text=True)
    [line] = ended.stderr.splitlines()
    assert ended.returncode == 2 and "display" in line and "'lineament " in line
    assert compared_case.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="turns off the X server's OpenGL")
def test_no_opengl_is_said_once_and_the_rest_still_works(unblinded, monkeypatch):
    examiner = unblinded
    monkeypatch.setenv("QT_XCB_GL_INTEGRATION", "none")
    page = examiner.go("Reconstructions")
    assert examiner.window.banner.text == rendering.NO_OPENGL
    assert {page.grid.views[method].placeholder for method in METHODS} == {"No 3D view"}
    examiner.click(examiner.go("Scores").cover.reveal)
    examiner.until(lambda: examiner.go("Report").preview.images)
    assert examiner.window.banner.text == ""


def test_a_renderer_that_dies_is_replaced(unblinded):
    examiner = unblinded
    page = examiner.go("Reconstructions")
    first, before = examiner.bench.rendering.process, page.grid.views["landmark"].image
    first.kill()
    examiner.click(page.styles.buttons["clay"])
    assert page.grid.views["landmark"].image != before and examiner.window.banner.text == ""
    assert examiner.bench.rendering.process is not first and first.returncode is not None


def test_a_renderer_that_hangs_does_not_stop_quitting(examiner, monkeypatch):
    monkeypatch.setattr(rendering, "COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
    examiner.click(examiner.window.rail.buttons["Reconstructions"], wait=False)
    examiner.until(lambda: examiner.bench.rendering.process)
    process = examiner.bench.rendering.process
    examiner.window.close()
    assert process.returncode is not None


def test_what_a_full_disk_refuses_is_saved_when_there_is_room(examiner, compared_case):
    fill_the_disk(examiner.case)
    text = write_at_length(examiner)
    assert "not saved" in examiner.window.unsaved.text and "disk is full" in examiner.window.unsaved.text
    assert examiner.window.activity.text.text() == "Not saved" and examiner.case.worksheets.latest("R1", "P1") is None
    assert not examiner.window.close()
    examiner.click(examiner.dialog.cancel_button)
    case = examiner.case
    examiner.menu("Close the case")
    free_the_disk(case)
    examiner.until(lambda: not examiner.window.unsaved.text)
    with Case.open(compared_case) as case:
        assert (case.worksheets.latest("R1", "P1").analysis, case.worksheets.latest("R1", "P1").fitness) == (
            text,
            "limited",
        )


def test_quitting_on_a_full_disk_is_the_user_s_choice_and_leaves_a_sound_case(examiner, compared_case):
    fill_the_disk(examiner.case)
    write_at_length(examiner)
    examiner.menu("Quit")
    examiner.click(examiner.dialog.action_button, wait=False)
    assert examiner.bench.jobs.closed and not check_case(compared_case).faults


def test_a_full_disk_during_an_export_leaves_no_part_of_the_file(examiner, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(28, "No space left on device")

    examiner.click(examiner.go("Audit log").export)
    monkeypatch.setattr(os, "fsync", refuse)
    (folder := tmp_path / "out").mkdir()
    examiner.pick(folder / "log.csv")
    assert "log.csv" in examiner.window.banner.text and "space" in examiner.window.banner.text
    assert not list(folder.iterdir())


def test_a_fault_in_a_comparison_is_reported_and_the_next_one_works(examiner, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("lineament.casework.comparing.enrol", lambda *_, **__: 1 / 0)
        examiner.menu("Compare")
    assert "ZeroDivisionError" in examiner.window.banner.text and len(examiner.case.comparisons()) == 1
    examiner.menu("Compare")
    assert len(examiner.case.comparisons()) == 2


def test_cancelling_at_every_stage_keeps_what_was_finished(
    examiner, compared_case, sample_images, tmp_path, monkeypatch
):
    """Each try is cancelled, with the button, at the first activity that no earlier try reached."""
    met, report, reached = set(), Progress.report, threading.Event()

    def hold(progress, fraction, activity):
        shown = any(job.title and job.cancelled is progress.cancelled for job in list(examiner.bench.jobs.running))
        if shown and activity not in met and not progress.cancelled.is_set():
            met.add(activity)
            reached.set()
            progress.cancelled.wait(60)
        report(progress, fraction, activity)

    def cancel_each_stage(start, finished):
        met.clear()
        while not finished():
            reached.clear()
            start()
            examiner.until(lambda: reached.is_set() or not examiner.bench.jobs.running)
            if reached.is_set():
                examiner.until(examiner.window.activity.cancel.isVisible)
                examiner.click(examiner.window.activity.cancel)
                assert examiner.window.banner.text == "" and not finished()
        return len(met)

    def add():
        examiner.bench.add_exhibits([sample_images[0]], "reference")

    def export():
        examiner.bench.export(lambda progress: export_report(examiner.case, draft, progress=progress), "a draft", draft)

    draft = tmp_path / "draft.pdf"
    monkeypatch.setattr(Progress, "report", hold)
    assert cancel_each_stage(add, lambda: examiner.case.exhibits.all("reference")[1:]) >= 1
    assert cancel_each_stage(examiner.bench.compare, lambda: examiner.case.comparisons()[1:]) > len(METHODS)
    assert cancel_each_stage(export, draft.exists) > 3
    first, second = (comparison.result.scores for comparison in examiner.case.comparisons())
    assert second == pytest.approx(first) and len(examiner.logged("head reconstructed")) == 2 * len(METHODS)
    assert not check_case(compared_case).faults


def test_quitting_keeps_an_adjustment_and_a_note_that_were_still_being_made(examiner, compared_case):
    page = examiner.go("Examination")
    examiner.type(page.worksheet.analysis, "Half a thought")
    examiner.press(page.adjuster.sliders["brightness"], "PgUp")
    examiner.window.close()
    with Case.open(compared_case) as case:
        assert case.worksheets.latest("R1", "P1").analysis == "Half a thought"
        assert case.log.latest("image adjusted", "P1").summary.endswith("brightness +25")
