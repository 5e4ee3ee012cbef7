"""The log of an open case, and the record of each entry."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from lineament.base.formats import CASE
from lineament.case.actions import DETAILS_SET
from lineament.case.audit import ChainHead, Entry
from lineament.case.codec import Blobs, Value, decode, encode
from lineament.case.contents import Details, Exhibit, StoredHead
from lineament.case.integrity import log_faults, schema_faults
from lineament.case.schema import RECORDS, UNSTATED_FORMAT
from lineament.case.storage import Damaged, Storage

STATED_FORMAT = re.compile(r'\{"format":(\d+)')  # a record opens with it


class Journal:
    """Keeps the log and the records in memory, so that reading them never waits for another thread's write."""

    def __init__(self, storage: Storage) -> None:
        self._storage, self.path = storage, storage.path
        head, self._entries, records = storage.snapshot()
        if faults := [*schema_faults(storage), *log_faults(head, self._entries, records)]:
            raise Damaged(f"{self.path}: the case has been altered. {faults[0]} Run 'lineament verify' on it.")
        self._bodies = {number: body for number, (_, body) in records.items()}
        self._records: dict[tuple[type, int], Any] = {}
        self._index = _index_of(self._entries)

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries)

    @property
    def head(self) -> ChainHead:
        last = self._entries[-1]
        return ChainHead(self._entries[0].previous, last.number, last.hash)

    @property
    def details(self) -> Details:
        entry = self.latest(DETAILS_SET)
        return self.record(Details, entry.number) if entry else Details()

    def entry(self, number: int) -> Entry:
        return self._entries[number - 1]

    def all(self, action: str, subject: str | None = None) -> list[Entry]:
        return list(self._index.get((action, subject), ()))

    def latest(self, action: str, subject: str | None = None) -> Entry | None:
        return next(reversed(self._index.get((action, subject), ())), None)

    def add(
        self,
        action: str,
        summary: str,
        subject: str = "",
        *,
        record: object = None,
        blobs: Blobs | None = None,
        by: str = "",
    ) -> Entry:
        """Logs an action, and stores its record. `by` names who acted, if not the case's examiner."""
        blobs, body, read = blobs or {}, "", None
        if record is not None:
            assert type(record) in RECORDS[action], "a record that the schema does not know"
            body = encode(record, blobs, CASE.version)
            if not isinstance(record, StoredHead):  # whose pictures are slow to decode
                read = decode(type(record), json.loads(body), blobs.__getitem__)  # or it is not stored
        with self._storage.lock:
            entry = self._storage.append(by or self.details.examiner, action, subject, summary, body, blobs)
            self._bodies[entry.number] = body
            if read is not None and not isinstance(read, Exhibit):  # a capture's frames are too large to keep
                self._records[type(read), entry.number] = read
            self._entries.append(entry)
            _file_under(self._index, entry)
        return entry

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is added inside is stored, or after an error or a kill none of it. Other threads' writes wait."""
        with self._storage.lock:
            kept = len(self._entries)
            try:
                with self._storage.transaction():
                    yield
            except BaseException:
                self._index = _index_of(self._entries[:kept])
                self._records = {key: value for key, value in list(self._records.items()) if key[1] <= kept}
                del self._entries[kept:]
                raise

    def record(self, kind: type[Value], entry: int) -> Value:
        """An entry's record, which is then kept in memory."""
        if (kind, entry) not in self._records:
            self._records.setdefault((kind, entry), self.read(kind, entry))
        return self._records[kind, entry]

    def read(self, kind: type[Value], entry: int) -> Value:
        """An entry's record in the present format, read afresh."""
        try:
            record = json.loads(self._bodies[entry])
            stored = {"format": self.format_of(entry), "action": self.entry(entry).action, "record": record}
            CASE.upgrade(stored, self.path)
            return decode(kind, record, self._storage.blob)
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            raise Damaged(f"{self.path}: the record of log entry {entry} cannot be read: {error}.") from error

    def format_of(self, entry: int) -> int:
        """The format in which an entry's record was written."""
        stated = STATED_FORMAT.match(self._bodies[entry])
        return int(stated[1]) if stated else UNSTATED_FORMAT


Index = dict[tuple[str, str | None], list[Entry]]  # by action and subject, and by action and None


def _index_of(entries: list[Entry]) -> Index:
    index: Index = {}
    for entry in entries:
        _file_under(index, entry)
    return index


def _file_under(index: Index, entry: Entry) -> None:
    for subject in None, entry.subject:
        index.setdefault((entry.action, subject), []).append(entry)
