"""Reads MakeHuman's base mesh and morph targets out of the `anny` archive."""

import gzip
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from lineament.base.arrays import Floats, Ints

MM_PER_UNIT = 100.0
BASE_MESH = "anny/data/mpfb2/3dobjs/base.obj"
SHAPE_TARGETS = re.compile(
    r"mpfb2/targets/(cheek|chin|ears|eyebrows|eyes|forehead|head|mouth|neck|nose|asym)/(?!asymm)"
    r"|macrodetails/(african|asian|caucasian)-\w+-(young|old)"
    r"|macrodetails/universal-\w+-(young|old)-averagemuscle-(min|max)weight"
)
EXPRESSION_TARGETS = re.compile(r"faceunits/(?!eyeLook|tongue)")


@dataclass(frozen=True, eq=False)
class Body:
    """MakeHuman's whole figure, from which the head is cut."""

    vertices_mm: Floats
    uv: Floats
    quads: dict[str, Ints]  # by group: quads x 4 corners x (vertex, uv)
    shape_targets_mm: dict[str, Floats]
    expression_targets_mm: dict[str, Floats]


def read_body(archive_file: Path) -> Body:
    with zipfile.ZipFile(archive_file) as archive:
        rows, quads, group = defaultdict(list), defaultdict(list), ""
        for kind, *words in filter(None, map(str.split, archive.read(BASE_MESH).decode().splitlines())):
            if kind == "g":
                group = words[0]
            elif kind == "f":
                quads[group].append([word.split("/")[:2] for word in words])
            else:
                rows[kind].append(words)
        count = len(rows["v"])
        return Body(
            np.array(rows["v"], float) * MM_PER_UNIT,
            np.array(rows["vt"], float),
            {name: np.array(corners, int) - 1 for name, corners in quads.items()},
            _read_targets(archive, SHAPE_TARGETS, count),
            _read_targets(archive, EXPRESSION_TARGETS, count),
        )


def _read_targets(archive: zipfile.ZipFile, pattern: re.Pattern[str], vertex_count: int) -> dict[str, Floats]:
    targets = {}
    for member in sorted(filter(pattern.search, archive.namelist())):
        content = gzip.decompress(archive.read(member)) if member.endswith(".gz") else archive.read(member)
        moves = np.array(re.sub(rb"#.*", b"", content).split(), float).reshape(-1, 4)
        target = np.zeros((vertex_count, 3), np.float32)
        target[moves[:, 0].astype(int)] = moves[:, 1:] * MM_PER_UNIT
        targets[PurePosixPath(member).name.split(".")[0]] = target
    return targets
