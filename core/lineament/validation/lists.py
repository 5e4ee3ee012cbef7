"""The lists that people write for a data set: of its images, its subjects and its faces' boxes."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from lineament.base.spreadsheets import folded, read_lines, read_rows
from lineament.errors import LineamentError
from lineament.reconstruction.result import MOST_PHOTOGRAPHS
from lineament.validation.folders import Finder
from lineament.validation.samples import Box, Sample, Subject

BOX_COLUMNS = ("x", "y", "width", "height")
PIXELS = re.compile(r"[-+]?(\d{1,6}|(?=\.\d))(\.\d*|,\d\d?|,\d{4,})?(e[-+]?0*\d)?")  # 1,234 could mean two things


def person_key(name: str) -> str:
    """The same for every spelling of one person's name. A spreadsheet saves 001 as 1."""
    return folded(name).lstrip("0")


def read_list(path: Path, subjects: dict[str, Subject], find: Finder) -> tuple[list[Sample], list[Sample]]:
    """The references and the probes. Adds to `subjects` what the list says of them."""
    samples: dict[str, list[Sample]] = {"reference": [], "further": [], "probe": []}
    spellings: dict[str, str] = {}
    for place, row in read_rows(path, ("path", "subject", "role"), BOX_COLUMNS):
        image, role = find(path.parent, row["path"]), folded(row["role"])
        if role not in samples:
            raise LineamentError(f"{place}: the role is '{row['role']}'; it must be reference, further or probe.")
        if not (image and image.is_file()):
            raise LineamentError(f"{place}: there is no file {path.parent / row['path']}.")
        box_px = _box([row.get(name, "") for name in BOX_COLUMNS], place)
        condition, camera = (
            spellings.setdefault(folded(row.get(n, "")), row.get(n, "")) for n in ("condition", "camera")
        )
        samples[role].append(Sample(image, row["subject"], condition, camera, box_px))
        _add_subject(subjects, row, place)
    listed = Counter((sample.path.resolve(), sample.box_px) for role in samples.values() for sample in role)
    if twice := [image for (image, _), count in listed.items() if count > 1]:
        raise LineamentError(f"{path}: lists {twice[0]} more than once.")
    return _with_further(samples["reference"], samples["further"], path), samples["probe"]


def _with_further(references: list[Sample], further: list[Sample], path: Path) -> list[Sample]:
    by_person: dict[str, list[Sample]] = {person_key(reference.subject): [] for reference in references}
    for sample in further:
        if (theirs := by_person.get(person_key(sample.subject))) is None:
            raise LineamentError(f"{path}: subject {sample.subject} has a further photograph, but no reference.")
        theirs.append(sample)
        if len(theirs) >= MOST_PHOTOGRAPHS:
            raise LineamentError(
                f"{path}: subject {sample.subject} has over {MOST_PHOTOGRAPHS} photographs, the limit."
            )
    return [replace(each, further=tuple(by_person[person_key(each.subject)])) for each in references]


def read_subjects(path: Path) -> dict[str, Subject]:
    """By `person_key`."""
    subjects: dict[str, Subject] = {}
    for place, row in read_rows(path, ("subject",)):
        _add_subject(subjects, row, place)
    return subjects


def read_boxes(path: Path) -> dict[str, Box | None]:
    """Rows of a name and four numbers, by the folded name without its suffix."""
    rows = [re.sub("[,;]", " ", folded(line)).split() for line in read_lines(path)]
    return {
        PureWindowsPath(row[0]).stem: _box(row[1:], f"{path}, line {number}")
        for number, row in enumerate(rows, 1)
        if row and row[1:3] != ["x", "y"]
    }


def _add_subject(subjects: dict[str, Subject], row: dict[str, str], place: str) -> None:
    key, split = person_key(row["subject"]), folded(row.get("split", ""))
    known = subjects.get(key, Subject())
    if known.split and split and split != known.split:
        raise LineamentError(f"{place}: subject {row['subject']} is in two splits. Splits must be by person.")
    group = folded(" ".join(row.get(name, "") for name in ("ethnicity", "gender")).replace("_", " "))
    subjects[key] = Subject(split or known.split, group or known.group)


def _box(cells: list[str], place: str) -> Box | None:
    if not any(cells):
        return None
    numbers = [float(cell.replace(",", ".")) for cell in map(folded, cells) if PIXELS.fullmatch(cell)]
    if not len(numbers) == len(cells) == 4 or min(numbers[2:]) <= 0:
        wanted = "four numbers such as 1410.5: x, y, and a width and height above zero"
        raise LineamentError(f"{place}: a face's box is {wanted}. Here it is {', '.join(map(repr, cells[:5]))}.")
    left, top, width, height = numbers
    return left, top, width, height
