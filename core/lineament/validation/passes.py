"""One pass over each image of a data set, on every core, kept on disk so that an interrupted run carries on."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

import numpy as np

from lineament.base.files import write_whole
from lineament.base.parallel import each_in_parallel
from lineament.evidence.images import is_recording, read_image_file, read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.face.poses import further_portraits
from lineament.models.hashes import common_hashes
from lineament.progress import SILENT, Progress
from lineament.recognition.crops import Crops, crops_of
from lineament.recognition.features import Features, describe
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.recognisers import BASIC
from lineament.recognition.result import SCORING_VERSION
from lineament.reconstruction.methods import reconstruct_each
from lineament.validation.datasets import Dataset, Sample
from lineament.video.search import search_video
from lineament.video.stills import take_looks
from lineament.video.video import open_video

PICTURE_COST_S, RECORDING_COST_S, REFERENCE_COST_S = 0.04, 0.6, 1.5

Described = tuple[list[Features | None], list[Features | None]]
Stored = TypeVar("Stored", Crops, Features)


@dataclass(frozen=True)
class Cache:
    """A folder of biometric data. With `keeps_crops`, another network costs only its own pass."""

    folder: Path
    keeps_crops: bool = False

    def file(self, sample: Sample, with_heads: bool, hashes: dict[str, str]) -> Path:
        pictures = sample, *sample.further
        settings = SCORING_VERSION, sorted(hashes.items()), with_heads, [each.box_px for each in pictures]
        digest = hashlib.sha256(repr(settings).encode())
        for each in pictures:
            digest.update(read_image_file(each.path))
        return self.folder / f"{digest.hexdigest()[:32]}.npz"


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
    with open_video(sample.path) as video:
        if not (tracks := search_video(video, progress=progress).tracks):
            return []
        left, top, width, height = sample.box_px or (0, 0, *video.index.size_px)
        centre_px = left + width / 2, top + height / 2
        track = min(tracks, key=lambda track: np.linalg.norm(track.boxes_px[:, :2] - centre_px, axis=1).mean())
        return [portrait for _, portrait in take_looks(video, video.reading, track.best_looks(video.index))]


def crops_in(sample: Sample, with_heads: bool, progress: Progress = SILENT) -> Crops | None:
    """None where no face is found. A further photograph with none is left out."""
    if is_recording(sample.path):
        return crops_of(frames) if (frames := frames_in(sample, progress)) else None
    if not (portrait := portrait_of(sample)):
        return None
    if not with_heads:
        return crops_of([portrait])
    portraits = [portrait, *further_portraits(sample.path), *filter(None, map(portrait_of, sample.further))]
    return crops_of(portraits, list(reconstruct_each(portraits, progress=progress)))


def describe_dataset(recogniser: Recogniser, dataset: Dataset, cache: Cache | None, progress: Progress) -> Described:
    """The features of the references and of the probes, with None where no face was found."""
    share = 1 / (1 + len(dataset.references) * REFERENCE_COST_S / max(len(dataset.probes) * PICTURE_COST_S, 1e-9))
    probes = describe_samples(recogniser, dataset.probes, False, cache, progress.part(0, share))
    return describe_samples(recogniser, dataset.references, True, cache, progress.part(share, 1)), probes


def describe_samples(
    recogniser: Recogniser, samples: Sequence[Sample], with_heads: bool, cache: Cache | None, progress: Progress
) -> list[Features | None]:
    """Each sample's features, from the cache where it has them; None where no face is found."""
    activity = "Enrolling the mugshots" if with_heads else "Reading the probes"
    files = [features_file(cache, recogniser, sample, with_heads) if cache else None for sample in samples]
    known = {place: kept for place, file in enumerate(files) if (kept := _recall(Features, file))}
    new = [place for place in range(len(samples)) if place not in known]
    cost_s = RECORDING_COST_S if new and is_recording(samples[new[0]].path) else PICTURE_COST_S
    hashes = tuple(recogniser.hashes.values())
    tasks = [_Task(recogniser.name, hashes, samples[place], with_heads, cache, files[place]) for place in new]
    results = each_in_parallel(_describe, tasks, REFERENCE_COST_S if with_heads else cost_s, progress, activity)
    known |= {place: [features] for features, place in zip(results, new, strict=True)}
    return [known[place][0] for place in range(len(samples))]


def remember(value: Crops | Features | None, file: Path) -> None:
    content = BytesIO()
    np.savez(content, **(vars(value) if value else {}))
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_whole(file, content.getvalue())


@dataclass(frozen=True)
class _Task:
    recogniser: str
    hashes: tuple[str, ...]
    sample: Sample
    with_heads: bool
    cache: Cache | None
    file: Path | None


def _describe(task: _Task, progress: Progress) -> Features | None:
    sample, cache = task.sample, task.cache
    crops_file = None
    if cache and cache.keeps_crops:
        crops_file = cache.file(sample, task.with_heads, common_hashes() | _basic_hashes(is_recording(sample.path)))
    crops = _kept(Crops, crops_file, lambda: crops_in(sample, task.with_heads, progress))
    return _kept(Features, task.file, lambda: describe(_loaded(task.recogniser, task.hashes), crops) if crops else None)


def features_file(cache: Cache, recogniser: Recogniser, sample: Sample, with_heads: bool) -> Path:
    basic = _basic_hashes(is_recording(sample.path) or not recogniser.likeness)
    return cache.file(sample, with_heads, recogniser.hashes | basic).with_suffix(".features.npz")


def _basic_hashes(needed: bool) -> dict[str, str]:
    """The basic recogniser joins every recording's tracks, and judges likeness for those that cannot."""
    return load_recogniser(BASIC).hashes if needed else {}


@lru_cache(1)
def _loaded(recogniser: str, hashes: tuple[str, ...]) -> Recogniser:
    """Each process loads it once. The hashes tell a folder that was trained again from what it held before."""
    return load_recogniser(recogniser)


def _kept(kind: type[Stored], file: Path | None, make: Callable[[], Stored | None]) -> Stored | None:
    if recalled := _recall(kind, file):
        return recalled[0]
    value = make()
    if file:
        remember(value, file)
    return value


def _recall(kind: type[Stored], file: Path | None) -> list[Stored | None]:
    """Empty where nothing sound is kept. A kept None says that no face was found."""
    if file and file.exists():
        with suppress(BadZipFile, ValueError, EOFError), np.load(file) as arrays:
            return [kind(**arrays) if arrays.files else None]
    return []
