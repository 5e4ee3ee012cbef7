"""Runs the reconstruction methods, sharing what they have in common."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import choose_face, find_subjects
from lineament.face.poses import further_portraits
from lineament.models.store import ensure_models
from lineament.progress import SILENT, Progress
from lineament.reconstruction.displacement import with_displacement
from lineament.reconstruction.fitting.fit import Sitting
from lineament.reconstruction.landmark import fit_shape_to_landmarks
from lineament.reconstruction.result import METHODS, MOST_PHOTOGRAPHS, TITLES, Reconstruction
from lineament.reconstruction.shape import Shape, finish

STARTS_FROM = {"photometric": ("landmark",), "hierarchical": ("landmark", "photometric")}

ImagePath = str | PathLike[str]


def reconstruct(
    images: ImagePath | Sequence[ImagePath],
    method: str = "hierarchical",
    *,
    face: int | None = None,
    progress: Progress = SILENT,
) -> Reconstruction:
    """One head from one person's photographs. `face` picks, from the left, in those that show several people."""
    paths = [images] if isinstance(images, str | PathLike) else list(images)
    _check(len(paths), [method])
    photographs = [read_photograph(Path(path)) for path in paths]
    ensure_models(progress.part(0, 0.1))
    found = [(photograph, find_subjects(photograph.pixels)) for photograph in photographs]
    portraits = [
        choose_face(photograph, faces, face if len(faces) > 1 or len(found) == 1 else None)
        for photograph, faces in found
    ]
    portraits += [each for path in paths for each in further_portraits(Path(path), progress.part(0.1, 0.1))]
    return next(reconstruct_each(portraits, [method], progress.part(0.1, 1)))


def reconstruct_each(
    portraits: Sequence[Portrait], methods: Sequence[str] = METHODS, progress: Progress = SILENT
) -> Iterator[Reconstruction]:
    """Yields each head as it is finished."""
    _check(len(portraits), methods)
    sitting, cancellable = Sitting(portraits), Progress(cancelled=progress.cancelled)
    shapes: dict[str, Shape] = {}
    for done, method in enumerate(methods):
        progress.report(done / len(methods), TITLES[method])
        for step in (*STARTS_FROM.get(method, ()), method):
            if step not in shapes:
                shapes[step] = _fit(step, sitting, shapes, cancellable)
        head = finish(shapes[method], sitting, method)
        yield with_displacement(head) if method == "hierarchical" else head


def _fit(method: str, sitting: Sitting, earlier: dict[str, Shape], progress: Progress) -> Shape:
    """All but the first import torch, which the first head need not wait for."""
    if method == "landmark":
        return fit_shape_to_landmarks(sitting, progress)
    if method == "photometric":
        from lineament.reconstruction.photometric import fit_shape_to_pixels

        return fit_shape_to_pixels(earlier["landmark"], sitting, progress)
    if method == "regressor":
        from lineament.reconstruction.regressor import regress_shape

        return regress_shape(sitting)
    from lineament.reconstruction.hierarchical import fit_deformed_shape

    return fit_deformed_shape(earlier["photometric"], sitting, progress)


def _check(photograph_count: int, methods: Sequence[str]) -> None:
    if not 1 <= photograph_count <= MOST_PHOTOGRAPHS:
        raise LineamentError(f"A head is made from 1 to {MOST_PHOTOGRAPHS} photographs; {photograph_count} were given.")
    for method in methods:
        if method not in METHODS:
            raise LineamentError(f"There is no method '{method}'. Choose from {', '.join(METHODS)}.")
