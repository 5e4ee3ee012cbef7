"""A case's exhibits: taking them in untouched, and giving them back."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from lineament.base.clock import now
from lineament.case.actions import EXHIBIT_ADDED, EXHIBIT_WITHDRAWN
from lineament.case.audit import Entry, account
from lineament.case.codec import Blob, Blobs, keep
from lineament.case.contents import CaptureExhibit, Exhibit, Role, compacted, expanded
from lineament.case.journal import Journal
from lineament.case.storage import Storage
from lineament.errors import LineamentError
from lineament.evidence.images import decode_photograph, read_image_file
from lineament.evidence.photograph import Photograph
from lineament.rgbd.capture import Capture

PHOTOGRAPHS_KEPT = 4  # decoded


class Exhibits:
    """Each is named by its label. None is ever removed."""

    def __init__(self, log: Journal, storage: Storage) -> None:
        self._log, self._storage = log, storage
        self._decoded = lru_cache(PHOTOGRAPHS_KEPT)(self._decode)
        self._groups: tuple[object, dict[str, list[Exhibit]]] = None, {}

    def release(self) -> None:
        self._decoded.cache_clear()

    def all(self, role: Role | None = None, *, with_withdrawn: bool = False) -> list[Exhibit]:
        added = (self._log.record(Exhibit, entry.number) for entry in self._log.all(EXHIBIT_ADDED))
        wanted = (exhibit for exhibit in added if role in (None, exhibit.role))
        return [exhibit for exhibit in wanted if with_withdrawn or not self.withdrawal(exhibit.label)]

    def get(self, label: str) -> Exhibit:
        return self._log.record(Exhibit, self.entry_of(label).number)

    def entry_of(self, label: str) -> Entry:
        """The log entry that added it."""
        if entry := self._log.latest(EXHIBIT_ADDED, label):
            return entry
        raise LineamentError(f"{self._log.path}: there is no exhibit {label}.")

    def references(self) -> list[Exhibit]:
        """The main photograph of each reference."""
        return [exhibit for exhibit in self.all("reference") if exhibit.main == exhibit.label]

    def probes(self) -> list[Exhibit]:
        """The image, or the best frame, of each probe."""
        return [exhibit for exhibit in self.all("probe") if exhibit.main == exhibit.label]

    def photographs_of(self, label: str) -> list[Exhibit]:
        """All photographs of one reference, or frames of one probe, the main one first."""
        state = self._log.latest(EXHIBIT_ADDED), self._log.latest(EXHIBIT_WITHDRAWN)
        known, groups = self._groups
        if known != state:  # this is asked for each exhibit in turn
            groups = {}
            for exhibit in self.all():
                groups.setdefault(exhibit.main, []).append(exhibit)
            self._groups = state, groups
        return list(groups.get(label, ()))

    def content(self, label: str) -> bytes:
        """The exhibit's file, checked against its hash."""
        return self._storage.blob(self.get(label).sha256)

    def photograph(self, label: str) -> Photograph:
        exhibit = self.get(label)
        return self._decoded(exhibit.sha256, exhibit.name, exhibit.pose)

    def capture_of(self, label: str) -> Capture | None:
        """None for any exhibit but a depth capture."""
        if self.get(label).medium != "capture":
            return None
        stored = self._log.read(CaptureExhibit, self.entry_of(label).number)
        pairs = zip(stored.capture.frames, stored.colours, strict=True)
        frames = tuple(replace(frame, colour=self._storage.blob(colour.sha256)) for frame, colour in pairs)
        return replace(stored.capture, frames=frames, head=expanded(stored.capture.head))

    def add(self, path: Path, role: Role, *, source: str = "", handler: str = "", main: str = "") -> Exhibit:
        """Refuses a file that cannot be decoded. With `main`, adds another photograph of that reference's person."""
        content = read_image_file(path)
        decode_photograph(content, path.name)
        blobs: Blobs = {}
        exhibit = draft_exhibit(role, path.name, keep(content, "file", blobs), len(content))
        return self.enter(replace(exhibit, source=source or str(path.absolute()), handler=handler, main=main), blobs)

    def add_pose(self, label: str, pose: int) -> Exhibit:
        """Another photograph in the NIST record that exhibit `label` holds."""
        record = self.get(label)
        return self.enter(replace(record, name=f"{record.name}, photograph {pose}", main=label, pose=pose), {})

    def add_capture(self, capture: Capture, *, source: str = "", handler: str = "") -> Exhibit:
        """A new reference. Its photograph is the first frame's colour picture."""
        serials, picture = [frame.sensor.serial for frame in capture.frames], capture.frames[0].colour
        name = f"{'Simulated depth' if capture.simulated else 'Depth'} capture, camera {serials[0]}"
        decode_photograph(picture, name)
        blobs: Blobs = {}
        colours = tuple(keep(frame.colour, "file", blobs) for frame in capture.frames)
        frames = tuple(replace(frame, colour=b"") for frame in capture.frames)
        exhibit = draft_exhibit("reference", name, colours[0], len(picture))
        exhibit = replace(exhibit, source=source or f"Cameras {', '.join(serials)}", handler=handler, medium="capture")
        rest = replace(capture, frames=frames, head=compacted(capture.head))
        return self.enter(CaptureExhibit(**vars(exhibit), capture=rest, colours=colours), blobs)

    def enter(self, draft: Exhibit, blobs: Blobs) -> Exhibit:
        """Gives a draft its label and its time, and stores it."""
        with self._storage.lock:
            main, others = draft.main and self.get(draft.main).main, self.all(draft.role, with_withdrawn=True)
            if main and draft.medium == "frame":
                label = f"{main}.{sum(other.main == main for other in others) + 1}"
            else:
                label = f"{draft.role[0].upper()}{sum('.' not in other.label for other in others) + 1}"
            handler = draft.handler or self._log.details.examiner or account()
            exhibit = replace(draft, label=label, handler=handler, added=now(), main=main or label)
            self._log.add(EXHIBIT_ADDED, f"{draft.name}, SHA-256 {draft.sha256}", label, record=exhibit, blobs=blobs)
        return self.get(label)

    def withdraw(self, label: str, reason: str) -> None:
        """Sets aside an exhibit added by mistake. It stays in the file and the report, as do its comparisons."""
        with self._log.transaction():
            for exhibit in [] if self.withdrawal(label) else [self.get(label), *self.resting_on(label)]:
                self._log.add(EXHIBIT_WITHDRAWN, reason, exhibit.label)

    def resting_on(self, label: str) -> list[Exhibit]:
        """A reference's other photographs, a probe's other frames, or the frames taken from a recording."""
        others = (exhibit for exhibit in self.all() if exhibit.label != label)
        return [other for other in others if other.main == label or (other.origin and other.origin.video == label)]

    def withdrawal(self, label: str) -> Entry | None:
        return self._log.latest(EXHIBIT_WITHDRAWN, label)

    def _decode(self, sha256: str, name: str, pose: int) -> Photograph:
        return decode_photograph(self._storage.blob(sha256), name, pose)


def draft_exhibit(role: Role, name: str, content: Blob, size_bytes: int) -> Exhibit:
    """For `Exhibits.enter`, which fills in what is left empty."""
    return Exhibit(
        label="", role=role, name=name, content=content, size_bytes=size_bytes, source="", handler="", added="", main=""
    )
