"""Input past a stated limit is refused at once: all of it within one cap on memory and processor time."""

import os
import struct
import subprocess
import sys
import zlib
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from lineament.errors import LineamentError
from lineament.head.head import MOST_TRIANGLES

CAP_MIB, CAP_S = 600, 5  # beyond what the imports took. Read whole, any one of the files would pass the cap on memory.
UNDER_CAP = f"""
import os, resource, sys, time
from pathlib import Path
from lineament.case.codec import inflated
from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.recognition.calibration import read_calibration
from lineament.base.laboratory import load_laboratory
from lineament.report.verification import verify_file
from lineament.rgbd.identification.gallery import Gallery
from lineament.rgbd.sources.files import read_views
from lineament.validation.datasets import read_dataset
import scipy.io

held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + {CAP_MIB} * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + {CAP_S},) * 2)
READERS = dict(
    img=read_photograph, json=read_calibration, lab=load_laboratory, csv=read_dataset, pdf=verify_file,
    mat=lambda path: read_views([path]), view=lambda path: read_views([path]),
    enrolment=lambda path: Gallery(path.parent).enrolments(), zlib=lambda path: inflated(path.read_bytes()),
)
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        READERS[path.suffix[1:]](path)
    except (LineamentError, ValueError) as error:
        print(path.name, error)
"""


def header_only(form, width, height):
    """A small file that claims this size."""
    stream = BytesIO()
    Image.new("I;16" if form == "PNG" else "L", (0x123, 0x45)).save(stream, form)
    content = stream.getvalue()
    if form == "PNG":
        header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
        return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    if form == "TIFF":
        for side, claimed in (0x123, width), (0x45, height):
            content = content.replace(struct.pack("<II", 1, side), struct.pack("<II", 1, claimed))
        return content
    layout = {"JPEG": ">HH", "BMP": "<II", "GIF": "<HH"}[form]
    order = -1 if form == "JPEG" else 1
    return content.replace(struct.pack(layout, *(0x123, 0x45)[::order]), struct.pack(layout, *(width, height)[::order]))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_whatever_is_past_a_limit_is_refused_under_a_cap(tmp_path):
    for form in "PNG", "JPEG", "TIFF", "BMP", "GIF":
        for side in 17_000, 60_000:
            (tmp_path / f"{form}-{side}.img").write_bytes(header_only(form, side, side))
    for suffix in "img", "json", "lab", "csv", "pdf", "mat", "enrolment":
        (tmp_path / f"huge.{suffix}").touch()
        os.truncate(tmp_path / f"huge.{suffix}", 2**30 + 1)
    packer = zlib.compressobj(1)
    block = packer.compress(bytes(2**24)) + packer.flush(zlib.Z_FULL_FLUSH)
    again = packer.compress(bytes(2**24)) + packer.flush(zlib.Z_FULL_FLUSH)
    (tmp_path / "array.zlib").write_bytes(block + again * 63)
    (view := tmp_path / "wide.view").mkdir()
    (view / "color.png").touch()
    (view / "depth.png").write_bytes(header_only("PNG", 20_000, 20_000))
    (view / "intrinsic.json").write_text('{"width": 9, "height": 9, "intrinsic_matrix": [9, 0, 0, 0, 9, 0, 4, 4, 1]}')

    done = subprocess.run([sys.executable, "-c", UNDER_CAP, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    refusals = dict(line.split(" ", 1) for line in done.stdout.splitlines())
    assert refusals.keys() == {path.name for path in tmp_path.iterdir()}
    assert [cause for cause in refusals.values() if "the limit of" not in cause and "at most" not in cause] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"triangles": np.zeros((MOST_TRIANGLES + 1, 3), np.int32)}, "limit of 2,000,000"),
        ({"triangles": np.full((9, 3), 12, np.int32)}, "do not fit its vertices"),
        ({"photographed_mm": np.zeros((3, 3))}, "do not fit its vertices"),
    ],
    ids=["size", "index", "shape"],
)
def test_a_stored_mesh_that_is_too_large_or_unsound_is_never_drawn(case, made_up, change, cause):
    with pytest.MonkeyPatch.context() as another_program:
        another_program.setattr("lineament.head.head.Head.check_mesh", lambda _: None)
        entry = case.heads.add(replace(made_up.head("landmark"), **change), case.faces.entries("R1"), {})
    with pytest.raises(LineamentError, match=f"log entry {entry} cannot be read.*{cause}"):
        case.heads.at(entry)
