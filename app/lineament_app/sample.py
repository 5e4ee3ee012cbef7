"""The sample case, of an invented person."""

from pathlib import Path
from tempfile import TemporaryDirectory

from lineament.base.files import write_whole
from lineament.case.case import SUFFIX, Case
from lineament.case.contents import Details, Exhibit, Role
from lineament.models.store import ensure_models
from lineament.progress import Progress
from lineament_app.preferences import work_folder

DETAILS = Details(
    case_number="SAMPLE-1",
    title="Sample case: an invented person",
    facts_supplied="Lineament invented this person and simulated both cameras. No real person is shown. Invented "
    "people score more alike than real ones, so the likelihood ratio here overstates.",
    examiner="Sample Examiner",
)


def sample_path(folder: Path | None = None) -> Path:
    return (folder or work_folder()) / f"Sample{SUFFIX}"


def sample_case(path: Path, progress: Progress) -> Case:
    """Opens the sample, which is made on first use. It appears at `path` only when it is whole."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            write_whole(path, _build(Path(scratch) / path.name, progress).read_bytes())
    return Case.open(path)


def add_sample_recording(case: Case, progress: Progress) -> Exhibit:
    from lineament.casework.footage import add_recording
    from lineament.simulation.sample import write_sample_recording

    with TemporaryDirectory() as scratch:
        return add_recording(case, write_sample_recording(Path(scratch), progress), "Simulated by Lineament")


def _build(path: Path, progress: Progress) -> Path:
    from lineament.face.finder import choose_face, find_subjects
    from lineament.simulation.sample import write_sample_images

    ensure_models(progress.part(0, 0.6))
    progress.report(0.6, "Inventing a person")
    mugshot, probe = write_sample_images(path.parent)
    images: dict[Role, Path] = {"reference": mugshot, "probe": probe}
    with Case.create(path) as case:
        case.set_details(DETAILS)
        case.view_state.set("sample", True)
        for role, image in images.items():
            label = case.exhibits.add(image, role, source="Simulated by Lineament").label
            photograph = case.exhibits.photograph(label)
            faces = find_subjects(photograph.pixels, progress.part(0.9, 1))
            case.faces.choose(label, choose_face(photograph, faces, None).face)
    return path
