"""Takes files into a case as exhibits, and finds their faces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lineament.case.case import Case
from lineament.case.contents import Exhibit, Role
from lineament.casework.footage import add_recording
from lineament.casework.poses import add_further_poses
from lineament.errors import Cancelled, LineamentError
from lineament.evidence.images import is_recording, read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.face import Face
from lineament.face.finder import choose_face, find_faces, find_subjects
from lineament.progress import SILENT, Progress


@dataclass(frozen=True)
class Intake:
    """What came of adding several files."""

    added: list[Exhibit] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # why each other file was not
    candidates: dict[str, list[Face]] = field(default_factory=dict)  # by exhibit, where someone must choose the face


def add_files(
    case: Case,
    paths: Sequence[Path],
    role: Role,
    *,
    source: str = "",
    handler: str = "",
    main: str = "",
    one_person: bool = False,
    progress: Progress = SILENT,
) -> Intake:
    """One bad file does not stop the others. A probe's file may be a recording.

    Reference photographs each show a new person, unless they join the reference `main` or all show `one_person`.
    """
    intake, found, role = Intake(), [], "probe" if role == "video" else role
    for done, path in enumerate(paths):
        part = progress.part(done / len(paths), (done + 1) / len(paths))
        try:
            if role == "probe" and is_recording(path):
                intake.added.append(add_recording(case, path, source, handler, part))
            else:
                found.append((path, faces_in(read_photograph(path), role, part)))
        except Cancelled:
            raise
        except LineamentError as error:
            intake.refusals.append(str(error))
        part.report(1, "")
    if one_person:  # the first is the main photograph, so it should be the most frontal
        found.sort(key=lambda each: abs(each[1][0].pose.yaw_deg))
    for path, faces in found:
        with case.log.transaction():
            exhibit = case.exhibits.add(path, role, source=source, handler=handler, main=main)
            if len(faces) == 1:
                case.faces.choose(exhibit.label, faces[0])
            if role == "reference":
                add_further_poses(case, exhibit.label)
        intake.added.append(exhibit)
        if len(faces) > 1:
            intake.candidates[exhibit.label] = faces
        if one_person:
            main = exhibit.main
    return intake


def faces_in(photograph: Photograph, role: Role, progress: Progress = SILENT) -> list[Face]:
    """Those that could be meant. Refuses an image with none."""
    faces = (find_faces if role == "probe" else find_subjects)(photograph.pixels, progress)
    choose_face(photograph, faces, 1)
    return faces
