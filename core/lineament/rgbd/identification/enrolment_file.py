"""The file of one enrolment: a compressed NumPy archive of named arrays."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from lineament.base.files import read_within, write_whole
from lineament.base.formats import ENROLMENT
from lineament.errors import LineamentError

MAX_FILE_BYTES = 64 * 2**20
# The schema: each array's kind of element, as NumPy's letter, and its number of dimensions.
FACTS = {"name": ("U", 0), "time": ("U", 0), "simulated": ("b", 0), "description_version": ("i", 0)}
RELIEF = {"height_mm": ("f", 2), "colours": ("u", 3), "known": ("b", 2)}
DESCRIPTION = {"colour": ("f", 1), "geodesics_mm": ("f", 1), "surface_mm": ("f", 1), "unit_mm": ("f", 0)}
ARRAYS = FACTS | RELIEF | DESCRIPTION


def write_enrolment(path: Path, values: dict[str, Any]) -> None:
    content = BytesIO()
    np.savez_compressed(content, format_version=ENROLMENT.version, **{name: values[name] for name in ARRAYS})
    write_whole(path, content.getvalue())


def read_enrolment(path: Path, part: dict[str, tuple[str, int]]) -> dict[str, Any]:
    """`part` is FACTS, RELIEF or DESCRIPTION."""
    content = read_within(path, MAX_FILE_BYTES, "an enrolment")
    damaged = LineamentError(f"{path}: this enrolment is damaged. Delete it, and enrol the person again.")
    try:
        with np.load(BytesIO(content), allow_pickle=False) as archive:
            version = int(archive["format_version"])
            arrays = {name: archive[name] for name in (part if version == ENROLMENT.version else archive)}
    except Exception as error:  # zipfile raises errors of a dozen kinds
        raise damaged from error
    ENROLMENT.upgrade(fields := {**arrays, "format": version}, path)
    if any(name not in fields or (fields[name].dtype.kind, fields[name].ndim) != part[name] for name in part):
        raise damaged
    return {name: fields[name] for name in part}
