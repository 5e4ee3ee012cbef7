"""A case's exhibits: taking them in untouched, and giving them back."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from lineament.arrays import Rgb
from lineament.case import contents
from lineament.case.audit import Entry, account, now
from lineament.case.codec import Blob, Blobs, keep, keep_array
from lineament.case.contents import Exhibit, Origin, Role, VideoExhibit
from lineament.case.journal import Journal
from lineament.case.large_files import check_large, hash_large, open_large, store_large
from lineament.case.storage import Storage
from lineament.errors import LineamentError
from lineament.evidence.images import decode_photograph, read_image_file
from lineament.evidence.photograph import Photograph
from lineament.progress import SILENT, Progress
from lineament.video.index import Index
from lineament.video.tracks import Search

if TYPE_CHECKING:
    from lineament.rgbd.capture import Capture


class Custody(Journal):
    """The part of `Case` that holds the evidence."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage)
        self.photograph = lru_cache(4)(self._photograph)
        self._checked: set[str] = set()
        self._groups: tuple[object, dict[str, list[Exhibit]]] = None, {}

    def close(self) -> None:
        super().close()
        self.photograph.cache_clear()

    def exhibits(self, role: Role | None = None, *, with_withdrawn: bool = False) -> list[Exhibit]:
        added = (self._record(Exhibit, entry.number) for entry in self._logged(contents.EXHIBIT_ADDED))
        return [e for e in added if role in (None, e.role) and (with_withdrawn or not self.withdrawal(e.label))]

    def exhibit(self, label: str) -> Exhibit:
        if entry := self.latest(contents.EXHIBIT_ADDED, label):
            return self._record(Exhibit, entry.number)
        raise LineamentError(f"{self.path}: there is no exhibit {label}.")

    def references(self) -> list[Exhibit]:
        """The main photograph of each reference."""
        return [exhibit for exhibit in self.exhibits("reference") if exhibit.main == exhibit.label]

    def probes(self) -> list[Exhibit]:
        """The image, or the best frame, of each probe."""
        return [exhibit for exhibit in self.exhibits("probe") if exhibit.main == exhibit.label]

    def photographs_of(self, label: str) -> list[Exhibit]:
        """All photographs of one reference, or frames of one probe, the main one first."""
        state = len(self._logged(contents.EXHIBIT_ADDED)), len(self._logged(contents.EXHIBIT_WITHDRAWN))
        known, groups = self._groups
        if known != state:  # this is asked for each exhibit in turn
            groups = {}
            for exhibit in self.exhibits():
                groups.setdefault(exhibit.main, []).append(exhibit)
            self._groups = state, groups
        return list(groups.get(label, ()))

    def add_exhibit(self, path: Path, role: Role, *, source: str = "", handler: str = "", main: str = "") -> Exhibit:
        """Refuses a file that cannot be decoded. With `main`, adds another photograph of that reference's person."""
        return self._add(read_image_file(path), path.name, role, source or str(path.absolute()), handler, main)

    def add_pose(self, label: str, pose: int) -> Exhibit:
        """Another photograph in the NIST record that exhibit `label` holds."""
        record = self.exhibit(label)
        name, custody = f"{record.name}, photograph {pose}", (record.source, record.handler)
        return self._add(self.content(label), name, "reference", *custody, label, lambda e, _: replace(e, pose=pose))

    def add_capture(self, capture: "Capture", *, source: str = "", handler: str = "") -> Exhibit:
        """A new reference. Its photograph is the first frame's colour picture."""
        from lineament.case.captures import with_capture

        serials = [frame.sensor.serial for frame in capture.frames]
        name = f"{'Simulated depth' if capture.simulated else 'Depth'} capture, camera {serials[0]}"
        source, picture = source or f"Cameras {', '.join(serials)}", capture.frames[0].colour
        return self._add(
            picture, name, "reference", source, handler, "", lambda e, kept: with_capture(e, capture, kept)
        )

    def capture_of(self, label: str) -> "Capture | None":
        entry = self.latest(contents.EXHIBIT_ADDED, label)
        if entry is None or self.exhibit(label).medium != "capture":
            return None
        from lineament.case.captures import CaptureExhibit, capture_in

        return capture_in(self._read(CaptureExhibit, entry.number), self._storage.blob)

    def _add(
        self,
        content: bytes,
        name: str,
        role: Role,
        source: str,
        handler: str,
        main: str,
        extend: Callable[[Exhibit, Blobs], Exhibit] = lambda exhibit, _: exhibit,
    ) -> Exhibit:
        decode_photograph(content, name)
        blobs: Blobs = {}
        draft = Exhibit("", role, name, keep(content, "file", blobs), len(content), source, handler, "", main)
        return self._enter(extend(draft, blobs), blobs)

    def _enter(self, draft: Exhibit, blobs: Blobs) -> Exhibit:
        """Gives it its label and its time."""
        with self._storage.lock:
            main, others = draft.main and self.exhibit(draft.main).main, self.exhibits(draft.role, with_withdrawn=True)
            if main and draft.medium == "frame":
                label = f"{main}.{sum(other.main == main for other in others) + 1}"
            else:
                label = f"{draft.role[0].upper()}{sum('.' not in other.label for other in others) + 1}"
            handler = draft.handler or self.details.examiner or account()
            exhibit = replace(draft, label=label, handler=handler, added=now(), main=main or label)
            self._append(contents.EXHIBIT_ADDED, label, f"{draft.name}, SHA-256 {draft.sha256}", exhibit, blobs)
        return self.exhibit(label)

    def withdraw_exhibit(self, label: str, reason: str) -> None:
        """Sets aside an exhibit added by mistake. It stays in the file and the report, as do its comparisons."""
        for exhibit in [] if self.withdrawal(label) else [self.exhibit(label), *self.resting_on(label)]:
            self.log(contents.EXHIBIT_WITHDRAWN, reason, exhibit.label)

    def resting_on(self, label: str) -> list[Exhibit]:
        """A reference's other photographs, a probe's other frames, or the frames taken from a recording."""
        return [e for e in self.exhibits() if e.label != label and label in (e.main, e.origin and e.origin.video)]

    def withdrawal(self, label: str) -> Entry | None:
        return self.latest(contents.EXHIBIT_WITHDRAWN, label)

    def content(self, label: str) -> bytes:
        """The exhibit's file, checked against its hash."""
        return self._storage.blob(self.exhibit(label).sha256)

    def _photograph(self, label: str) -> Photograph:
        return decode_photograph(self.content(label), self.exhibit(label).name, self.exhibit(label).pose)

    # Recordings

    def add_video(
        self, path: Path, index: Index, *, source: str = "", handler: str = "", progress: Progress = SILENT
    ) -> Exhibit:
        """Copies the file in, a part at a time. One that the case already holds is not added again."""
        sha256, size_bytes = hash_large(path, progress.part(0, 0.3))
        if held := [exhibit for exhibit in self.exhibits("video") if exhibit.sha256 == sha256]:
            return held[0]
        if all(exhibit.sha256 != sha256 for exhibit in self.exhibits(with_withdrawn=True)):
            store_large(self._storage, path, sha256, progress.part(0.3, 1))
        custody = source or str(path.absolute()), handler, "", ""
        video = VideoExhibit("", "video", path.name, Blob(sha256, "file"), size_bytes, *custody, "video", index=index)
        return self._enter(video, {})

    def video_index(self, label: str) -> Index:
        entry = self.latest(contents.EXHIBIT_ADDED, self.exhibit(label).label)
        assert entry
        return self._record(VideoExhibit, entry.number).index

    def open_content(self, label: str) -> BinaryIO:
        """An exhibit's file, however large. Unlike `content`, this does not check it: `check_content` does."""
        return open_large(self._storage, self.exhibit(label).sha256, self.exhibit(label).size_bytes)

    def check_content(self, label: str, progress: Progress = SILENT) -> None:
        if label not in self._checked:
            check_large(self._storage, self.exhibit(label).sha256, self.exhibit(label).size_bytes, progress)
            self._checked.add(label)

    def add_search(self, label: str, search: Search) -> None:
        summary = f"Tracks found: {len(search.tracks)}. Read as {search.reading}"
        self._append(contents.VIDEO_SEARCHED, self.exhibit(label).label, summary, search)

    def search_of(self, label: str) -> Search | None:
        entry = self.latest(contents.VIDEO_SEARCHED, label)
        return self._record(Search, entry.number) if entry else None

    def add_frame(self, pixels: Rgb, origin: Origin, main: str = "") -> Exhibit:
        """A new probe or, with `main`, another frame of that one."""
        blobs: Blobs = {}
        video, blob = self.exhibit(origin.video), keep_array(pixels, blobs)
        name, content = f"{video.name}, frame {origin.frame}", Blob(blob.sha256, "file")
        size_bytes, source = len(blobs[blob.sha256]), f"Recording {video.label}"
        return self._enter(
            Exhibit("", "probe", name, content, size_bytes, source, "", "", main, "frame", 0, origin), blobs
        )
