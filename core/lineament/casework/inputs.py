"""Reads a mugshot and a probe, which may be a recording, and settles whose face is meant in each."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lineament.base.files import file_sha256
from lineament.errors import LineamentError
from lineament.evidence.images import is_recording, read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import choose_face, find_faces, find_subjects
from lineament.models.store import ensure_models
from lineament.progress import Progress
from lineament.recognition.calibration import Calibration
from lineament.reconstruction.result import MOST_PHOTOGRAPHS
from lineament.video.index import Index
from lineament.video.reading import Field, Reading
from lineament.video.tracks import MOST_FRAMES, Search

if TYPE_CHECKING:
    from lineament.video.stills import Still
    from lineament.video.video import Video


@dataclass(frozen=True)
class ProbeOptions:
    """Which person in the probe is meant, and how a recording is read."""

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
    def most_frames(self) -> int:
        """A calibration made on single pictures gets the one best frame, unless more are asked for."""
        return self.frames or (self.calibration.most_frames if self.calibration else MOST_FRAMES)

    def overriding(self, reading: Reading) -> Reading:
        aspect = reading.pixel_aspect if self.pixel_aspect is None else self.pixel_aspect
        return Reading(self.field or reading.field, aspect)


@dataclass(frozen=True, eq=False)
class Clip:
    """A searched recording, and the frames that were taken from it."""

    index: Index
    search: Search
    stills: list["Still"]


@dataclass(frozen=True, eq=False)
class FoundProbe:
    """The probe's face, before any case holds it."""

    portraits: list[Portrait]  # one, or a recording's best frames
    number: int  # of the face or the track, from 1
    among: int
    clip: Clip | None = None


@dataclass(frozen=True, eq=False)
class FoundReference:
    """The reference's faces, before any case holds them."""

    mugshot: Portrait
    among: int  # faces in the mugshot
    further: dict[Path, Portrait]


def read_pair(
    mugshot: Path,
    probe: Path,
    reference_face: int | None,
    options: ProbeOptions,
    progress: Progress,
    also: Sequence[Path] = (),
) -> tuple[FoundReference, FoundProbe]:
    """`also` are further photographs of the mugshot's person. A bad file is refused before any model is fetched."""
    if len(also) >= MOST_PHOTOGRAPHS:
        raise LineamentError(f"A reference has at most {MOST_PHOTOGRAPHS} photographs; {len(also) + 1} were given.")
    reference = read_photograph(mugshot)
    further = [(path, read_photograph(path)) for path in also]
    by_content = {file_sha256(path): (path, photograph) for path, photograph in further}
    by_content.pop(file_sha256(mugshot), None)  # a photograph that is given twice counts once
    if is_recording(probe):
        from lineament.video.video import Video

        video, image = Video.open(probe, progress.part(0, 0.05)), None
    else:
        image = read_photograph(probe)
        if options.field or options.pixel_aspect:
            raise LineamentError(f"{image.name}: is an image; a field and a pixel aspect are for recordings.")
    ensure_models(progress.part(0.05, 0.2))
    subjects = find_subjects(reference.pixels)
    known = FoundReference(
        choose_face(reference, subjects, reference_face, "--reference-face"),
        len(subjects),
        {path: _lone_subject(photograph) for path, photograph in by_content.values()},
    )
    if image is None:
        return known, _from_video(video, options, progress.part(0.2, 1))
    faces = find_faces(image.pixels, progress.part(0.2, 1))
    return known, FoundProbe([choose_face(image, faces, options.face)], options.face or 1, len(faces))


def _lone_subject(photograph: Photograph) -> Portrait:
    if len(faces := find_subjects(photograph.pixels)) > 1:
        raise LineamentError(
            f"{photograph.name}: {len(faces)} faces found, and a further photograph must show one. "
            "Add it in the window, where you can choose the face."
        )
    return choose_face(photograph, faces, None)


def _from_video(video: "Video", options: ProbeOptions, progress: Progress) -> FoundProbe:
    from lineament.video.search import search_video
    from lineament.video.stills import choose_track, take_looks

    search = search_video(video, options.overriding(video.reading), progress.part(0, 0.95))
    number = choose_track(video, search, options.face)
    looks = search.tracks[number - 1].best_looks(video.index, options.most_frames)
    with closing(video):
        taken = take_looks(video, search.reading, looks, progress.part(0.95, 1))
    clip = Clip(video.index, search, [still for still, _ in taken])
    return FoundProbe([portrait for _, portrait in taken], number, len(search.tracks), clip)
