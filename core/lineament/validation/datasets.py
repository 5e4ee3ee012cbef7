"""Reads a data set's list of images: SCface's layout, Quis-Campi's, Pointing'04's, or a CSV list."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from lineament.errors import LineamentError

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".heic"}
SCFACE_DISTANCES = {"1": "far", "2": "mid", "3": "near"}
LIST_NAME = "images.csv"

Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Sample:
    path: Path
    subject: str
    condition: str = ""  # results are also given for each of these
    camera: str = ""
    box_px: Box | None = None  # where the subject's face is


@dataclass(frozen=True)
class Subject:
    split: str = ""
    group: str = ""  # gender and ethnicity


@dataclass(frozen=True)
class Dataset:
    path: Path
    references: tuple[Sample, ...]
    probes: tuple[Sample, ...]
    subjects: dict[str, Subject] = field(default_factory=dict)
    split: str | None = None

    @property
    def name(self) -> str:
        return self.path.resolve().name

    @property
    def splits(self) -> list[str]:
        return sorted({subject.split for subject in self.subjects.values()} - {""})

    @property
    def people(self) -> list[str]:
        return sorted({sample.subject for sample in self.references + self.probes})

    def only(self, people: set[str]) -> "Dataset":
        references, probes = (
            tuple(s for s in samples if s.subject in people) for samples in (self.references, self.probes)
        )
        return replace(self, references=references, probes=probes)

    @property
    def file_names(self) -> dict[Path, str]:
        """Bare names, or paths where two files share a name."""
        paths = {sample.path for sample in self.references + self.probes}
        counts = Counter(path.name for path in paths)
        return {path: path.name if counts[path.name] == 1 else path.as_posix() for path in paths}


def read_dataset(path: Path, split: str | None = None) -> Dataset:
    """`path` is a folder or a CSV list."""
    if not path.exists():
        raise LineamentError(f"{path}: no such data set.")
    listing = path if path.is_file() else path / LIST_NAME
    if listing.is_file():
        dataset = replace(_read_list(listing), path=path)
    else:
        found = (reader(path) for reader in (_read_scface, _read_quis_campi, _read_pointing))
        references, probes = next(((r, p) for r, p in found if r or p), ([], []))
        dataset = Dataset(path, tuple(references), tuple(probes), _read_subjects(path / "subjects.csv"))
    dataset = replace(dataset, subjects=_with_leading_zeros(dataset))
    if not dataset.references or not dataset.probes:
        raise LineamentError(
            f"{path}: found {len(dataset.references)} references and {len(dataset.probes)} probes. A data set "
            "is laid out as SCface, Quis-Campi or Pointing'04, or is a CSV list of path, subject and role."
        )
    if split is not None:
        if split not in dataset.splits:
            raise LineamentError(f"{path}: has no split '{split}'; it has {', '.join(dataset.splits) or 'none'}.")
        dataset = replace(dataset.only({name for name, s in dataset.subjects.items() if s.split == split}), split=split)
    if len(dataset.people) < 2 or not {s.subject for s in dataset.references} & {s.subject for s in dataset.probes}:
        raise LineamentError(f"{path}: needs two people or more, and someone with both a reference and a probe.")
    return dataset


def images_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.suffix.lower() in IMAGE_SUFFIXES and not p.name.startswith("."))


def _named(folders: list[Path], pattern: str) -> Iterator[tuple[Path, re.Match[str]]]:
    for folder in folders:
        for path in images_in(folder):
            if found := re.fullmatch(pattern, path.stem):
                yield path, found


def _read_scface(folder: Path) -> tuple[list[Sample], list[Sample]]:
    """Cameras 6 to 8 are infrared, and the paper leaves them out, so they form conditions of their own."""
    mugshots = sorted(folder.glob("mugshot_frontal_original_all")) or sorted(folder.glob("mugshot_frontal_cropped_all"))
    cameras = sorted(folder.glob("surveillance_cameras_all")) or sorted(folder.glob("surveillance_cameras_distance_?"))
    references = [Sample(path, name[1]) for path, name in _named(mugshots, r"(.+)_frontal")]
    probes = []
    for path, name in _named(cameras, r"(.+)_cam(\d+)(?:_([123]))?"):
        words = ["infrared" if 6 <= int(name[2]) <= 8 else "", SCFACE_DISTANCES.get(name[3], "portrait")]
        probes.append(Sample(path, name[1], " ".join(words).strip(), name[2]))
    return references, probes


def _read_quis_campi(folder: Path) -> tuple[list[Sample], list[Sample]]:
    def read(kind: str, pattern: str) -> list[Sample]:
        boxes = _read_boxes(folder / f"annotations_{kind}Images.txt")
        images = _named([folder / f"icbrw_{kind}Images"], pattern)
        return [Sample(path, name[1], box_px=boxes.get(path.stem)) for path, name in images]

    return read("Gallery", r"(.+)_f"), read("Probe", r"(.+)_\d+")


def _read_boxes(path: Path) -> dict[str, Box | None]:
    rows = [line.replace(",", " ").split() for line in _lines(path)] if path.exists() else []
    return {Path(row[0]).stem: _box(row[1:], f"{path}, line {number}") for number, row in enumerate(rows, 1) if row}


def _read_pointing(folder: Path) -> tuple[list[Sample], list[Sample]]:
    references, probes = [], []
    for path, name in _named([folder], r"person(?:ne)?(\d\d)([12])\d\d([+-]\d+)([+-]\d+)"):
        tilt, pan = int(name[3]), int(name[4])
        if name[2] == "2":
            probes.append(Sample(path, name[1], f"pan {abs(pan)}°"))
        elif tilt == pan == 0:
            references.append(Sample(path, name[1]))
    return references, probes


def _read_list(path: Path) -> Dataset:
    samples: dict[str, list[Sample]] = {"reference": [], "probe": []}
    subjects = _read_subjects(path.with_name("subjects.csv"))
    for place, row in _rows(path, ("path", "subject", "role")):
        image, role = path.parent / row["path"].replace("\\", "/"), row["role"].lower()
        if role not in samples:
            raise LineamentError(f"{place}: the role is '{row['role']}'; it must be reference or probe.")
        if not image.is_file():
            raise LineamentError(f"{place}: there is no file {image}.")
        box_px = _box([row[name] for name in ("x", "y", "width", "height") if row.get(name)], place)
        samples[role].append(Sample(image, row["subject"], row.get("condition", ""), row.get("camera", ""), box_px))
        _add_subject(subjects, row, place)
    listed = Counter((sample.path.resolve(), sample.box_px) for sample in samples["reference"] + samples["probe"])
    if twice := [image for (image, _), count in listed.items() if count > 1]:
        raise LineamentError(f"{path}: lists {twice[0]} more than once.")
    return Dataset(path, tuple(samples["reference"]), tuple(samples["probe"]), subjects)


def _read_subjects(path: Path) -> dict[str, Subject]:
    subjects: dict[str, Subject] = {}
    for place, row in _rows(path, ("subject",)) if path.exists() else ():
        _add_subject(subjects, row, place)
    return subjects


def _with_leading_zeros(dataset: Dataset) -> dict[str, Subject]:
    """A spreadsheet saves subject 001 as 1."""
    known = {name: subject for name, subject in dataset.subjects.items() if subject != Subject()}
    stripped = {name.lstrip("0"): subject for name, subject in known.items()}
    return {name: known.get(name) or stripped.get(name.lstrip("0"), Subject()) for name in dataset.people}


def _add_subject(subjects: dict[str, Subject], row: dict[str, str], place: str) -> None:
    known, split = subjects.get(row["subject"], Subject()), row.get("split", "")
    if known.split and split and split != known.split:
        raise LineamentError(f"{place}: subject {row['subject']} is in two splits. Splits must be by person.")
    group = " ".join(row.get(name, "") for name in ("ethnicity", "gender")).strip().replace("_", " ").lower()
    subjects[row["subject"]] = Subject(split or known.split, group or known.group)


def _rows(path: Path, required: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
    lines = _lines(path)
    reader = csv.DictReader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count), restval="")
    for raw in reader:
        row = {name.strip().lower(): value.strip() for name, value in raw.items() if name}
        place = f"{path}, line {reader.line_num}"
        if any(row.values()):
            if missing := [name for name in required if not row.get(name)]:
                raise LineamentError(f"{place}: has no {' or '.join(missing)}.")
            yield place, row


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig").splitlines(keepends=True)
    except UnicodeDecodeError as error:
        raise LineamentError(f"{path}: is not UTF-8 text. Save it as 'CSV UTF-8'.") from error


def _box(cells: list[str], place: str) -> Box | None:
    if not cells:
        return None
    try:
        left, top, width, height = map(float, cells)
    except ValueError as error:
        raise LineamentError(f"{place}: a face's box is four numbers: x, y, width and height.") from error
    return left, top, width, height
