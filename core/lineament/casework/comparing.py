"""The steps of a comparison, in their order. The window, the command line, the API and recomputing all come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from lineament.comparison import Enrolment, calibrated_recogniser, compare_probe, enrol
from lineament.face.face import Portrait
from lineament.head.head import Head
from lineament.progress import Progress
from lineament.recognition.calibration import Calibration
from lineament.recognition.result import ComparisonResult
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.result import Reconstruction

HeadMaker = Callable[[Sequence[Portrait], Progress], Iterable[Reconstruction]]


@dataclass(frozen=True, eq=False)
class Probe:
    """One still, or several frames of one track."""

    portraits: Sequence[Portrait]
    frames: tuple[int, ...] = ()  # their numbers in the recording
    notes: tuple[str, ...] = ()  # on the recording and how it was read


def fresh_heads(portraits: Sequence[Portrait], progress: Progress) -> Iterable[Reconstruction]:
    return reconstruct_each(portraits, progress=progress)


class Reference:
    """One person's photographs. Its heads are made once, and it is enrolled once for each recogniser."""

    def __init__(
        self, portraits: Sequence[Portrait], make_heads: HeadMaker = fresh_heads, capture: Head | None = None
    ) -> None:
        self._portraits, self._make_heads, self._capture = portraits, make_heads, capture
        self._heads: list[Reconstruction] = []
        self._enrolments: dict[str, Enrolment] = {}

    def compare(self, probe: Probe, calibration: Calibration, progress: Progress) -> ComparisonResult:
        """A calibration that does not fit is refused before any head is made."""
        recogniser = calibrated_recogniser(calibration, progress.part(0, 0.1))
        self._heads = self._heads or list(self._make_heads(self._portraits, progress.part(0.1, 0.8)))
        if recogniser.name not in self._enrolments:
            self._enrolments[recogniser.name] = enrol(
                self._portraits, self._heads, recogniser, progress.part(0.8, 0.95), capture=self._capture
            )
        result = compare_probe(self._enrolments[recogniser.name], probe.portraits, calibration, progress.part(0.95, 1))
        return replace(result, frames=probe.frames, notes=(*result.notes, *probe.notes))
