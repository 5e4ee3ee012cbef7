"""An open case file: its log, and the record of each entry."""

import json
from pathlib import Path
from typing import Any, Self

import msgspec

from lineament.case import contents
from lineament.case.audit import ChainHead, Entry
from lineament.case.codec import Blobs, Value, decode, encode
from lineament.case.contents import Details, Exhibit, StoredHead
from lineament.case.integrity import log_faults
from lineament.case.storage import Damaged, Storage
from lineament.case.worksheet import Findings
from lineament.errors import LineamentError


class Journal:
    """Keeps the log and the records in memory, so that reading them never waits for another thread's write."""

    def __init__(self, storage: Storage) -> None:
        self._storage, self.path = storage, storage.path
        try:
            head, self._entries, records = storage.snapshot()
            if faults := log_faults(head, self._entries, records):
                raise Damaged(f"{self.path}: the case has been altered. {faults[0]} Run 'lineament verify' on it.")
        except LineamentError:
            storage.close()
            raise
        self._bodies = {number: body for number, (_, body) in records.items()}
        self._index: dict[tuple[str, str | None], list[Entry]] = {}
        for entry in self._entries:
            self._note(entry)
        self._records: dict[tuple[type, int], Any] = {}

    @classmethod
    def create(cls, path: Path) -> Self:
        return cls(Storage(path, create=True))

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Self:
        """Only one Lineament at a time can have a case open for writing."""
        return cls(Storage(path, read_only=read_only))

    @classmethod
    def open_or_create(cls, path: Path) -> Self:
        return cls.open(path) if path.exists() else cls.create(path)

    def close(self) -> None:
        self._storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries)

    @property
    def head(self) -> ChainHead:
        last = self._entries[-1]
        return ChainHead(self._entries[0].previous, last.number, last.hash)

    def entry(self, number: int) -> Entry:
        return self._entries[number - 1]

    def latest(self, action: str, subject: str | None = None) -> Entry | None:
        return next(reversed(self._logged(action, subject)), None)

    def log(self, action: str, summary: str, subject: str = "") -> Entry:
        """Logs an action that stores nothing else."""
        return self._append(action, subject, summary)

    @property
    def details(self) -> Details:
        entry = self.latest(contents.DETAILS_SET)
        return self._record(Details, entry.number) if entry else Details()

    # View state: how the window was left. It is neither logged nor verified.

    def view_state(self, name: str, default: Any = None) -> Any:
        rows = self._storage.rows("SELECT value FROM view_state WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set_view_state(self, name: str, value: Any) -> None:
        if not self._storage.read_only and value != self.view_state(name):
            self._storage.set_view(name, value)

    def _append(self, action: str, subject: str, summary: str, record: Any = None, blobs: Blobs | None = None) -> Entry:
        blobs = blobs or {}
        body = "" if record is None else encode(record, blobs)
        # Nothing is stored that could not be read again.
        read = decode(type(record), body, blobs.__getitem__) if body and not isinstance(record, StoredHead) else None
        examiner = record.examiner if isinstance(record, Details | Findings) else ""
        with self._storage.lock:
            actor, least_format = examiner or self.details.examiner, getattr(record, "least_format", 1)
            entry = self._storage.append(actor, action, subject, summary, body, blobs, least_format)
            self._bodies[entry.number] = body
            if read is not None and not isinstance(read, Exhibit):  # a capture's frames are too large to keep
                self._records[type(read), entry.number] = read
            self._entries.append(entry)
            self._note(entry)
        return entry

    def _note(self, entry: Entry) -> None:
        for subject in (None, entry.subject):
            self._index.setdefault((entry.action, subject), []).append(entry)

    def _logged(self, action: str, subject: str | None = None) -> list[Entry]:
        return list(self._index.get((action, subject), ()))

    def _record(self, kind: type[Value], entry: int) -> Value:
        if (kind, entry) not in self._records:
            self._records.setdefault((kind, entry), self._read(kind, entry))
        return self._records[kind, entry]

    def _read(self, kind: type[Value], entry: int) -> Value:
        try:
            return decode(kind, self._bodies[entry], self._storage.blob)
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            raise Damaged(f"{self.path}: the record of log entry {entry} cannot be read: {error}.") from error
