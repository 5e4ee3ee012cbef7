"""An open case as the window sees it. No Qt: properties are quick, and methods with `progress` belong on a worker."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from lineament.arrays import Rgb
from lineament.case.case import Case
from lineament.case.contents import Comparison, Details, Exhibit, Role
from lineament.case.worksheet import FOR_VIEWING, IMAGE_ADJUSTED, Findings
from lineament.errors import LineamentError
from lineament.evidence.photograph import Photograph
from lineament.face.face import Face, Portrait
from lineament.models.store import ensure_models, missing_models
from lineament.progress import Progress
from lineament.reconstruction.result import Reconstruction
from lineament.rgbd.capture import Capture
from lineament.validation.summary import ValidationSummary
from lineament.video.reading import Reading
from lineament_app.adjustments import Adjustment

NEW_PERSON, PERSON_EACH = "one", "each"  # whom new reference photographs show, unless a reference's label says
CHOICES: dict[Role, str] = {"reference": "photograph", "probe": "probe", "video": "video"}  # fields of `View`


@dataclass(frozen=True)
class View:
    """What is chosen in the window. An empty label means the first exhibit, or the pair's current comparison."""

    photograph: str = ""  # of a reference
    probe: str = ""  # or one of its frames
    video: str = ""
    comparison: str = ""
    role: Literal["examiner", "verifier"] = "examiner"
    verifier: str = ""


class Session:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.view = self._remembered("view", View, View())
        self.adjustments = self._remembered("adjustments", dict[str, Adjustment], {})  # by exhibit
        self.set_aside = self._remembered("adjustments set aside", dict[str, Adjustment], {})  # the other examiner's
        self.is_sample = self._remembered("sample", bool, False)
        self.details: Details = case.details
        self.candidates: dict[str, list[Face]] = {}  # by exhibit, while a choice among its faces is open
        self.undoable: list[tuple[str, Callable[[], object]]] = []
        self._drafts: dict[tuple[str, str, str], Findings] = {}  # as typed; they reach the case a moment later
        self._loaded: dict[tuple[str, object], Any] = {}
        case.comparisons(), case.findings_history()  # read now, on a worker, what the pages will ask for
        for exhibit in case.exhibits():
            case.chosen_face(exhibit.label)

    def close(self) -> None:
        self.case.close()
        self._loaded, self.candidates = {}, {}

    # What is chosen

    def exhibit(self, role: Role) -> Exhibit | None:
        exhibits = self.case.exhibits(role)
        label = getattr(self.view, CHOICES[role])
        return next((exhibit for exhibit in exhibits if exhibit.label == label), exhibits[0] if exhibits else None)

    @property
    def reference(self) -> str:
        return exhibit.main if (exhibit := self.exhibit("reference")) else ""

    @property
    def probe(self) -> str:
        return exhibit.main if (exhibit := self.exhibit("probe")) else ""

    def face(self, label: str) -> Face | None:
        return chosen.face if (chosen := self.case.chosen_face(label)) else None

    def is_ready(self, label: str) -> bool:
        """Whether a face is chosen in the probe, or in each of the reference's photographs."""
        return bool(label and self.case.face_entries(label))

    @property
    def can_compare(self) -> bool:
        return self.is_ready(self.reference) and self.is_ready(self.probe)

    @property
    def current_comparison(self) -> Comparison | None:
        return self.case.current_comparison(self.reference, self.probe) if self.can_compare else None

    @property
    def comparison(self) -> Comparison | None:
        """The one picked from the list, else the pair's current one."""
        picked = (made for made in self.case.comparisons() if made.label == self.view.comparison)
        return next(picked, None) or self.current_comparison

    def pairs_to_compare(self) -> list[tuple[str, str]]:
        references, probes = (
            [(exhibit.label, faces) for exhibit in exhibits if (faces := self.case.face_entries(exhibit.label))]
            for exhibits in (self.case.references(), self.case.probes())
        )
        made = self.case.comparisons_as_calibrated_now()
        done = {(c.reference_face_entries, c.probe_face_entries) for c in made if not c.result.superseded}
        return [(r, p) for r, known in references for p, questioned in probes if (known, questioned) not in done]

    def choose(self, **changes: Any) -> None:
        self.view = replace(self.view, **{"comparison": "", **changes})

    def remember_view(self) -> None:
        self.case.set_view_state("view", asdict(self.view))

    # What `load` has read for the choice

    def pixels(self, label: str) -> Rgb | None:
        return photograph.pixels if (photograph := self._loaded.get(("photograph", label))) else None

    @property
    def probe_portrait(self) -> Portrait | None:
        """Of the frame that is chosen, where the probe has several."""
        label = exhibit.label if (exhibit := self.exhibit("probe")) else ""
        photograph, face = self._loaded.get(("photograph", label)), self.face(label)
        return Portrait(photograph, face) if photograph and face else None

    @property
    def head_entries(self) -> dict[str, int]:
        return self.case.head_entries(self.case.face_entries(self.reference)) if self.is_ready(self.reference) else {}

    @property
    def heads(self) -> dict[str, Reconstruction]:
        loaded = self._loaded
        return {name: loaded["head", entry] for name, entry in self.head_entries.items() if ("head", entry) in loaded}

    @property
    def capture(self) -> Capture | None:
        """The depth capture that the reference is, if it is one."""
        return self._loaded.get(("capture", self.reference))

    def validation(self, comparison: Comparison) -> ValidationSummary | None:
        return self._loaded.get(("validation", comparison.validation))

    def load(self, progress: Progress) -> bool:
        """Reads what the choice needs and lets go of the rest. Says whether anything was read."""
        shown = filter(None, (self.exhibit("reference"), self.exhibit("probe")))
        needs: list[tuple[str, object, Callable[[Any], object], object]]
        needs = [("photograph", exhibit.label, self.case.photograph, exhibit.label) for exhibit in shown]
        needs += [("head", entry, self.case.reconstruction_at, entry) for entry in self.head_entries.values()]
        if self.reference:
            needs.append(("capture", self.reference, self.case.capture_of, self.reference))
        if comparison := self.comparison:
            needs.append(("validation", comparison.validation, self.case.validation_of, comparison))
        before = self._loaded
        self._loaded = {
            (kind, key): before[kind, key] if (kind, key) in before else read(source)
            for kind, key, read, source in progress.each(needs, "Reading the case")
        }
        return not self._loaded.keys() <= before.keys()

    # The examiner's work, and whether the scores may be seen yet

    def findings(self, role: Literal["examiner", "verifier"] | None = None) -> Findings:
        key = self.reference, self.probe, role or self.view.role
        examiner = self.view.verifier if key[2] == "verifier" else ""
        return self._drafts.get(key) or self.case.findings(*key) or Findings(*key[:2], examiner, key[2])

    def adjustment(self, label: str) -> Adjustment:
        return self.adjustments.get(label, Adjustment())

    def draft(self, findings: Findings) -> None:
        self._drafts[findings.reference, findings.probe, findings.role] = findings

    @property
    def verifying(self) -> bool:
        """A second examiner is at work and has not concluded, so the first one's answers and the scores are hidden."""
        return self.view.role == "verifier" and bool(self.reference and self.probe) and not self.findings().conclusion

    def has_earned(self, comparison: Comparison) -> bool:
        """Whether its scores may be shown, unless a verification is under way."""
        findings = self.case.findings(comparison.reference, comparison.probe)
        return bool(self.is_sample or self.case.scores_seen(comparison.label) or (findings and findings.conclusion))

    # Slow work

    def add_exhibits(
        self, paths: Sequence[Path], role: Role, source: str, handler: str, person: str, progress: Progress
    ) -> tuple[list[Exhibit], list[str]]:
        """Returns the exhibits added and why any file was refused. One bad file does not stop the others."""
        from lineament.case.footage import add_recording
        from lineament.case.poses import add_further_poses
        from lineament.evidence.images import is_recording, read_photograph

        progress = _with_models(progress)
        found, recordings, refusals, role = [], [], [], "probe" if role == "video" else role
        for done, path in enumerate(paths):
            part = progress.part(done / len(paths), (done + 1) / len(paths))
            try:
                if role == "probe" and is_recording(path):
                    recordings.append(add_recording(self.case, path, source, handler, part))
                else:
                    found.append((path, _faces_in(read_photograph(path), role, part)))
            except LineamentError as error:
                refusals.append(str(error))
            part.report(1, "")  # passes a cancellation on
        if person == NEW_PERSON:  # the first is the main photograph, so it should be the most frontal
            found.sort(key=lambda each: abs(each[1][0].pose.yaw_deg))
        added: list[Exhibit] = []
        for path, faces in found:
            main = {PERSON_EACH: "", NEW_PERSON: added[0].label if added else ""}.get(person, person)
            added.append(self.case.add_exhibit(path, role, source=source, handler=handler, main=main))
            if len(faces) == 1:
                self.case.choose_face(added[-1].label, faces[0])
            else:
                self.candidates[added[-1].label] = faces
            if role == "reference":
                add_further_poses(self.case, added[-1].label)
        return recordings + added, refusals

    def find_faces(self, exhibit: Exhibit, progress: Progress) -> list[Face]:
        return _faces_in(self.case.photograph(exhibit.label), exhibit.role, _with_models(progress))

    def search(self, label: str, reading: Reading | None, progress: Progress) -> None:
        from lineament.case.footage import search_recording

        search_recording(self.case, label, reading, _with_models(progress))

    def reconstruct(self, reference: str, progress: Progress, on_head: Callable[[], object]) -> None:
        from lineament.case.computing import reconstruct_reference

        for _ in reconstruct_reference(self.case, reference, _with_models(progress)):
            on_head()

    def compare(self, pairs: Sequence[tuple[str, str]], progress: Progress, on_head: Callable[[], None]) -> None:
        from lineament.case.computing import compare_exhibits

        progress = _with_models(progress)
        for done, pair in enumerate(pairs):
            part = progress.part(done / len(pairs), (done + 1) / len(pairs))
            compare_exhibits(self.case, *pair, part, lambda _: on_head())

    def record_adjustment(self, label: str, adjustment: Adjustment) -> None:
        self.case.set_view_state("adjustments", msgspec.to_builtins(self.adjustments))
        self.case.set_view_state("adjustments set aside", msgspec.to_builtins(self.set_aside))
        self.case.log(IMAGE_ADJUSTED, f"{FOR_VIEWING}{adjustment}", label)

    def _remembered(self, name: str, kind: Any, default: Any) -> Any:
        with suppress(ValueError):  # view state is not evidence: what cannot be read is forgotten
            return msgspec.convert(self.case.view_state(name), kind)
        return default


def _with_models(progress: Progress) -> Progress:
    """Fetches the models on first use, and returns the handle for the rest of the job."""
    if not missing_models():
        return progress
    ensure_models(progress.part(0, 0.7))
    return progress.part(0.7, 1)


def _faces_in(photograph: Photograph, role: Role, progress: Progress) -> list[Face]:
    """Refuses an image with none."""
    from lineament.face.finder import choose_face, find_faces, find_subjects

    faces = (find_faces if role == "probe" else find_subjects)(photograph.pixels, progress)
    choose_face(photograph, faces, 1)
    return faces
