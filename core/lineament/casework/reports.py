"""What a case's log knows of the reports that were made from it."""

from contextlib import suppress
from pathlib import Path

from lineament.base.files import read_within, sha256_of
from lineament.case import actions
from lineament.case.audit import ChainHead, Entry
from lineament.case.case import SUFFIX, Case
from lineament.case.contents import ReportFile
from lineament.errors import LineamentError

MAX_REPORT_BYTES = 2**30
# After these, a report still says all that the case holds.
LEAVING_A_REPORT_CURRENT = {
    actions.REPORT_MADE,
    actions.REPORT_COUNTERSIGNED,
    actions.REPORT_WRITTEN,
    actions.HEAD_EXPORTED,
    actions.IMAGE_ADJUSTED,
    *actions.SCORES_SEEN.values(),
    *actions.REFERENCE_SEEN.values(),
    *actions.OTHER_WORKSHEET_SEEN.values(),
}


def reports_of(case: Case) -> list[tuple[Entry, ReportFile]]:
    """Drafts, signed reports and countersigned ones, the earliest first."""
    entries = *case.log.all(actions.REPORT_MADE), *case.log.all(actions.REPORT_COUNTERSIGNED)
    in_order = sorted(entries, key=lambda entry: entry.number)
    return [(entry, case.log.record(ReportFile, entry.number)) for entry in in_order]


def latest_signed(case: Case) -> tuple[Entry, ReportFile] | None:
    signed = [(entry, report) for entry, report in reports_of(case) if report.signers]
    return max(signed, key=lambda each: (each[1].last_entry, each[0].number), default=None)


def signed_pdf(case: Case) -> bytes | None:
    """The latest signed report, if it still says all that the case holds and lies unchanged where it was written."""
    if not (latest := latest_signed(case)) or not is_current(case, report := latest[1]):
        return None
    for path in Path(report.path), case.path.with_name(Path(report.path).name):
        with suppress(LineamentError):
            if sha256_of(pdf := read_within(path, MAX_REPORT_BYTES, "a report")) == report.sha256:
                return pdf
    return None


def is_current(case: Case, report: ReportFile) -> bool:
    return all(entry.action in LEAVING_A_REPORT_CURRENT for entry in case.log.entries[report.last_entry :])


def note_written(case: Case, report: ReportFile) -> None:
    """Logs, once, that the file has taken its place."""
    if not any(entry.summary.endswith(report.sha256) for entry in case.log.all(actions.REPORT_WRITTEN)):
        case.log.add(actions.REPORT_WRITTEN, summary_of(report))


def summary_of(report: ReportFile) -> str:
    state = f"signed by {' and countersigned by '.join(report.signers)}" if report.signers else "draft"
    return f"{Path(report.path).name}, {state}, SHA-256 {report.sha256}"


def was_made_from(case: Case, head: ChainHead) -> bool:
    """Whether a report that carries this head covers the start of this case's log."""
    return 0 < head.entries <= case.log.head.entries and case.log.entry(head.entries).hash == head.hash


def case_beside(report: Path, head: ChainHead) -> Path | None:
    """The case in a report's folder that it was made from; of several copies, the one that has gone furthest."""
    lengths = {}
    for path in sorted(report.parent.glob(f"*{SUFFIX}")):
        with suppress(LineamentError), Case.open(path, read_only=True) as case:  # another case's trouble
            if was_made_from(case, head):
                lengths[path] = case.log.head.entries
    return max(lengths, key=lengths.__getitem__, default=None)
