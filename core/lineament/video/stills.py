"""Takes the frames of a probe out of a recording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lineament.errors import LineamentError
from lineament.evidence.photograph import Photograph
from lineament.face.candidates import examine
from lineament.face.description import describe_face
from lineament.face.detector import Proposal
from lineament.face.face import Portrait
from lineament.progress import SILENT, Progress
from lineament.video.reading import Reading
from lineament.video.tracks import Look, Search, listing
from lineament.video.video import Video

MOST_LISTED = 20


@dataclass(frozen=True, eq=False)
class Still:
    """One frame, decoded and read as the probe takes it."""

    number: int
    sha256: str  # of the decoded frame
    photograph: Photograph


def take_still(video: Video, number: int, reading: Reading) -> Still:
    frame = video.frame(number)
    if frame.damaged:
        raise LineamentError(
            f"{video.name}: frame {number} is damaged, and partly invented by the decoder. Use another."
        )
    return Still(number, frame.sha256, Photograph(f"{video.name}, frame {number}", frame.pixels(reading)))


def take_looks(
    video: Video, reading: Reading, looks: Sequence[Look], progress: Progress = SILENT
) -> list[tuple[Still, Portrait]]:
    """In the order given."""
    taken = {}
    for look in progress.each(sorted(looks, key=lambda look: look.frame), "Taking the frames"):
        still, (x_px, y_px, *rest) = take_still(video, look.frame, reading), look.box
        pixels, proposal = still.photograph.pixels, Proposal(np.array([x_px, y_px]), *rest)
        taken[look] = still, Portrait(still.photograph, describe_face(pixels, examine(pixels, proposal)))
    return [taken[look] for look in looks]


def choose_track(video: Video, search: Search, number: int | None) -> int:
    """Counts from 1. `number` may be left out only where the recording shows one person."""
    tracks, ending = search.tracks, "".join(f" {note}" for note in video.index.notes)
    if not tracks:
        raise LineamentError(f"{video.name}: no face found in its {len(video)} frames.{ending}")
    if number is None and not search.one_person:
        places = listing(tracks[:MOST_LISTED], video.index)
        if len(tracks) > MOST_LISTED:
            places.append("and more")
        raise LineamentError(
            f"{video.name}: {len(tracks)} people found: {'; '.join(places)}. Choose one with --face N.{ending}"
        )
    if number is not None and not 1 <= number <= len(tracks):
        raise LineamentError(f"{video.name}: there is no person {number}; {len(tracks)} found.")
    return number or 1 + int(np.argmax([track.looks[0].quality for track in tracks]))
