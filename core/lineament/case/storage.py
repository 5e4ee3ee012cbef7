"""The SQLite file under a case: a log, the record of each logged action, and the blobs that records refer to."""

import json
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

from lineament import __version__
from lineament.case.audit import ChainHead, Entry, account, now, sha256_of
from lineament.case.codec import Blobs
from lineament.errors import LineamentError
from lineament.files import write_whole

FORMAT_VERSION = 2  # a case begins at 1, and rises only when it gains something that needs it
APPLICATION_ID = int.from_bytes(b"LNMT")
PART_BYTES = 16 * 2**20  # SQLite limits one value to 1 GB, and a recording can be larger
SCHEMA = f"""
    PRAGMA page_size = 16384;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = 1;
    CREATE TABLE head (case_id TEXT NOT NULL, entries INTEGER NOT NULL, hash TEXT NOT NULL);
    CREATE TABLE log (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL,
        subject TEXT NOT NULL, summary TEXT NOT NULL, software TEXT NOT NULL, record_sha256 TEXT NOT NULL,
        previous TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE TABLE records (entry INTEGER PRIMARY KEY, subject TEXT NOT NULL, body TEXT NOT NULL);
    CREATE TABLE blobs (sha256 TEXT NOT NULL, part INTEGER NOT NULL, content BLOB NOT NULL, UNIQUE (sha256, part));
    CREATE TABLE view_state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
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
    """Safe to call from any thread. Every write is one transaction."""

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
        with self._transaction("DEFERRED"):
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
        self.rows("DELETE FROM blobs WHERE sha256 = ?", sha256)

    def append(
        self, examiner: str, action: str, subject: str, summary: str, body: str, blobs: Blobs, least_format: int = 1
    ) -> Entry:
        with self._transaction("IMMEDIATE"):
            if self.rows("PRAGMA user_version")[0][0] < least_format:
                self.rows(f"PRAGMA user_version = {least_format:d}")
            for sha256, content in blobs.items():
                for part, start in enumerate(range(0, len(content), PART_BYTES)):
                    piece = memoryview(content)[start : start + PART_BYTES]
                    self.rows("INSERT OR IGNORE INTO blobs VALUES (?, ?, ?)", sha256, part, piece)
            return _append(self._database, examiner, action, subject, summary, body)

    def set_view(self, name: str, value: object) -> None:
        self.rows("INSERT OR REPLACE INTO view_state VALUES (?, ?)", name, json.dumps(value))

    def _check_format(self) -> None:
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise LineamentError(f"{self.path}: not a Lineament case.")
        [(version,)] = self.rows("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise LineamentError(
                f"{self.path}: a newer Lineament wrote this case (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). Update Lineament to open it."
            )

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        with self._explained(), self._database:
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
        database.executescript(SCHEMA)
        case_id = str(uuid.uuid4())
        database.execute("INSERT INTO head VALUES (?, 0, ?)", (case_id, case_id))
        _append(database, "", "case created", "", f"Case identifier {case_id}", "")
        write_whole(path, database.serialize())


def _append(database: sqlite3.Connection, examiner: str, action: str, subject: str, summary: str, body: str) -> Entry:
    entries, previous = database.execute("SELECT entries, hash FROM head").fetchone()
    actor = f"{examiner} ({account()})" if examiner else account()
    # A file name that is not Unicode holds lone surrogates, which SQLite refuses.
    actor, summary = (text.encode(errors="backslashreplace").decode() for text in (actor, summary))
    record_sha256 = body and sha256_of(body.encode())
    entry = Entry(entries + 1, now(), actor, action, subject, summary, __version__, record_sha256, previous)
    entry = replace(entry, hash=entry.true_hash)
    database.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(entry))
    if body:
        database.execute("INSERT INTO records VALUES (?, ?, ?)", (entry.number, subject, body))
    database.execute("UPDATE head SET entries = ?, hash = ?", (entry.number, entry.hash))
    return entry
