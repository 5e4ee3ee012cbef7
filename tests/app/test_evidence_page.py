import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QLabel

from lineament.casework.standing import pairs_to_compare
from lineament.head.landmarks import LEFT_MOUTH
from lineament_app.widgets.image_view import rectangle


def test_bad_files_are_refused_by_name_and_the_good_one_is_added(unblinded, sample_images, tmp_path):
    Image.new("RGB", (200, 200), "grey").save(wall := tmp_path / "wall.png")
    (text := tmp_path / "notes.jpg").write_text("not an image")
    unblinded.drop(unblinded.window.page.probe, wall, text, sample_images[1])
    unblinded.fill()
    assert "wall.png: no face found" in unblinded.window.banner.text
    assert "notes.jpg" in unblinded.window.banner.text
    assert [exhibit.label for exhibit in unblinded.case.exhibits.all("probe")] == ["P1", "P2"]


def test_one_of_several_faces_is_never_chosen_silently(unblinded, two_faces):
    page = unblinded.window.page
    unblinded.drop(page.probe, two_faces)
    unblinded.fill()
    assert "2 faces" in page.probe.notice.text
    assert unblinded.case.faces.chosen("P2") is None and not page.compare.isEnabled()

    view = page.probe.view
    unblinded.click(view, view.to_widget.mapRect(rectangle(view.candidates[1].box_px)).center().toPoint())
    chosen = unblinded.case.faces.chosen("P2")
    assert (chosen.number, chosen.faces_found) == (2, 2)
    assert chosen.face.box_px[0] > view.pixels.shape[1] / 2
    assert page.compare.isEnabled()

    unblinded.click(page.probe.search)
    unblinded.select(page.probe.faces, "Face 1")
    assert unblinded.case.faces.chosen("P2").number == 1


def test_photographs_are_separate_people_unless_the_examiner_says_otherwise(unblinded, sample_images):
    page = unblinded.window.page
    unblinded.drop(page.reference, sample_images[0])
    unblinded.fill()
    unblinded.drop(page.reference, sample_images[0])
    unblinded.select(unblinded.dialog.person, "The same person as R1")
    unblinded.fill()
    assert [(e.label, e.main) for e in unblinded.case.exhibits.all("reference")] == [
        ("R1", "R1"),
        ("R2", "R2"),
        ("R3", "R1"),
    ]
    assert unblinded.bench.session.reference == "R1"
    assert pairs_to_compare(unblinded.case) == [("R1", "P1"), ("R2", "P1")]


def test_a_dragged_landmark_is_refitted_gives_no_ratio_and_can_be_undone(unblinded):
    card = unblinded.window.page.reference
    unblinded.click(card.landmarks)
    start = card.view.place_of(LEFT_MOUTH).toPoint()
    unblinded.drag(card.view, start, end := start + QPoint(-4, 3))
    face = unblinded.case.faces.chosen("R1").face
    assert face.moved_landmarks == (LEFT_MOUTH,)
    assert face.landmarks_px[LEFT_MOUTH] == pytest.approx(card.view.to_image(QPointF(end)).toTuple(), abs=0.5)

    unblinded.click(card.refit)
    assert len(unblinded.logged("head reconstructed")) == 8
    scores = unblinded.go("Scores")
    unblinded.click(scores.compare)
    unblinded.click(scores.cover.reveal)
    assert scores.ratio.text() == "Not given" and scores.meaning.text() and scores.outside.isVisible()

    unblinded.menu("Undo the landmark move")
    assert unblinded.case.faces.chosen("R1").face.moved_landmarks == ()
    assert len(unblinded.case.comparisons()) == 2


def test_a_withdrawn_exhibit_stays_in_the_list(unblinded):
    page = unblinded.window.page
    unblinded.click(page.tabs.buttons["custody"])
    unblinded.click_row(page.table, 1)
    unblinded.click(page.withdraw)
    assert "reason" in unblinded.fill()
    assert not unblinded.fill(reason="Wrong file")
    assert page.table.rows[1][0] == "P1 (withdrawn)"
    unblinded.click(page.tabs.buttons["images"])
    assert page.probe.add.isVisible() and not page.compare.isEnabled()


def test_markup_in_a_name_stays_text(unblinded, sample_images, tmp_path):
    unblinded.drop(unblinded.window.page.probe, shutil.copy(sample_images[1], tmp_path / "Zoë & 李.png"))
    unblinded.fill(source="<img src=x> =1+1")
    assert unblinded.window.page.table.rows[-1][1:3] == ("Zoë & 李.png", "<img src=x> =1+1")
    for title in "Examination", "Scores", "Report", "Audit log", "Start":
        unblinded.go(title)
    worded = [label for label in unblinded.window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in worded} == {Qt.TextFormat.PlainText}


def test_zooming_keeps_the_point_under_the_pointer(unblinded):
    view, rng = unblinded.window.page.reference.view, np.random.default_rng(1)
    for _ in range(20):
        pointer = QPointF(*rng.uniform(0, 200, 2))
        before = view.to_image(pointer).toTuple()
        view.zoom_by(rng.uniform(0.5, 2), pointer)
        assert view.to_image(pointer).toTuple() == pytest.approx(before)
        view.repaint()


def test_the_most_frontal_of_one_persons_photographs_is_the_main_one(unblinded, sample_images):
    frontal, turned = sample_images
    unblinded.drop(unblinded.window.page.reference, turned, frontal)
    unblinded.select(unblinded.dialog.person, "One new person")
    unblinded.fill()
    assert [exhibit.name for exhibit in unblinded.case.exhibits.photographs_of("R2")] == [frontal.name, turned.name]
