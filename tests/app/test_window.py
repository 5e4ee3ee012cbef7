import gc
import subprocess
import sys

from PySide6.QtWidgets import QApplication, QMenu

from lineament.reconstruction.registry import METHODS
from lineament_app.window import GROUPS


def test_every_page_explains_itself_without_a_case_in_both_themes(user):
    for _ in "dark", "light":
        user.menu("Dark theme")
        for title in "Reconstructions", "Examination", "Scores", "Report", "Audit log":
            page = user.go(title)
            assert page.displayed is page.empty and page.empty.text.text()
    assert user.window.banner.text == ""


def test_a_case_reopens_as_it_was_left(examiner, compared_case):
    examiner.click(examiner.go("Scores").cover.reveal)
    ratio = examiner.window.page.ratio.text()
    examiner.type(examiner.go("Report").fields["requested_by"], "DI Lestrade")  # and quits without leaving the field
    examiner.menu("Dark theme")
    examiner.type(examiner.window.page.fields["case_number"], "77")
    examiner.quit()

    examiner.start()
    assert examiner.bench.preferences.dark
    assert examiner.bench.preferences.recent == (str(compared_case),)
    [recent] = (menu for menu in examiner.window.findChildren(QMenu) if "recent" in menu.title())
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    examiner.wait()
    assert examiner.window.page.title == "Evidence"
    assert (examiner.case.details.requested_by, examiner.case.details.case_number) == ("DI Lestrade", "77")
    assert all(examiner.go("Reconstructions").grid.views[method].image for method in METHODS)
    assert examiner.go("Scores").ratio.text() == ratio
    assert len(examiner.logged("head reconstructed")) == 4


def test_the_window_opens_without_the_heavy_libraries():
    code = "import sys, lineament_app.window; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "scipy", "numba", "av", "sklearn", "trimesh", "reportlab", "pyhanko", "onnx"} & set(loaded)


def test_a_closed_case_leaves_no_widget_behind(user, compared_case, sample_images):
    counts = []
    for _ in range(2):
        user.open(compared_case)
        user.drop(user.window.page.probe, sample_images[1])
        user.click(user.dialog.cancel_button)
        for page in GROUPS["Case"]:
            user.go(page.title)
        user.menu("Close the case")
        gc.collect()
        user.wait()
        counts.append(len(QApplication.allWidgets()))
    assert counts[1] <= counts[0]
