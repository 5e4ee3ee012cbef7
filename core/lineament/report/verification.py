"""Verifies a case or a report, and says what each check found."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from lineament.case.audit import ChainHead
from lineament.case.case import SUFFIX, Case
from lineament.case.integrity import check_case
from lineament.errors import LineamentError
from lineament.files import read_within
from lineament.progress import SILENT, Progress

ATTACHMENT = "results.json"
MAX_REPORT_BYTES = 2**30
NOT_COUNTERSIGNED = (
    "Nobody. If the report was countersigned, this is a copy from before, or that signature was cut off."
)
UNSEEN = "The figures are left out, since the case has not shown them yet."


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None  # None: not established, which is no failure
    detail: str


@dataclass(frozen=True)
class Verification:
    headline: str
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed is not False for check in self.checks)


def verify_file(
    path: Path,
    *,
    trust_roots: Sequence[Path] = (),
    report: Path | None = None,
    recompute: bool = False,
    progress: Progress = SILENT,
) -> Verification:
    """With a case, `report` is a signed report to check it against, and `recompute` repeats every comparison."""
    if _is_case(path):
        return _verify_case(path, trust_roots, report, recompute, progress)
    if report or recompute:
        raise LineamentError(f"{path}: not a case. Only a case can be computed again or checked against a report.")
    return verify_report(read_report(path), trust_roots)


def read_report(path: Path) -> bytes:
    content = read_within(path, MAX_REPORT_BYTES, "a report")
    if path.suffix.lower() != ".pdf" and b"%PDF-" not in content[:1024] and b"/ByteRange" not in content:
        raise LineamentError(f"{path}: neither a Lineament case nor a PDF report.")
    return content


def verify_report(pdf: bytes, trust_roots: Sequence[Path] = ()) -> Verification:
    """Not being trusted is a failure only where trust roots are given."""
    from lineament.report.signatures import judge_signatures, read_trust_roots

    roots = read_trust_roots(trust_roots)
    try:
        signatures = judge_signatures(pdf, roots)
    except Exception as error:  # the parsers raise errors of a dozen kinds for a changed byte
        if roots and verify_report(pdf).passed:
            raise LineamentError(f"{', '.join(map(str, trust_roots))}: a certificate there is damaged.") from error
        broken = Check("Report: intact", False, "Not intact: the PDF or its signature was changed, and cannot be read.")
        return Verification("The report FAILED verification.", (broken,))
    if all(signature.is_timestamp for signature in signatures):
        unsigned = Check("Report: signed", False, "Not signed: it is a draft, or its signature was removed.")
        return Verification("The report FAILED verification.", (unsigned,))
    checks = []
    for signature in signatures:
        role = "Timestamp" if signature.is_timestamp else signature.field
        time = f"{signature.time:%Y-%m-%d %H:%M:%S %z}" if signature.time else "at no stated time"
        who = f"{signature.holder}, {time} {signature.time_source}. Certificate SHA-256 {signature.fingerprint}."
        untrusted = False if roots and not signature.is_timestamp else None
        checks.append(Check(f"{role}: signed by", None, who))
        for quality, cause, failure, meaning in [
            ("intact", signature.not_intact, False, "No byte has changed since signing."),
            ("valid", signature.not_valid, False, "Made with the certificate's key, while it was in date."),
            ("trusted", signature.not_trusted, untrusted, "It leads to a trust root. Revocation is not checked."),
        ]:
            passed = failure if cause else True
            name = f"{role}: {'not ' * (passed is None)}{quality}"
            checks.append(Check(name, passed, f"{cause[0].upper()}{cause[1:]}." if cause else meaning))
    if sum(not signature.is_timestamp for signature in signatures) == 1:
        checks.append(Check("Verifier: signed by", None, NOT_COUNTERSIGNED))
    trusted = all(not signature.not_trusted for signature in signatures if not signature.is_timestamp)
    headline = "The report is intact and its signature valid" + (" and trusted." if trusted else ", but not trusted.")
    failed = any(check.passed is False for check in checks)
    return Verification("The report FAILED verification." if failed else headline, tuple(checks))


def attached_results(pdf: bytes) -> dict:
    """The JSON inside a report."""
    from pyhanko.pdf_utils.reader import PdfFileReader

    names = PdfFileReader(BytesIO(pdf)).root["/Names"]["/EmbeddedFiles"]["/Names"]
    return json.loads(names[names.index(ATTACHMENT) + 1].get_object()["/EF"]["/F"].data)


def _is_case(path: Path) -> bool:
    if not path.is_file():
        raise LineamentError(f"{path}: {'not a file' if path.exists() else 'no such file'}.")
    if path.suffix.lower() == SUFFIX:
        return True
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _verify_case(
    path: Path, trust_roots: Sequence[Path], report: Path | None, recompute: bool, progress: Progress
) -> Verification:
    checks: list[Check] = []
    reported = None
    if report:
        pdf = read_report(report)
        signed = verify_report(pdf, trust_roots)
        checks += signed.checks
        reported = _head_in(pdf, report) if signed.passed else None
    found = check_case(path, reported, progress.part(0, 0.05 if recompute else 1))
    checks += [Check("Case: intact", False, fault) for fault in found.faults]
    if found.passed and found.head:
        whole = f"All {found.head.entries} log entries form one chain, and every exhibit and result has its logged hash"
        checks.append(Check("Case: intact", True, f"{whole}. The chain ends on {found.head.hash}."))
        checks.append(_against_report(found.head, reported))
        if recompute:
            checks += _recomputed(path, progress.part(0.05, 1))
    failed = any(check.passed is False for check in checks)
    headline = "The case is intact" + (" and agrees with its report." if reported else ".")
    return Verification("The case FAILED verification." if failed else headline, tuple(checks))


def _head_in(pdf: bytes, report: Path) -> ChainHead:
    try:
        return ChainHead(**attached_results(pdf)["chain_head"])
    except (KeyError, ValueError, TypeError) as error:
        raise LineamentError(f"{report}: not a Lineament report.") from error


def _against_report(head: ChainHead, reported: ChainHead | None) -> Check:
    if reported is None:
        caution = "Someone who rewrote the whole chain would pass; only a signed report shows that up."
        return Check("Case: not checked against a report", None, caution)
    later = f" Later entries ({head.entries - reported.entries}) are not covered." * (head.entries > reported.entries)
    return Check("Case: as reported", True, f"Entries 1 to {reported.entries} are as the report fixed them.{later}")


def _recomputed(path: Path, progress: Progress) -> Iterator[Check]:
    from lineament.case.recomputing import recompute_case

    with Case.open(path, read_only=True) as case:
        for comparison in case.comparisons():
            if reason := comparison.result.superseded:
                yield Check(f"{comparison.label}: superseded, and not computed again", None, reason)
        for repeat in recompute_case(case, progress):
            label = repeat.original.label
            detail = repeat.description if case.scores_seen(label) else UNSEEN
            yield Check(f"{label}: reproduces", repeat.reproduces, detail)
