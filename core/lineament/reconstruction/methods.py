"""Runs the reconstruction methods, sharing what they have in common."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import choose_face, find_subjects
from lineament.face.poses import further_portraits
from lineament.models.store import ensure_models
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.fit import Sitting
from lineament.reconstruction.registry import DEFAULT_METHOD, METHODS, REGISTRY, TITLES
from lineament.reconstruction.result import MOST_PHOTOGRAPHS, Reconstruction
from lineament.reconstruction.shape import Shape, finish

ImagePath = str | PathLike[str]


def reconstruct(
    images: ImagePath | Sequence[ImagePath],
    method: str = DEFAULT_METHOD,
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
    for done, name in enumerate(methods):
        progress.report(done / len(methods), TITLES[name])
        head, add_detail = (
            finish(_shape_by(name, sitting, shapes, cancellable), sitting, name),
            REGISTRY[name].add_detail,
        )
        yield resolve_name(add_detail)(head) if add_detail else head


def _shape_by(name: str, sitting: Sitting, shapes: dict[str, Shape], progress: Progress) -> Shape:
    """`shapes` keeps each method's, since others start from it."""
    if name not in shapes:
        starts = [_shape_by(earlier, sitting, shapes, progress) for earlier in REGISTRY[name].starts_from]
        shapes[name] = resolve_name(REGISTRY[name].fit)(*starts, sitting, progress)
    return shapes[name]


def _check(photograph_count: int, methods: Sequence[str]) -> None:
    if not 1 <= photograph_count <= MOST_PHOTOGRAPHS:
        raise LineamentError(f"A head is made from 1 to {MOST_PHOTOGRAPHS} photographs; {photograph_count} were given.")
    for method in methods:
        if method not in METHODS:
            raise LineamentError(f"There is no method '{method}'. Choose from {', '.join(METHODS)}.")
