import shutil
import subprocess

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit, QSlider

from lineament.recognition.result import SCORE_NAMES
from lineament.reconstruction.result import METHODS
from lineament_app.window import PAGES


@pytest.mark.skipif(not shutil.which("pdfsig"), reason="needs poppler's pdfsig")
def test_from_two_images_to_a_signed_and_countersigned_report(user, sample_images, tmp_path):
    mugshot, probe = sample_images
    evidence = user.go("Evidence")
    user.drop(evidence.reference, mugshot)
    assert not user.fill(number="2027/14", examiner="Ada Byron")
    assert not user.fill(source="Custody suite")
    assert user.window.windowTitle() == "2027-14.lineament - Lineament"

    evidence = user.window.page
    assert not evidence.compare.isEnabled()
    user.click(evidence.probe.add)
    user.pick(probe)
    assert not user.fill(source="Camera 3", handler="PC Hill")
    assert [(row[0], *row[2:4]) for row in evidence.table.rows] == [
        ("R1", "Custody suite", "Ada Byron"),
        ("P1", "Camera 3", "PC Hill"),
    ]
    assert user.case.content("P1") == probe.read_bytes()

    user.click(evidence.compare)
    assert user.window.banner.text == ""
    assert all(user.window.page.grid.views[method].image for method in METHODS)

    scores = user.go("Scores")
    user.click(scores.cover.reveal)
    result = user.case.comparisons()[0].result
    assert {row[1] for row in scores.scores.rows} == {f"{result.scores[name]:.3f}" for name in SCORE_NAMES}
    assert scores.caveat.text == "Indicative: not validated on real CCTV"
    assert all(plot.marked for plot in scores.grid.plots.values())
    assert scores.grid.plots["Score distributions"].marked[0] == pytest.approx(result.scores["fused"])

    report = user.go("Report")
    user.until(lambda: report.preview.images)
    user.type(report.fields["title"], "Theft at <b>Hill & Sons</b>")
    user.click(report.sign)
    user.make_key(tmp_path / "ada.p12", "Ada Byron")
    signed = tmp_path / "report.pdf"
    assert "wrong passphrase" in user.fill(passphrase="guess", out=signed)
    assert not signed.exists()
    assert not user.fill(passphrase="open sesame")
    assert "Signature is Valid" in _output("pdfsig", signed)
    assert "Theft at <b>Hill & Sons</b>" in _output("pdftotext", signed, "-")
    assert b"open sesame" not in (tmp_path / "config" / "window.json").read_bytes()

    user.menu("Countersign")
    user.make_key(tmp_path / "mary.p12", "Mary Somerville")
    assert not user.fill(report=signed)
    countersigned = tmp_path / "report countersigned.pdf"
    assert _output("pdfsig", countersigned).count("Signature is Valid") == 2

    user.menu("Verify")
    user.fill(file=countersigned)
    assert user.dialog.verification.passed
    countersigned.write_bytes(countersigned.read_bytes() + b"\n% added later\n")
    user.fill()
    assert not user.dialog.verification.passed


def test_every_page_fits_a_small_screen_and_names_its_controls(examiner, two_faces):
    examiner.drop(examiner.window.page.probe, two_faces)
    examiner.fill()
    for title in PAGES:
        page = examiner.go(title)
        assert examiner.window.size() == QSize(1366, 700), title
        for kind in QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit, QSlider:
            controls = [c for c in page.findChildren(kind) if c.isVisible() and not c.inherits("QHeaderView")]
            assert all(control.accessibleName() for control in controls), title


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
    examiner.open(compared_case)
    assert examiner.window.page.title == "Evidence"
    assert (examiner.case.details.requested_by, examiner.case.details.case_number) == ("DI Lestrade", "77")
    assert all(examiner.go("Reconstructions").grid.views[method].image for method in METHODS)
    assert examiner.go("Scores").ratio.text() == ratio
    assert len(examiner.logged("head reconstructed")) == 4


def _output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout
