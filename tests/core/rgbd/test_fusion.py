from dataclasses import replace

import cv2
import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from lineament.case.case import Case
from lineament.casework.captures import file_capture
from lineament.errors import LineamentError
from lineament.head.raster import vertex_normals
from lineament.rgbd.export import export_capture
from lineament.rgbd.frames import Frame, Lens, Sensor, moved
from lineament.rgbd.fusion.angles import angles_of
from lineament.rgbd.fusion.fuse import fuse, locate_heads
from lineament.rgbd.fusion.locate import NoHead, locate_head
from lineament.rgbd.fusion.paper import correlations, cropped_face, fuse_plainly, nose_template, yaw_side
from lineament.rgbd.fusion.scan import scan_of
from lineament.rgbd.live import Tracker
from lineament.rgbd.sources.files import read_views
from lineament.simulation.depth_sensor import film_views


def gaps_mm(points_mm, head):
    """From the points within 80 mm of the nose tip to the true surface, after the best rigid alignment."""
    truth_mm, normals = head.photographed_mm, vertex_normals(head.photographed_mm, head.triangles)
    points_mm = points_mm - points_mm[points_mm[:, 2].argmax()] + truth_mm[truth_mm[:, 2].argmax()]
    points_mm, tree = (
        points_mm[np.linalg.norm(points_mm - truth_mm[truth_mm[:, 2].argmax()], axis=1) < 80],
        KDTree(truth_mm),
    )
    for _ in range(8):
        nearest = tree.query(points_mm)[1]
        gaps = np.sum((truth_mm[nearest] - points_mm) * normals[nearest], axis=1)
        step = np.linalg.lstsq(np.c_[np.cross(points_mm, normals[nearest]), normals[nearest]], gaps)[0]
        points_mm = points_mm @ cv2.Rodrigues(step[:3])[0].T + step[3:]
    return np.abs(gaps)


@pytest.mark.parametrize(("yaws", "most_mm"), [((0,), 0.5), ((0, -45, 45), 0.5), ((-60, 60), 0.7), ((-90, 90), 1.0)])
def test_the_fused_surface_lies_on_the_true_one(captured, invented, yaws, most_mm):
    capture = captured(1, yaws)
    assert np.median(gaps_mm(scan_of(capture).vertices_mm, invented(1))) < most_mm
    assert np.allclose(sorted(angles_of(pose).yaw_deg for pose in capture.poses), sorted(yaws), atol=10)
    assert (capture.seam_mm is None) == (yaws in ((0,), (-90, 90))) and capture.simulated


def test_what_no_camera_saw_is_marked(captured):
    side, whole = captured(1, (80,)), captured(1, (0, -45, 45))
    assert side.coverage < 0.55 < 0.9 < whole.coverage
    left, right = (half.mean() for half in np.split(side.head.seen, 2, axis=1))
    assert left > 5 * right and np.mean(scan_of(side).vertices_mm[:, 0] > 15) < 0.01


def test_the_order_of_the_views_does_not_matter(filmed, captured):
    backward = fuse(filmed(1, (0, -45, 45))[::-1])
    assert np.allclose(backward.head.vertices_mm, captured(1, (0, -45, 45)).head.vertices_mm, atol=0.01)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_camera_may_lie_on_its_side(filmed, quarters):
    [frame] = filmed(1, (0,))
    sensor, lens = frame.sensor, Lens(401, 401, 505.0, 505.0, 200.0, 200.0)
    depth_px = sensor.depth.project(lens.rays * 700).reshape(401, 401, 3)[..., :2].copy()
    depth_mm = cv2.remap(frame.depth_mm, depth_px, None, cv2.INTER_NEAREST)
    colour_px = sensor.colour.project(moved(lens.rays * 650, sensor.to_colour)).reshape(401, 401, 3)[..., :2].copy()
    colour = cv2.remap(frame.pixels()[..., ::-1], colour_px, None, cv2.INTER_LINEAR)
    content = cv2.imencode(".png", np.rot90(colour, quarters))[1].tobytes()
    find = locate_head(Frame(Sensor("turned", lens, lens), np.rot90(depth_mm, quarters).copy(), content))
    assert np.cos(np.radians(angles_of(find.pose).roll_deg - 90 * quarters)) > 0.98


def ball(frame):
    rays, centre_mm = frame.sensor.depth.rays, np.array([0, 60, 700.0])
    along, squares = rays @ centre_mm, np.sum(rays**2, axis=-1)
    inside = along**2 - squares * (centre_mm @ centre_mm - 95**2)
    return np.where(inside > 0, (along - np.sqrt(np.abs(inside))) / squares, 2200).astype(np.uint16)


@pytest.mark.parametrize(
    "depth",
    [
        ball,
        lambda f: 0 * f.depth_mm,
        lambda f: 0 * f.depth_mm + 700,
        lambda f: f.depth_mm * 5,
        lambda f: f.depth_mm // 2,
    ],
    ids=["ball", "nothing", "wall", "fifths of a mm", "half the size"],
)
def test_what_is_not_a_face_in_mm_is_refused(filmed, depth):
    [frame] = filmed(1, (0,))
    with pytest.raises(NoHead, match="no face found"):
        fuse([replace(frame, depth_mm=depth(frame))])


def test_a_head_against_a_wall_is_found(filmed):
    frame = filmed(1, (-90, 90))[0]
    wall_mm = round(locate_head(frame).centre_mm[2]) + 40
    find = locate_head(
        replace(
            frame, depth_mm=np.where(frame.depth_mm, np.minimum(frame.depth_mm, wall_mm), wall_mm).astype(np.uint16)
        )
    )
    assert abs(angles_of(find.pose).yaw_deg + 90) < 12


def test_the_back_of_a_head_is_refused(invented):
    for frame in film_views(invented(2), (135, 160, 180, -150), 2):
        with pytest.raises(NoHead):
            fuse([frame])


def test_two_people_in_one_view_are_refused(filmed):
    one, other = (filmed(person, (0,))[0] for person in (1, 2))
    depth_mm = np.c_[np.roll(one.depth_mm, -110, axis=1)[:, :320], np.roll(other.depth_mm, 110, axis=1)[:, 320:]]
    with pytest.raises(NoHead, match="2 people"):
        fuse([replace(one, depth_mm=depth_mm)])


def test_views_of_two_people_are_refused(filmed):
    with pytest.raises(LineamentError, match="must show one person"):
        fuse([filmed(1, (-30, 30))[0], filmed(3, (-30, 30))[1]])


def test_a_real_room_holds_no_face(shared_data):
    with pytest.raises(NoHead):
        fuse(read_views([shared_data / "kinect/recording.mkv"]))


def test_real_views_from_opposite_sides_agree_with_a_frontal_one(shared_data):
    def fused(*names):
        return fuse(read_views([shared_data / "mannequin" / f"view{name}" for name in names]))

    sides, front = fused("00", "88"), scan_of(fused("56"))
    truth = replace(sides.head, photographed_mm=front.vertices_mm, triangles=front.triangles)
    assert np.median(gaps_mm(scan_of(sides).vertices_mm, truth)) < 0.6 and sides.coverage > 0.85


def test_the_mean_nose_correlates_fully_with_itself_and_less_when_half_is_missing():
    wanted_mm = nose_template()
    rows, columns = np.indices(wanted_mm.shape).reshape(2, -1)
    points_mm = np.c_[3.0 * (columns - 13), 3.0 * (17 - rows), wanted_mm.ravel()].astype(np.float32)
    unturned = np.eye(3, dtype=np.float32)[None]
    assert correlations(points_mm, unturned, wanted_mm) == pytest.approx(1, abs=1e-4)
    assert correlations(points_mm[::2].copy(), unturned, wanted_mm) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("method", ["paper", "symmetric", "icp"])
def test_the_plain_methods_give_a_frontal_face(filmed, invented, method):
    frames = filmed(1, (-30, 30))
    finds = locate_heads(frames)
    assert [yaw_side(cloud) for cloud in map(cropped_face, frames, finds)] == [-1, 1]
    relief = fuse_plainly(frames, finds, method)
    assert np.median(gaps_mm(relief.scan.vertices_mm, invented(1))) < 1.5
    assert abs(relief.height_mm[125, 77] - relief.height_mm[125, 147]) < 6  # the cheeks


def test_a_ply_holds_the_measured_surface_and_says_that_it_is_simulated(captured, tmp_path):
    export_capture(captured(1, (-60, 60)), tmp_path / "head.ply")
    mesh = trimesh.load(tmp_path / "head.ply", process=False)
    assert 130 < np.ptp(mesh.vertices[mesh.vertices[:, 1] > -60, 0]) < 200 and mesh.visual.kind == "vertex"
    assert np.mean(mesh.face_normals[mesh.triangles_center[:, 2] > 10, 2] > 0) > 0.95
    assert b"Simulated" in (tmp_path / "head.ply").read_bytes()[:400]


def test_a_capture_enters_a_case_whole_and_with_its_face(captured, tmp_path):
    capture = captured(1, (0, -45, 45))
    with Case.create(tmp_path / "a.lineament") as case:
        label = file_capture(case, capture).label
    with Case.open(tmp_path / "a.lineament") as case:
        assert case.faces.chosen(label)
        for kept, frame in zip(case.exhibits.capture_of(label).frames, capture.frames, strict=True):
            assert (kept.sensor, kept.colour) == (frame.sensor, frame.colour)
            assert np.array_equal(kept.depth_mm, frame.depth_mm)


def test_the_tracker_follows_a_head_and_advises(filmed):
    tracker, moment = Tracker(), tuple(filmed(1, (0, -45, 45)))
    for frames in moment, moment, tuple(filmed(1, (0, -45, 45), 1)):
        glimpse = tracker.update(frames)
        assert (glimpse.advice, glimpse.coverage > 0.85) == ("", True)
        assert np.allclose([sighting.yaw_deg for sighting in glimpse.sightings], (0, -45, 45), atol=10)
    blind = tuple(replace(frame, depth_mm=0 * frame.depth_mm) for frame in moment)
    assert "SIMULATED-2 sees no face" in tracker.update((moment[0], blind[1], moment[2])).advice
    assert tracker.update(blind).head is None
    # The nose points to the picture's right, so the camera sees the person's right cheek.
    assert "left side of the face is not seen. Turn the head to the right" in Tracker().update(filmed(1, (80,))).advice
