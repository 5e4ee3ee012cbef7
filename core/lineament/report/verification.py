"""Verifies a case or a report, and says what each check found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lineament.base.files import read_within
from lineament.base.text import capitalised
from lineament.case.audit import ChainHead
from lineament.case.case import SUFFIX, Case
from lineament.case.integrity import check_case
from lineament.case.worksheet import ExaminerRole
from lineament.casework.reports import MAX_REPORT_BYTES
from lineament.casework.sightings import scores_seen
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.report.results import read_results

if TYPE_CHECKING:
    from lineament.report.signatures import Signature

NOT_COUNTERSIGNED = (
    "Nobody. If the report was countersigned, this is a copy from before, or that signature was cut off."
)
LAPSED = (
    "It led to a trust root at the time that the signer states. It expired on {:%Y-%m-%d}, and no trusted timestamp "
    "proves that the signature is older."
)
UNSEEN = "The figures are left out, since the case has not shown them yet."


@dataclass(frozen=True)
class Check:
    """One question about a case or a report, and its answer."""

    name: str
    passed: bool | None  # None: not established, which is no failure
    detail: str


@dataclass(frozen=True)
class Verification:
    """Every check that was made of one file."""

    headline: str
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed is not False for check in self.checks)


def verify_file(
    path: Path,
    *,
    trust_roots: Sequence[Path] = (),
    revocations: Sequence[Path] = (),
    report: Path | None = None,
    recompute: bool = False,
    role: ExaminerRole = "examiner",
    progress: Progress = SILENT,
) -> Verification:
    """With a case, `report` is a signed report to check it against, and `recompute` repeats every comparison.

    `revocations` are files of revocation lists or OCSP responses. Only scores that `role` has seen are given.
    """
    if _is_case(path):
        signed = reported = None
        if report:
            signed = verify_report(pdf := read_report(report), trust_roots, revocations)
            reported = read_results(pdf, report).chain_head if signed.passed else None
        return _verify_case(path, signed, reported, role if recompute else None, progress)
    if report or recompute:
        raise LineamentError(f"{path}: not a case. Only a case can be computed again or checked against a report.")
    return verify_report(read_report(path), trust_roots, revocations)


def read_report(path: Path) -> bytes:
    content = read_within(path, MAX_REPORT_BYTES, "a report")
    if path.suffix.lower() != ".pdf" and b"%PDF-" not in content[:1024] and b"/ByteRange" not in content:
        raise LineamentError(f"{path}: neither a Lineament case nor a PDF report.")
    return content


def verify_report(pdf: bytes, trust_roots: Sequence[Path] = (), revocations: Sequence[Path] = ()) -> Verification:
    """Not being trusted is a failure only where trust roots are given."""
    from lineament.report.revocation import read_revocation_files
    from lineament.report.signatures import judge_signatures, read_trust_roots

    if revocations and not trust_roots:
        raise LineamentError(f"{revocations[0]}: revocation data can be checked only against a trust root. Give one.")
    roots, supplied = read_trust_roots(trust_roots), read_revocation_files(revocations)
    try:
        signatures = judge_signatures(pdf, roots, supplied)
    except Exception as error:  # the parsers raise errors of a dozen kinds for a changed byte
        if roots and verify_report(pdf).passed:
            raise LineamentError(
                f"{', '.join(map(str, (*trust_roots, *revocations)))}: a certificate or list there is damaged."
            ) from error
        broken = Check("Report: intact", False, "Not intact: the PDF or its signature was changed, and cannot be read.")
        return Verification("The report FAILED verification.", (broken,))
    if all(signature.is_timestamp for signature in signatures):
        unsigned = Check("Report: signed", False, "Not signed: it is a draft, or its signature was removed.")
        return Verification("The report FAILED verification.", (unsigned,))
    checks = [check for signature in signatures for check in _checks_of(signature, bool(roots))]
    if sum(not signature.is_timestamp for signature in signatures) == 1:
        checks.append(Check("Verifier: signed by", None, NOT_COUNTERSIGNED))
    trusted = not any(each.not_trusted or each.lapsed for each in signatures if not each.is_timestamp)
    headline = "The report is intact and its signature valid" + (" and trusted." if trusted else ", but not trusted.")
    failed = any(check.passed is False for check in checks)
    return Verification("The report FAILED verification." if failed else headline, tuple(checks))


def _checks_of(signature: "Signature", with_roots: bool) -> Iterator[Check]:
    role = "Archive timestamp" if signature.is_timestamp else signature.field
    time = f"{signature.time:%Y-%m-%d %H:%M:%S %z}" if signature.time else "at no stated time"
    who = f"{signature.holder}, {time} {signature.time_source}. Certificate SHA-256 {signature.fingerprint}."
    yield Check(f"{role}: signed by", None, who)
    for quality, cause, meaning in (
        ("intact", signature.not_intact, "No byte has changed since signing."),
        ("valid", signature.not_valid, "Made with the certificate's key, while it was in date."),
    ):
        yield Check(f"{role}: {quality}", not cause, f"{capitalised(cause)}." if cause else meaning)
    if signature.not_trusted and with_roots and not signature.is_timestamp:
        yield Check(f"{role}: trusted", False, f"{capitalised(signature.not_trusted)}.")
    elif signature.not_trusted:
        yield Check(f"{role}: not trusted", None, f"{capitalised(signature.not_trusted)}.")
    elif signature.lapsed:
        yield Check(f"{role}: not trusted", None, LAPSED.format(signature.lapsed))
    else:
        yield Check(f"{role}: trusted", True, f"It led to a trust root when it signed. {_revocation(signature)}")


def _revocation(signature: "Signature") -> str:
    standing = signature.standing
    if standing.revoked:
        return f"It was revoked later, on {standing.revoked:%Y-%m-%d}, which does not affect this signature."
    if standing.checked:
        return f"It had not been revoked by {standing.checked:%Y-%m-%d %H:%M} UTC."
    return "Revocation was not checked: no data on it is embedded or was supplied."


def _is_case(path: Path) -> bool:
    if not path.is_file():
        raise LineamentError(f"{path}: {'not a file' if path.exists() else 'no such file'}.")
    if path.suffix.lower() == SUFFIX:
        return True
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _verify_case(
    path: Path,
    signed: Verification | None,
    reported: ChainHead | None,
    recompute_for: ExaminerRole | None,
    progress: Progress,
) -> Verification:
    checks = list(signed.checks) if signed else []
    found = check_case(path, reported, progress.part(0, 0.05 if recompute_for else 1))
    checks += [Check("Case: intact", False, fault) for fault in found.faults]
    if found.passed and found.head:
        whole = f"All {found.head.entries} log entries form one chain, and every exhibit and result has its logged hash"
        checks.append(Check("Case: intact", True, f"{whole}. The chain ends on {found.head.hash}."))
        checks.append(_against_report(found.head, reported))
        if recompute_for:
            checks += _recomputed(path, recompute_for, progress.part(0.05, 1))
    failed = any(check.passed is False for check in checks)
    headline = "The case is intact" + (" and agrees with its report." if reported else ".")
    return Verification("The case FAILED verification." if failed else headline, tuple(checks))


def _against_report(head: ChainHead, reported: ChainHead | None) -> Check:
    if reported is None:
        caution = "Someone who rewrote the whole chain would pass; only a signed report shows that up."
        return Check("Case: not checked against a report", None, caution)
    later = f" Later entries ({head.entries - reported.entries}) are not covered." if head != reported else ""
    return Check("Case: as reported", True, f"Entries 1 to {reported.entries} are as the report fixed them.{later}")


def _recomputed(path: Path, role: ExaminerRole, progress: Progress) -> Iterator[Check]:
    from lineament.casework.recomputing import recompute_case

    with Case.open(path, read_only=True) as case:
        for comparison in case.comparisons():
            if reason := comparison.result.superseded:
                yield Check(f"{comparison.label}: superseded, and not computed again", None, reason)
        for repeat in recompute_case(case, progress):
            label = repeat.original.label
            detail = repeat.description if scores_seen(case, label, role) else UNSEEN
            yield Check(f"{label}: reproduces", repeat.reproduces, detail)
