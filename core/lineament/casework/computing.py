"""Reconstructs and compares a case's exhibits, and records the results."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from lineament.case.case import Case
from lineament.case.codec import Blob
from lineament.case.contents import Comparison
from lineament.casework.blinding import Pair
from lineament.casework.comparing import HeadMaker, Probe, Reference
from lineament.casework.standing import recogniser_of
from lineament.comparison import calibrated_recogniser
from lineament.errors import LineamentError
from lineament.face.face import Portrait
from lineament.models.hashes import common_hashes
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration
from lineament.recognition.recognisers import BUILTIN
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.registry import METHODS
from lineament.reconstruction.result import Reconstruction
from lineament.video.reading import notes_on

OnHead = Callable[[], object]  # called as each head is ready in the case


def choose_calibration(case: Case, choice: Calibration | str, progress: Progress = SILENT) -> None:
    """A laboratory's own, or the name of a built-in recogniser. One that cannot be used here is refused."""
    calibrated_recogniser(builtin_calibration(recogniser=choice) if isinstance(choice, str) else choice, progress)
    progress.report(1, "")
    if isinstance(choice, str):
        case.results.choose_builtin(choice)
    else:
        case.results.choose_own(choice)


def calibration_in(case: Case, blob: Blob | None, frames: int = 1, recogniser: str | None = None) -> Calibration:
    """`blob` is the case's choice or a comparison's. Without one: the built-in one of `recogniser`, or of the case."""
    if blob:
        return case.results.calibration_at(blob)
    return builtin_calibration(frames > 1, recogniser or recogniser_of(case) or BUILTIN)


def compare_pairs(
    case: Case, pairs: Sequence[Pair], progress: Progress = SILENT, on_head: OnHead = lambda: None
) -> list[Comparison]:
    """Records a new comparison of the chosen faces for each reference and probe."""
    made: list[Comparison] = []
    for label, group in groupby(pairs, lambda pair: pair[0]):
        faces = _chosen_faces(case, label)
        reference = reference_at(case, faces, _kept_heads(case, faces, on_head))
        for _, probe in group:
            probe_faces, chosen = _chosen_faces(case, probe), case.results.choice.calibration
            calibration = calibration_in(case, chosen, len(probe_faces))
            step = progress.part(len(made) / len(pairs), (len(made) + 1) / len(pairs))
            result = reference.compare(probe_at(case, probe_faces), calibration, step)
            heads, models = case.heads.entries(faces, common_hashes()), common_hashes()
            stored = case.results.add(
                result, faces, probe_faces, heads, validation=calibration.validation, calibration=chosen, models=models
            )
            made.append(stored)
    return made


def compare_exhibits(case: Case, reference: str, probe: str, progress: Progress = SILENT) -> Comparison:
    return compare_pairs(case, [(reference, probe)], progress)[0]


def reconstruct_reference(
    case: Case, reference: str, progress: Progress = SILENT, on_head: OnHead = lambda: None
) -> list[Reconstruction]:
    faces = _chosen_faces(case, reference)
    return list(_kept_heads(case, faces, on_head)(list(map(case.faces.portrait_at, faces)), progress))


def reference_at(case: Case, faces: Sequence[int], make_heads: HeadMaker) -> Reference:
    """From the log entries of its faces."""
    capture = case.exhibits.capture_of(case.log.entry(faces[0]).subject)
    return Reference(list(map(case.faces.portrait_at, faces)), make_heads, capture.head if capture else None)


def probe_at(case: Case, faces: Sequence[int]) -> Probe:
    """From the log entries of its faces."""
    portraits = list(map(case.faces.portrait_at, faces))
    origins = [origin for entry in faces if (origin := case.exhibits.get(case.log.entry(entry).subject).origin)]
    if not origins:
        return Probe(portraits)
    notes = notes_on(case.recordings.index(origins[0].video), origins[0].reading)
    return Probe(portraits, tuple(origin.frame for origin in origins), tuple(notes))


def _kept_heads(case: Case, faces: tuple[int, ...], on_head: OnHead) -> HeadMaker:
    """Gives the heads that the case holds, and makes and stores the others."""

    def heads(portraits: Sequence[Portrait], progress: Progress) -> Iterator[Reconstruction]:
        stored = case.heads.entries(faces, common_hashes())
        yield from map(case.heads.at, stored.values())
        if missing := [method for method in METHODS if method not in stored]:
            for head in reconstruct_each(portraits, missing, progress):
                case.heads.add(head, faces, common_hashes())
                on_head()
                yield head

    return heads


def _chosen_faces(case: Case, label: str) -> tuple[int, ...]:
    if entries := case.faces.entries(label):
        return entries
    pictures = case.exhibits.photographs_of(label) or [case.exhibits.get(label)]
    lacking = next(picture for picture in pictures if not case.faces.chosen(picture.label))
    raise LineamentError(f"{lacking.name}: no face has been chosen in exhibit {lacking.label}.")
