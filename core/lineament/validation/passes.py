"""One pass over each image of a data set, kept on disk so that an interrupted run carries on."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from lineament import __version__
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.files import write_whole
from lineament.progress import Progress
from lineament.recognition.features import Features, describe_probe, describe_reference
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


def describe_dataset(recogniser: Recogniser, dataset: Dataset, cache: Path | None, progress: Progress) -> Described:
    """The features of the references and of the probes, with None where no face was found."""

    def reference(portrait: Portrait) -> Features:
        quiet = Progress(cancelled=progress.cancelled)
        return describe_reference(recogniser, [portrait], list(reconstruct_each([portrait], progress=quiet)), quiet)

    def probe(portrait: Portrait) -> Features:
        return describe_probe(recogniser, portrait)

    share = 1 / (1 + len(dataset.probes) / max(1, REFERENCE_COST * len(dataset.references)))
    probes = progress.part(0, 1 - share).each(dataset.probes, "Reading the probes")
    references = progress.part(1 - share, 1).each(dataset.references, "Enrolling the mugshots")
    seen = [_remembered(probe, sample, cache_file(cache, recogniser, sample, "probe")) for sample in probes]
    return [_remembered(reference, s, cache_file(cache, recogniser, s, "reference")) for s in references], seen


def cache_file(cache: Path | None, recogniser: Recogniser, sample: Sample, role: str) -> Path | None:
    if cache is None:
        return None
    settings = repr((__version__, sorted(recogniser.hashes.items()), role, sample.box_px))
    return cache / f"{hashlib.sha256(settings.encode() + sample.path.read_bytes()).hexdigest()[:32]}.npz"


def remember(features: Features | None, file: Path) -> None:
    content = BytesIO()
    np.savez(content, **(vars(features) if features else {}))
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_whole(file, content.getvalue())


def _remembered(describe: Callable[[Portrait], Features], sample: Sample, file: Path | None) -> Features | None:
    if file and file.exists():
        with suppress(BadZipFile, ValueError, EOFError), np.load(file) as arrays:  # a damaged one is made again
            return Features(**arrays) if arrays.files else None
    portrait = portrait_of(sample)
    features = describe(portrait) if portrait else None
    if file:
        remember(features, file)
    return features
