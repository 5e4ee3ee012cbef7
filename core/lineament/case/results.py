"""The automatic comparisons that a case holds, and its choice of calibration."""

import zlib

from lineament.base.clock import now
from lineament.case.actions import CALIBRATION_CHOSEN, COMPARISON_MADE
from lineament.case.codec import Blob, Blobs, inflated, keep
from lineament.case.contents import ChosenCalibration, Comparison
from lineament.case.journal import Journal
from lineament.case.storage import Damaged, Storage
from lineament.recognition.calibration import Calibration
from lineament.recognition.result import ComparisonResult
from lineament.recognition.summary import ValidationSummary


class Results:
    """A new comparison never replaces an earlier one."""

    def __init__(self, log: Journal, storage: Storage) -> None:
        self._log, self._storage = log, storage

    def all(self) -> list[Comparison]:
        return [self._log.record(Comparison, entry.number) for entry in self._log.all(COMPARISON_MADE)]

    def add(
        self,
        result: ComparisonResult,
        reference_faces: tuple[int, ...],
        probe_faces: tuple[int, ...],
        heads: dict[str, int],
        *,
        validation: ValidationSummary | None,
        calibration: Blob | None,
        models: dict[str, str],
    ) -> Comparison:
        blobs: Blobs = {}
        curves = _keep_json(validation.to_json(), blobs) if validation else None
        reference, probe = self._log.entry(reference_faces[0]).subject, self._log.entry(probe_faces[0]).subject
        with self._storage.lock:
            comparison = Comparison(
                label=f"C{len(self._log.all(COMPARISON_MADE)) + 1}",
                reference=reference,
                probe=probe,
                made=now(),
                result=result,
                reference_face_entries=reference_faces,
                probe_face_entries=probe_faces,
                head_entries=heads,
                validation=curves,
                calibration=calibration,
                models=models,
            )
            # The summary gives no score, so that reading the log does not uncover one.
            summary = f"{reference} with {probe}"
            self._log.add(COMPARISON_MADE, summary, comparison.label, record=comparison, blobs=blobs)
        return comparison

    def validation_of(self, comparison: Comparison) -> ValidationSummary | None:
        if comparison.validation is None:
            return None
        source = f"{self._log.path}: {comparison.label}"
        return ValidationSummary.from_json(self._json_in(comparison.validation), source)

    @property
    def choice(self) -> ChosenCalibration:
        """The latest choice of calibration; before any, that of no particular built-in one."""
        entry = self._log.latest(CALIBRATION_CHOSEN)
        return self._log.record(ChosenCalibration, entry.number) if entry else ChosenCalibration(None, None)

    def choose_own(self, calibration: Calibration) -> None:
        """Keeps a copy of a laboratory's calibration, for later comparisons."""
        blobs: Blobs = {}
        chosen = ChosenCalibration(_keep_json(calibration.to_json(), blobs), None)
        if chosen != self.choice:
            self._log.add(CALIBRATION_CHOSEN, calibration.name, record=chosen, blobs=blobs)

    def choose_builtin(self, recogniser: str) -> None:
        if (chosen := ChosenCalibration(None, recogniser)) != self.choice:
            self._log.add(CALIBRATION_CHOSEN, f"Built-in, for the {recogniser} recogniser", record=chosen)

    def calibration_at(self, blob: Blob) -> Calibration:
        return Calibration.from_json(self._json_in(blob), str(self._log.path))

    def _json_in(self, blob: Blob) -> bytes:
        try:
            return inflated(self._storage.blob(blob.sha256))
        except ValueError as error:
            raise Damaged(f"{self._log.path}: a calibration or validation cannot be read: {error}.") from error


def _keep_json(content: bytes, blobs: Blobs) -> Blob:
    return keep(zlib.compress(content), "json.zlib", blobs)
