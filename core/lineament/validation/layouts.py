"""The folder layouts of SCface, Quis-Campi and Pointing'04."""

import filecmp
import re
from collections.abc import Iterator
from pathlib import Path

from lineament.base.spreadsheets import folded
from lineament.validation.folders import Finder, images_in
from lineament.validation.lists import read_boxes
from lineament.validation.samples import Sample

SCFACE_DISTANCES = {"1": "far", "2": "mid", "3": "near"}

Samples = tuple[list[Sample], list[Sample]]  # the references and the probes


def read_layout(folder: Path, find: Finder) -> Samples:
    found = (reader(folder, find) for reader in (_read_scface, _read_quis_campi, _read_pointing))
    return next((samples for samples in found if any(samples)), ([], []))


def _named(folders: list[Path], pattern: str) -> Iterator[tuple[Path, re.Match[str]]]:
    """A second copy of an image, as in a backup folder, is passed over."""
    namesakes: dict[str, list[Path]] = {}
    for path in (path for folder in folders for path in images_in(folder)):
        earlier = namesakes.setdefault(folded(path.stem), [])
        found = re.fullmatch(pattern, path.stem, re.IGNORECASE)
        if found and not any(filecmp.cmp(path, other, shallow=False) for other in earlier):
            earlier.append(path)
            yield path, found


def _folders(folder: Path, find: Finder, *names: str) -> list[Path]:
    return [found for name in names if (found := find(folder, name))]


def _read_scface(folder: Path, find: Finder) -> Samples:
    """Cameras 6 to 8 are infrared, and the paper leaves them out, so they form conditions of their own."""
    mugshots = _folders(folder, find, "mugshot_frontal_original_all", "mugshot_frontal_cropped_all")[:1]
    by_distance = (f"surveillance_cameras_distance_{distance}" for distance in SCFACE_DISTANCES)
    cameras = _folders(folder, find, "surveillance_cameras_all") or _folders(folder, find, *by_distance)
    references = [Sample(path, name[1]) for path, name in _named(mugshots, r"(.+)_frontal")]
    probes = []
    for path, name in _named(cameras, r"(.+)_cam(\d+)(?:_([123]))?"):
        words = ["infrared" if 6 <= int(name[2]) <= 8 else "", SCFACE_DISTANCES.get(name[3], "portrait")]
        probes.append(Sample(path, name[1], " ".join(words).strip(), name[2]))
    return references, probes


def _read_quis_campi(folder: Path, find: Finder) -> Samples:
    def read(kind: str, pattern: str) -> list[Sample]:
        boxes = read_boxes(file) if (file := find(folder, f"annotations_{kind}Images.txt")) else {}
        images = _named(_folders(folder, find, f"icbrw_{kind}Images"), pattern)
        return [Sample(path, name[1], box_px=boxes.get(folded(path.stem))) for path, name in images]

    return read("Gallery", r"(.+)_f"), read("Probe", r"(.+)_\d+")


def _read_pointing(folder: Path, find: Finder) -> Samples:
    references, probes = [], []
    for path, name in _named([folder], r"person(?:ne)?(\d\d)([12])\d\d([+-]\d+)([+-]\d+)"):
        tilt, pan = int(name[3]), int(name[4])
        if name[2] == "2":
            probes.append(Sample(path, name[1], f"pan {abs(pan)}°"))
        elif tilt == pan == 0:
            references.append(Sample(path, name[1]))
    return references, probes
