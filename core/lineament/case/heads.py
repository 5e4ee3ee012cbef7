"""The reconstructions that a case holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lineament.base.version import __version__
from lineament.case.actions import HEAD_RECONSTRUCTED
from lineament.case.contents import StoredHead, compacted, expanded
from lineament.case.journal import Journal
from lineament.reconstruction.registry import METHODS, TITLES
from lineament.reconstruction.result import Reconstruction


@dataclass(frozen=True)
class _Label:
    """Enough of a `StoredHead` to find it by, without reading its arrays."""

    @dataclass(frozen=True)
    class Made:
        method: str

    reconstruction: Made
    face_entries: tuple[int, ...]
    models: dict[str, str]


class Heads:
    """Each is named by its log entry, and belongs to the faces that it was fitted to."""

    def __init__(self, log: Journal) -> None:
        self._log = log

    def add(self, head: Reconstruction, face_entries: Sequence[int], models: dict[str, str]) -> int:
        labels = [self._log.entry(entry).subject for entry in face_entries]
        summary = f"{TITLES[head.method]}, from {', '.join(labels)}" + (f". {head.poor_fit}" if head.poor_fit else "")
        stored = StoredHead(compacted(head), tuple(face_entries), models)
        return self._log.add(HEAD_RECONSTRUCTED, summary, labels[0], record=stored).number

    def entries(self, face_entries: Sequence[int], models: Mapping[str, str] | None = None) -> dict[str, int]:
        """By method, the latest heads fitted to these faces; with `models`, only by them and this version."""
        if not face_entries:
            return {}
        found = {}
        for entry in self._log.all(HEAD_RECONSTRUCTED, self._log.entry(face_entries[0]).subject):
            stored = self._log.record(_Label, entry.number)
            same_models = models is None or (models, __version__) == (stored.models, entry.software)
            if same_models and stored.face_entries == tuple(face_entries):
                found[stored.reconstruction.method] = entry.number
        return {method: found[method] for method in METHODS if method in found}

    def at(self, entry: int) -> Reconstruction:
        return expanded(self._log.read(StoredHead, entry).reconstruction)

    def fitted_to(self, face_entries: Sequence[int]) -> dict[str, Reconstruction]:
        return {method: self.at(entry) for method, entry in self.entries(face_entries).items()}
