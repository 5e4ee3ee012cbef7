"""A data set of known people, from a folder in a published layout or from a CSV list."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from lineament.base.spreadsheets import folded
from lineament.errors import LineamentError
from lineament.validation.folders import Finder
from lineament.validation.layouts import read_layout
from lineament.validation.lists import person_key, read_list, read_subjects
from lineament.validation.samples import Sample, Subject

LIST_NAME, SUBJECTS_NAME = "images.csv", "subjects.csv"


@dataclass(frozen=True)
class Dataset:
    """Known people's references and probes."""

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
    find, folder = Finder(), path.parent if path.is_file() else path
    listing = path if path.is_file() else find(folder, LIST_NAME)
    subjects = read_subjects(file) if (file := find(folder, SUBJECTS_NAME)) else {}
    references, probes = read_list(listing, subjects, find) if listing else read_layout(folder, find)
    dataset = _by_person(path, references, probes, subjects)
    if not dataset.references or not dataset.probes:
        raise LineamentError(
            f"{path}: found {len(dataset.references)} references and {len(dataset.probes)} probes. A data set "
            "is laid out as SCface, Quis-Campi or Pointing'04, or is a CSV list of path, subject and role."
        )
    if split is not None:
        if (split := folded(split)) not in dataset.splits:
            raise LineamentError(f"{path}: has no split '{split}'; it has {', '.join(dataset.splits) or 'none'}.")
        dataset = replace(dataset.only({name for name, s in dataset.subjects.items() if s.split == split}), split=split)
    if len(dataset.people) < 2 or not {s.subject for s in dataset.references} & {s.subject for s in dataset.probes}:
        raise LineamentError(f"{path}: needs two people or more, and someone with both a reference and a probe.")
    return dataset


def _by_person(path: Path, references: list[Sample], probes: list[Sample], subjects: dict[str, Subject]) -> Dataset:
    """Each person goes by the first spelling of their name."""
    names: dict[str, str] = {}
    renamed = [replace(s, subject=names.setdefault(person_key(s.subject), s.subject)) for s in references + probes]
    known = {name: subjects.get(key, Subject()) for key, name in names.items()}
    return Dataset(path, tuple(renamed[: len(references)]), tuple(renamed[len(references) :]), known)
