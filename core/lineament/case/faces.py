"""The face that is chosen in each of a case's pictures."""

from lineament.case.actions import FACE_CHOSEN
from lineament.case.contents import ChosenFace
from lineament.case.exhibits import Exhibits
from lineament.case.journal import Journal
from lineament.face.face import Face, Portrait


class Faces:
    """The latest choice counts. Results name the faces that they came from by their log entries."""

    def __init__(self, log: Journal, exhibits: Exhibits) -> None:
        self._log, self._exhibits = log, exhibits

    def choose(self, label: str, face: Face, number: int = 1, faces_found: int = 1) -> None:
        summary = f"Face {number} of {faces_found}, counting from the left"
        if face.moved_landmarks:
            summary += "; landmarks placed by hand: " + ", ".join(map(str, face.moved_landmarks))
        chosen = ChosenFace(face, number, faces_found)
        self._log.add(FACE_CHOSEN, summary, self._exhibits.get(label).label, record=chosen)

    def chosen(self, label: str) -> ChosenFace | None:
        entry = self._log.latest(FACE_CHOSEN, label)
        return self.at(entry.number) if entry else None

    def at(self, entry: int) -> ChosenFace:
        return self._log.record(ChosenFace, entry)

    def portrait_at(self, entry: int) -> Portrait:
        return Portrait(self._exhibits.photograph(self._log.entry(entry).subject), self.at(entry).face)

    def entries(self, label: str) -> tuple[int, ...]:
        """The log entries of the faces now chosen in a probe or a reference; empty if a photograph lacks one."""
        exhibits = self._exhibits.photographs_of(label) or [self._exhibits.get(label)]
        entries = [self._log.latest(FACE_CHOSEN, exhibit.label) for exhibit in exhibits]
        return tuple(entry.number for entry in entries if entry) if all(entries) else ()
