from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QPoint, Qt

from lineament.base.pose import Pose
from lineament.head.render import render_head
from lineament.rgbd.capture import SIMULATED_NOTICE, Capture
from lineament.rgbd.frames import Frame, Lens, Sensor
from lineament_app.scene import BACKDROP, STYLES, Scene, Shot, Viewpoint


@pytest.fixture
def page(unblinded):
    return unblinded.go("Reconstructions")


def pictures(page):
    return [bytes(view.image.constBits()) for view in page.grid.views.values() if view.isVisible()]


def test_dragging_one_head_turns_all_four_and_the_light_moves(unblinded, page):
    for button, shift in (Qt.MouseButton.LeftButton, QPoint(60, 0)), (Qt.MouseButton.RightButton, QPoint(90, 40)):
        before = pictures(page)
        unblinded.drag(page.grid.views["regressor"], QPoint(50, 50), QPoint(50, 50) + shift, button)
        assert all(new != old for new, old in zip(pictures(page), before, strict=True))
    assert {view.viewpoint.pose for view in page.grid.views.values()} == {Pose(yaw_deg=27)}


def test_each_surface_looks_different(unblinded, page):
    looks = set()
    for style in STYLES:
        unblinded.click(page.styles.buttons[style])
        looks.add(pictures(page)[0])
    assert len(looks) == len(STYLES) and unblinded.window.banner.text == ""


def test_one_click_turns_the_heads_to_the_probe(unblinded, page):
    unblinded.click(page.match)
    face, view = unblinded.case.faces.chosen("P1").face, page.grid.probe
    assert page.grid.viewpoint.pose.yaw_deg == pytest.approx(face.pose.yaw_deg, abs=10)
    camera = page.grid.viewpoint.camera(view.width(), view.height())
    on_head = camera.project(unblinded.bench.session.heads["landmark"].landmarks_mm)[:, :2]
    on_probe = np.array([view.to_widget.map(*point) for point in face.landmarks_px.tolist()])
    assert np.median(np.linalg.norm(on_head - on_probe, axis=1)) < 0.03 * view.height()


def test_a_head_can_be_enlarged_beside_the_probe(unblinded, page):
    for shown in 1, 4:
        unblinded.qtbot.keyClick(page.grid.views["regressor"], Qt.Key.Key_Return)
        unblinded.wait()
        views = [view for view in page.grid.views.values() if view.isVisible()]
        assert len(views) == shown and page.grid.probe.isVisible()
        assert all(view.image.size().toTuple() == view.size_px for view in views)


def test_a_depth_capture_adds_its_own_head_and_score(unblinded, sample_images):
    lens, case = Lens(6, 4, 5.0, 5.0, 2.5, 1.5), unblinded.case
    frame = Frame(Sensor("1", lens, lens, simulated=True), np.ones((4, 6), np.uint16), sample_images[0].read_bytes())
    exhibit = case.exhibits.add_capture(
        Capture((frame,), np.eye(4)[None], unblinded.bench.session.heads["landmark"], 0.9, None)
    )
    case.faces.choose(exhibit.label, case.faces.chosen("R1").face)
    unblinded.bench.show_exhibit(exhibit)
    unblinded.wait()
    assert unblinded.window.page.reference.notice.text == SIMULATED_NOTICE
    unblinded.click(unblinded.window.page.compare)
    assert len(pictures(unblinded.go("Reconstructions"))) == 5
    scores = unblinded.go("Scores")
    unblinded.click(scores.cover.reveal)
    assert scores.scores.rows[-1][0] == "Fused depth capture" and scores.ratio.text() == "Not given"


def test_opengl_projects_as_the_core_renderer_does(unblinded, page):
    head, size_px, renders = unblinded.bench.session.heads["landmark"], (300, 380), []
    camera = Viewpoint(Pose(35, 15, -10), 0.8, (20, -10), 450).camera(*size_px)
    unblinded.bench.rendering.request(Scene((Shot(head, camera, size_px),)), renders.extend, page)
    unblinded.wait()
    expected, alpha = render_head(head, camera, size_px, photographed=True)
    drawn, covered = (renders[0] != BACKDROP).any(axis=2), alpha > 0.5
    assert (drawn & covered).sum() / (drawn | covered).sum() > 0.98
    assert np.corrcoef(renders[0][covered].sum(1), expected[covered].sum(1))[0, 1] > 0.8


def test_a_poor_fit_is_shown_as_poor(unblinded, page):
    poor = replace(unblinded.bench.session.heads["regressor"], poor_fit="The landmarks lie 9 mm from the head.")
    unblinded.case.heads.add(poor, unblinded.case.faces.entries("R1"), {})
    unblinded.bench.reload()
    unblinded.wait()
    assert poor.poor_fit in page.notice.text
    assert page.grid.views["regressor"].warning == poor.poor_fit


def test_a_head_is_exported_and_logged(unblinded, page, tmp_path):
    page.export.menu().actions()[0].trigger()
    unblinded.pick(tmp_path / "head")
    mesh = trimesh.load_mesh(tmp_path / "head.glb")
    assert len(mesh.faces) == len(unblinded.bench.session.heads["landmark"].triangles)
    assert len(unblinded.logged("head exported")) == 1
