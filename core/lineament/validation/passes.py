"""One pass over each image of a data set, kept on disk so that an interrupted run carries on."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from lineament import __version__
from lineament.evidence.images import is_recording, read_image_file, read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.face.poses import further_portraits
from lineament.files import write_whole
from lineament.progress import SILENT, Progress
from lineament.recognition.features import Features, describe_frames, describe_probe, describe_reference
from lineament.recognition.recogniser import Recogniser
from lineament.reconstruction.methods import reconstruct_each
from lineament.validation.datasets import Dataset, Sample

REFERENCE_COST = 30  # in probes

Described = tuple[list[Features | None], list[Features | None]]


def portrait_of(sample: Sample) -> Portrait | None:
    """The annotated face, else the one nearest the centre."""
    photograph = read_photograph(sample.path)
    if sample.box_px is None:
        face = central_face(photograph.pixels)
    else:
        corner, size = np.reshape(sample.box_px, (2, 2))
        face = central_face(photograph.pixels, corner + size / 2)
        if face and (np.abs(face.landmarks_px.mean(0) - corner - size / 2) > size / 2).any():
            face = None  # a bystander
    return Portrait(photograph, face) if face else None


def frames_in(sample: Sample, progress: Progress = SILENT) -> list[Portrait]:
    """The best frames of the person who passes nearest the annotated box, else the centre."""
    from lineament.video.search import search_video
    from lineament.video.stills import take_looks
    from lineament.video.video import open_video

    with open_video(sample.path) as video:
        if not (tracks := search_video(video, progress=progress).tracks):
            return []
        left, top, width, height = sample.box_px or (0, 0, *video.index.size_px)
        centre_px = left + width / 2, top + height / 2
        track = min(tracks, key=lambda track: np.linalg.norm(track.boxes_px[:, :2] - centre_px, axis=1).mean())
        return [portrait for _, portrait in take_looks(video, video.reading, track.best_looks(video.index))]


def describe_dataset(recogniser: Recogniser, dataset: Dataset, cache: Path | None, progress: Progress) -> Described:
    """The features of the references and of the probes, with None where no face was found."""

    quiet = Progress(cancelled=progress.cancelled)

    def reference(sample: Sample) -> Features | None:
        if not (portrait := portrait_of(sample)):
            return None
        portraits = [portrait, *further_portraits(sample.path, quiet)]
        return describe_reference(recogniser, portraits, list(reconstruct_each(portraits, progress=quiet)), quiet)

    def probe(sample: Sample) -> Features | None:
        if is_recording(sample.path):
            return describe_frames(recogniser, frames) if (frames := frames_in(sample, quiet)) else None
        return describe_probe(recogniser, portrait) if (portrait := portrait_of(sample)) else None

    share = 1 / (1 + len(dataset.probes) / max(1, REFERENCE_COST * len(dataset.references)))
    probes = progress.part(0, 1 - share).each(dataset.probes, "Reading the probes")
    references = progress.part(1 - share, 1).each(dataset.references, "Enrolling the mugshots")
    seen = [_remembered(probe, sample, cache_file(cache, recogniser, sample, "probe")) for sample in probes]
    return [_remembered(reference, s, cache_file(cache, recogniser, s, "reference")) for s in references], seen


def cache_file(cache: Path | None, recogniser: Recogniser, sample: Sample, role: str) -> Path | None:
    if cache is None:
        return None
    settings = repr((__version__, sorted(recogniser.hashes.items()), role, sample.box_px))
    return cache / f"{hashlib.sha256(settings.encode() + read_image_file(sample.path)).hexdigest()[:32]}.npz"


def remember(features: Features | None, file: Path) -> None:
    content = BytesIO()
    np.savez(content, **(vars(features) if features else {}))
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_whole(file, content.getvalue())


def _remembered(describe: Callable[[Sample], Features | None], sample: Sample, file: Path | None) -> Features | None:
    if file and file.exists():
        with suppress(BadZipFile, ValueError, EOFError), np.load(file) as arrays:  # a damaged one is made again
            return Features(**arrays) if arrays.files else None
    features = describe(sample)
    if file:
        remember(features, file)
    return features
