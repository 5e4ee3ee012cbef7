"""An open case as the window sees it. No Qt: properties are quick, and methods with `progress` belong on a worker."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec

from lineament.base.arrays import Rgb
from lineament.case.case import Case
from lineament.case.contents import Comparison, Details, Exhibit, Role
from lineament.case.worksheet import ExaminerRole, Findings
from lineament.casework.blinding import Pair, is_sample
from lineament.casework.sightings import Sighting
from lineament.casework.standing import current_comparison
from lineament.face.face import Face, Portrait
from lineament.progress import Progress
from lineament.recognition.summary import ValidationSummary
from lineament.reconstruction.result import Reconstruction
from lineament.rgbd.capture import Capture
from lineament_app.adjustments import Adjustment

CHOICES: dict[Role, str] = {"reference": "photograph", "probe": "probe", "video": "video"}  # fields of `View`


@dataclass(frozen=True)
class View:
    """What is chosen in the window. An empty label means the first exhibit, or the pair's current comparison."""

    photograph: str = ""  # of a reference
    probe: str = ""  # or one of its frames
    video: str = ""
    comparison: str = ""
    role: ExaminerRole = "examiner"
    verifier: str = ""


class Session:
    """What is chosen, typed and loaded. The rules are in `lineament.casework`."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.view = self._remembered("view", View, View())
        self.adjustments = self._remembered("adjustments", dict[str, Adjustment], {})  # by exhibit
        self.set_aside = self._remembered("adjustments set aside", dict[str, Adjustment], {})  # the other examiner's
        self.is_sample = is_sample(case)
        self.details: Details = case.details
        self.candidates: dict[str, list[Face]] = {}  # by exhibit, while a choice among its faces is open
        self.undoable: list[tuple[str, Callable[[], object]]] = []
        self._drafts: dict[tuple[str, str, str], Findings] = {}  # as typed; they reach the case a moment later
        self.noted: set[Sighting] = set()  # sightings that are on their way to the log
        self._loaded: dict[tuple[str, object], Any] = {}
        case.comparisons(), case.worksheets.history()  # read now, on a worker, what the pages will ask for
        for exhibit in case.exhibits.all():
            case.faces.chosen(exhibit.label)

    def close(self) -> None:
        self.case.close()
        self._loaded, self.candidates = {}, {}

    # What is chosen

    def exhibit(self, role: Role) -> Exhibit | None:
        exhibits = self.case.exhibits.all(role)
        label = getattr(self.view, CHOICES[role])
        return next((exhibit for exhibit in exhibits if exhibit.label == label), exhibits[0] if exhibits else None)

    @property
    def reference(self) -> str:
        return exhibit.main if (exhibit := self.exhibit("reference")) else ""

    @property
    def probe(self) -> str:
        return exhibit.main if (exhibit := self.exhibit("probe")) else ""

    @property
    def pair(self) -> Pair:
        return self.reference, self.probe

    def face(self, label: str) -> Face | None:
        return chosen.face if (chosen := self.case.faces.chosen(label)) else None

    def is_ready(self, label: str) -> bool:
        """Whether a face is chosen in the probe, or in each of the reference's photographs."""
        return bool(label and self.case.faces.entries(label))

    @property
    def can_compare(self) -> bool:
        return self.is_ready(self.reference) and self.is_ready(self.probe)

    @property
    def current_comparison(self) -> Comparison | None:
        return current_comparison(self.case, self.reference, self.probe) if self.can_compare else None

    @property
    def comparison(self) -> Comparison | None:
        """The one picked from the list, else the pair's current one."""
        picked = (made for made in self.case.comparisons() if made.label == self.view.comparison)
        return next(picked, None) or self.current_comparison

    def choose(self, **changes: Any) -> None:
        self.view = replace(self.view, **{"comparison": "", **changes})

    def remember_view(self) -> None:
        self.case.view_state.set("view", asdict(self.view))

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
        return self.case.heads.entries(self.case.faces.entries(self.reference)) if self.is_ready(self.reference) else {}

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
        needs = [("photograph", exhibit.label, self.case.exhibits.photograph, exhibit.label) for exhibit in shown]
        needs += [("head", entry, self.case.heads.at, entry) for entry in self.head_entries.values()]
        if self.reference:
            needs.append(("capture", self.reference, self.case.exhibits.capture_of, self.reference))
        if comparison := self.comparison:
            needs.append(("validation", comparison.validation, self.case.results.validation_of, comparison))
        before = self._loaded
        self._loaded = {
            (kind, key): before[kind, key] if (kind, key) in before else read(source)
            for kind, key, read, source in progress.each(needs, "Reading the case")
        }
        return not self._loaded.keys() <= before.keys()

    # The examiner's work

    def findings(self, role: ExaminerRole | None = None) -> Findings:
        key = self.reference, self.probe, role or self.view.role
        examiner = self.view.verifier if key[2] == "verifier" else ""
        return self._drafts.get(key) or self.case.worksheets.latest(*key) or Findings(*key[:2], examiner, key[2])

    def adjustment(self, label: str) -> Adjustment:
        return self.adjustments.get(label, Adjustment())

    def draft(self, findings: Findings) -> None:
        self._drafts[findings.reference, findings.probe, findings.role] = findings

    def remember_adjustments(self) -> None:
        self.case.view_state.set("adjustments", msgspec.to_builtins(self.adjustments))
        self.case.view_state.set("adjustments set aside", msgspec.to_builtins(self.set_aside))

    def _remembered(self, name: str, kind: Any, default: Any) -> Any:
        with suppress(ValueError):  # view state is not evidence: what cannot be read is forgotten
            return msgspec.convert(self.case.view_state.get(name), kind)
        return default
