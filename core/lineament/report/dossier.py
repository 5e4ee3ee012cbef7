"""Gathers what several sections of one report share."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from lineament.base.clock import now
from lineament.base.laboratory import Laboratory
from lineament.base.text import without_folders
from lineament.case.actions import HEAD_EXPORTED
from lineament.case.audit import Entry
from lineament.case.case import Case
from lineament.case.codec import Blob
from lineament.case.contents import Comparison
from lineament.case.worksheet import Findings
from lineament.casework.history import History, history_of
from lineament.casework.standing import rests_on_withdrawn
from lineament.recognition.summary import ConditionSummary, ValidationSummary
from lineament.report.layout import Place

CROP_PX = 480
CROP_FACES = 1.7  # the crop's side, in heights of the face


@dataclass(frozen=True, eq=False)
class Benchmark:
    """The part of a validation whose probes are nearest in size to those of some comparisons."""

    validation: ValidationSummary
    condition: ConditionSummary
    comparisons: list[Comparison]


class Dossier:
    """Only `opinions` and `standing` may head a report: the rest is there for the record."""

    def __init__(self, case: Case, laboratory: Laboratory) -> None:
        self.case, self.laboratory, self.date, self.head = case, laboratory, now(), case.log.head
        self.signature_places: dict[str, Place] = {}  # filled in as the pages are set
        self.details, self.comparisons, self.findings = case.details, case.comparisons(), case.worksheets.all()
        self.log = list(map(_without_folders, case.log.entries))
        concluded = (found for found in self.findings if found.role == "examiner" and found.conclusion)
        self.opinions = [found for found in concluded if not self.is_withdrawn(found)]
        self.set_aside = [made for made in self.comparisons if rests_on_withdrawn(case, made)]
        self.live = [made for made in self.comparisons if made not in self.set_aside]
        self.standing = [made for made in self.live if not made.result.superseded]
        self.superseded = [made for made in self.live if made.result.superseded]
        self.benchmarks = _benchmarks(case, self.standing)
        labels = (exhibit.label for exhibit in case.exhibits.all(with_withdrawn=True))
        self.captures = {label: capture for label in labels if (capture := case.exhibits.capture_of(label))}
        self.face_crop = lru_cache(4)(self._face_crop)

    def is_withdrawn(self, found: Findings) -> bool:
        return any(map(self.case.exhibits.withdrawal, (found.reference, found.probe)))

    def history(self, found: Findings) -> History:
        history = history_of(self.case, (found.reference, found.probe), found.role)
        assert history
        return history

    def _face_crop(self, face_entry: int) -> Image.Image:
        portrait = self.case.faces.portrait_at(face_entry)
        left, top, right, bottom = portrait.face.box_px
        half = CROP_FACES * max(right - left, bottom - top) / 2
        x, y = (left + right) / 2, (top + bottom) / 2 - half / 8
        return square_crop(portrait.photograph.pixels, (x, y), half)


def _without_folders(entry: Entry) -> Entry:
    """Up to 0.2.0, the log gave the whole path of an exported head."""
    return replace(entry, summary=without_folders(entry.summary)) if entry.action == HEAD_EXPORTED else entry


def square_crop(pixels: np.ndarray, centre_px: tuple[float, float], half_px: float) -> Image.Image:
    """Resampled bicubically and not otherwise processed. What lies outside the picture is white."""
    side = max(round(2 * half_px), 2)
    left, top = (round(middle - side / 2) for middle in centre_px)
    inside = pixels[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    crop = Image.new("RGB", (side, side), "white")
    crop.paste(Image.fromarray(inside), (max(-left, 0), max(-top, 0)))
    return crop.resize((CROP_PX, CROP_PX), Image.Resampling.BICUBIC)


def _benchmarks(case: Case, comparisons: list[Comparison]) -> list[Benchmark]:
    one_of_each = {comparison.validation: comparison for comparison in comparisons}
    validations = {blob: case.results.validation_of(comparison) for blob, comparison in one_of_each.items()}
    found: dict[tuple[Blob | None, str], Benchmark] = {}
    for comparison in comparisons:
        if validation := validations[comparison.validation]:
            quality = case.faces.at(comparison.probe_face_entries[0]).face.quality
            condition = validation.condition_for(quality.frontal_eye_distance_px)
            benchmark = found.setdefault((comparison.validation, condition.name), Benchmark(validation, condition, []))
            benchmark.comparisons.append(comparison)
    return list(found.values())
