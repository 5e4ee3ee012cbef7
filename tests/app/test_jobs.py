import threading

from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.errors import LineamentError
from lineament_app.jobs import Lane


def endless(progress):
    while not progress.cancelled.wait(0.01):
        progress.report(0.4, "Counting")
    progress.report(1, "")


def test_work_runs_on_a_worker_and_its_result_comes_back_on_the_window_thread(user):
    threads = []
    user.bench.run(
        Lane.CASEWORK, lambda _: threading.current_thread(), lambda t: threads.extend([t, threading.current_thread()])
    )
    user.wait()
    assert threads[0] is not threading.main_thread() and threads[1] is threading.main_thread()


def test_progress_shows_and_cancel_stops_the_job_quietly(user):
    results, activity = [], user.window.activity
    user.bench.run(Lane.CASEWORK, endless, results.append, title="A long job")
    user.until(lambda: activity.bar.value() == 40)
    assert "Counting" in activity.text.text()
    user.click(activity.cancel)
    assert not results and not activity.bar.isVisible() and user.window.banner.text == ""


def test_a_refusal_and_a_fault_both_reach_the_banner(user):
    def refuse(_):
        raise LineamentError("a.png: no face found.")

    for work, words in (refuse, "a.png: no face found."), (lambda _: 1 / 0, "ZeroDivisionError"):
        user.bench.run(Lane.CASEWORK, work)
        user.wait()
        assert words in user.window.banner.text


def test_closing_during_a_comparison_leaves_a_sound_case_and_no_lock(examiner, compared_case, sample_images):
    examiner.drop(examiner.window.page.reference, sample_images[0])
    examiner.fill()
    examiner.click(examiner.window.page.compare, wait=False)
    examiner.until(lambda: examiner.bench.session.heads)
    examiner.window.close()
    assert not check_case(compared_case).faults
    with Case.open(compared_case) as case:
        assert case.heads.fitted_to(case.faces.entries("R2"))


def test_another_case_can_be_started_during_work(examiner, compared_case):
    examiner.click(examiner.window.page.compare, wait=False)
    examiner.menu("New case")
    assert not examiner.fill(number="Next")
    assert examiner.case.exhibits.all() == [] and examiner.window.banner.text == ""
    Case.open(compared_case).close()


def test_a_case_that_is_open_elsewhere_or_is_no_case_is_refused(user, compared_case, tmp_path):
    with Case.open(compared_case):
        user.open(compared_case)
    assert "open in another Lineament" in user.window.banner.text
    (junk := tmp_path / "junk.lineament").write_text("junk" * 100)
    user.open(junk)
    assert "junk.lineament: not a Lineament case" in user.window.banner.text
    assert user.bench.session is None
