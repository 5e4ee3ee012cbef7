from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QPoint, Qt

from lineament.face.face import Pose
from lineament.head.render import render_head
from lineament.rgbd.capture import SIMULATED_NOTICE, Capture
from lineament.rgbd.frames import Frame, Lens, Sensor
from lineament_app.scene import BACKDROP, STYLES, Scene, Shot, Viewpoint


@pytest.fixture
def page(examiner):
    return examiner.go("Reconstructions")


def pictures(page):
    return [bytes(view.image.constBits()) for view in page.grid.views.values() if view.isVisible()]


def test_dragging_one_head_turns_all_four_and_the_light_moves(examiner, page):
    for button, shift in (Qt.MouseButton.LeftButton, QPoint(60, 0)), (Qt.MouseButton.RightButton, QPoint(90, 40)):
        before = pictures(page)
        examiner.drag(page.grid.views["regressor"], QPoint(50, 50), QPoint(50, 50) + shift, button)
        assert all(new != old for new, old in zip(pictures(page), before, strict=True))
    assert {view.viewpoint.pose for view in page.grid.views.values()} == {Pose(yaw_deg=27)}


def test_each_surface_looks_different(examiner, page):
    looks = set()
    for style in STYLES:
        examiner.click(page.styles.buttons[style])
        looks.add(pictures(page)[0])
    assert len(looks) == len(STYLES) and examiner.window.banner.text == ""


def test_one_click_turns_the_heads_to_the_probe(examiner, page):
    examiner.click(page.match)
    face, view = examiner.case.chosen_face("P1").face, page.grid.probe
    assert page.grid.viewpoint.pose.yaw_deg == pytest.approx(face.pose.yaw_deg, abs=10)
    camera = page.grid.viewpoint.camera(view.width(), view.height())
    on_head = camera.project(examiner.bench.session.heads["landmark"].landmarks_mm)[:, :2]
    on_probe = np.array([view.to_widget.map(*point) for point in face.landmarks_px.tolist()])
    assert np.median(np.linalg.norm(on_head - on_probe, axis=1)) < 0.03 * view.height()


def test_a_head_can_be_enlarged_beside_the_probe(examiner, page):
    for shown in 1, 4:
        examiner.qtbot.keyClick(page.grid.views["regressor"], Qt.Key.Key_Return)
        examiner.wait()
        views = [view for view in page.grid.views.values() if view.isVisible()]
        assert len(views) == shown and page.grid.probe.isVisible()
        assert all(view.image.size().toTuple() == view.size_px for view in views)


def test_a_depth_capture_adds_its_own_head_and_score(examiner, sample_images):
    lens, case = Lens(6, 4, 5.0, 5.0, 2.5, 1.5), examiner.case
    frame = Frame(Sensor("1", lens, lens, simulated=True), np.ones((4, 6), np.uint16), sample_images[0].read_bytes())
    exhibit = case.add_capture(Capture((frame,), np.eye(4)[None], examiner.bench.session.heads["landmark"], 0.9, None))
    case.choose_face(exhibit.label, case.chosen_face("R1").face)
    examiner.bench.show_exhibit(exhibit)
    examiner.wait()
    assert examiner.window.page.reference.notice.text == SIMULATED_NOTICE
    examiner.click(examiner.window.page.compare)
    assert len(pictures(examiner.go("Reconstructions"))) == 5
    scores = examiner.go("Scores")
    examiner.click(scores.cover.reveal)
    assert scores.scores.rows[-1][0] == "Fused depth capture" and scores.ratio.text() == "Not given"


def test_opengl_projects_as_the_core_renderer_does(examiner, page):
    head, size_px, renders = examiner.bench.session.heads["landmark"], (300, 380), []
    camera = Viewpoint(Pose(35, 15, -10), 0.8, (20, -10), 450).camera(*size_px)
    examiner.bench.rendering.request(Scene((Shot(head, camera, size_px),)), renders.extend, page)
    examiner.wait()
    expected, alpha = render_head(head, camera, size_px, photographed=True)
    drawn, covered = (renders[0] != BACKDROP).any(axis=2), alpha > 0.5
    assert (drawn & covered).sum() / (drawn | covered).sum() > 0.98
    assert np.corrcoef(renders[0][covered].sum(1), expected[covered].sum(1))[0, 1] > 0.8


def test_a_poor_fit_is_shown_as_poor(examiner, page):
    poor = replace(examiner.bench.session.heads["regressor"], poor_fit="The landmarks lie 9 mm from the head.")
    examiner.case.add_reconstruction(poor, examiner.case.face_entries("R1"), {})
    examiner.bench.reload()
    examiner.wait()
    assert poor.poor_fit in page.notice.text
    assert page.grid.views["regressor"].warning == poor.poor_fit


def test_a_head_is_exported_and_logged(examiner, page, tmp_path):
    page.export.menu().actions()[0].trigger()
    examiner.pick(tmp_path / "head")
    mesh = trimesh.load_mesh(tmp_path / "head.glb")
    assert len(mesh.faces) == len(examiner.bench.session.heads["landmark"].triangles)
    assert len(examiner.logged("head exported")) == 1
