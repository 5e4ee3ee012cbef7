"""Who may see what, and when. The window, the command line and the report all ask here."""

from collections.abc import Sequence
from dataclasses import dataclass

from lineament.case.case import Case
from lineament.case.contents import Comparison
from lineament.case.worksheet import ExaminerRole
from lineament.casework.sightings import reference_seen, scores_seen

Pair = tuple[str, str]  # the labels of a reference and a probe


def is_sample(case: Case) -> bool:
    return case.view_state.get("sample") is True


@dataclass(frozen=True)
class Blinding:
    """The rules for one viewer. Whatever is then shown must be logged, through `sightings`."""

    case: Case
    role: ExaminerRole = "examiner"
    strict: bool = False  # the laboratory asks for a conclusion before any score
    is_sample: bool = False  # which is there to be looked at

    @property
    def may_uncover(self) -> bool:
        """Whether the viewer may choose to see covered scores."""
        return self.role == "examiner" and not self.strict

    def has_concluded(self, pair: Pair, role: ExaminerRole | None = None) -> bool:
        findings = self.case.worksheets.latest(*pair, role or self.role)
        return bool(findings and findings.conclusion)

    def covers_scores(self, comparison: Comparison) -> bool:
        if self.role == "examiner" and self.is_sample:
            return False
        seen = scores_seen(self.case, comparison.label, self.role)
        return not (seen or self.has_concluded((comparison.reference, comparison.probe)))

    def awaited(self, comparisons: Sequence[Comparison]) -> list[Pair]:
        """The pairs whose conclusions these scores wait for."""
        return list(dict.fromkeys((made.reference, made.probe) for made in comparisons if self.covers_scores(made)))

    def awaited_by_report(self) -> list[Pair]:
        """A withdrawn exhibit can no longer be examined, so it holds nothing back."""
        pairs = self.awaited(self.case.comparisons())
        if self.role == "verifier":  # a report gives the first examiner's findings too
            examined = [(found.reference, found.probe) for found in self.case.worksheets.all()]
            pairs += [pair for pair in examined if not self.has_concluded(pair)]
        return [pair for pair in dict.fromkeys(pairs) if not any(map(self.case.exhibits.withdrawal, pair))]

    def covers_other_worksheet(self, pair: Pair) -> bool:
        return not (self.has_concluded(pair, "examiner") and self.has_concluded(pair, "verifier"))

    def has_analysed(self, pair: Pair) -> bool:
        findings = self.case.worksheets.latest(*pair, self.role)
        return bool(findings and findings.fitness)

    def covers_reference(self, reference: str) -> bool:
        """Until the viewer has analysed every probe, or has seen the reference anyway. They may always choose to."""
        if self.is_sample or reference_seen(self.case, reference, self.role) is not False:
            return False
        return not all(self.has_analysed((reference, probe.label)) for probe in self.case.exhibits.probes())
