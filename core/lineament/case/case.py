"""A case: its exhibits, what was computed from them, what the examiner found, and the log of it all."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import fields

from lineament import __version__
from lineament.case import contents
from lineament.case.audit import Entry, now
from lineament.case.codec import Blob, Blobs, inflated, keep
from lineament.case.contents import ChosenCalibration, ChosenFace, Comparison, Details, StoredHead
from lineament.case.custody import Custody
from lineament.case.storage import Damaged
from lineament.case.worksheet import COMPONENTS, Findings
from lineament.face.face import Face, Portrait
from lineament.recognition.recognisers import BUILTIN_SYSTEMS
from lineament.recognition.result import ComparisonResult
from lineament.reconstruction.result import METHODS, TITLES, Reconstruction
from lineament.validation.summary import ValidationSummary

SUFFIX = ".lineament"


class Case(Custody):
    """Safe to call from any thread. Each change is on the disk, with its log entry, when its method returns.

    Exhibits and comparisons are named by their labels. Nothing is ever replaced: the latest record counts.
    """

    def set_details(self, details: Details) -> None:
        before = self.details
        if changed := [f.name for f in fields(Details) if getattr(details, f.name) != getattr(before, f.name)]:
            self._append(contents.DETAILS_SET, "", "Changed: " + ", ".join(changed).replace("_", " "), details)

    # Faces

    def choose_face(self, label: str, face: Face, number: int = 1, faces_found: int = 1) -> None:
        summary = f"Face {number} of {faces_found}, counting from the left"
        if face.moved_landmarks:
            summary += "; landmarks placed by hand: " + ", ".join(map(str, face.moved_landmarks))
        self._append(contents.FACE_CHOSEN, self.exhibit(label).label, summary, ChosenFace(face, number, faces_found))

    def chosen_face(self, label: str) -> ChosenFace | None:
        entry = self.latest(contents.FACE_CHOSEN, label)
        return self.face_at(entry.number) if entry else None

    def face_at(self, entry: int) -> ChosenFace:
        return self._record(ChosenFace, entry)

    def portrait_at(self, entry: int) -> Portrait:
        return Portrait(self.photograph(self.entry(entry).subject), self.face_at(entry).face)

    def face_entries(self, label: str) -> tuple[int, ...]:
        """The log entries of the faces now chosen in a probe or a reference; empty if a photograph lacks one."""
        exhibits = self.photographs_of(label) or [self.exhibit(label)]
        entries = [self.latest(contents.FACE_CHOSEN, exhibit.label) for exhibit in exhibits]
        return tuple(entry.number for entry in entries if entry) if all(entries) else ()

    # Reconstructions

    def add_reconstruction(self, head: Reconstruction, face_entries: Sequence[int], models: dict[str, str]) -> int:
        labels = [self.entry(entry).subject for entry in face_entries]
        summary = f"{TITLES[head.method]}, from {', '.join(labels)}" + (f". {head.poor_fit}" if head.poor_fit else "")
        stored = StoredHead(contents.compacted(head), tuple(face_entries), models)
        return self._append(contents.HEAD_RECONSTRUCTED, labels[0], summary, stored).number

    def head_entries(self, face_entries: Sequence[int], models: Mapping[str, str] | None = None) -> dict[str, int]:
        """By method, the latest heads fitted to these faces; with `models`, only by them and this version."""
        found = {}
        for entry in self._logged(
            contents.HEAD_RECONSTRUCTED, self.entry(face_entries[0]).subject if face_entries else ""
        ):
            stored = self._record(contents.HeadLabel, entry.number)
            same_system = models is None or (models, __version__) == (stored.models, entry.software)
            if same_system and stored.face_entries == tuple(face_entries):
                found[stored.reconstruction.method] = entry.number
        return {method: found[method] for method in METHODS if method in found}

    def reconstruction_at(self, entry: int) -> Reconstruction:
        return contents.expanded(self._read(StoredHead, entry).reconstruction)

    def reconstructions(self, reference: str) -> dict[str, Reconstruction]:
        """Those made from the reference's faces as they are now."""
        entries = self.head_entries(self.face_entries(reference))
        return {method: self.reconstruction_at(entry) for method, entry in entries.items()}

    # Comparisons

    def choose_calibration(self, name: str, content: bytes | None, system: str | None = None) -> None:
        """For later comparisons. `content` is the calibration's JSON, or None for that of a built-in `system`."""
        blobs: Blobs = {}
        chosen = ChosenCalibration(keep(zlib.compress(content), "json.zlib", blobs) if content else None, system)
        self._append(contents.CALIBRATION_CHOSEN, "", name, chosen, blobs)

    @property
    def calibration(self) -> Blob | None:
        entry = self.latest(contents.CALIBRATION_CHOSEN)
        return self._record(ChosenCalibration, entry.number).calibration if entry else None

    @property
    def system(self) -> str | None:
        """The built-in system that the case keeps: the one chosen, else the one last used. None before either."""
        entry = self.latest(contents.CALIBRATION_CHOSEN)
        if entry and (chosen := self._record(ChosenCalibration, entry.number).system):
            return chosen
        used = (made.result.recogniser for made in reversed(self.comparisons()) if made.calibration is None)
        return next((name for name in used if name in BUILTIN_SYSTEMS), None)

    def json_in(self, blob: Blob) -> bytes:
        try:
            return inflated(self._storage.blob(blob.sha256))
        except ValueError as error:
            raise Damaged(f"{self.path}: a calibration or validation cannot be read: {error}.") from error

    def add_comparison(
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
        curves = keep(zlib.compress(validation.to_json()), "json.zlib", blobs) if validation else None
        reference, probe = self.entry(reference_faces[0]).subject, self.entry(probe_faces[0]).subject
        with self._storage.lock:
            label = f"C{len(self._logged(contents.COMPARISON_MADE)) + 1}"
            comparison = Comparison(
                label, reference, probe, now(), result, reference_faces, probe_faces, heads, curves, calibration, models
            )
            # The summary gives no score, so that reading the log does not uncover one.
            self._append(contents.COMPARISON_MADE, label, f"{reference} with {probe}", comparison, blobs)
        return comparison

    def comparisons(self) -> list[Comparison]:
        return [self._record(Comparison, entry.number) for entry in self._logged(contents.COMPARISON_MADE)]

    def current_comparison(self, reference: str, probe: str) -> Comparison | None:
        """The latest one made from the faces and the calibration that are chosen now."""
        faces = self.face_entries(reference), self.face_entries(probe)
        made = reversed(self.comparisons_as_calibrated_now())
        return next((c for c in made if (c.reference_face_entries, c.probe_face_entries) == faces), None)

    def comparisons_as_calibrated_now(self) -> list[Comparison]:
        """Superseded ones are among them, so that they are shown as such until they are made again."""
        calibration, system = self.calibration, self.system
        return [
            made
            for made in self.comparisons()
            if made.calibration == calibration
            and (calibration or made.result.superseded or system in (None, made.result.recogniser))
        ]

    def validation_of(self, comparison: Comparison) -> ValidationSummary | None:
        if comparison.validation is None:
            return None
        return ValidationSummary.from_json(self.json_in(comparison.validation), f"{self.path}: {comparison.label}")

    def scores_seen(self, comparison: str) -> Entry | None:
        return self.latest(contents.SCORES_SEEN, comparison)

    def mark_scores_seen(self, comparison: str, how: str = "Shown in the window") -> None:
        with self._storage.lock:
            if not self.scores_seen(comparison):
                self.log(contents.SCORES_SEEN, how, comparison)

    # The examiner's findings

    def findings(self, reference: str, probe: str, role: str = "examiner") -> Findings | None:
        entries = reversed(self._logged(contents.FINDINGS_RECORDED, f"{reference}/{probe}"))
        return next((f for f in (self._record(Findings, entry.number) for entry in entries) if f.role == role), None)

    def all_findings(self) -> list[Findings]:
        """The latest worksheet of the examiner, and of the verifier, for each pair."""
        return list({(f.reference, f.probe, f.role): f for _, f in self.findings_history()}.values())

    def findings_history(self) -> list[tuple[Entry, Findings]]:
        return [(entry, self._record(Findings, entry.number)) for entry in self._logged(contents.FINDINGS_RECORDED)]

    def record_findings(self, findings: Findings) -> None:
        pair = f"{self.exhibit(findings.reference).label}/{self.exhibit(findings.probe).label}"
        if findings != self.findings(findings.reference, findings.probe, findings.role):
            examined = sum(observation.outcome is not None for observation in findings.observations.values())
            state = "conclusion recorded" if findings.conclusion else "no conclusion yet"
            summary = f"The {findings.role}'s worksheet: {examined} of {len(COMPONENTS)} components examined; {state}"
            self._append(contents.FINDINGS_RECORDED, pair, summary, findings)
