"""Each of our parsers, on seeded random damage: it gives a usable result, or a refusal of one line.

LINEAMENT_FUZZ=50 runs fifty times as many rounds.
"""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple, replace
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base
from scipy.io import savemat

from lineament.base.files import sha256_of
from lineament.case.case import Case
from lineament.errors import LineamentError
from lineament.evidence.images import decode_photograph
from lineament.recognition.calibration import builtin_calibration, read_calibration
from lineament.recognition.measures import Measures, Pairs
from lineament.report.verification import verify_file
from lineament.rgbd.frames import Frame
from lineament.rgbd.identification.gallery import Gallery
from lineament.rgbd.sources.factory import kinect_sensor
from lineament.rgbd.sources.feeds import Feed
from lineament.rgbd.sources.files import read_views
from lineament.rgbd.sources.recording import Recorder
from lineament.simulation.depth_sensor import SimulatedKinect
from lineament.validation.datasets import read_dataset

pytestmark = pytest.mark.filterwarnings("ignore")
SCALE = int(os.environ.get("LINEAMENT_FUZZ", "1"))
ODD_VALUES = [None, True, 0, -1, 3, 10**30, 1e-300, 1e300, -0.5, "", "x", "\n\0", [], [0], [[]], {}, {"a": 1}]
ODD_BYTES = [b"", b"\0", b"\xff" * 4, b"\n", b'"', b",", b"-", b"99999999999", b"\x7f\xff\xff\xff", bytes(8)]


def with_damaged_bytes(content, rng, within=None):
    at = rng.randrange(min(within or len(content), len(content)))
    patch = rng.choice([rng.choice(ODD_BYTES), rng.randbytes(1), bytes([content[at] ^ 1 << rng.randrange(8)])])
    rest = rng.choices([at + len(patch), at + rng.randrange(9), len(content)], [6, 2, 1])[0]
    return content[:at] + patch + content[rest:]


def with_damaged_value(value, rng):
    """Somewhere inside JSON's lists and objects, one part is lost or becomes another kind of thing."""
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.05:
        return rng.choice(ODD_VALUES)
    changed, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del changed[key]
    else:
        changed[key] = with_damaged_value(value[key], rng)
    return changed


def survives(rounds, attempt):
    """Calls `attempt` with each round's random numbers. Some of the damage must be noticed."""
    crashes, refusals = {}, 0
    for seed in range(rounds * SCALE):
        try:
            attempt(random.Random(seed))
        except LineamentError as error:
            refusals += 1
            assert str(error)
        except Exception as error:
            trace = error.__traceback__
            while trace.tb_next:
                trace = trace.tb_next
            crashes.setdefault((type(error), trace.tb_frame.f_code.co_name), f"round {seed}: {error!r:.120}")
    assert not crashes, "\n".join(f"{cause} in {place}" for (_, place), cause in crashes.items())
    assert refusals


@pytest.mark.parametrize("form", ["JPEG", "TIFF", "WEBP", "PNG"])
def test_exif(form):
    exif, stream = Image.Exif(), BytesIO()
    exif.update({Base.Orientation: 6, Base.DateTime: "2026:01:01 10:00:00"})
    lens = {
        Base.FocalLengthIn35mmFilm: 26,
        Base.ExifImageWidth: 16,
        Base.ExifImageHeight: 12,
        Base.DigitalZoomRatio: 1.0,
    }
    exif.get_ifd(IFD.Exif).update(lens)
    Image.linear_gradient("L").resize((16, 12)).save(stream, form, exif=exif.tobytes())

    def attempt(rng):
        photograph = decode_photograph(with_damaged_bytes(stream.getvalue(), rng), "x")
        assert photograph.pixels.shape[2] == 3 and photograph.pixels.size
        assert photograph.focal_length_px is None or 0 < photograph.focal_length_px < 1e5

    survives(150, attempt)


def test_data_set_lists(tmp_path):
    lists = {
        "images.csv": b'path,subject,role,x,y,width,height\na,1,reference\n"b",1,probe,1,2,3.5,4\nc,2,probe\n',
        "subjects.csv": b"subject;split;gender\n1;test;male\n2;test;female\n",
    }
    for name in "abc":
        (tmp_path / name).touch()

    def attempt(rng):
        damaged = rng.choice(list(lists))
        for name, content in lists.items():
            (tmp_path / name).write_bytes(with_damaged_bytes(content, rng) if name == damaged else content)
        for probe in read_dataset(tmp_path).probes:
            assert probe.path.is_file() and np.isfinite(probe.box_px or 0).all()

    survives(300, attempt)


def test_calibrations(made_up, tmp_path):
    sound = replace(builtin_calibration(), validation=made_up.validation()).to_dict()
    measures = Measures(*np.array([[30, 9, 9, 9, 9, 0, 0.7, 0, 1, 1]]).T)
    pair = Pairs(np.full((1, 1, 5), 0.6), np.zeros((1, 1), bool), np.ones((1, 1)), *[measures] * 2)

    def attempt(rng):
        damaged = with_damaged_value(sound, rng)
        if rng.random() < 0.5:
            damaged = sound | {"validation": with_damaged_value(sound["validation"], rng)}
        (tmp_path / "city.json").write_text(json.dumps(damaged))
        calibration = read_calibration(tmp_path / "city.json")
        assert calibration.why_withheld(pair) or abs(calibration.log10_lrs(pair).item()) < 20
        for part in calibration.validation.conditions if calibration.validation else ():
            assert all(np.isfinite(system.rates_at(0.6)).all() for system in part.systems.values())
            assert all(part.systems[name].metrics["eer"] for name in ("fused", "baseline"))
        assert not calibration.validation or calibration.validation.condition_for(17)

    survives(200, attempt)


def test_a_case_s_records_under_a_chain_that_was_made_to_fit(case, tmp_path):
    """The hashes refuse chance damage. This is what another program, writing the documented format, could leave."""
    entries, path = case.log.entries, tmp_path / "copy.lineament"

    def attempt(rng):
        number = rng.choice([entry.number for entry in entries if entry.record_sha256])
        with closing(sqlite3.connect(shutil.copyfile(case.path, path))) as database, database:
            [(body,)] = database.execute("SELECT body FROM records WHERE entry = ?", (number,))
            body = json.dumps(with_damaged_value(json.loads(body), rng))
            body = body[:-9] if rng.random() < 0.05 else body
            database.execute("UPDATE records SET body = ? WHERE entry = ?", (body, number))
            previous = entries[number - 1].previous
            for entry in entries[number - 1 :]:
                entry = replace(entry, previous=previous)
                entry = replace(entry, record_sha256=sha256_of(body.encode())) if entry.number == number else entry
                previous = entry.true_hash
                database.execute("REPLACE INTO log VALUES (?,?,?,?,?,?,?,?,?,?)", (*astuple(entry)[:-1], previous))
            database.execute("UPDATE head SET hash = ?", (previous,))
        verify_file(path)
        with Case.open(path, read_only=True) as damaged:
            assert damaged.details and damaged.results.all()
            for exhibit in damaged.exhibits.all():
                assert damaged.faces.chosen(exhibit.label) is None or damaged.exhibits.photograph(exhibit.label)
                damaged.heads.fitted_to(damaged.faces.entries(exhibit.label))

    survives(60, attempt)


def test_view_folders(tmp_path):
    lens = {"width": 16, "height": 12, "intrinsic_matrix": [15, 0, 0, 0, 15, 0, 8, 6, 1]}
    files = {
        "color.png": cv2.imencode(".png", np.zeros((12, 16, 3), np.uint8))[1].tobytes(),
        "depth.png": cv2.imencode(".png", np.arange(700, 892, dtype=np.uint16).reshape(12, 16))[1].tobytes(),
        "intrinsic.json": json.dumps(lens).encode(),
    }

    def attempt(rng):
        name = rng.choice([*files, "values"])
        damaged = {"intrinsic.json": json.dumps(with_damaged_value(lens, rng)).encode()}
        if name in files:
            damaged = {name: with_damaged_bytes(files[name], rng)}
        for name, content in (files | damaged).items():
            (tmp_path / name).write_bytes(content)
        [frame] = read_views([tmp_path])
        assert np.isfinite(frame.sensor.depth.rays).all() and frame.depth_mm.ravel().tolist() == list(range(700, 892))

    survives(200, attempt)


def test_kinect_calibrations():
    sound = json.loads(SimulatedKinect.numbered(1).sensor.factory_calibration)

    def attempt(rng):
        sensor = kinect_sensor("A17", json.dumps(with_damaged_value(sound, rng)), (320, 288), (1280, 720))
        assert all(
            np.isfinite(lens.terms).all() and min(lens.fx, lens.fy) > 1 for lens in (sensor.depth, sensor.colour)
        )
        assert np.linalg.det(sensor.to_colour) == pytest.approx(1, abs=0.01)

    survives(200, attempt)


def test_depth_recordings(tmp_path):
    sensor, path = SimulatedKinect.numbered(1).sensor, tmp_path / "take.mkv"
    colour = cv2.imencode(".jpg", np.zeros((sensor.colour.height, sensor.colour.width, 3), np.uint8))[1].tobytes()
    recorder = Recorder(path, Feed(sensor, iter))
    recorder.write(Frame(sensor, np.full((sensor.depth.height, sensor.depth.width), 700, np.uint16), colour), 0)
    recorder.close()
    sound = path.read_bytes()

    def attempt(rng):
        path.write_bytes(with_damaged_bytes(sound, rng, within=3000))
        [frame] = read_views([path])
        assert frame.pixels().shape[:2] == (frame.sensor.colour.height, frame.sensor.colour.width)

    survives(40, attempt)


def test_curtin_faces_shots(tmp_path):
    stream = BytesIO()
    savemat(stream, {"d": np.full((640 * 480, 6), 90, np.uint8)}, do_compression=True)

    def attempt(rng):
        (tmp_path / "01.mat").write_bytes(with_damaged_bytes(stream.getvalue(), rng, within=250)[:-1] + b"\0")
        read_views([tmp_path / "01.mat"])

    survives(30, attempt)


def test_galleries(tmp_path):
    stream = BytesIO()
    np.savez_compressed(stream, format_version=1, name="Al", time="2026-01-01T10:00:00+00:00", simulated=True)

    def attempt(rng):
        (tmp_path / "a.enrolment").write_bytes(with_damaged_bytes(stream.getvalue(), rng))
        assert [(each.name, each.simulated) for each in Gallery(tmp_path).enrolments()] == [("Al", True)]

    survives(300, attempt)
