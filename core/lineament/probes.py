"""Reads a mugshot and a probe, which may be a recording, and settles whose face is meant in each."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lineament.errors import LineamentError
from lineament.evidence.images import is_recording, read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import choose_face, find_faces, find_subjects
from lineament.models.store import ensure_models
from lineament.progress import Progress
from lineament.recognition.calibration import Calibration, builtin_calibration
from lineament.video.index import Index
from lineament.video.reading import Field, Reading
from lineament.video.tracks import MOST_FRAMES, Scope, Search

if TYPE_CHECKING:
    from lineament.video.stills import Still
    from lineament.video.video import Video


@dataclass(frozen=True)
class ProbeOptions:
    face: int | None = None
    frames: int | None = None  # these three are for a recording
    field: Field | None = None
    pixel_aspect: float | None = None
    calibration: Calibration | None = None  # None: the built-in ones

    def __post_init__(self) -> None:
        if self.frames is not None and not 1 <= self.frames <= MOST_FRAMES:
            raise LineamentError(f"A probe has from 1 to {MOST_FRAMES} frames, not {self.frames}.")
        self.overriding(Reading())

    @property
    def scope(self) -> Scope:
        """A calibration made on single pictures gets the one best frame, unless more are asked for."""
        covered = (self.calibration or builtin_calibration(self.frames != 1)).scope
        return replace(covered, most_frames=self.frames or covered.most_frames)

    def overriding(self, reading: Reading) -> Reading:
        aspect = reading.pixel_aspect if self.pixel_aspect is None else self.pixel_aspect
        return Reading(self.field or reading.field, aspect)


@dataclass(frozen=True, eq=False)
class Clip:
    index: Index
    search: Search
    stills: list["Still"]


@dataclass(frozen=True, eq=False)
class Probe:
    portraits: list[Portrait]  # one, or a recording's best frames
    number: int  # of the face or the track, from 1
    among: int
    clip: Clip | None = None


def read_pair(
    mugshot: Path, probe: Path, reference_face: int | None, options: ProbeOptions, progress: Progress
) -> tuple[Portrait, int, Probe]:
    """Also gives the number of faces in the mugshot. A bad file is refused before any model is fetched."""
    reference = read_photograph(mugshot)
    if is_recording(probe):
        from lineament.video.video import Video

        video, image = Video.open(probe, progress.part(0, 0.05)), None
    else:
        image = read_photograph(probe)
        if options.field or options.pixel_aspect:
            raise LineamentError(f"{image.name}: is an image; a field and a pixel aspect are for recordings.")
    ensure_models(progress.part(0.05, 0.2))
    subjects = find_subjects(reference.pixels)
    known = choose_face(reference, subjects, reference_face, "--reference-face"), len(subjects)
    if image is None:
        return *known, _from_video(video, options, progress.part(0.2, 1))
    faces = find_faces(image.pixels, progress.part(0.2, 1))
    return *known, Probe([choose_face(image, faces, options.face)], options.face or 1, len(faces))


def _from_video(video: "Video", options: ProbeOptions, progress: Progress) -> Probe:
    from lineament.video.search import search_video
    from lineament.video.stills import choose_track, take_looks

    search = search_video(video, options.overriding(video.reading), progress.part(0, 0.95))
    number = choose_track(video, search, options.face)
    looks = search.tracks[number - 1].best_looks(video.index, options.scope)
    with closing(video):
        taken = take_looks(video, search.reading, looks, progress.part(0.95, 1))
    if not taken:
        raise LineamentError(f"{video.name}: the face of person {number} is too indistinct to be measured.")
    clip = Clip(video.index, search, [still for still, _ in taken])
    return Probe([portrait for _, portrait in taken], number, len(search.tracks), clip)
