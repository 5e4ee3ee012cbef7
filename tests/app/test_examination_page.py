import pytest
from PySide6.QtCore import QPoint, Qt

from lineament.report.laboratory import load_laboratory
from lineament_app.adjustments import Adjustment


def conclude(user, nose, conclusion):
    sheet = user.go("Examination").worksheet
    user.click(sheet.steps.buttons[0])
    user.click(sheet.fitness.buttons["limited"])
    user.click(sheet.next)
    user.click(sheet.outcomes["Nose"].buttons[nose])
    user.click(sheet.steps.buttons[2])
    user.select(sheet.conclusion, conclusion)
    return sheet


def test_the_probe_is_analysed_before_the_reference_is_shown(examiner):
    page = examiner.go("Examination")
    assert page.views["reference"].pixels is None and not page.worksheet.next.isEnabled()
    examiner.type(page.worksheet.analysis, "Small, but evenly lit")
    examiner.click(page.worksheet.fitness.buttons["fit"])
    assert page.views["reference"].pixels is not None
    findings = examiner.case.findings("R1", "P1")
    assert (findings.fitness, findings.analysis) == ("fit", "Small, but evenly lit")


def test_notes_and_marks_go_to_their_own_component(examiner):
    page = examiner.go("Examination")
    sheet, view = page.worksheet, page.views["reference"]
    examiner.click(sheet.fitness.buttons["fit"])
    examiner.click(sheet.next)
    examiner.click(sheet.names["Ears"])
    examiner.type(sheet.note, "Attached lobe")
    examiner.click(sheet.mark)
    examiner.drag(view, view.rect().center(), view.rect().center() - QPoint(30, 40))
    examiner.click(sheet.outcomes["Nose"].buttons["similar"])
    examiner.type(sheet.note, "Broad tip")
    examiner.click(sheet.names["Skin"])
    ears, nose = (examiner.case.findings("R1", "P1").observations[name] for name in ("Ears", "Nose"))
    assert (ears.note, nose.note, nose.outcome, nose.marks) == ("Attached lobe", "Broad tip", "similar", ())
    [mark] = ears.marks
    assert mark.exhibit == "R1"
    assert (mark.box_px[2] - mark.box_px[0]) * view.scale == pytest.approx(30, abs=1)
    assert sheet.note.editor.text() == ""


def test_the_views_are_linked(examiner):
    page = examiner.go("Examination")
    examiner.click(page.worksheet.fitness.buttons["fit"])
    examiner.click(page.show_head)
    examiner.drag(page.views["probe"], QPoint(50, 50), QPoint(90, 70))
    examiner.qtbot.keyClicks(page.head_view, "+")
    assert page.head_view.pixels is not None
    [framing] = {view.framing for view in (*page.views.values(), page.head_view)}
    assert framing.zoom > 1 and framing.x < 0


def test_an_adjustment_is_logged_can_be_undone_and_leaves_the_evidence(examiner):
    page = examiner.go("Examination")
    before = page.views["probe"].pixels.copy()
    for _ in range(3):
        examiner.qtbot.keyClick(page.adjuster.contrast, Qt.Key.Key_Right)
    examiner.until(lambda: examiner.logged("image adjusted"))
    assert page.views["probe"].adjustment == Adjustment(contrast=15)
    page.views["probe"].repaint()
    assert (examiner.case.photograph("P1").pixels == before).all()
    examiner.menu("Undo")
    assert page.views["probe"].adjustment == Adjustment()
    assert [entry.subject for entry in examiner.logged("image adjusted")] == ["P1", "P1"]


def test_scores_stay_covered_everywhere_until_the_conclusion(examiner):
    scores = examiner.go("Scores")
    assert scores.displayed is scores.cover
    examiner.click(scores.tabs.buttons["list"])
    assert scores.list.rows[0][4:6] == ("covered", "covered")
    examiner.click(scores.tabs.buttons["result"])
    report = examiner.go("Report")
    assert not report.preview.isVisible() and not report.sign.isEnabled() and not report.draft.isEnabled()
    conclude(examiner, "similar", "Weak support for the same")
    assert not examiner.logged("scores first seen")
    assert examiner.go("Scores").displayed is scores.body
    assert examiner.logged("scores first seen")[0].number > examiner.logged("findings recorded")[-1].number


def test_a_laboratory_can_remove_the_early_look(examiner):
    examiner.click(examiner.window.rail.settings)
    examiner.click(examiner.dialog.strict, QPoint(8, 15))
    assert not examiner.fill(name="Northern Laboratory")
    assert load_laboratory().name == "Northern Laboratory"
    assert not examiner.go("Scores").cover.reveal.isVisible()


def test_a_second_examiner_works_blind_and_disagreements_show(examiner):
    conclude(examiner, "similar", "Weak support for the same")
    examiner.go("Scores")
    page = examiner.go("Examination")
    examiner.click(page.role)
    assert not examiner.fill(name="Mary Somerville")
    assert page.worksheet.fitness.value is None and page.worksheet.outcomes["Nose"].value is None
    assert not examiner.window.menus.undo.isEnabled()
    for title in "Scores", "Report":
        assert examiner.go(title).cover.isVisible() and not examiner.window.page.cover.reveal.isVisible()
    sheet = conclude(examiner, "different", "Inconclusive")
    assert "Nose" in sheet.agreement.text
    assert examiner.case.findings("R1", "P1", "verifier").examiner == "Mary Somerville"
    assert examiner.case.findings("R1", "P1").level == 1
