"""The whole way from two image files to a stored comparison, with the real models."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image

import lineament
from lineament.base.pose import Pose
from lineament.case.case import Case
from lineament.casework.computing import choose_calibration, compare_exhibits
from lineament.casework.files import compare_files
from lineament.comparison import calibrated_recogniser
from lineament.errors import LineamentError
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.weights import SHIPPED
from lineament.report.export import draft_pdf
from lineament.report.verification import verify_file
from lineament.simulation.people import invent_person
from lineament.simulation.sample import SAMPLE_SEED
from lineament.simulation.studio import photograph_person


@pytest.fixture(scope="module")
def compared(sample_images, tmp_path_factory):
    path = tmp_path_factory.mktemp("computed") / "case.lineament"
    return path, compare_files(path, *sample_images)


@pytest.fixture
def copy(compared, tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAMENT_CONFIG", str(tmp_path))
    return shutil.copy(compared[0], tmp_path / "copy.lineament")


def test_a_case_holds_the_result_that_compare_gives(compared, sample_images):
    assert compared[1].result.scores == pytest.approx(lineament.compare(*sample_images).scores, abs=1e-6)


def test_a_repeat_uses_the_stored_exhibits_and_heads_and_agrees(compared, copy, sample_images):
    first, again = compared[1], compare_files(copy, *sample_images)
    assert (again.label, again.reference, again.probe, again.head_entries) == ("C2", "R1", "P1", first.head_entries)
    assert again.result.scores == pytest.approx(first.result.scores, abs=1e-4)


def test_recomputing_confirms_a_true_result_and_exposes_a_false_one(compared, copy):
    first = compared[1]
    with Case.open(copy) as case:
        inflated = replace(first.result, log10_lr=first.result.log10_lr + 0.02)
        inputs = first.reference_face_entries, first.probe_face_entries, first.head_entries
        case.results.add(inflated, *inputs, validation=None, calibration=None, models=first.models)
    before = copy.read_bytes()
    checks = {check.name: check.passed for check in verify_file(copy, recompute=True).checks}
    assert (checks["Case: intact"], checks["C1: reproduces"], checks["C2: reproduces"]) == (True, True, False)
    assert copy.read_bytes() == before


def test_a_capture_is_scored_and_reproduces(copy, sample_images, made_up):
    with Case.open(copy) as case:
        capture = made_up.capture()
        frames = (replace(capture.frames[0], colour=sample_images[0].read_bytes()),)
        case.exhibits.add_capture(
            replace(capture, frames=frames, head=case.heads.fitted_to(case.faces.entries("R1"))["landmark"])
        )
        case.faces.choose("R2", case.faces.chosen("R1").face)
        result = compare_exhibits(case, "R2", "P1").result
    assert "capture" in result.scores and result.log10_lr is None
    assert verify_file(copy, recompute=True).passed


def test_a_real_result_is_never_called_a_match(copy):
    import pypdfium2

    with Case.open(copy) as case, closing(pypdfium2.PdfDocument(draft_pdf(case))) as document:
        text = " ".join(page.get_textpage().get_text_bounded() for page in document)
    assert "Tippett plot" in text and "match" not in text.lower()


def test_a_refused_image_makes_no_case(sample_images, tmp_path):
    Image.new("RGB", (200, 200), "grey").save(tmp_path / "wall.png")
    with pytest.raises(LineamentError, match="no face"):
        compare_files(tmp_path / "case.lineament", sample_images[0], tmp_path / "wall.png")
    assert [path.name for path in tmp_path.iterdir()] == ["wall.png"]


def test_an_exhibit_needs_a_chosen_face(copy, sample_images):
    with Case.open(copy) as case, pytest.raises(LineamentError, match="no face has been chosen in exhibit P2"):
        compare_exhibits(case, "R1", case.exhibits.add(sample_images[1], "probe").label)


def test_further_photographs_join_the_reference_once(sample_images, tmp_path):
    side = tmp_path / "side.png"
    Image.fromarray(photograph_person(invent_person(SAMPLE_SEED), Pose(85), 400)).save(side)
    for also in [side, sample_images[0], side], [side]:
        made = compare_files(tmp_path / "case.lineament", *sample_images, also=also)
    with Case.open(tmp_path / "case.lineament") as case:
        assert [each.name for each in case.exhibits.photographs_of("R1")] == [sample_images[0].name, "side.png"]
    assert made.result.scores == pytest.approx(lineament.compare(*sample_images, also=[side]).scores, abs=1e-4)


def test_a_refused_further_photograph_or_system_makes_no_case(sample_images, tmp_path):
    Image.new("RGB", (200, 200), "grey").save(tmp_path / "wall.png")
    refusals = {
        "wall.png: no face": {"also": [tmp_path / "wall.png"]},
        "at most 12 photographs": {"also": [tmp_path / "wall.png"] * 12},
        "standard recogniser is not installed.*models fetch": {"recogniser": "standard"},
        "no built-in calibration": {"recogniser": "sface"},
    }
    for cause, options in refusals.items():
        with pytest.raises(LineamentError, match=cause):
            compare_files(tmp_path / "case.lineament", *sample_images, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["wall.png"]


def test_a_case_keeps_its_system_until_it_is_changed(copy, sample_images, standard):
    assert lineament.compare(*sample_images).recogniser == "standard"
    systems = [
        compare_files(copy, *sample_images, recogniser=name).result.recogniser for name in (None, "standard", None)
    ]
    assert systems == ["basic", "standard", "standard"]
    assert verify_file(copy, recompute=True).passed


def test_a_refused_calibration_changes_nothing(copy, sample_images, tmp_path):
    foreign = replace(builtin_calibration(), name="Foreign", weights={"net": "0" * 64})
    Image.open(sample_images[1]).save(other := tmp_path / "other.png")
    before = copy.read_bytes()
    with pytest.raises(LineamentError, match="other weights"):
        compare_files(copy, sample_images[0], other, calibration=foreign)
    with Case.open(copy) as case, pytest.raises(LineamentError, match="other weights"):
        choose_calibration(case, foreign)
    assert copy.read_bytes() == before


def test_a_calibration_finds_its_recogniser_s_folder_and_holds_no_path(sample_images, tmp_path, monkeypatch):
    folder = shutil.copytree(SHIPPED, tmp_path / "ours")
    monkeypatch.setattr("lineament.recognition.loading.cache_folder", lambda: tmp_path / "cache")
    calibration = replace(builtin_calibration(), recogniser="basic=ours")
    with pytest.raises(LineamentError, match="--recogniser basic=FOLDER"):
        calibrated_recogniser(calibration)
    calibrated_recogniser(calibration, named=f"basic={folder}")
    assert calibrated_recogniser(calibration).portable_name == "basic=ours"
