"""Searches a case's recordings and takes probes from them, for the window and the command line alike."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from lineament.base.arrays import Rgb
from lineament.case.case import Case
from lineament.case.contents import Exhibit, Origin
from lineament.casework.inputs import FoundProbe
from lineament.face.crop import warp
from lineament.face.face import Portrait
from lineament.progress import SILENT, Progress
from lineament.video.following import THUMBNAIL_PX, thumbnail_transform
from lineament.video.reading import Reading
from lineament.video.search import search_video
from lineament.video.stills import Still, take_looks, take_still
from lineament.video.stream import DECODER
from lineament.video.tracks import Look, Search
from lineament.video.video import Video


def add_recording(case: Case, path: Path, source: str = "", handler: str = "", progress: Progress = SILENT) -> Exhibit:
    """Refuses a file with no frame that can be decoded."""
    index = Video.open(path, progress.part(0, 0.3)).index
    return case.recordings.add(path, index, source=source, handler=handler, progress=progress.part(0.3, 1))


def video_in(case: Case, label: str) -> Video:
    return Video(partial(case.recordings.open, label), case.exhibits.get(label).name, case.recordings.index(label))


def search_recording(case: Case, label: str, reading: Reading | None = None, progress: Progress = SILENT) -> Search:
    search = search_video(video_in(case, label), reading, progress)
    case.recordings.add_search(label, search)
    return search


def thumbnails(case: Case, label: str, looks: Sequence[Look], progress: Progress) -> Iterator[tuple[Look, Rgb]]:
    search = case.recordings.search_of(label)
    assert search
    with closing(video_in(case, label)) as video:
        for look in progress.each(sorted(looks, key=lambda look: look.frame), "Cutting out the face"):
            yield look, warp(video.frame(look.frame).pixels(search.reading), thumbnail_transform(look), THUMBNAIL_PX)


def add_track(case: Case, label: str, track: int, looks: Sequence[Look], progress: Progress = SILENT) -> Exhibit:
    """Makes a probe of these frames of a track, which counts from 1 in the recording's latest search."""
    search = case.recordings.search_of(label)
    assert search
    case.recordings.check(label, progress.part(0, 0.5))
    with closing(video_in(case, label)) as video:
        taken = take_looks(video, search.reading, looks, progress.part(0.5, 1))
    return _add_stills(case, label, search, track, taken)


def add_single_frame(case: Case, label: str, number: int, reading: Reading, progress: Progress = SILENT) -> Exhibit:
    """Makes a probe of a frame that the examiner picked. Its face is then chosen as in any image."""
    case.recordings.check(label, progress)
    with closing(video_in(case, label)) as video:
        still = take_still(video, number, reading)
    return case.recordings.add_frame(still.photograph.pixels, _origin(case, label, still, reading))


def add_clip(case: Case, path: Path, probe: FoundProbe, progress: Progress = SILENT) -> Exhibit:
    """Records a recording that has already been searched, and the probe that was taken from it."""
    assert probe.clip
    label = case.recordings.add(path, probe.clip.index, progress=progress).label
    case.recordings.add_search(label, probe.clip.search)
    taken = list(zip(probe.clip.stills, probe.portraits, strict=True))
    return _add_stills(case, label, probe.clip.search, probe.number, taken)


def _add_stills(case: Case, label: str, search: Search, track: int, taken: list[tuple[Still, Portrait]]) -> Exhibit:
    """The same frames of the same track are not added twice."""
    ranks = {look.frame: rank for rank, look in enumerate(search.tracks[track - 1].looks, 1)}
    origins = [_origin(case, label, still, search.reading, track, ranks[still.number]) for still, _ in taken]
    for probe in case.exhibits.probes():
        if (
            probe.origin == origins[0]
            and [frame.origin for frame in case.exhibits.photographs_of(probe.label)] == origins
        ):
            for frame, (still, portrait) in zip(case.exhibits.photographs_of(probe.label), taken, strict=True):
                if not case.faces.chosen(frame.label):  # 0.2.0 could be killed between a frame and its face
                    case.faces.choose(frame.label, portrait.face, *search.place_in_frame(track, still.number))
            return probe
    main = ""
    with case.log.transaction():
        for origin, (still, portrait) in zip(origins, taken, strict=True):
            exhibit = case.recordings.add_frame(still.photograph.pixels, origin, main)
            case.faces.choose(exhibit.label, portrait.face, *search.place_in_frame(track, still.number))
            main = exhibit.main
    return case.exhibits.get(main)


def _origin(
    case: Case, label: str, still: Still, reading: Reading, track: int | None = None, rank: int | None = None
) -> Origin:
    time_s = float(case.recordings.index(label).times_s[still.number])
    return Origin(
        label, still.number, time_s, sha256=still.sha256, decoder=DECODER, reading=reading, track=track, rank=rank
    )
