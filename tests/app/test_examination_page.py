import numpy as np
import pytest
from pypdfium2 import PdfDocument
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt

from lineament.base.laboratory import load_laboratory
from lineament.case.case import Case
from lineament.report.export import draft_pdf
from lineament_app.adjustments import Adjustment
from lineament_app.theme import STAGE
from lineament_app.widgets.image_view import rectangle
from lineament_app.widgets.mark_view import MarkView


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
    findings = examiner.case.worksheets.latest("R1", "P1")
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
    ears, nose = (examiner.case.worksheets.latest("R1", "P1").observations[name] for name in ("Ears", "Nose"))
    assert (ears.note, nose.note, nose.outcome, nose.marks) == ("Attached lobe", "Broad tip", "similar", ())
    [mark] = ears.marks
    assert mark.exhibit == "R1"
    assert (mark.box_px[2] - mark.box_px[0]) * view.scale == pytest.approx(30, abs=1)
    assert sheet.note.editor.text() == ""


def test_the_views_are_linked(examiner):
    page = examiner.go("Examination")
    examiner.click(page.worksheet.fitness.buttons["fit"])
    examiner.drag(page.views["probe"], QPoint(50, 50), QPoint(90, 70))
    examiner.qtbot.keyClicks(page.head_view, "+")
    assert page.head_view.pixels is not None
    [framing] = {view.framing for view in (*page.views.values(), page.head_view)}
    assert framing.zoom > 1 and framing.x < 0


def test_an_adjustment_is_logged_can_be_undone_and_leaves_the_evidence(examiner):
    page = examiner.go("Examination")
    before = page.views["probe"].pixels.copy()
    for _ in range(3):
        examiner.qtbot.keyClick(page.adjuster.sliders["contrast"], Qt.Key.Key_Right)
    examiner.until(lambda: examiner.logged("image adjusted"))
    assert page.views["probe"].adjustment == Adjustment(contrast=15)
    page.views["probe"].repaint()
    assert (examiner.case.exhibits.photograph("P1").pixels == before).all()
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
    assert not examiner.window.page.fields["notes"].editor.isVisible()
    sheet = conclude(examiner, "different", "Inconclusive")
    assert "Nose" in sheet.agreement.text
    assert examiner.case.worksheets.latest("R1", "P1", "verifier").examiner == "Mary Somerville"
    assert examiner.case.worksheets.latest("R1", "P1").level == 1


def comparing(user):
    page = user.go("Examination")
    user.click(page.worksheet.fitness.buttons["fit"])
    user.click(page.worksheet.next)
    return page


def colour_at(view, place_px):
    return view.grab().toImage().pixelColor(view.to_widget.map(QPointF(*place_px)).toPoint()).name()


@pytest.mark.parametrize("rotation_deg", [0, 30, -90, 180])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_mark_holds_the_same_pixels_however_the_image_is_shown(qtbot, rotation_deg, mirrored):
    view, boxes, pixels = MarkView("Test"), [], np.zeros((100, 140, 3), np.uint8)
    pixels[30:41, 80:96] = 255, 0, 0
    qtbot.addWidget(view)
    view.resize(400, 400)
    view.show_image(pixels)
    view.adjustment = Adjustment(rotation_deg=rotation_deg, mirrored=mirrored, crop_px=(50, 20, 110, 80))
    view.pan_by(QPointF(15, -10))
    assert [colour_at(view, at) for at in ((88, 35), (60, 35), (40, 35))] == ["#ff0000", "#000000", STAGE.lower()]
    view.set_drawing(True)
    view.drawn.connect(boxes.append)
    start, end = (view.to_widget.map(QPointF(*corner)).toPoint() for corner in ((80, 30), (95, 40)))
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(view, end)
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, pos=end)
    assert boxes == [pytest.approx((80, 30, 95, 40), abs=0.4)]
    view.adjustment = Adjustment(rotation_deg=90, mirrored=mirrored)
    shown = view.to_widget.map(QPointF(90, 50)) - view.to_widget.map(QPointF(80, 50))
    assert shown.y() * (-1 if mirrored else 1) > 0  # clockwise: what pointed right now points down


def test_levels_stretch_the_tones_between_them():
    ramp = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(1, 256, 3)
    assert Adjustment(black=50, white=101).toned(ramp)[0, [0, 50, 60, 101, 255], 0].tolist() == [0, 0, 50, 255, 255]
    assert Adjustment(midtones=100).toned(ramp)[0, [0, 32, 255], 0].tolist() == [0, 128, 255]
    assert (Adjustment(mirrored=True, rotation_deg=9, crop_px=(1, 0, 5, 1)).toned(ramp) == ramp).all()


def test_the_report_states_the_adjustments_under_which_each_examiner_worked(examiner, compared_case):
    page = comparing(examiner)
    examiner.press(page.adjuster.sliders["rotation_deg"], "PgUp", "Right")
    examiner.click(page.adjusted.buttons["reference"])  # before the pause ends: the turn is still the probe's
    examiner.click(page.adjuster.mirror, QPoint(8, 12))
    examiner.click(page.adjuster.crop)
    examiner.drag(page.views["reference"], QPoint(60, 120), QPoint(180, 300))
    mine = examiner.bench.session.adjustments
    assert mine["P1"] == Adjustment(rotation_deg=91) and mine["R1"].mirrored and mine["R1"].crop_px
    assert page.head_view.adjustment == mine["P1"] and not page.adjuster.crop.isChecked()
    examiner.click(page.worksheet.outcomes["Nose"].buttons["similar"])

    examiner.click(page.role)
    examiner.fill(name="Mary Somerville")
    assert {view.adjustment for view in page.views.values()} == {Adjustment()}
    examiner.click(page.worksheet.fitness.buttons["fit"])
    examiner.quit()
    examiner.start()
    examiner.open(compared_case)
    examiner.click(examiner.go("Examination").role)
    assert examiner.bench.session.adjustments == mine

    text = " ".join(
        " ".join(page.get_textpage().get_text_range() for page in PdfDocument(draft_pdf(examiner.case))).split()
    )
    first, second = text.split("Adjustments ")[1:3]
    assert first.startswith(f"P1: no adjustment; then rotated 91° clockwise. R1: no adjustment; then {mine['R1']}.")
    assert second.startswith("None was in effect")


def test_adjustments_stored_by_the_first_release_still_load(user, compared_case):
    with Case.open(compared_case) as case:
        case.view_state.set("adjustments", {"P1": {"brightness": 10, "contrast": -5, "grey": True}})
    user.open(compared_case)
    assert user.go("Examination").views["probe"].adjustment == Adjustment(brightness=10, contrast=-5, grey=True)


def test_the_keyboard_answers_and_marks(examiner):
    page = comparing(examiner)
    sheet, view = page.worksheet, page.views["probe"]
    examiner.press(sheet.outcomes["Ears"].buttons["similar"], "Return", "Right")
    assert examiner.case.worksheets.latest("R1", "P1").observations["Ears"].outcome == "different"
    examiner.press(sheet.mark, "Space")
    assert view.hasFocus()
    start_px = view.to_image(QRectF(view.rect()).center())
    examiner.press(view, "Right", "Right", "Shift+Right", "Shift+Up", "Return", "Esc")
    [mark] = examiner.case.worksheets.latest("R1", "P1").observations["Ears"].marks
    box = rectangle(mark.box_px)
    sizes = np.multiply((box.center().x() - start_px.x(), box.width(), box.height()), view.scale)
    assert sizes == pytest.approx((16, 72, 56), abs=1)
    assert sheet.mark.hasFocus() and not sheet.mark.isChecked()


def test_the_keyboard_moves_a_landmark_as_one_logged_change(unblinded):
    examiner = unblinded
    card = examiner.go("Evidence").reference
    before = card.view.face.landmarks_px
    examiner.press(card.landmarks, "Space")
    examiner.press(card.view, "Left", "Esc", "Space", "Shift+Down", "Down", "Return")
    after = examiner.case.faces.chosen("R1").face
    assert tuple(after.moved_landmarks) == (159,) and len(examiner.logged("face chosen")) == 3
    assert (after.landmarks_px - before)[159] * card.view.scale == pytest.approx((0, 9), abs=0.1)


def test_handing_over_shows_nothing_of_the_first_examiner_and_logs_no_adjustment(examiner):
    page = comparing(examiner)
    examiner.click(page.adjuster.mirror, QPoint(8, 12))
    sheet = conclude(examiner, "similar", "Weak support for the same")
    examiner.click(page.role)
    assert not sheet.isVisible() and not page.views["probe"].isVisible()
    assert not examiner.fill(name="Mary Somerville")
    conclude(examiner, "different", "Inconclusive")
    examiner.type(sheet.resolution, "Light had flattened the nose")
    examiner.select(sheet.conclusion, "Weak support for the same")
    examiner.click(page.role)
    assert len(examiner.logged("image adjusted")) == 1
    pages = [" ".join(page.get_textpage().get_text_range().split()) for page in PdfDocument(draft_pdf(examiner.case))]
    assert "Second examiner: disagreed (first examiner: weak support for the same person; second: inconc" in pages[0]
    assert "Light had flattened the nose" in " ".join(pages)


def test_a_reference_is_covered_on_every_page_until_it_is_asked_for(examiner):
    card = examiner.go("Evidence").reference
    assert card.cover.isVisible() and not card.view.isVisible()
    assert examiner.go("Reconstructions").cover.isVisible() and not examiner.logged("reference first seen")
    examiner.click(examiner.window.page.cover.reveal)
    assert examiner.window.page.grid.isVisible() and examiner.go("Evidence").reference.view.isVisible()
    comparing(examiner)
    assert examiner.case.worksheets.latest("R1", "P1").shown.reference is True
