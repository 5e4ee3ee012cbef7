"""Computes a case again from its exhibits and chosen faces, to show whether its figures reproduce."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from lineament.base.version import __version__
from lineament.case.actions import COMPARISON_MADE
from lineament.case.case import Case
from lineament.case.contents import Comparison
from lineament.casework.comparing import fresh_heads
from lineament.casework.computing import calibration_in, probe_at, reference_at
from lineament.progress import SILENT, Progress
from lineament.recognition.result import ComparisonResult

LOG10_LR_TOLERANCE = 0.01
SCORE_TOLERANCE = 0.005  # decides where there is no LR


@dataclass(frozen=True)
class Repeat:
    """A stored comparison, beside what computing it again gave."""

    original: Comparison
    result: ComparisonResult
    changed_parts: tuple[str, ...]  # the software, models and calibration that differ since the original was made

    @property
    def score_difference(self) -> float:
        return max(abs(score - self.result.scores[name]) for name, score in self.original.result.scores.items())

    @property
    def reproduces(self) -> bool:
        before, after = self.original.result.log10_lr, self.result.log10_lr
        if before is None or after is None:
            return before == after and self.score_difference <= SCORE_TOLERANCE
        return abs(before - after) <= LOG10_LR_TOLERANCE

    @property
    def description(self) -> str:
        before, after = (
            "none" if r.log10_lr is None else f"{r.log10_lr:.3f}" for r in (self.original.result, self.result)
        )
        changed = f" Changed since: {', '.join(self.changed_parts)}." if self.changed_parts else ""
        return f"log10 LR was {before} and is {after}; scores differ by {self.score_difference:.4f} at most.{changed}"


def recompute_case(case: Case, progress: Progress = SILENT) -> Iterator[Repeat]:
    """Uses none of the stored reconstructions or scores, and changes nothing in the case.

    Superseded comparisons are left out: only the version that made them can make them again.
    """
    standing = [comparison for comparison in case.comparisons() if not comparison.result.superseded]
    comparisons = sorted(standing, key=lambda comparison: comparison.reference_face_entries)
    groups = [(faces, list(group)) for faces, group in groupby(comparisons, lambda c: c.reference_face_entries)]
    for done, (faces, group) in enumerate(groups):
        step = progress.part(done / len(groups), (done + 1) / len(groups))
        reference = reference_at(case, faces, fresh_heads)
        for place, comparison in enumerate(group):
            frames, recogniser = len(comparison.probe_face_entries), comparison.result.recogniser
            calibration = calibration_in(case, comparison.calibration, frames, recogniser)
            part = step.part(place / len(group), (place + 1) / len(group))
            result = reference.compare(probe_at(case, comparison.probe_face_entries), calibration, part)
            yield Repeat(comparison, result, _changed_parts(case, comparison, result))


def _changed_parts(case: Case, comparison: Comparison, result: ComparisonResult) -> tuple[str, ...]:
    entry = case.log.latest(COMPARISON_MADE, comparison.label)
    before = {"Lineament's version": entry and entry.software, **comparison.models, **comparison.result.hashes}
    after = {"Lineament's version": __version__, **result.hashes}
    return tuple(name for name in before if before[name] != after.get(name))
