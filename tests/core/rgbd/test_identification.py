import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from lineament.errors import LineamentError
from lineament.head.model import head_model
from lineament.rgbd.frames import moved
from lineament.rgbd.fusion.relief import SIZE_PX, Relief
from lineament.rgbd.identification import description
from lineament.rgbd.identification.description import Description
from lineament.rgbd.identification.gallery import Gallery
from lineament.rgbd.identification.geodesics import LANDMARKS_68, geodesics_mm
from lineament.rgbd.identification.ranking import USUAL_COLOUR, identify
from lineament.rgbd.identification.ucs import NOSE_TIP, unified_coordinates

FRONT, SIDES = (0, -45, 45), (-30, 30)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.floats(-2, 2), min_size=3, max_size=3), st.floats(0.5, 2))
def test_unified_coordinates_forget_pose_and_scale(turn, scale):
    landmarks_mm = head_model().landmarker.anchors.on(head_model().mean_mm)
    results = []
    for points_mm in landmarks_mm, Rotation.from_rotvec(turn).apply(landmarks_mm) * scale + 300:
        pose, unit_mm = unified_coordinates(points_mm)
        results.append(moved(points_mm, pose) / unit_mm)
    assert np.allclose(*results, atol=1e-3) and np.allclose(results[0][NOSE_TIP], 0, atol=1e-4)
    assert np.ptp(results[0][[61, 291], 2]) < 0.02 and results[0][61, 2] < 0 < results[0][263, 0]


def test_geodesics_on_a_cylinder_are_its_unrolled_distances():
    x_mm, radius_mm = np.arange(SIZE_PX) - SIZE_PX // 2, 120
    height_mm = np.tile(np.sqrt(radius_mm**2 - x_mm**2), (SIZE_PX, 1)).astype(np.float32)
    points_px = np.random.default_rng(0).uniform(40, 184, (12, 2))
    unrolled = np.c_[radius_mm * np.arcsin((points_px[:, 0] - SIZE_PX // 2) / radius_mm), points_px[:, 1]]
    true_mm = np.linalg.norm(unrolled[:, None] - unrolled, axis=-1)[np.triu_indices(12, 1)]
    assert np.allclose(geodesics_mm(Relief(height_mm, None, None), points_px), true_mm, rtol=0.04, atol=0.3)
    assert len(set(LANDMARKS_68)) == 68


def face(colour, shape_mm=0.0):
    return Description(np.r_[colour * USUAL_COLOUR * 4 / 3, np.zeros(127)], np.zeros(10), np.full(10, shape_mm), 50.0)


@pytest.mark.parametrize("count", [1, 2, 3, 70])
def test_the_ranking_runs_from_nearest_to_farthest(count):
    names = [f"P{number}" for number in range(count)][::-1]
    found = identify(names, [face(count - 1 - at) for at in range(count)], face(-0.1))
    assert [each.name for each in found.ranking] == names[::-1] and found.name == "P0"


def test_nobody_is_named_unless_one_person_alone_is_alike_in_shape_too():
    assert identify(["A", "B"], [face(0), face(3)], face(1.5)).verdict == "Not in the gallery."
    assert identify(["A", "B"], [face(0), face(0.3)], face(0.1)).verdict == "Undecided: resembles A, B."
    assert identify(["A"], [face(0)], face(0, shape_mm=1.1)).verdict == "Undecided: resembles A."
    assert identify(["A"], [face(0)], face(0, shape_mm=1.6)).verdict == "Not in the gallery."


@pytest.fixture
def gallery(tmp_path, captured):
    people = Gallery(tmp_path / "gallery")
    for person, name in (1, "Zoë / <b>1</b>"), (3, "=B"):
        people.enrol(name, captured(person, FRONT))
    return people


def test_the_enrolled_are_found_and_a_stranger_is_not(gallery, captured):
    assert gallery.identify(captured(1, SIDES, 1)).name == "Zoë / <b>1</b>"
    assert Gallery(gallery.folder).identify(captured(3, SIDES, 1)).name == "=B"
    assert gallery.identify(captured(4, SIDES, 1)).verdict == "Not in the gallery."
    assert gallery.identify(captured(4, (-70, 70), 1)).verdict.startswith("Undecided: no camera saw")


def test_a_removed_person_leaves_nothing(gallery, captured):
    gallery.enrol(" zoe\u0308 /  <b>1</b>", captured(1, SIDES, 1))
    other = next(each.path for each in gallery.enrolments() if each.name == "=B")
    assert gallery.remove("Zoë / <b>1</b>") == 2
    assert list(gallery.folder.iterdir()) == [other]
    assert gallery.identify(captured(1, SIDES, 1)).name is None
    with pytest.raises(LineamentError, match="Nobody called"):
        gallery.remove("Zoë / <b>1</b>")


def test_the_gallery_refuses_what_would_mislead(gallery, captured):
    with pytest.raises(LineamentError, match="looks different"):
        gallery.enrol("=B", captured(1, FRONT))
    with pytest.raises(LineamentError, match="name or a number"):
        gallery.enrol(" ", captured(1, FRONT))
    with pytest.raises(LineamentError, match="of the face was measured"):
        gallery.identify(captured(1, (80,)))
    capture = captured(1, FRONT)
    frames = tuple(replace(frame, sensor=replace(frame.sensor, simulated=False)) for frame in capture.frames)
    with pytest.raises(LineamentError, match="No real person"):
        gallery.identify(replace(capture, frames=frames))


def test_a_later_version_describes_the_stored_faces_again(gallery, captured, monkeypatch):
    before = gallery.identify(captured(1, SIDES, 1))
    monkeypatch.setattr(description, "VERSION", description.VERSION + 1)
    assert gallery.identify(captured(1, SIDES, 1)) == before


def test_an_enrolment_of_version_0_2_0_is_described_again_and_found(tmp_path, captured):
    gallery = Gallery(
        shutil.copytree(Path(__file__).parents[1] / "formats" / "released" / "enrolment-1", tmp_path / "gallery")
    )
    assert [(each.name, each.simulated) for each in gallery.enrolments()] == [("Zoë", True)]
    gallery.enrol("B", captured(3, FRONT))
    assert gallery.identify(captured(1, SIDES, 1)).name == "Zoë"


def test_a_damaged_enrolment_is_named(gallery):
    path = gallery.enrolments()[0].path
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(LineamentError, match=f"{path.name}: this enrolment is damaged"):
        gallery.enrolments()
