"""Logs what each examiner is shown, and answers from the log what one of them had seen at any moment."""

from collections.abc import Iterable

from lineament.case.actions import (
    FINDINGS_RECORDED,
    OTHER_WORKSHEET_SEEN,
    REFERENCE_SEEN,
    SCORES_SEEN,
    VERIFICATION_LEFT,
    VERIFICATION_STARTED,
)
from lineament.case.audit import Entry
from lineament.case.case import Case
from lineament.case.contents import Comparison
from lineament.case.worksheet import ExaminerRole, Findings, Shown
from lineament.case.worksheets import pair_subject

Sighting = tuple[str, str]  # the action and the subject of the entry that logs it
IN_THE_WINDOW = "Shown in the window"
FIRST_FORMAT_WITH_SIGHTINGS = 3


def scores_seen(case: Case, comparison: str, role: ExaminerRole = "examiner") -> Entry | None:
    return case.log.latest(SCORES_SEEN[role], comparison)


def note_scores_seen(case: Case, comparison: str, how: str = IN_THE_WINDOW, role: ExaminerRole = "examiner") -> None:
    _note_once(case, SCORES_SEEN[role], comparison, how, role)


def unseen_in_report(case: Case, role: ExaminerRole) -> list[Sighting]:
    """Each sighting that a report would be the first of: it shows everything."""
    others = [found for found in case.worksheets.all() if found.role != role]
    references = [each for each in case.exhibits.all("reference", with_withdrawn=True) if each.main == each.label]
    sightings = [
        *((SCORES_SEEN[role], comparison.label) for comparison in case.comparisons()),
        *((REFERENCE_SEEN[role], reference.label) for reference in references),
        *((OTHER_WORKSHEET_SEEN[role], pair_subject(found.reference, found.probe)) for found in others),
    ]
    return [sighting for sighting in sightings if not case.log.latest(*sighting)]


def note_sightings(case: Case, sightings: Iterable[Sighting], how: str, role: ExaminerRole) -> None:
    with case.log.transaction():
        for action, subject in sightings:
            _note_once(case, action, subject, how, role)


def reference_seen(case: Case, reference: str, role: ExaminerRole) -> bool | None:
    """None where that cannot be known. The same file counts under any label."""
    sha256 = case.exhibits.get(reference).sha256
    same_file = [each.main for each in case.exhibits.all("reference", with_withdrawn=True) if each.sha256 == sha256]
    if any(case.log.latest(REFERENCE_SEEN[role], label) for label in same_file):
        return True
    added_in = min(case.log.format_of(case.exhibits.entry_of(label).number) for label in same_file)
    return None if added_in < FIRST_FORMAT_WITH_SIGHTINGS else False


def shown_so_far(case: Case, reference: str, probe: str, role: ExaminerRole) -> Shown:
    """What a finding that is recorded now was made with."""
    files = _files_of(case, reference, probe)
    seen_pairs = (entry.subject.partition("/")[::2] for entry in case.log.all(OTHER_WORKSHEET_SEEN[role]))
    return Shown(
        reference=reference_seen(case, reference, role),
        scores=tuple(made.label for made in _comparisons_of(case, files) if scores_seen(case, made.label, role)),
        other_worksheet=any(_files_of(case, *pair) == files for pair in seen_pairs),
        interrupted=role == "verifier" and _was_interrupted(case, reference, probe, case.log.head.entries + 1),
    )


def shown_with(case: Case, entry: Entry, findings: Findings) -> Shown:
    """As it was recorded. For a version from before format 3, the most that the log leaves possible."""
    if findings.shown:
        return findings.shown
    pair = findings.reference, findings.probe
    earlier = (found for made, found in case.worksheets.history(pair) if made.number < entry.number)
    concluded = {found.role for found in earlier if found.conclusion}
    could_see_scores = findings.role == "examiner" or "verifier" in concluded  # until then they were hidden from one
    sightings = {made.label: scores_seen(case, made.label) for made in _comparisons_of(case, _files_of(case, *pair))}
    seen = tuple(label for label, sighting in sightings.items() if sighting and sighting.number < entry.number)
    return Shown(
        reference=None,
        scores=seen if could_see_scores else (),
        other_worksheet=concluded == {"examiner", "verifier"},
        interrupted=findings.role == "verifier" and _was_interrupted(case, *pair, entry.number),
    )


def verifier_name(case: Case) -> str:
    """Of the one who last started a verification."""
    entry = case.log.latest(VERIFICATION_STARTED)
    return entry.summary.removeprefix("By ") if entry else ""


def _note_once(case: Case, action: str, subject: str, how: str, role: ExaminerRole) -> None:
    with case.log.transaction():
        if not case.log.latest(action, subject):
            case.log.add(action, how, subject, by=verifier_name(case) if role == "verifier" else "")


def _files_of(case: Case, reference: str, probe: str) -> tuple[str, str]:
    """Withdrawing an exhibit and adding it again does not make anyone forget its scores."""
    questioned = case.exhibits.get(probe)
    if questioned.origin:
        questioned = case.exhibits.get(questioned.origin.video)
    return case.exhibits.get(reference).sha256, questioned.sha256


def _comparisons_of(case: Case, files: tuple[str, str]) -> list[Comparison]:
    return [made for made in case.comparisons() if _files_of(case, made.reference, made.probe) == files]


def _was_interrupted(case: Case, reference: str, probe: str, before_entry: int) -> bool:
    """Whether the window went back to the first examiner after the verifier had begun on this pair."""
    subject = pair_subject(reference, probe)
    own = (
        e for e in case.log.all(FINDINGS_RECORDED, subject) if case.log.record(Findings, e.number).role == "verifier"
    )
    began = min((entry.number for entry in (*case.log.all(VERIFICATION_STARTED, subject), *own)), default=before_entry)
    return any(began < entry.number < before_entry for entry in case.log.all(VERIFICATION_LEFT))
