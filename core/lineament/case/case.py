"""An open case: its log, and a part for each kind of thing that the log records."""

from dataclasses import fields
from pathlib import Path
from typing import Self

from lineament.case.actions import DETAILS_SET
from lineament.case.contents import Comparison, Details
from lineament.case.exhibits import Exhibits
from lineament.case.faces import Faces
from lineament.case.heads import Heads
from lineament.case.journal import Journal
from lineament.case.recordings import Recordings
from lineament.case.results import Results
from lineament.case.storage import Storage
from lineament.case.view_state import ViewState
from lineament.case.worksheets import Worksheets

SUFFIX = ".lineament"


class Case:
    """Safe to call from any thread. Each change is on the disk, with its log entry, when its method returns.

    Exhibits and comparisons are named by their labels. Nothing is ever replaced: the latest record counts.
    """

    def __init__(self, storage: Storage) -> None:
        self._storage, self.path = storage, storage.path
        try:
            self.log = Journal(storage)
            self.exhibits = Exhibits(self.log, storage)
            self.recordings = Recordings(self.log, storage, self.exhibits)
            if not storage.read_only:
                self.recordings.discard_unfinished()
        except BaseException:
            storage.close()
            raise
        self.faces, self.heads = Faces(self.log, self.exhibits), Heads(self.log)
        self.results, self.worksheets = Results(self.log, storage), Worksheets(self.log)
        self.view_state = ViewState(storage)

    @classmethod
    def create(cls, path: Path) -> Self:
        return cls(Storage(path, create=True))

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Self:
        """Only one Lineament at a time can have a case open for writing."""
        return cls(Storage(path, read_only=read_only))

    def close(self) -> None:
        self._storage.close()
        self.exhibits.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def details(self) -> Details:
        return self.log.details

    def set_details(self, details: Details) -> None:
        before = self.details
        if changed := [f.name for f in fields(Details) if getattr(details, f.name) != getattr(before, f.name)]:
            summary = "Changed: " + ", ".join(changed).replace("_", " ")
            self.log.add(DETAILS_SET, summary, record=details, by=details.examiner)

    def comparisons(self) -> list[Comparison]:
        return self.results.all()

    def content(self, label: str) -> bytes:
        """An exhibit's file, byte for byte."""
        return self.exhibits.content(label)
