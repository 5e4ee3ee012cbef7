"""Finds and names whatever in a case was changed, removed or reordered."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from lineament.base.files import sha256_of
from lineament.case import actions
from lineament.case.audit import ChainHead, Entry
from lineament.case.codec import blobs_in
from lineament.case.schema import TABLES
from lineament.case.storage import Damaged, Storage
from lineament.progress import SILENT, Progress

Records = Mapping[int, tuple[str, str]]  # subject and body, by log entry
NOUNS = {
    actions.DETAILS_SET: "The record of the case's details",
    actions.EXHIBIT_ADDED: "Exhibit {}",
    actions.VIDEO_SEARCHED: "The tracks found in {}",
    actions.FACE_CHOSEN: "The face chosen in {}",
    actions.HEAD_RECONSTRUCTED: "A reconstruction of {}",
    actions.CALIBRATION_CHOSEN: "The calibration",
    actions.COMPARISON_MADE: "The result of comparison {}",
    actions.FINDINGS_RECORDED: "The worksheet for {}",
    actions.REPORT_MADE: "The record of a report",
    actions.REPORT_COUNTERSIGNED: "The record of a countersignature",
}


@dataclass(frozen=True)
class CaseCheck:
    """What checking a case's hashes found."""

    faults: tuple[str, ...]  # whole sentences
    head: ChainHead | None = None
    entries: tuple[Entry, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.faults


def check_case(path: Path, reported: ChainHead | None = None, progress: Progress = SILENT) -> CaseCheck:
    """Checks every hash. `reported` is the head that a signed report carries, which shows up a rewritten chain."""
    try:
        with closing(Storage(path, read_only=True)) as storage:
            head, entries, records = storage.snapshot()
            faults = [*schema_faults(storage), *log_faults(head, entries, records)]
            faults += _blob_faults(storage, entries, records, progress)
    except Damaged as error:
        return CaseCheck((str(error),))
    if reported:
        faults += _differences_from_report(reported, entries)
    return CaseCheck(tuple(dict.fromkeys(faults)), head, tuple(entries))


def schema_faults(storage: Storage) -> list[str]:
    """An added trigger or view could change what is written or read without touching any hash."""
    found = storage.definitions()
    present = {sql for _, _, sql in found}
    faults = [f"The {kind} '{name}' was added or redefined." for kind, name, sql in found if sql not in TABLES]
    return faults or ["One of the case's tables was removed." for table in TABLES if table not in present][:1]


def log_faults(head: ChainHead | None, entries: Sequence[Entry], records: Records) -> list[str]:
    return [*_chain_faults(head, entries), *_record_faults(entries, records)]


def _chain_faults(head: ChainHead | None, entries: Sequence[Entry]) -> Iterator[str]:
    if head is None or not entries:
        yield "The audit log or its head was removed."
        return
    by_number = {entry.number: entry for entry in entries}
    number, previous = 0, head.case_id
    for entry in entries:
        if entry.number > number + 1:
            yield _removed(number + 1, entry.number - 1)
        if entry.hash != entry.true_hash:
            yield _altered(entry, entries)
        elif entry.number == number + 1 and entry.previous != previous:
            before = by_number.get(number)
            if before is None:
                yield "The case's identifier, or log entry 1, was changed."
            elif before.hash == before.true_hash:
                yield f"{_name(before)} was changed or replaced: the next entry does not follow from it."
        number, previous = entry.number, entry.hash
    if head.entries > number:
        yield _removed(number + 1, head.entries)
    elif head.entries < number:
        yield f"The log goes on after entry {head.entries}, which should be its last: entries were added."
    elif head.hash != previous and entries[-1].hash == entries[-1].true_hash:
        yield f"{_name(entries[-1])} was changed or replaced: it is not the one that the log should end on."


def _altered(entry: Entry, entries: Sequence[Entry]) -> str:
    """An entry that is sound under another number was moved."""
    follows = next((other for other in entries if other.hash == entry.previous), None)
    for number in {1, entry.number - 1, entry.number + 1, follows.number + 1 if follows else 1}:
        if replace(entry, number=number).true_hash == entry.hash:
            return f"{_name(entry)} was reordered: it was written as entry {number}."
    return f"{_name(entry)} was changed{'' if follows or entry.number == 1 else ' or reordered'}."


def _record_faults(entries: Sequence[Entry], records: Records) -> Iterator[str]:
    logged = {entry.number: entry for entry in entries if entry.record_sha256}
    for number, entry in logged.items():
        if number not in records:
            yield f"{_noun(entry)} was removed (log entry {number})."
        elif not _is_sound(entry, records):
            yield f"{_noun(entry)} was changed (log entry {number})."
    for number in sorted(records.keys() - logged.keys()):
        yield f"Record {number} ({records[number][0] or 'no label'}) has no entry in the log."


def _blob_faults(storage: Storage, entries: Sequence[Entry], records: Records, progress: Progress) -> Iterator[str]:
    fates: dict[str, str] = {}
    for entry in progress.each([entry for entry in entries if _is_sound(entry, records)], "Checking hashes"):
        try:
            hashes = blobs_in(records[entry.number][1])
        except (ValueError, RecursionError):
            yield f"{_noun(entry)} cannot be read (log entry {entry.number})."
            continue
        for sha256 in hashes:
            if sha256 not in fates:
                fates[sha256] = _fate(storage, sha256)
            if fates[sha256]:
                file = f"; {entry.summary.rpartition(',')[0]}" if entry.action == actions.EXHIBIT_ADDED else ""
                yield f"{_noun(entry)} was {fates[sha256]} (log entry {entry.number}{file})."


def _fate(storage: Storage, sha256: str) -> str:
    digest, parts = hashlib.sha256(), 0
    try:
        for part in storage.blob_parts(sha256):
            digest.update(part)
            parts += 1
    except Damaged:
        return "damaged"
    return "" if digest.hexdigest() == sha256 else "changed" if parts else "removed"


def _differences_from_report(reported: ChainHead, entries: Sequence[Entry]) -> Iterator[str]:
    last = next((entry for entry in entries if entry.number == reported.entries), None)
    if not entries or entries[0].previous != reported.case_id:
        yield f"The report was made from another case, {reported.case_id}."
    elif last is None:
        yield f"The report covers {reported.entries} log entries, and the case no longer has entry {reported.entries}."
    elif last.hash != reported.hash:
        yield f"The first {reported.entries} log entries are not those that the report covers: the log was rewritten."


def _is_sound(entry: Entry, records: Records) -> bool:
    subject, body = records.get(entry.number, ("", ""))
    return bool(body) and (subject, sha256_of(body.encode())) == (entry.subject, entry.record_sha256)


def _removed(first: int, last: int) -> str:
    return f"Log entry {first} was removed." if first == last else f"Log entries {first} to {last} were removed."


def _name(entry: Entry) -> str:
    return f"Log entry {entry.number} ({f'{entry.action} {entry.subject}'.strip()})"


def _noun(entry: Entry) -> str:
    return NOUNS.get(entry.action, "The record of {}").format(entry.subject)
