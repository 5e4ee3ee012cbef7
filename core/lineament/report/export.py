"""Makes, signs and countersigns report files."""

import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from lineament.case.audit import sha256_of
from lineament.case.case import Case
from lineament.case.cover import awaiting_conclusion
from lineament.case.integrity import check_case
from lineament.errors import LineamentError
from lineament.files import write_whole
from lineament.progress import SILENT, Progress
from lineament.report.document import compose
from lineament.report.keys import Key, holder_of, unlocked
from lineament.report.laboratory import Laboratory, load_laboratory
from lineament.report.layout import EXAMINER, VERIFIER, Place
from lineament.report.verification import read_report, verify_report


def draft_pdf(case: Case, laboratory: Laboratory | None = None, progress: Progress = SILENT) -> bytes:
    """For a preview. It shows the scores, and logs nothing."""
    return compose(case, laboratory or load_laboratory(), True, progress).pdf


def export_report(
    case: Case,
    path: Path,
    key: Key | None = None,
    *,
    timestamp_url: str | None = None,
    laboratory: Laboratory | None = None,
    progress: Progress = SILENT,
    call: Callable[..., Any] = operator.call,
) -> None:
    """Without a key, every page is marked DRAFT. The file appears whole or not at all, and the case logs its hash.

    The key is used only through `call`, which may run its function in another process.
    """
    _check_request(path, key, timestamp_url)
    laboratory = laboratory or load_laboratory()
    if laboratory.scores_need_conclusion and (pairs := awaiting_conclusion(case)):
        waiting = ", ".join(dict.fromkeys(f"{made.reference} with {made.probe}" for made in pairs))
        raise LineamentError(
            f"{case.path}: a report shows the scores, and your laboratory asks for a conclusion first. "
            f"Record one in the window for {waiting}."
        )
    state = f"signed by {call(_holder, key)}" if key else "draft"
    if faults := check_case(case.path, progress=progress.part(0, 0.05)).faults:
        raise LineamentError(f"{case.path}: the case has been altered, so no report is made. {faults[0]}")
    for comparison in case.comparisons():
        case.mark_scores_seen(comparison.label, "Printed in a report")
    document = compose(case, laboratory, key is None, progress.part(0.05, 0.9))
    pdf = document.pdf
    if key:
        progress.report(0.9, "Signing")
        pdf = call(_certified, pdf, document.signature_places, key, timestamp_url, path)
    progress.report(1, "Writing")
    write_whole(path, pdf)
    case.log("report written", f"{path.name}, {state}, SHA-256 {sha256_of(pdf)}")


def countersign(report: Path, out: Path, key: Key, *, timestamp_url: str | None = None) -> None:
    """Adds a second examiner's signature, which leaves the first intact. `out` may be `report` itself."""
    from lineament.report.signatures import judge_signatures
    from lineament.report.signing import add_countersignature

    _check_request(out, key, timestamp_url)
    pdf = _verified(read_report(report), report)
    signatures = {signature.field: signature for signature in judge_signatures(pdf)}
    if EXAMINER not in signatures or VERIFIER in signatures:
        cause = "already countersigned" if VERIFIER in signatures else "not a report that Lineament signed"
        raise LineamentError(f"{report}: {cause}.")
    with unlocked(key) as signer:
        if signer.signing_cert and signer.signing_cert.sha256.hex() == signatures[EXAMINER].fingerprint:
            raise LineamentError(f"{report}: this key made the first signature. A second examiner must countersign.")
        write_whole(out, _verified(add_countersignature(pdf, signer, timestamp_url), out))


def _holder(key: Key) -> str:
    with unlocked(key) as signer:
        return holder_of(signer.signing_cert)


def _certified(pdf: bytes, places: dict[str, Place], key: Key, timestamp_url: str | None, path: Path) -> bytes:
    from lineament.report.signing import certify

    with unlocked(key) as signer:
        return _verified(certify(pdf, places, signer, timestamp_url), path)


def _check_request(path: Path, key: Key | None, timestamp_url: str | None) -> None:
    if not path.parent.is_dir():
        raise LineamentError(f"{path}: its folder does not exist.")
    if path.exists() and not _is_pdf(path):
        raise LineamentError(f"{path}: exists and is not a PDF, so it is not overwritten. Choose another name.")
    if timestamp_url and not key:
        raise LineamentError(f"{path}: a timestamp needs a signature. Give a key.")
    if timestamp_url and urlsplit(timestamp_url).scheme not in ("http", "https"):
        raise LineamentError(f"{timestamp_url}: a timestamp server's address starts with http:// or https://.")


def _is_pdf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(5) in (b"%PDF-", b"")


def _verified(pdf: bytes, path: Path) -> bytes:
    if failed := next((check for check in verify_report(pdf).checks if check.passed is False), None):
        raise LineamentError(f"{path}: fails verification, so nothing was written. {failed.detail}")
    return pdf
