"""The trainee's answers, kept in one JSON file. A file that cannot be read is never written over."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from secrets import randbelow
from typing import Annotated, Literal

import msgspec
from filelock import FileLock

from lineament.base.destinations import unused_path
from lineament.base.files import write_whole
from lineament.base.formats import TRAINEE_RECORD
from lineament.base.laboratory import laboratory_file
from lineament.base.records import read_json
from lineament.errors import LineamentError

LOCK_WAIT_S = 5
Verdict = Literal["same", "different", "inconclusive"]
Number = Annotated[int, msgspec.Meta(ge=1)]


@dataclass(frozen=True)
class Answer:
    """A trainee's answer to one exercise, beside the truth."""

    number: Number
    level: str
    same: bool  # the truth
    verdict: Verdict
    confidence_percent: Annotated[int, msgspec.Meta(ge=50, le=100)] | None  # None for "inconclusive"
    time: str

    @property
    def right(self) -> bool:
        return self.verdict == ("same" if self.same else "different")


@dataclass(frozen=True)
class TraineeRecord:
    format: int
    answers: tuple[Answer, ...]
    first_number: Number = 1

    @property
    def next_number(self) -> int:
        return max([self.first_number, *(answer.number + 1 for answer in self.answers)])


EMPTY = TraineeRecord(TRAINEE_RECORD.version, ())


def record_file() -> Path:
    return laboratory_file().with_name("trainee.json")


def read_record(path: Path) -> TraineeRecord:
    if not path.exists():
        return EMPTY
    return read_json(path, TraineeRecord, "trainee's record", TRAINEE_RECORD)


def add_answer(path: Path, answer: Answer) -> TraineeRecord:
    """Reads the file again, since another window may have added to it. An exercise's first answer stands."""
    with _locked(path):
        record = read_record(path)
        if any((each.number, each.level) == (answer.number, answer.level) for each in record.answers):
            return record
        return _write(path, replace(record, answers=(*record.answers, answer)))


def start_afresh(path: Path) -> tuple[TraineeRecord, Path | None]:
    """The new record, and where the old one now is. It goes on to new exercises: known ones would flatter."""
    with _locked(path):
        try:
            first_number = read_record(path).next_number
        except LineamentError:
            first_number = 1000 * (1 + randbelow(999)) + 1
        kept = None
        if path.exists():
            kept = path.rename(unused_path(path.parent, f"{path.stem} until {datetime.now():%Y-%m-%d}", path.suffix))
        return _write(path, replace(EMPTY, first_number=first_number)), kept


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=LOCK_WAIT_S):
        yield


def _write(path: Path, record: TraineeRecord) -> TraineeRecord:
    write_whole(path, msgspec.json.format(msgspec.json.encode(record)))
    return record
