"""Reconstructs and compares a case's exhibits, for the window and the command line alike, and records the results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from lineament.case.audit import sha256_of
from lineament.case.case import Case
from lineament.case.codec import Blob
from lineament.case.contents import ChosenFace, Comparison, Exhibit, Role
from lineament.case.cover import awaiting_conclusion
from lineament.case.poses import add_further_poses
from lineament.comparison import calibrated_recogniser, check_choice, compare_probe, enrol
from lineament.errors import LineamentError
from lineament.evidence.images import read_image_file
from lineament.files import file_sha256
from lineament.head.head import Head
from lineament.models.store import model_hashes
from lineament.probes import ProbeOptions, read_pair
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration
from lineament.recognition.recognisers import BUILTIN, resolved
from lineament.reconstruction.result import METHODS, Reconstruction
from lineament.video.reading import notes_on
from lineament_resources import RESOURCES

LEARNED_SUFFIXES = {".npz", ".safetensors", ".onnx"}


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
    """Adds two files and their comparison to the case at `path`. A refused one leaves no new case or exhibit.

    The scores are logged as seen, unless with `conclusion_first` they must wait.
    `options` are the fields of `ProbeOptions`.
    """
    with ExitStack() as held:
        case = held.enter_context(Case.open(path)) if path.exists() else None
        kept = calibration_in(case, case.calibration) if case and case.calibration and not recogniser else None
        in_force = calibration or kept
        check_choice(recogniser, in_force)
        wanted = ProbeOptions(**options, calibration=in_force)
        known, found = read_pair(mugshot, probe, reference_face, wanted, progress.part(0, 0.3), also)
        system = resolved(recogniser or (case and case.system) or BUILTIN)
        calibrated_recogniser(in_force or builtin_calibration(system=system), progress.part(0.3, 0.3))  # or refuses
        case = case or held.enter_context(Case.create(path))
        if calibration:
            case.choose_calibration(calibration.name, calibration.to_json())
        elif recogniser and (case.calibration or case.system != system):
            choose_builtin(case, system)
        subject = ChosenFace(known.mugshot.face, reference_face or 1, known.among)
        reference = _exhibit_of(case, mugshot, "reference", subject)
        add_further_poses(case, reference.label, progress.part(0.3, 0.3))
        for file, portrait in known.further.items():
            if file_sha256(file) not in {each.sha256 for each in case.photographs_of(reference.label)}:
                case.choose_face(case.add_exhibit(file, "reference", main=reference.label).label, portrait.face)
        if found.clip:
            from lineament.case.footage import add_clip

            questioned = add_clip(case, probe, found, progress.part(0.3, 0.35))
        else:
            questioned = _exhibit_of(
                case, probe, "probe", ChosenFace(found.portraits[0].face, found.number, found.among)
            )
        comparison = compare_exhibits(case, reference.label, questioned.label, progress.part(0.35, 1))
        if not (conclusion_first and comparison in awaiting_conclusion(case)):
            case.mark_scores_seen(comparison.label, "Printed on the command line")
    return comparison


def compare_exhibits(
    case: Case,
    reference: str,
    probe: str,
    progress: Progress = SILENT,
    on_head: Callable[[Reconstruction], None] | None = None,
) -> Comparison:
    """Records a new comparison of the chosen faces. `on_head` gets each reconstruction as soon as it is ready."""
    reference_faces, probe_faces = _chosen(case, reference), _chosen(case, probe)
    chosen_calibration = case.calibration
    calibration = calibration_in(case, chosen_calibration, len(probe_faces))
    recogniser = calibrated_recogniser(calibration, progress.part(0, 0.1))
    heads, entries = [], {}
    for entry, head in _heads(case, reference_faces, progress.part(0.1, 0.8)):
        heads.append(head)
        entries[head.method] = entry
        if on_head:
            on_head(head)
    portraits = [case.portrait_at(entry) for entry in reference_faces]
    enrolment = enrol(portraits, heads, recogniser, progress.part(0.8, 0.95), capture=measured_head(case, reference))
    frames = [case.portrait_at(entry) for entry in probe_faces]
    result = compare_probe(enrolment, frames, calibration, progress.part(0.95, 1))
    if origins := [exhibit.origin for exhibit in case.photographs_of(probe) if exhibit.origin]:
        notes = notes_on(case.video_index(origins[0].video), origins[0].reading)
        result = replace(result, frames=tuple(origin.frame for origin in origins), notes=(*result.notes, *notes))
    return case.add_comparison(
        result,
        reference_faces,
        probe_faces,
        entries,
        validation=calibration.validation,
        calibration=chosen_calibration,
        models=installed_hashes(),
    )


def reconstruct_reference(case: Case, reference: str, progress: Progress = SILENT) -> Iterator[Reconstruction]:
    """Yields the four heads: first those that the case holds, then the others as each is made and stored."""
    return (head for _, head in _heads(case, _chosen(case, reference), progress))


def measured_head(case: Case, reference: str) -> Head | None:
    capture = case.capture_of(reference)
    return capture.head if capture else None


def choose_builtin(case: Case, system: str) -> None:
    case.choose_calibration(f"Built-in, for the {system} system", None, system)


def calibration_in(case: Case, blob: Blob | None, frames: int = 1, system: str | None = None) -> Calibration:
    """Pass `case.calibration` or a comparison's. The built-in one is that of `system`, or else of the case's."""
    if blob:
        return Calibration.from_json(case.json_in(blob), str(case.path))
    return builtin_calibration(frames > 1, system or case.system or BUILTIN)


@cache
def installed_hashes() -> dict[str, str]:
    """The SHA-256 of every downloaded model and every learned file that ships."""
    learned = sorted(path for path in RESOURCES.rglob("*") if path.suffix in LEARNED_SUFFIXES)
    return model_hashes() | {path.relative_to(RESOURCES).as_posix(): sha256_of(path.read_bytes()) for path in learned}


def _heads(case: Case, faces: tuple[int, ...], progress: Progress) -> Iterator[tuple[int, Reconstruction]]:
    from lineament.reconstruction.methods import reconstruct_each

    stored = case.head_entries(faces, installed_hashes())
    for entry in stored.values():
        yield entry, case.reconstruction_at(entry)
    if missing := tuple(method for method in METHODS if method not in stored):
        for head in reconstruct_each([case.portrait_at(entry) for entry in faces], missing, progress):
            yield case.add_reconstruction(head, faces, installed_hashes()), head


def _chosen(case: Case, label: str) -> tuple[int, ...]:
    if entries := case.face_entries(label):
        return entries
    lacking = next(e for e in case.photographs_of(label) or [case.exhibit(label)] if not case.chosen_face(e.label))
    raise LineamentError(f"{lacking.name}: no face has been chosen in exhibit {lacking.label}.")


def _exhibit_of(case: Case, image: Path, role: Role, found: ChosenFace) -> Exhibit:
    """The exhibit that already holds this file and face, with any landmarks placed by hand; else a new one."""
    sha256 = sha256_of(read_image_file(image))
    for exhibit in case.exhibits(role):
        chosen = case.chosen_face(exhibit.label)
        same_file = (exhibit.sha256, exhibit.main, exhibit.medium) == (sha256, exhibit.label, "image")
        if same_file and chosen and chosen.number == found.number:
            return exhibit
    exhibit = case.add_exhibit(image, role)
    case.choose_face(exhibit.label, found.face, found.number, found.faces_found)
    return exhibit
