"""Every version of every worksheet in a case."""

from lineament.case.actions import FINDINGS_RECORDED
from lineament.case.audit import Entry
from lineament.case.journal import Journal
from lineament.case.worksheet import COMPONENTS, ExaminerRole, Findings


def pair_subject(reference: str, probe: str) -> str:
    """How the log names a pair."""
    return f"{reference}/{probe}"


class Worksheets:
    """Each pair has one for the examiner and one for the verifier. To add to one, use `casework.examining`."""

    def __init__(self, log: Journal) -> None:
        self._log = log

    def history(self, pair: tuple[str, str] | None = None) -> list[tuple[Entry, Findings]]:
        """Both examiners' versions in the order of the log, for one reference and probe or for all."""
        entries = self._log.all(FINDINGS_RECORDED, pair_subject(*pair) if pair else None)
        return [(entry, self._log.record(Findings, entry.number)) for entry in entries]

    def latest(self, reference: str, probe: str, role: ExaminerRole = "examiner") -> Findings | None:
        entries = reversed(self._log.all(FINDINGS_RECORDED, pair_subject(reference, probe)))
        versions = (self._log.record(Findings, entry.number) for entry in entries)
        return next((findings for findings in versions if findings.role == role), None)

    def all(self) -> list[Findings]:
        """The latest version of each."""
        return list({(found.reference, found.probe, found.role): found for _, found in self.history()}.values())

    def add(self, findings: Findings) -> None:
        # The summary gives no answer, so that reading the log does not tell one examiner what the other found.
        examined = sum(observation.outcome is not None for observation in findings.observations.values())
        state = "conclusion recorded" if findings.conclusion else "no conclusion yet"
        summary = f"The {findings.role}'s worksheet: {examined} of {len(COMPONENTS)} components examined; {state}"
        subject = pair_subject(findings.reference, findings.probe)
        self._log.add(FINDINGS_RECORDED, summary, subject, record=findings, by=findings.examiner)
