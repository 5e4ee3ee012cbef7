import numpy as np
import pytest

from lineament.base.pose import Pose
from lineament.face.crop import square_transform, transformed
from lineament.head.camera import Camera, pose_of, rotation_of
from lineament.head.maps import fill_in, sample
from lineament.head.model import head_model
from lineament.head.raster import rasterise
from lineament.head.render import render_head
from lineament.head.template import EYEBALL, template
from lineament.head.texels import texels
from lineament.simulation.people import invent_person


@pytest.mark.parametrize("seed", range(10))
def test_poses_and_warped_cameras_round_trip(seed):
    rng = np.random.default_rng(seed)
    angles_deg = rng.uniform(-80, 80, 3)
    assert list(vars(pose_of(rotation_of(Pose(*angles_deg)))).values()) == pytest.approx(angles_deg)
    camera, points_mm = Camera.facing(Pose(*angles_deg), 300, distance_mm=400), rng.normal(0, 50, (20, 3))
    transform = square_transform(rng.uniform(0, 300, 2), rng.uniform(50, 500), rng.uniform(-3, 3), 100)
    assert camera.warped(transform).project(points_mm)[:, :2] == pytest.approx(
        transformed(camera.project(points_mm)[:, :2], transform)
    )


def test_the_nearer_triangle_wins_and_depth_is_perspective_correct():
    points = np.array([[0, 0, 1], [20, 0, 3], [0, 20, 1], [0, 0, 2], [20, 0, 2], [0, 20, 2]], float)
    raster = rasterise(points, np.array([[0, 1, 2], [3, 4, 5]]), (30, 25))
    assert raster.triangle[0, [5, 18, 25]].tolist() == [0, 1, -1]
    assert raster.depth[0, 10] == pytest.approx(1.5)
    assert raster.interpolate(points[:, 2:], np.array([[0, 1, 2], [3, 4, 5]]))[0, 10, 0] == pytest.approx(1.5)


def test_the_mean_head_is_life_size_symmetric_and_faces_z():
    mesh, mean_mm = template(), head_model().mean_mm
    eyeballs_mm = mean_mm[np.unique(mesh.triangles[mesh.parts == EYEBALL])]
    assert 2 * np.abs(eyeballs_mm[:, 0]).mean() == pytest.approx(63, abs=3)
    assert np.abs(mean_mm[mesh.mirror] * [-1, 1, 1] - mean_mm).max() < 0.05
    assert mean_mm[mean_mm[:, 2].argmax()] == pytest.approx([0, -35, 50], abs=7)


def test_flipping_the_texture_mirrors_the_head():
    at_mm = texels(128).template_mm
    assert np.median(np.abs(at_mm[:, ::-1] * [-1, 1, 1] - at_mm)) < 0.01


@pytest.mark.parametrize("pose", [Pose(), Pose(90), Pose(180), Pose(30, -70), Pose(0, 80)])
def test_no_view_sees_through_the_head(pose):
    from scipy.ndimage import binary_fill_holes

    covered = render_head(invent_person(2), Camera.facing(pose, 300), (300, 300))[1] > 0
    assert covered.mean() > 0.2
    assert (binary_fill_holes(covered) & ~covered).sum() < 8


def test_sampling_takes_any_number_of_points():
    image = np.arange(12, dtype=np.float32).reshape(3, 4)
    for count in (0, 1, 4096, 40_000):
        assert sample(image, np.tile([1.5, 1.0], (count, 1))).tolist() == [5.5] * count


def test_filling_keeps_what_is_known_and_stays_within_it():
    values, known = np.random.default_rng(0).uniform(2, 3, (48, 48, 3)), np.zeros((48, 48))
    known[5:12, 30:40] = 1
    filled = fill_in(values, known)
    assert filled[known > 0] == pytest.approx(values[known > 0], abs=1e-5)
    assert 2 < filled.min() < filled.max() < 3
