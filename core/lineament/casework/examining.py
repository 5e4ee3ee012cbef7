"""Records the examiners' own work: findings, adjustments, and handing the case from one to the other."""

from dataclasses import replace

from lineament.base.spreadsheets import folded
from lineament.case.actions import IMAGE_ADJUSTED, VERIFICATION_LEFT, VERIFICATION_STARTED
from lineament.case.case import Case
from lineament.case.worksheet import Adjusted, ExaminerRole, Findings
from lineament.case.worksheets import pair_subject
from lineament.casework.blinding import Blinding, Pair
from lineament.casework.sightings import shown_so_far, verifier_name
from lineament.errors import LineamentError

FOR_VIEWING = "For viewing only: "


def record_findings(case: Case, findings: Findings) -> None:
    """Stores a new version of a worksheet, with what its author had been shown by then."""
    reference, probe, role = findings.reference, findings.probe, findings.role
    with case.log.transaction():
        if findings != case.worksheets.latest(reference, probe, role):
            case.worksheets.add(replace(findings, shown=shown_so_far(case, reference, probe, role)))


def record_adjustment(case: Case, label: str, state: str, role: ExaminerRole) -> None:
    by = verifier_name(case) if role == "verifier" else ""
    case.log.add(IMAGE_ADJUSTED, f"{FOR_VIEWING}{state}", label, record=Adjusted(role, state), by=by)


def check_verifier(case: Case, pair: Pair, name: str) -> None:
    """Refuses a name under which the report would say something untrue."""
    begun = case.worksheets.latest(*pair, "verifier")
    if not name.strip():
        raise LineamentError("Give the second examiner's name: it goes into the report.")
    if folded(name) == folded(case.details.examiner):
        raise LineamentError(f"{name} is the first examiner. A verification is by someone else.")
    if begun and begun.examiner and folded(begun.examiner) != folded(name):
        raise LineamentError(f"{begun.examiner} has begun this verification, and nobody else can carry it on.")


def start_verification(case: Case, pair: Pair, name: str) -> None:
    check_verifier(case, pair, name)
    case.log.add(VERIFICATION_STARTED, f"By {name}", pair_subject(*pair), by=name)


def leave_verification(case: Case, pair: Pair) -> None:
    state = "after" if Blinding(case, "verifier").has_concluded(pair) else "before"
    summary = f"The first worksheet was opened {state} the verifier's conclusion"
    case.log.add(VERIFICATION_LEFT, summary, pair_subject(*pair))
