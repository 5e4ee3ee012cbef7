"""The entries of the append-only audit log, and the hash that chains them."""

import getpass
import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from lineament.base.destinations import write_outputs
from lineament.base.files import sha256_of
from lineament.base.spreadsheets import csv_bytes
from lineament.base.text import with_controls_shown
from lineament.errors import LineamentError


def account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in a container
        return "unnamed account"


@dataclass(frozen=True)
class Entry:
    """One action, as the log holds it."""

    number: int  # from 1
    time: str  # ISO 8601, UTC, by the computer's own clock
    actor: str
    action: str  # such as "exhibit added"; also the kind of the entry's record
    subject: str  # such as "R1" or "C2", or empty
    summary: str
    software: str
    record_sha256: str  # of what the action stored, or empty
    previous: str  # the hash of the entry before; in the first entry, the case's random identifier
    hash: str = ""

    @property
    def true_hash(self) -> str:
        """What `hash` must be."""
        return sha256_of(json.dumps(astuple(self)[:-1], separators=(",", ":")).encode())


@dataclass(frozen=True)
class ChainHead:
    """Fixes a whole case up to one entry."""

    case_id: str
    entries: int
    hash: str


def export_log(entries: Iterable[Entry], path: Path, *, replace: bool = False) -> None:
    """Writes the log as CSV for a spreadsheet."""
    if path.exists() and path.suffix.lower() != ".csv":
        raise LineamentError(f"{path}: exists and is not a CSV file, so it is not overwritten. Choose another name.")
    rows = [[with_controls_shown(str(cell)) for cell in astuple(entry)] for entry in entries]
    write_outputs({path: csv_bytes([[field.name for field in fields(Entry)], *rows])}, replace)
