"""A case's recordings, the tracks that were found in them, and the frames that were taken from them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from lineament.base.arrays import Rgb
from lineament.case.actions import COPY_ABANDONED, COPY_STARTED, VIDEO_SEARCHED
from lineament.case.codec import Blob, Blobs, keep_array
from lineament.case.contents import Copy, Exhibit, Origin, VideoExhibit
from lineament.case.exhibits import Exhibits, draft_exhibit
from lineament.case.journal import Journal
from lineament.case.large_files import check_large, hash_large, open_large, store_large
from lineament.case.storage import Storage
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.video.index import Index
from lineament.video.tracks import Search

MOST_BYTES_AT_ONCE = 128 * 2**20  # in one transaction, during which nothing else is saved: about a second


class Recordings:
    """A recording is an exhibit too. It is read a part at a time, since it can be larger than the memory."""

    def __init__(self, log: Journal, storage: Storage, exhibits: Exhibits) -> None:
        self._log, self._storage, self._exhibits = log, storage, exhibits
        self._checked: set[str] = set()

    def add(
        self, path: Path, index: Index, *, source: str = "", handler: str = "", progress: Progress = SILENT
    ) -> Exhibit:
        """Copies the file in. One that the case already holds is not added again."""
        sha256, size_bytes = hash_large(path, progress.part(0, 0.3))
        if held := [exhibit for exhibit in self._exhibits.all("video") if exhibit.sha256 == sha256]:
            return held[0]
        draft = draft_exhibit("video", path.name, Blob(sha256, "file"), size_bytes)
        draft = replace(draft, source=source or str(path.absolute()), handler=handler, medium="video")
        video = VideoExhibit(**vars(draft), index=index)
        if self._holds(sha256):  # as an exhibit that was withdrawn
            return self._exhibits.enter(video, {})
        copying: AbstractContextManager[None] = self._log.transaction()
        if size_bytes > MOST_BYTES_AT_ONCE:
            copying = self._announced(path.name, sha256)
        with copying:
            store_large(self._storage, path, sha256, progress.part(0.3, 1))
            return self._exhibits.enter(video, {})

    def discard_unfinished(self) -> None:
        """Removes the parts of every copy that a kill cut short, and logs that."""
        for entry in self._log.all(COPY_STARTED):
            self._discard(self._log.record(Copy, entry.number).sha256, entry.summary)

    def index(self, label: str) -> Index:
        return self._log.record(VideoExhibit, self._exhibits.entry_of(label).number).index

    def open(self, label: str) -> BinaryIO:
        """The file, however large. This does not check it against its hash: `check` does."""
        exhibit = self._exhibits.get(label)
        return open_large(self._storage, exhibit.sha256, exhibit.size_bytes)

    def check(self, label: str, progress: Progress = SILENT) -> None:
        exhibit = self._exhibits.get(label)
        if exhibit.sha256 not in self._checked:
            check_large(self._storage, exhibit.sha256, exhibit.size_bytes, progress)
            self._checked.add(exhibit.sha256)

    def add_search(self, label: str, search: Search) -> None:
        summary = f"Tracks found: {len(search.tracks)}. Read as {search.reading}"
        self._log.add(VIDEO_SEARCHED, summary, self._exhibits.get(label).label, record=search)

    def search_of(self, label: str) -> Search | None:
        entry = self._log.latest(VIDEO_SEARCHED, label)
        return self._log.record(Search, entry.number) if entry else None

    def add_frame(self, pixels: Rgb, origin: Origin, main: str = "") -> Exhibit:
        """A new probe or, with `main`, another frame of that one."""
        blobs: Blobs = {}
        video, sha256 = self._exhibits.get(origin.video), keep_array(pixels, blobs).sha256
        draft = draft_exhibit("probe", f"{video.name}, frame {origin.frame}", Blob(sha256, "file"), len(blobs[sha256]))
        draft = replace(draft, source=f"Recording {video.label}", main=main, medium="frame", origin=origin)
        return self._exhibits.enter(draft, blobs)

    @contextmanager
    def _announced(self, name: str, sha256: str) -> Iterator[None]:
        """Logs a copy before its first part, so that the case never holds footage that the log does not know."""
        entry = self._log.add(COPY_STARTED, f"{name}, SHA-256 {sha256}", record=Copy(sha256))
        try:
            yield
        except BaseException:
            with suppress(LineamentError):  # the next opening tries again
                self._discard(sha256, entry.summary)
            raise

    def _discard(self, sha256: str, summary: str) -> None:
        started, abandoned = (
            sum(entry.summary.endswith(sha256) for entry in self._log.all(action))
            for action in (COPY_STARTED, COPY_ABANDONED)
        )
        if abandoned < started and not self._holds(sha256):
            with self._log.transaction():
                self._storage.drop_parts(sha256)
                self._log.add(COPY_ABANDONED, summary)

    def _holds(self, sha256: str) -> bool:
        return any(exhibit.sha256 == sha256 for exhibit in self._exhibits.all(with_withdrawn=True))
