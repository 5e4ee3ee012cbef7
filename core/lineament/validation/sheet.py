"""Every pair's scores in one validation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import BinaryIO

import numpy as np

from lineament.base.arrays import Bools, Floats, Ints
from lineament.base.spreadsheets import csv_text
from lineament.recognition.fusion import Fusion
from lineament.recognition.measures import Pairs
from lineament.recognition.result import SCORE_NAMES
from lineament.validation.datasets import Dataset


@dataclass(frozen=True, eq=False)
class Sheet:
    """NaN stands where there is no value."""

    dataset: Dataset
    scores: Floats  # references x probes x SCORE_NAMES
    log10_lrs: Floats | None  # references x probes
    eye_distances_px: Floats  # of the probes
    experiments: tuple[str, ...] = ()  # for each probe, where a protocol trains and tests many times

    @property
    def people(self) -> tuple[Ints, Ints]:
        return people_of(self.dataset)

    @cached_property
    def mated(self) -> Bools:
        return np.asarray(np.equal.outer(*self.people))

    @property
    def has_both_kinds(self) -> bool:
        return bool(self.mated.any() and not self.mated.all())

    def part(self, references: Bools | None, probes: Bools) -> "Sheet":
        rows = np.arange(len(self.scores)) if references is None else np.flatnonzero(references)
        columns, dataset = np.flatnonzero(probes), self.dataset
        return Sheet(
            replace(
                dataset,
                references=tuple(dataset.references[row] for row in rows),
                probes=tuple(dataset.probes[column] for column in columns),
            ),
            self.scores[np.ix_(rows, columns)],
            None if self.log10_lrs is None else self.log10_lrs[np.ix_(rows, columns)],
            self.eye_distances_px[columns],
            tuple(self.experiments[column] for column in columns) if self.experiments else (),
        )


def fused_sheet(dataset: Dataset, pairs: Pairs, fusion: Fusion, log10_lrs: Floats | None) -> Sheet:
    scores = np.empty((*pairs.copies.shape, len(SCORE_NAMES)), np.float32)
    for row, systems in zip(scores, pairs.scores, strict=True):
        row[:] = np.c_[systems, fusion.fuse(systems)]
    return Sheet(dataset, scores, log10_lrs, pairs.probes.eye_distance_px)


def people_of(dataset: Dataset) -> tuple[Ints, Ints]:
    """The number of each reference's person, and of each probe's."""
    numbers = {name: number for number, name in enumerate(dataset.people)}
    return np.array([numbers[s.subject] for s in dataset.references]), np.array(
        [numbers[s.subject] for s in dataset.probes]
    )


def write_scores(sheet: Sheet, file: BinaryIO) -> None:
    names = {image: _cell(name) for image, name in sheet.dataset.file_names.items()}
    probes = [names[probe.path] for probe in sheet.dataset.probes]
    endings = [f",{_cell(name)}\n" for name in sheet.experiments] or ["\n"] * len(probes)
    numbers = ",%d" + ",%.6f" * len(SCORE_NAMES) + ",%.4f"
    heading = ["reference", "probe", "mated", *SCORE_NAMES, "log10_lr", *(["experiment"] if sheet.experiments else [])]
    file.write((",".join(heading) + "\n").encode())
    for row, (reference, mated) in enumerate(zip(sheet.dataset.references, sheet.mated, strict=True)):
        lrs = np.full(len(probes), np.nan) if sheet.log10_lrs is None else sheet.log10_lrs[row]
        values = np.c_[mated, sheet.scores[row], lrs].ravel().tolist()
        cells = ((numbers + "\n") * len(probes) % tuple(values)).replace("nan", "").splitlines()
        start = names[reference.path] + ","
        file.write("".join([start + a + b + c for a, b, c in zip(probes, cells, endings, strict=True)]).encode())


def _cell(text: str) -> str:
    return csv_text([[text]]).removesuffix("\r\n")
