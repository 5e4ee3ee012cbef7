import json
from contextlib import closing
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from lineament.errors import LineamentError
from lineament.rgbd.frames import Frame, Lens, Sensor
from lineament.rgbd.live import LiveFusion
from lineament.rgbd.rig import Rig
from lineament.rgbd.sources.feeds import Feed, Source
from lineament.rgbd.sources.files import open_files, read_views
from lineament.rgbd.sources.recording import Recorder, read_recording
from lineament.rgbd.sync import Synchroniser

PERIOD_US = 33_333
LENS = Lens(64, 48, 60.0, 61.0, 31.0, 24.0)
SMALL = Frame(
    Sensor("view", LENS, LENS),
    np.arange(64 * 48, dtype=np.uint16).reshape(48, 64) * 20,
    cv2.imencode(".png", np.full((48, 64, 3), (10, 20, 200), np.uint8))[1].tobytes(),
)


def test_rays_and_projection_agree_with_opencv(filmed):
    lens = replace(filmed(1, (0,))[0].sensor.depth, distortion=(0.55, -0.02, 1e-3, -2e-3, -0.003, 0.89, 0.09, -0.014))
    pixels = np.mgrid[0:640:71, 0:576:71].reshape(2, -1).T
    points_mm = 800 * lens.rays[pixels[:, 1], pixels[:, 0]]
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    theirs = cv2.projectPoints(points_mm, np.zeros(3), np.zeros(3), matrix, np.array(lens.distortion))[0][:, 0]
    assert np.abs(theirs - pixels).max() < 0.01 and np.abs(lens.project(points_mm)[:, :2] - pixels).max() < 0.01


def test_a_folder_reads_the_same_as_people_save_it(view_folder):
    folder = view_folder(SMALL, "vué 1")
    by_row = {"width": 64, "height": 48, "intrinsic_matrix": [[60, 0, 31], [0, 61, 24], [0, 0, 1]]}
    [plain] = read_views([folder])
    (folder / "intrinsic.json").write_text(json.dumps(by_row), "utf-8-sig")
    (folder / "color.png").rename(folder / "Color.PNG")
    for frame in plain, *read_views([folder]):
        assert frame.sensor.depth == LENS and np.array_equal(frame.depth_mm, SMALL.depth_mm)
        assert frame.pixels()[0, 0].tolist() == [200, 20, 10]


def png(image):
    return cv2.imencode(".png", image)[1].tobytes()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("depth.png", None, "has no depth.png"),
        ("depth.png", png(np.zeros((48, 64), np.uint8)), "not a 16-bit"),
        ("depth.png", png(np.zeros((24, 32), np.uint16)), "32 x 24 pixels"),
        ("depth.png", png(SMALL.depth_mm)[:90], "not a readable PNG"),
        ("color.png", png(np.zeros((64, 64, 3), np.uint8)), "not depth.png's shape"),
        ("color.png", b"words", "color.png"),
        ("intrinsic.json", b"[]", "not Open3D's JSON"),
        ("intrinsic.json", b'{"width": 64, "height": 48, "intrinsic_matrix": [0,0,0,0,0,0,31,24,1]}', "focal"),
    ],
    ids=range(8),
)
def test_a_bad_folder_is_refused_with_its_cause(view_folder, name, content, words):
    folder = view_folder(SMALL)
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(LineamentError, match=words):
        read_views([folder])


@pytest.mark.parametrize(
    ("name", "words"), [("a.mkv", "not a readable"), ("a.mat", "CurtinFaces"), ("a.txt", "not a view")]
)
def test_other_files_are_refused(tmp_path, name, words):
    for content in b"", b"some words " * 30:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(LineamentError, match=words):
            read_views([tmp_path / name])


@pytest.mark.parametrize(("unit", "sign", "white"), [(1, 1, 255), (0.001, -1, 1)])
def test_a_curtin_shot_is_read_by_columns_in_any_unit(tmp_path, unit, sign, white):
    rows, columns = np.mgrid[:480, :640]
    depth = (900 + rows + 0.0) * (columns > 5)
    grid = np.dstack([(columns - 322) * depth / 570, sign * (rows - 236) * depth / 570, sign * depth]) * unit
    colour = np.dstack([columns > 100, rows > 100, 0 * rows]) * white
    savemat(tmp_path / "01.mat", {"d": np.dstack([grid, colour]).reshape(-1, 6, order="F")})
    [frame] = read_views([tmp_path / "01.mat"])
    assert np.array_equal(frame.depth_mm, depth) and frame.pixels()[50, 200].tolist() == [255, 0, 0]
    assert np.allclose(frame.sensor.depth.terms[:4], [570, 570, 322, 236], atol=0.01)


def test_the_real_recording_has_the_sdks_intrinsics(shared_data):
    [frame] = read_views([shared_data / "kinect/recording.mkv"])
    assert np.allclose(frame.sensor.depth.terms[:4], [504.608, 504.733, 332.781, 348.830], atol=1e-3)
    assert frame.sensor.serial == "001514394512" and not frame.sensor.simulated
    assert frame.pixels().shape == (720, 1280, 3) and 31 < np.linalg.norm(frame.sensor.to_colour[:3, 3]) < 33


@pytest.fixture
def take(tmp_path, filmed):
    """Two cameras. The second begins later and drops a frame; a frame's first pixel holds its number."""
    (tmp_path / "take: é").mkdir()
    for frame, role, numbers in zip(
        filmed(1, (-45, 45)), ("master", "subordinate"), (range(9), (2, 3, 5, 6, 7)), strict=True
    ):
        recorder = Recorder(tmp_path / "take: é" / f"{role}.mkv", Feed(frame.sensor, iter, role))
        for number in numbers:
            depth_mm = frame.depth_mm.copy()
            depth_mm[0, 0] = number
            recorder.write(replace(frame, depth_mm=depth_mm), 5_000_000 + number * PERIOD_US)
        recorder.close()
    return tmp_path / "take: é"


def test_a_recording_gives_back_the_raw_frames_of_one_moment(take, filmed):
    for seconds, number in (0, 2), (0.067, 5):
        for frame, original in zip(read_views([take], seconds), filmed(1, (-45, 45)), strict=True):
            assert (frame.sensor, frame.colour, frame.depth_mm[0, 0]) == (original.sensor, original.colour, number)
            assert np.array_equal(frame.depth_mm[1:], original.depth_mm[1:]) and frame.sensor.simulated
    with pytest.raises(LineamentError, match="so late"):
        read_views([take], 9)


def test_a_replay_ends_on_its_last_whole_moment(take, until):
    with Rig(open_files([take])) as rig:
        until(lambda: rig.ended)
        assert [frame.depth_mm[0, 0] for frame in rig.moment] == [7, 7] and rig.source.simulated


def test_a_replay_pairs_by_the_recorded_times_however_late_a_frame_is_read(take, until):
    def late(stop):
        stop.wait(0.3)
        return islice(second.frames(stop), 1, 2)

    first, second = open_files([take]).feeds
    with Rig(Source("", (first, replace(second, frames=late)))) as rig:
        until(lambda: rig.ended)
        assert len({frame.depth_mm[0, 0] for frame in rig.moment}) == 1


def test_an_unforeseen_fault_in_a_camera_or_the_live_view_is_told(take, until, monkeypatch):
    with Rig(Source("", (Feed(SMALL.sensor, lambda stop: 1 / 0),))) as rig:
        until(lambda: rig.ended)
        assert "ZeroDivisionError" in rig.cameras[0].fault
    monkeypatch.setattr("lineament.rgbd.live.Tracker.update", lambda *_: 1 / 0)
    with Rig(open_files([take])) as rig, closing(LiveFusion(rig)) as live:
        until(lambda: live.glimpse)
        assert "ZeroDivisionError" in live.glimpse.advice


def test_a_recording_that_was_cut_short_keeps_its_frames(take):
    path = take / "master.mkv"
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert [frame.depth_mm[0, 0] for frame in read_recording(path).frames()] == [0, 1, 2, 3]


def test_a_recording_replaces_nothing(take, filmed):
    with Rig(Source("", (Feed(filmed(1, (0,))[0].sensor, lambda stop: iter(())),))) as rig:
        with pytest.raises(LineamentError, match="exists"):
            rig.start_recording(take)
        assert not rig.recording


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sets(st.tuples(st.integers(0, 2), st.integers(1, 39)), max_size=30),
    st.sampled_from([0, 900, -4000, 7_000_000]),
    st.integers(0, 90_000),
)
def test_moments_are_paired_by_time_through_drops_queues_and_clock_offsets(dropped, offset_us, queued_us):
    arrivals = sorted(
        (number * PERIOD_US + (camera == 1) * queued_us + camera, camera, number)
        for camera in range(3)
        for number in range(40)
        if (camera, number) not in dropped
    )
    synchroniser, paired = Synchroniser([PERIOD_US] * 3), []
    for arrived_us, camera, number in arrivals:
        frame = replace(SMALL, time_us=number * PERIOD_US + (camera == 2) * offset_us, colour=bytes([number]))
        if moment := synchroniser.add(camera, frame, arrived_us):
            assert len({frame.colour for frame in moment}) == 1
            paired.append(number)
    assert paired == sorted(set(range(40)) - {number for _, number in dropped})
