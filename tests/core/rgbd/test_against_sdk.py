"""The fake and the recording reader, against the real pyk4a and Microsoft's SDK."""

import json
import subprocess
from pathlib import Path

import numpy as np

from lineament.rgbd.frames import moved
from lineament.rgbd.sources.factory import DEPTH_MODES, kinect_sensor
from lineament.rgbd.sources.recording import read_recording

DIFFERENCES = """
import enum, inspect, sys
sys.path.insert(0, sys.argv[1])
import fake_pyk4a as fake, pyk4a as real

def shape(function):
    return [(name, each.default) for name, each in inspect.signature(function).parameters.items()]

checked = 0
for name, ours in vars(fake).items():
    if name.startswith("_") or getattr(ours, "__module__", "") != "fake_pyk4a":
        continue
    theirs = getattr(real, name)
    if inspect.isfunction(ours):
        assert shape(ours) == shape(theirs), name
    elif issubclass(ours, enum.Enum):
        assert all(theirs[member.name] == member for member in ours), name
    else:
        assert ours.__base__.__name__ == theirs.__base__.__name__, name
        for member, value in vars(ours).items():
            if isinstance(value, property):
                other = getattr(theirs, member)
                assert isinstance(other, property) and (other.fset or not value.fset), member
            elif inspect.isfunction(value) and (member[0] != "_" or name != "PyK4ACapture" and member == "__init__"):
                assert shape(value) == shape(getattr(theirs, member)), member
            checked += 1
assert real.PyK4A().is_running is False and checked > 30
"""
PLAYBACK = """
import sys, numpy as np, pyk4a
with pyk4a.PyK4APlayback(sys.argv[1]) as playback:
    capture, calibration = playback.get_next_capture(), playback.calibration
    depth, colour = pyk4a.CalibrationType.DEPTH, pyk4a.CalibrationType.COLOR
    pixels = [(x, y) for x in range(160, 500, 40) for y in range(140, 480, 40)]
    points = [calibration.convert_2d_to_3d(pixel, 900.0, depth) for pixel in pixels]
    seen = [calibration.convert_3d_to_2d(point, depth, colour) for point in points]
    np.savez(sys.argv[2], depth=capture.depth, colour=capture.color, time_us=capture.color_timestamp_usec,
             pixels=pixels, points=points, seen=seen)
"""
MODES = """
import json, sys, pyk4a
raw, matrices = open(sys.argv[1]).read(), []
for depth, colour in zip((1, 2, 3, 4, 2, 2), range(1, 7)):
    calibration = pyk4a.Calibration.from_raw(raw, pyk4a.DepthMode(depth), pyk4a.ColorResolution(colour))
    matrices.append([calibration.get_camera_matrix(pyk4a.CalibrationType(camera)).tolist() for camera in (0, 1)])
print(json.dumps(matrices))
"""


def run(python, code, *arguments):
    child = subprocess.run([python, "-B", "-c", code, *arguments], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr
    return child.stdout


def test_the_fake_has_the_real_signatures(sdk_python):
    run(sdk_python, DIFFERENCES, Path(__file__).parent)


def test_a_recording_reads_as_the_sdk_reads_it(sdk_python, shared_data, tmp_path):
    path = shared_data / "kinect/recording.mkv"
    run(sdk_python, PLAYBACK, path, tmp_path / "sdk.npz")
    sdk, frame = np.load(tmp_path / "sdk.npz"), read_recording(path).first_frame()
    assert np.array_equal(frame.depth_mm, sdk["depth"])
    assert (frame.colour, frame.time_us) == (sdk["colour"].tobytes(), sdk["time_us"])
    points_mm = 900 * frame.sensor.depth.rays[sdk["pixels"][:, 1], sdk["pixels"][:, 0]]
    assert np.abs(points_mm - sdk["points"]).max() < 0.02
    assert (
        np.abs(frame.sensor.colour.project(moved(points_mm, frame.sensor.to_colour))[:, :2] - sdk["seen"]).max() < 0.05
    )


def test_every_mode_has_the_sdks_intrinsics(sdk_python, shared_data):
    path, depths = shared_data / "kinect/calibration.json", [*DEPTH_MODES, (640, 576), (640, 576)]
    colours = (1280, 720), (1920, 1080), (2560, 1440), (2048, 1536), (3840, 2160), (4096, 3072)
    for *sizes, matrices in zip(depths, colours, json.loads(run(sdk_python, MODES, path)), strict=True):
        sensor = kinect_sensor("1", path.read_text(), *sizes)
        for lens, ((fx, _, cx), (_, fy, cy), _) in zip((sensor.depth, sensor.colour), matrices, strict=True):
            assert np.allclose(lens.terms[:4], [fx, fy, cx, cy], atol=0.01)
