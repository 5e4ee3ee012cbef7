import importlib.util
import json
import os
import sys
import time
from functools import cache
from pathlib import Path

import cv2
import pytest

from lineament.rgbd.fusion.fuse import fuse
from lineament.simulation.depth_sensor import film_views
from lineament.simulation.people import invent_person


@pytest.fixture(scope="session")
def invented():
    return cache(invent_person)


@pytest.fixture(scope="session")
def filmed(invented):
    """filmed(person, yaws, sitting) gives frames."""
    return cache(lambda person, yaws_deg, sitting=0: film_views(invented(person), yaws_deg, 100 * person + sitting))


@pytest.fixture(scope="session")
def captured(filmed):
    return cache(lambda *how: fuse(filmed(*how)))


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture
def view_folder(tmp_path):
    """Saves a frame as a folder. Its lens must not distort."""

    def save(frame, name="view"):
        folder, lens = tmp_path / name, frame.sensor.depth
        folder.mkdir()
        (folder / "color.png").write_bytes(frame.colour)
        (folder / "depth.png").write_bytes(cv2.imencode(".png", frame.depth_mm)[1])
        matrix = [lens.fx, 0, 0, 0, lens.fy, 0, lens.cx, lens.cy, 1]
        fields = {"width": lens.width, "height": lens.height, "intrinsic_matrix": matrix}
        (folder / "intrinsic.json").write_text(json.dumps(fields))
        return folder

    return save


@pytest.fixture
def k4a(monkeypatch, tmp_path, filmed):
    """The fake pyk4a, installed. `k4a.plug(serial, sync_in, sync_out)` connects a device."""
    spec = importlib.util.spec_from_file_location("pyk4a", Path(__file__).with_name("fake_pyk4a.py"))
    fake = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "pyk4a", fake)
    spec.loader.exec_module(fake)
    monkeypatch.setattr("lineament.rgbd.sources.checks.SYSTEM", tmp_path)
    monkeypatch.setenv("DISPLAY", ":0")
    frames = filmed(1, (0, -45, 45))

    def plug(serial, sync_in, sync_out, **faults):
        frame = frames[len(fake._bench.devices) % len(frames)]
        images = frame.sensor.factory_calibration, frame.depth_mm, frame.colour
        fake._bench.devices.append(fake._Device(serial, (sync_in, sync_out), *images, **faults))
        return fake._bench.devices[-1]

    fake.plug, fake._bench.first_frame_s = plug, 0.3
    yield fake
    assert not fake._bench.misuses
    assert not [device.serial for device in fake._bench.devices if device.holder]


@pytest.fixture(scope="session")
def sdk_python():
    """An interpreter with the real pyk4a. Its bundled wheel needs NumPy 1, and so an environment of its own."""
    if not (python := os.environ.get("LINEAMENT_PYK4A_PYTHON")):
        pytest.skip("needs LINEAMENT_PYK4A_PYTHON; see docs/capture.md")
    return python
