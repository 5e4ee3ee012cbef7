"""Compares a mugshot's file with a probe's: by themselves, or into a case."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from lineament.base.files import file_sha256
from lineament.case.case import Case
from lineament.case.contents import ChosenFace, Comparison, Role
from lineament.casework.blinding import Blinding
from lineament.casework.comparing import Probe, Reference
from lineament.casework.computing import compare_exhibits
from lineament.casework.inputs import FoundReference, ProbeOptions, read_pair
from lineament.casework.poses import add_further_poses
from lineament.casework.sightings import note_scores_seen
from lineament.casework.standing import recogniser_of
from lineament.comparison import calibrated_recogniser, check_choice
from lineament.face.poses import further_portraits
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration, read_calibration
from lineament.recognition.recognisers import BUILTIN, resolved
from lineament.recognition.result import ComparisonResult
from lineament.video.reading import Field, notes_on

ON_THE_COMMAND_LINE = "Printed on the command line"


def compare(
    mugshot: str | PathLike[str],
    probe: str | PathLike[str],
    *,
    also: Sequence[str | PathLike[str]] = (),
    recogniser: str | None = None,
    face: int | None = None,
    reference_face: int | None = None,
    calibration: Calibration | str | PathLike[str] | None = None,
    frames: int | None = None,
    field: Field | None = None,
    pixel_aspect: float | None = None,
    progress: Progress = SILENT,
) -> ComparisonResult:
    """Scores a probe against a mugshot. `face` and `reference_face` choose, from 1 at the left, among several people.

    `also` are further photographs of the mugshot's person. `recogniser` is `standard` or `basic`; by default it is the
    calibration's, or the best that is installed.

    The probe may be a recording. At most `frames` are then scored; `field` and `pixel_aspect` override its own.
    """
    if calibration is not None and not isinstance(calibration, Calibration):
        calibration = read_calibration(Path(calibration))
    check_choice(recogniser, calibration)
    paths = [Path(path) for path in ([also] if isinstance(also, str | PathLike) else also)]
    options = ProbeOptions(face, frames, field, pixel_aspect, calibration)
    known, found = read_pair(Path(mugshot), Path(probe), reference_face, options, progress.part(0, 0.3), paths)
    calibration = calibration or builtin_calibration(len(found.portraits) > 1, recogniser or BUILTIN)
    calibrated_recogniser(calibration, progress.part(0.3, 0.35), recogniser)
    portraits = [known.mugshot, *further_portraits(Path(mugshot), progress.part(0.35, 0.35)), *known.further.values()]
    questioned = Probe(found.portraits)
    if clip := found.clip:
        notes = notes_on(clip.index, clip.search.reading)
        questioned = Probe(found.portraits, tuple(still.number for still in clip.stills), tuple(notes))
    return Reference(portraits).compare(questioned, calibration, progress.part(0.35, 1))


@contextmanager
def one_step_in(path: Path) -> Iterator[Case]:
    """The case at `path`, new or existing, for a command. If that fails, the case is as it was, or is not there."""
    is_new = not path.exists()
    with Case.create(path) if is_new else Case.open(path) as case:
        try:
            with case.log.transaction():
                yield case
        except BaseException:
            if is_new:
                case.close()
                path.unlink()
            raise


def compare_files(
    path: Path,
    mugshot: Path,
    probe: Path,
    *,
    also: Sequence[Path] = (),
    recogniser: str | None = None,
    reference_face: int | None = None,
    calibration: Calibration | None = None,
    conclusion_first: bool = False,
    progress: Progress = SILENT,
    **options: Any,
) -> Comparison:
    """Adds two files and their comparison to the case at `path`, all at once or not at all.

    The scores are logged as seen, unless with `conclusion_first` they must wait.
    `options` are the fields of `ProbeOptions`.
    """
    with one_step_in(path) as case:
        if not (calibration or recogniser) and (kept := case.results.choice.calibration):
            calibration = case.results.calibration_at(kept)
        check_choice(recogniser, calibration)
        wanted = ProbeOptions(**options, calibration=calibration)
        known, found = read_pair(mugshot, probe, reference_face, wanted, progress.part(0, 0.3), also)
        if calibration:
            calibrated_recogniser(calibration, progress.part(0.3, 0.3), recogniser)
            case.results.choose_own(calibration)
        elif recogniser and (case.results.choice.calibration or recogniser_of(case) != resolved(recogniser)):
            case.results.choose_builtin(resolved(recogniser))
        reference = _add_reference(case, mugshot, known, reference_face or 1, progress.part(0.3, 0.3))
        if found.clip:
            from lineament.casework.footage import add_clip

            questioned = add_clip(case, probe, found, progress.part(0.3, 0.35)).label
        else:
            questioned = _label_of(case, probe, "probe", ChosenFace(found.portraits[0].face, found.number, found.among))
        comparison = compare_exhibits(case, reference, questioned, progress.part(0.35, 1))
        blinding = Blinding(case, strict=conclusion_first)
        if blinding.may_uncover or not blinding.covers_scores(comparison):
            note_scores_seen(case, comparison.label, ON_THE_COMMAND_LINE)
    return comparison


def _add_reference(case: Case, mugshot: Path, known: FoundReference, number: int, progress: Progress) -> str:
    label = _label_of(case, mugshot, "reference", ChosenFace(known.mugshot.face, number, known.among))
    add_further_poses(case, label, progress)
    for file, portrait in known.further.items():
        if file_sha256(file) not in {each.sha256 for each in case.exhibits.photographs_of(label)}:
            case.faces.choose(case.exhibits.add(file, "reference", main=label).label, portrait.face)
    return label


def _label_of(case: Case, image: Path, role: Role, found: ChosenFace) -> str:
    """Of the exhibit that already holds this file and face, with any landmarks placed by hand; else of a new one."""
    sha256 = file_sha256(image)
    for exhibit in case.exhibits.all(role):
        chosen = case.faces.chosen(exhibit.label)
        same_file = (exhibit.sha256, exhibit.main, exhibit.medium) == (sha256, exhibit.label, "image")
        if same_file and chosen and chosen.number == found.number:
            return exhibit.label
    label = case.exhibits.add(image, role).label
    case.faces.choose(label, found.face, found.number, found.faces_found)
    return label
