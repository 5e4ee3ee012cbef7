"""The SQLite file under a case: a log, the record of each logged action, and the blobs that records refer to."""

import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import astuple, fields, replace
from pathlib import Path
from threading import RLock
from typing import Any

from filelock import FileLock, Timeout

from lineament.base.clock import now
from lineament.base.files import sha256_of, write_whole
from lineament.base.formats import CASE
from lineament.base.text import with_controls_shown
from lineament.base.version import __version__
from lineament.case.actions import CASE_CREATED
from lineament.case.audit import ChainHead, Entry, account
from lineament.case.codec import Blobs
from lineament.case.schema import APPLICATION_ID, TABLES
from lineament.errors import LineamentError

PART_BYTES = 16 * 2**20  # SQLite limits one value to 1 GB, and a recording can be larger
PAGE_BYTES = 16384
# Finished actions survive a power cut too, and no evidence spills into a temporary file.
SETTINGS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = 1; PRAGMA temp_store = MEMORY; PRAGMA trusted_schema = 0;"
CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full, so the last action was not saved; free some space and repeat it",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so the last action was not saved; check it and repeat",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only; copy the case to a folder that you can write to",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that you may read it and write to its folder",
    sqlite3.SQLITE_BUSY: "another program is using the case; try again when it has finished",
    sqlite3.SQLITE_NOTADB: "not a Lineament case",
}


class Damaged(LineamentError):
    """The case is not as Lineament left it."""


class Storage:
    """Safe to call from any thread. Every write is part of one transaction."""

    def __init__(self, path: Path, *, read_only: bool = False, create: bool = False) -> None:
        self.path, self.read_only, self.lock = path, read_only, RLock()
        if not create and not path.is_file():
            raise LineamentError(f"{path}: no such case.")
        with ExitStack() as resources:
            if not read_only:
                resources.enter_context(_sole_writer(path))
            if create:
                _create(path)
            with self._explained():
                # Opened for writing even to read, so that SQLite can undo an action that a crash interrupted.
                self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=30)
                resources.callback(self._database.close)
                self._database.text_factory = lambda text: text.decode(errors="replace")
                self._database.executescript(f"{SETTINGS} PRAGMA query_only = {int(read_only)};")
            self._check_format()
            self._resources = resources.pop_all()

    def close(self) -> None:
        with self.lock:
            self._resources.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._database.execute(query, values).fetchall()

    def snapshot(self) -> tuple[ChainHead | None, list[Entry], dict[int, tuple[str, str]]]:
        """The head, the log, and each record's subject and body by its entry's number, all as at one moment."""
        with self.transaction("DEFERRED"):
            heads = [ChainHead(*row) for row in self.rows("SELECT case_id, entries + 0, hash FROM head")]
            log = self.rows(f"SELECT {', '.join(field.name for field in fields(Entry))} FROM log ORDER BY number")
            entries = [Entry(number, *map(str, rest)) for number, *rest in log]
            records = {
                number: (str(subject), str(body))
                for number, subject, body in self.rows("SELECT entry, subject, body FROM records")
            }
        return heads[0] if len(heads) == 1 else None, entries, records

    def blob_parts(self, sha256: str) -> Iterator[bytes]:
        for (row,) in self.rows("SELECT rowid FROM blobs WHERE sha256 = ? ORDER BY part", sha256):
            for (part,) in self.rows("SELECT CAST(content AS BLOB) FROM blobs WHERE rowid = ?", row):
                yield part or b""  # a damaged file may lack the row or its content, which the hash then shows

    def blob(self, sha256: str) -> bytes:
        content = b"".join(self.blob_parts(sha256))
        if sha256_of(content) != sha256:
            raise Damaged(f"{self.path}: stored data was changed or removed; 'lineament verify' says which.")
        return content

    def blob_part(self, sha256: str, part: int) -> bytes:
        rows = self.rows("SELECT CAST(content AS BLOB) FROM blobs WHERE sha256 = ? AND part = ?", sha256, part)
        return rows[0][0] if rows else b""

    def put_part(self, sha256: str, part: int, content: bytes) -> None:
        """For a file too large for one transaction. It is no part of the case until a record refers to it."""
        self.rows("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)", sha256, part, content)

    def drop_parts(self, sha256: str) -> None:
        self.rows("PRAGMA secure_delete = 1")  # or the footage would stay in the file's free pages
        self.rows("DELETE FROM blobs WHERE sha256 = ?", sha256)

    def append(self, examiner: str, action: str, subject: str, summary: str, body: str, blobs: Blobs) -> Entry:
        """Raises the file's format to the present one, since an earlier Lineament would misread the new entry."""
        with self.transaction():
            if self.rows("PRAGMA user_version")[0][0] < CASE.version:
                self.rows(f"PRAGMA user_version = {CASE.version:d}")
            for sha256, content in blobs.items():
                for part, start in enumerate(range(0, len(content), PART_BYTES)):
                    piece = memoryview(content)[start : start + PART_BYTES]
                    self.rows("INSERT OR IGNORE INTO blobs VALUES (?, ?, ?)", sha256, part, piece)
            return _append(self._database, examiner, action, subject, summary, body)

    def _check_format(self) -> None:
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise LineamentError(f"{self.path}: not a Lineament case.")
        CASE.check(self.rows("PRAGMA user_version")[0][0], self.path)

    def definitions(self) -> list[tuple[str, str, str]]:
        """The kind, name and SQL of every table, index, view and trigger that was created by a statement."""
        return self.rows("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL")

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """One that is begun inside another is part of it."""
        with self._explained():
            if self._database.in_transaction:
                yield
                return
            with self._database:
                self._database.execute(f"BEGIN {kind}")
                yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self.lock:
                yield
        except sqlite3.ProgrammingError as error:
            raise LineamentError(f"{self.path}: the case has been closed.") from error
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if cause := CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise LineamentError(f"{self.path}: {cause}.") from error
            raise Damaged(f"{self.path}: the file is damaged ({error}).") from error


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    """Keeps out a second writer. The system frees the lock if this process dies."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise LineamentError(f"{path}: its folder does not exist.")
    claim = FileLock(target.with_name(f".{target.name}.lock"), thread_local=False)
    try:
        claim.acquire(blocking=False)
    except Timeout:
        raise LineamentError(f"{path}: the case is open in another Lineament; close it there first.") from None
    except OSError as error:
        raise LineamentError(f"{path}: its folder cannot be written to: {error.strerror}.") from error
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise LineamentError(f"{path}: {CAUSES[sqlite3.SQLITE_READONLY]}.")
        yield
    finally:
        with suppress(OSError):  # Windows refuses while it is held, and filelock removes it there
            Path(claim.lock_file).unlink()
        claim.release()


def _create(path: Path) -> None:
    """Builds the empty case in memory, so that no half-made one is ever on the disk."""
    if path.exists():
        raise LineamentError(f"{path}: already exists; open it, or choose another name.")
    Path(f"{path}-journal").unlink(missing_ok=True)  # SQLite would play a deleted case's journal into this one
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        marks = {"page_size": PAGE_BYTES, "application_id": APPLICATION_ID, "user_version": CASE.version}
        database.executescript(";".join([*(f"PRAGMA {name} = {value}" for name, value in marks.items()), *TABLES]))
        case_id = str(uuid.uuid4())
        database.execute("INSERT INTO head VALUES (?, 0, ?)", (case_id, case_id))
        _append(database, "", CASE_CREATED, "", f"Case identifier {case_id}", "")
        write_whole(path, database.serialize())


def _append(database: sqlite3.Connection, examiner: str, action: str, subject: str, summary: str, body: str) -> Entry:
    entries, previous = database.execute("SELECT entries, hash FROM head").fetchone()
    actor = f"{examiner} ({account()})" if examiner else account()
    # A file name that is not Unicode holds lone surrogates, which SQLite refuses.
    actor, summary = (with_controls_shown(text).encode(errors="backslashreplace").decode() for text in (actor, summary))
    record_sha256 = body and sha256_of(body.encode())
    entry = Entry(
        number=entries + 1,
        time=now(),
        actor=actor,
        action=action,
        subject=subject,
        summary=summary,
        software=__version__,
        record_sha256=record_sha256,
        previous=previous,
    )
    entry = replace(entry, hash=entry.true_hash)
    database.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(entry))
    if body:
        database.execute("INSERT INTO records VALUES (?, ?, ?)", (entry.number, subject, body))
    database.execute("UPDATE head SET entries = ?, hash = ?", (entry.number, entry.hash))
    return entry
