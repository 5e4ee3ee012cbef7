"""Makes, signs and countersigns report files."""

import operator
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from lineament.base.destinations import check_free, holds_something, remove_parts
from lineament.base.files import sha256_of, writing_whole
from lineament.base.laboratory import Laboratory, load_laboratory
from lineament.case.actions import REPORT_COUNTERSIGNED, REPORT_MADE
from lineament.case.case import SUFFIX, Case
from lineament.case.contents import ReportFile
from lineament.case.integrity import check_case
from lineament.case.worksheet import ExaminerRole
from lineament.casework.blinding import Blinding, is_sample
from lineament.casework.reports import (
    MAX_REPORT_BYTES,
    case_beside,
    is_current,
    note_written,
    reports_of,
    summary_of,
    was_made_from,
)
from lineament.casework.sightings import note_sightings, unseen_in_report
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.report.document import compose
from lineament.report.keys import Key
from lineament.report.layout import EXAMINER, VERIFIER
from lineament.report.results import ATTACHMENT, read_results
from lineament.report.signatory import Signatory, check_verifies
from lineament.report.verification import read_report, verify_report

Call = Callable[..., Any]  # runs a function on its arguments, perhaps in another process
NOT_LOGGED = "The countersignature is in no log, since the report's case is not open here or beside it."


def draft_pdf(case: Case, laboratory: Laboratory | None = None, progress: Progress = SILENT) -> bytes:
    """For a preview. It shows everything, and logs nothing."""
    return compose(case, laboratory or load_laboratory(), True, progress).pdf


def export_report(
    case: Case,
    path: Path,
    key: Key | None = None,
    *,
    timestamp_url: str | None = None,
    laboratory: Laboratory | None = None,
    replace: bool = False,
    role: ExaminerRole = "examiner",
    progress: Progress = SILENT,
    call: Call = operator.call,
) -> list[str]:
    """Writes the report, and returns any cautions for its signer. Without a key, every page is marked DRAFT.

    With `replace`, a draft at `path` is replaced; nothing else ever is. The key is used only through `call`.
    """
    laboratory = laboratory or load_laboratory()
    if timestamp_url and not key:
        raise LineamentError(f"{path}: a timestamp needs a signature. Give a key.")
    signatory = Signatory(key, timestamp_url, laboratory.certificate_authority) if key else None
    _check_may_be_shown(Blinding(case, role, laboratory.scores_need_conclusion, is_sample(case)))
    holder, fingerprint = call(signatory.identity) if signatory else ("", "")
    request = sha256_of(ascii((fingerprint, timestamp_url, laboratory)).encode())
    if (done := _report_at(case, path)) and done.request_sha256 == request and is_current(case, done):
        note_written(case, done)  # this repeats a command that got as far as writing it
        return []
    _check_destination(path, replace)
    if faults := check_case(case.path, progress=progress.part(0, 0.05)).faults:
        raise LineamentError(f"{case.path}: the case has been altered, so no report is made. {faults[0]}")
    document = compose(case, laboratory, key is None, progress.part(0.05, 0.9))
    pdf, cautions = document.pdf, []
    if signatory:
        progress.report(0.9, "Signing")
        pdf, cautions = call(signatory.sign, pdf, document.signature_places, path)
    progress.report(1, "Writing")
    report = ReportFile(str(path.absolute()), sha256_of(pdf), (holder,) if key else (), document.last_entry, request)
    _check_destination(path, replace)  # again, since that took a while
    with _publishing(pdf, path), case.log.transaction():
        note_sightings(case, unseen_in_report(case, role), "Printed in a report", role)
        case.log.add(REPORT_MADE, summary_of(report), record=report)
    note_written(case, report)
    return cautions


def countersign(
    report: Path,
    out: Path,
    key: Key,
    *,
    case: Case | None = None,
    open_case: Case | None = None,
    timestamp_url: str | None = None,
    laboratory: Laboratory | None = None,
    replace: bool = False,
    call: Call = operator.call,
) -> list[str]:
    """Adds a second examiner's signature, which leaves the first intact, and returns any cautions for them.

    `out` may be `report` itself. The signature is logged in `case`. Failing that, it is logged in the case that
    the report was made from, if that is `open_case` or lies beside the report.
    """
    from lineament.report.signatures import judge_signatures

    signatory = Signatory(key, timestamp_url, (laboratory or load_laboratory()).certificate_authority)
    check_verifies(pdf := read_report(report), report)
    signatures, head = {each.field: each for each in judge_signatures(pdf)}, read_results(pdf, report).chain_head
    if EXAMINER not in signatures:
        raise LineamentError(f"{report}: not a report that Lineament signed.")
    holder, fingerprint = call(signatory.identity)
    if fingerprint == signatures[EXAMINER].fingerprint:
        raise LineamentError(f"{report}: this key made the first signature. A second examiner must countersign.")
    if not case and open_case and was_made_from(open_case, head):
        case = open_case
    beside = None if case else case_beside(report, head)
    with Case.open(beside) if beside else nullcontext(case) as case:
        if case and not was_made_from(case, head):
            raise LineamentError(f"{report}: was not made from {case.path}.")
        if _is_countersigned_copy(out, pdf, fingerprint):  # this repeats a command that got as far as writing it
            if case and (done := _report_at(case, out)):
                note_written(case, done)
            return []
        if VERIFIER in signatures:
            raise LineamentError(f"{report}: already countersigned.")
        if not (out.exists() and out.samefile(report)):  # which only grows
            _check_destination(out, replace)
        pdf, cautions = call(signatory.sign, pdf, None, out)
        signers = signatures[EXAMINER].holder, holder
        record = ReportFile(str(out.absolute()), sha256_of(pdf), signers, head.entries, request_sha256="")
        with _publishing(pdf, out):
            if case:
                case.log.add(REPORT_COUNTERSIGNED, summary_of(record), record=record, by=holder)
        if case:
            note_written(case, record)
    return cautions if case else [*cautions, NOT_LOGGED]


@contextmanager
def _publishing(pdf: bytes, path: Path) -> Iterator[None]:
    """The body logs the file's hash. The file is on the disk before that, and takes its name only after."""
    remove_parts(path)
    with writing_whole(path) as file:
        file.write(pdf)
        file.flush()
        os.fsync(file.fileno())  # a full disk shows here, before anything is logged
        yield


def _check_may_be_shown(blinding: Blinding) -> None:
    if not blinding.may_uncover and (pairs := blinding.awaited_by_report()):
        who = "your laboratory asks for" if blinding.role == "examiner" else "a verifier must record"
        raise LineamentError(
            f"{blinding.case.path}: a report shows the scores, and {who} a conclusion first. "
            f"Record one in the window for {', '.join(' with '.join(pair) for pair in pairs)}."
        )


def _check_destination(path: Path, replace: bool) -> None:
    if not path.parent.is_dir():
        raise LineamentError(f"{path}: its folder does not exist.")
    if holds_something(path):
        content = _small_file(path)
        if content.startswith(b"%PDF-") and b"/ByteRange" in content:
            raise LineamentError(f"{path}: is a signed report, and is never replaced. Choose another name.")
        if not (content.startswith(b"%PDF-") and ATTACHMENT.encode() in content):
            raise LineamentError(
                f"{path}: exists and is not a draft report, so it is not overwritten. Choose another name."
            )
    check_free(path, replace)


def _small_file(path: Path) -> bytes:
    """Empty for what could not be a report. A case is not even opened: that would drop SQLite's lock on it."""
    could_be = path.is_file() and path.suffix.lower() != SUFFIX and path.stat().st_size <= MAX_REPORT_BYTES
    return path.read_bytes() if could_be else b""


def _report_at(case: Case, path: Path) -> ReportFile | None:
    sha256 = sha256_of(_small_file(path))
    return next((report for _, report in reports_of(case) if report.sha256 == sha256), None)


def _is_countersigned_copy(path: Path, pdf: bytes, fingerprint: str) -> bool:
    from lineament.report.signatures import judge_signatures

    content = _small_file(path)
    if not (content.startswith(pdf) and verify_report(content).passed):
        return False
    return any((each.field, each.fingerprint) == (VERIFIER, fingerprint) for each in judge_signatures(content))
