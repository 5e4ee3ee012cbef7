"""A file that each released format's own release wrote must open whole. Never make these files again.

They show an invented person. Their heads were coarsened, or made up, to keep them small.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pypdfium2
import pytest

import lineament
from lineament.base import formats
from lineament.base.laboratory import Laboratory
from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.case.schema import RECORDS
from lineament.casework.computing import calibration_in
from lineament.casework.footage import add_single_frame, add_track
from lineament.casework.history import history_of, review_of
from lineament.casework.sightings import scores_seen
from lineament.casework.standing import current_comparison
from lineament.errors import LineamentError
from lineament.recognition.calibration import read_calibration
from lineament.reconstruction.registry import METHODS
from lineament.report.export import draft_pdf, export_report
from lineament.report.results import attached_json, read_results
from lineament.report.verification import verify_file
from lineament.tutor.record import read_record
from lineament.video.reading import Reading

KEPT = Path(__file__).with_name("released")


def assert_nothing_lost(stored, read, place="$"):
    """Every value of the stored JSON is still in what was read."""
    if isinstance(stored, dict):
        for name in stored.keys() - {"format"}:
            assert_nothing_lost(stored[name], read[name], f"{place}.{name}")
    elif isinstance(stored, list):
        for at, parts in enumerate(zip(stored, read, strict=True)):
            assert_nothing_lost(*parts, f"{place}[{at}]")
    else:
        assert stored == read, place


def test_a_file_is_kept_for_every_version_of_every_format():
    wanted = {
        f"{each.name.replace(' ', '-')}-{version}"
        for each in vars(formats).values()
        if isinstance(each, formats.Format)
        for version in range(1, each.version + 1)
    }
    assert {path.stem for path in KEPT.glob("[!.]*")} == wanted


@pytest.mark.parametrize("file", sorted(KEPT.glob("case-*")), ids=lambda file: file.stem)
def test_every_field_of_every_record_is_read(file, tmp_path):
    copy = Path(shutil.copy(file, tmp_path))
    with closing(sqlite3.connect(copy)) as database:
        bodies = database.execute("SELECT entry, body FROM records").fetchall()
    with Case.open(copy) as case:
        for number, body in bodies:
            stored = json.loads(body, object_hook=lambda part: "a blob" if "$blob" in part else part)
            kinds = RECORDS[case.log.entry(number).action]
            kind = max(kinds, key=lambda kind: len(stored.keys() & kind.__dataclass_fields__.keys()))
            read = msgspec.to_builtins(case.log.read(kind, number), enc_hook=lambda _: "a blob")
            assert_nothing_lost(stored, read)
    assert copy.read_bytes() == file.read_bytes()


@pytest.mark.parametrize("file", sorted(KEPT.glob("calibration-*")), ids=lambda file: file.stem)
def test_every_field_of_a_calibration_is_read(file):
    read = read_calibration(file).to_dict()
    assert_nothing_lost(json.loads(file.read_text()), read["coefficients"] | read)  # one field became a coefficient


@pytest.mark.parametrize("file", sorted(KEPT.glob("report-*")), ids=lambda file: file.stem)
def test_a_signed_report_verifies_and_every_field_of_its_results_is_read(file):
    results = read_results(file.read_bytes(), file)
    assert_nothing_lost(attached_json(file.read_bytes()), json.loads(results.to_json()))
    assert results.findings[0].observations["Nose"].note == "Broad tip"
    assert verify_file(file).passed


def test_every_field_of_a_trainee_s_record_is_read():
    file = KEPT / "trainee-record-1.json"
    assert_nothing_lost(json.loads(file.read_text()), msgspec.to_builtins(read_record(file)))


def test_an_old_calibration_s_folder_is_left_behind(tmp_path):
    stored = json.loads((KEPT / "calibration-1.json").read_text()) | {"recogniser": "adaface=/home/ada/nets/ir 101"}
    (tmp_path / "old.json").write_text(json.dumps(stored))
    assert read_calibration(tmp_path / "old.json").recogniser == "adaface=ir 101"


def test_an_old_worksheet_s_blinding_is_taken_from_the_log(tmp_path):
    with Case.open(Path(shutil.copy(KEPT / "case-1.lineament", tmp_path))) as case:
        for role in "examiner", "verifier":
            history = history_of(case, ("R1", "P1"), role)
            assert history.concluded.findings.shown is None and history.concluded.shown.reference is None
        assert history.concluded.shown.is_blind and review_of(case, ("R1", "P1")).state == "disagrees"


def test_format_1_opens_whole_and_can_be_worked_on(tmp_path):
    with Case.open(Path(shutil.copyfile(KEPT / "case-1.lineament", tmp_path / "1.lineament"))) as case:
        released = case.log.head
        assert released.hash == "5d5c84573d18e6175ec6a98533946220e8bd2d7af0513be48e4716e8869cdeef"
        assert (case.details.examiner, case.details.notes) == ("Zoë Ødegård", "Ζωή, Пётр, محمد, 王小明")
        assert [(e.label, e.main) for e in case.exhibits.all()] == [
            ("R1", "R1"),
            ("R2", "R1"),
            ("P1", "P1"),
            ("R3", "R3"),
        ]
        assert case.exhibits.withdrawal("P2").summary == "Added twice"
        assert case.exhibits.photograph("R1").pixels.shape == (400, 400, 3)
        assert case.faces.chosen("P1").face.moved_landmarks == (33,)
        heads = case.heads.fitted_to(case.faces.entries("R1"))
        assert tuple(heads) == METHODS
        assert (heads["landmark"].vertices_mm.shape, len(heads["landmark"].cameras)) == ((2898, 3), 2)
        first, second = case.comparisons()
        assert (first.result.log10_lr, second.result.log10_lr) == (3.7, None)
        assert first.result.scores["fused"] == pytest.approx(0.654635, abs=1e-6)
        assert case.results.validation_of(first).people == 359
        assert calibration_in(case, second.calibration).log10_lr_bounds == first.result.log10_lr_bounds
        assert case.worksheets.latest("R1", "P1").observations["Nose"].marks[0].exhibit == "P1"
        assert [found.conclusion.level for found in case.worksheets.all()] == [1, 0]
        assert scores_seen(case, "C1") and not scores_seen(case, "C2")
        assert case.exhibits.capture_of("R3").frames[0].depth_mm.tolist() == [[700] * 8] * 6
        assert case.view_state.get("page") == "Scores"
        export_report(case, tmp_path / "report.pdf", laboratory=Laboratory())
    assert check_case(case.path, released).passed


def test_format_2_opens_whole_and_can_be_worked_on(tmp_path):
    with Case.open(Path(shutil.copyfile(KEPT / "case-2.lineament", tmp_path / "2.lineament"))) as case:
        released = case.log.head
        assert released.hash == "27448706db01bd21f832b4001f14e54b51e7df97d62502f8b0ef0d154444dfc1"
        assert [exhibit.label for exhibit in case.exhibits.all()] == ["R1", "R2", "V1", "P1", "P1.2", "P2"]
        assert [case.exhibits.photograph(label).pixels.shape for label in ("R1", "R2")] == [(120, 120, 3), (28, 29, 3)]
        origin, search = case.exhibits.get("P1.2").origin, case.recordings.search_of("V1")
        assert (origin.video, origin.frame, origin.time_s, origin.track, origin.rank) == ("V1", 6, 0.6, 1, 2)
        assert origin.reading == search.reading == Reading("lower", 12 / 11)
        [track] = search.tracks
        assert (track.frames.tolist(), [look.frame for look in track.looks]) == (list(range(8)), [0, 6, 4, 2])
        [comparison] = case.comparisons()
        assert (comparison.result.frames, comparison.result.notes) == ((0, 6), ("A note on the file.",))
        assert current_comparison(case, "R1", "P1") == comparison
        again = add_single_frame(case, "V1", 3, Reading())
        assert case.exhibits.photograph(again.label).pixels == pytest.approx(
            case.exhibits.photograph("P2").pixels.astype(float), abs=2
        )
        assert add_track(case, "V1", 1, track.looks[2:]).origin.frame == 4
        export_report(case, tmp_path / "report.pdf", laboratory=Laboratory())
    assert check_case(case.path, released).passed


def test_an_old_ratio_is_kept_and_superseded_and_never_heads_a_new_report(tmp_path):
    with Case.open(Path(shutil.copyfile(KEPT / "case-1.lineament", tmp_path / "1.lineament"))) as case:
        assert case.comparisons()[0].result.lr_text == "5,000 (superseded)"
        with closing(pypdfium2.PdfDocument(draft_pdf(case, Laboratory()))) as document:
            first, *rest = (" ".join(page.get_textpage().get_text_bounded().split()) for page in document)
    assert "5,000" not in first and "Superseded, and not to be relied on: C1, C2" in first
    assert all(words in " ".join(rest) for words in ("5,000 (superseded)", "dlib's ResNet"))
    checks = verify_file(tmp_path / "1.lineament", recompute=True)
    assert checks.passed and "C1: superseded, and not computed again" in [check.name for check in checks.checks]


def test_a_calibration_of_format_1_opens_and_says_how_to_remake_it(sample_images):
    calibration = read_calibration(KEPT / "calibration-1.json")
    assert (calibration.people, calibration.log10_lr_bounds[1], len(calibration.limits)) == (321, 3.7, 9)
    remaking = r"0\.2\.0's system.*lineament train calibration lfw-cctv --split calibration --name Built-in --simulated"
    with pytest.raises(LineamentError, match=remaking):
        lineament.compare(*sample_images, calibration=calibration)
