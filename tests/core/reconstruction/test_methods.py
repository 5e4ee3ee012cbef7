import weakref
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest
import torch

import lineament
from lineament.base.pose import Pose
from lineament.errors import Cancelled, LineamentError
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face, move_landmark
from lineament.head.camera import Camera, pose_of
from lineament.head.maps import resized
from lineament.head.model import head_model
from lineament.head.render import Light, render_head, render_over
from lineament.head.texels import texels
from lineament.progress import Progress
from lineament.reconstruction.disagreement import disagreement_mm, laid_on
from lineament.reconstruction.fitting.solver import moved_camera, project_with_slopes
from lineament.reconstruction.matching import camera_for
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.registry import METHODS
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person
from lineament.training.heads.london import NEUTRAL_VIEWS, london_sitting

FACE = np.flatnonzero(head_model().mean_mm[:, 2] > 5)


def portrait_of(pixels, focal_length_px=None):
    return Portrait(Photograph("picture.png", pixels, focal_length_px), central_face(pixels))


def fitted(*portraits, method="landmark"):
    return next(reconstruct_each(portraits, [method]))


def apart_mm(first_mm, second_mm):
    return np.linalg.norm(laid_on(first_mm[FACE], second_mm[FACE], slice(None)) - second_mm[FACE], axis=1).mean()


@pytest.fixture(scope="module")
def person():
    return invent_person(5)


@pytest.fixture(scope="module")
def frontal(person):
    return portrait_of(photograph_person(person, size_px=600))


@pytest.fixture(scope="module")
def heads(frontal):
    return list(reconstruct_each([frontal]))


def test_each_method_beats_the_mean_head_on_invented_people():
    errors_mm = []
    for person in map(invent_person, range(20, 26)):
        shapes_mm = [
            head.vertices_mm for head in reconstruct_each([portrait_of(photograph_person(person, size_px=500))])
        ]
        errors_mm.append([apart_mm(shape_mm, person.vertices_mm) for shape_mm in (head_model().mean_mm, *shapes_mm)])
    mean_head_mm, *methods_mm = np.mean(errors_mm, axis=0)
    assert max(methods_mm) < 0.97 * mean_head_mm


def test_the_methods_differ_and_all_fit_well(heads):
    assert tuple(head.method for head in heads) == METHODS
    assert [head.poor_fit for head in heads] == [None] * 4
    assert min(apart_mm(a.vertices_mm, b.vertices_mm) for a, b in combinations(heads, 2)) > 0.2
    assert 0.2 < np.median(disagreement_mm(heads)) < 4
    assert disagreement_mm([heads[0], heads[0]]).max() < 1e-3


def test_the_same_photograph_gives_the_same_heads(frontal, heads):
    for first, again in zip(heads, reconstruct_each([frontal]), strict=True):
        assert (first.vertices_mm == again.vertices_mm).all()
        assert (first.texture == again.texture).all()


def test_a_photograph_is_let_go_without_waiting_for_the_collector(frontal):
    portrait = replace(frontal)
    held = weakref.ref(portrait)
    fitted(portrait, method="hierarchical")
    del portrait
    assert held() is None


def test_the_back_is_unseen_and_has_no_face(heads):
    at_mm = texels(128).template_mm
    for head in heads:
        seen = resized(head.seen, 128)
        assert seen[at_mm[..., 2] < -115].max() == 0
        assert seen[texels(128).face > 0.9].mean() > 0.7
        assert central_face(render_head(head, Camera.facing(Pose(180), 300), (300, 300))[0]) is None


@pytest.mark.parametrize("yaw_deg", [0, 35])
def test_the_wall_stays_out_of_the_texture(person, yaw_deg):
    green_wall = np.full((500, 500, 3), (30, 200, 40), np.uint8)
    portrait = portrait_of(render_over(person, Camera.facing(Pose(yaw_deg), 500, 380), green_wall, Light()))
    for head in reconstruct_each([portrait]):
        red, green, _ = head.texture.astype(int).transpose(2, 0, 1)
        assert np.mean(green > red + 25) < 1e-4


def test_more_views_give_a_truer_head_and_profiles_are_recognised(person, frontal, heads):
    turned = [portrait_of(photograph_person(person, Pose(yaw_deg), 600)) for yaw_deg in (-38, 38, 90)]
    head = fitted(frontal, *turned)
    assert [pose_of(camera.rotation).yaw_deg for camera in head.cameras] == pytest.approx([0, -38, 38, 90], abs=6)
    assert apart_mm(head.vertices_mm, person.vertices_mm) < 0.85 * apart_mm(heads[0].vertices_mm, person.vertices_mm)
    assert head.seen.mean() > 1.3 * heads[0].seen.mean()
    assert head.poor_fit is None


def test_a_near_camera_is_found_and_exif_settles_it(person, heads):
    pixels = photograph_person(person, size_px=600, distance_mm=300)
    assert fitted(portrait_of(pixels)).cameras[0].distance_mm < 550 < heads[0].cameras[0].distance_mm
    assert fitted(portrait_of(pixels, focal_length_px=300 * 600 / 360)).cameras[0].distance_mm == pytest.approx(
        300, rel=0.12
    )


def test_a_smile_is_taken_out_of_the_shape(person, heads):
    smile = np.eye(head_model().expression_mm.shape[-1])[0]
    head = fitted(portrait_of(photograph_person(invent_person(5, smile), size_px=600)))
    assert apart_mm(head.vertices_mm, heads[0].vertices_mm) < 0.6 * apart_mm(head.photographed_mm, heads[0].vertices_mm)


@pytest.mark.parametrize("method", ["landmark", "photometric", "hierarchical"])
def test_the_head_follows_a_dragged_landmark(frontal, method):
    chin_px = frontal.face.landmarks_px[199] + [0, 7]
    head = fitted(replace(frontal, face=move_landmark(frontal.face, 199, chin_px)), method=method)
    assert head.cameras[0].project(head.landmarks_mm[199])[:2] == pytest.approx(chin_px, abs=1.5)


def test_a_poor_fit_says_so(person, frontal):
    tiny = portrait_of(cv2.resize(frontal.photograph.pixels, (90, 90), interpolation=cv2.INTER_AREA))
    assert "too small" in fitted(tiny).poor_fit
    assert "Only a profile" in fitted(portrait_of(photograph_person(person, Pose(90), 600))).poor_fit
    assert fitted(
        replace(frontal, face=move_landmark(frontal.face, 1, frontal.face.landmarks_px[1] + [70, 0]))
    ).poor_fit
    scattered = frontal.face.landmarks_px + np.random.default_rng(0).normal(0, 8, (468, 2))
    assert (
        "misses the landmarks" in fitted(replace(frontal, face=replace(frontal.face, landmarks_px=scattered))).poor_fit
    )


def test_a_head_can_be_turned_to_another_photograph(person, heads):
    pose = pose_of(camera_for(heads[0], portrait_of(photograph_person(person, Pose(-28, 12, 5), 200))).rotation)
    assert list(vars(pose).values()) == pytest.approx([-28, 12, 5], abs=6)


def test_projection_slopes_are_the_cameras():
    rng = np.random.default_rng(0)
    camera, points_mm, step = (
        Camera.facing(Pose(25, -10, 8), 500, distance_mm=350),
        rng.normal(0, 40, (9, 3)),
        rng.normal(0, 1e-6, 7),
    )
    at_px, by_point, by_camera = project_with_slopes(camera, points_mm)
    assert moved_camera(camera, step).project(points_mm)[:, :2] - at_px == pytest.approx(by_camera @ step, abs=1e-8)
    assert camera.project(points_mm + step[:3])[:, :2] - at_px == pytest.approx(by_point @ step[:3], abs=1e-10)


def test_work_stops_when_cancelled(frontal):
    progress = Progress()
    work = reconstruct_each([frontal], progress=progress)
    next(work)
    progress.cancelled.set()
    with pytest.raises(Cancelled):
        next(work)


def test_the_api_takes_paths_and_names_what_it_refuses(sample_images):
    head = lineament.reconstruct([str(sample_images[0])], "regressor")
    assert head.triangles.max() == len(head.vertices_mm) - 1
    assert 200 < np.ptp(head.vertices_mm[:, 1]) < 330
    for images, method, cause in (([], "landmark", "0 were given"), (sample_images[0], "eos", "no method 'eos'")):
        with pytest.raises(LineamentError, match=cause):
            lineament.reconstruct(images, method)


def test_five_real_views_make_one_head(shared_data):
    head = fitted(*london_sitting(shared_data / "london", "001", NEUTRAL_VIEWS).portraits, method="hierarchical")
    assert [pose_of(camera.rotation).yaw_deg for camera in head.cameras] == pytest.approx([0, -40, 40, -90, 90], abs=9)
    assert head.poor_fit is None


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu(frontal, heads, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert np.abs(fitted(frontal, method="photometric").vertices_mm - heads[1].vertices_mm).max() < 0.05
