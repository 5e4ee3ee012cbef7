"""A case of each released format must open whole. Never make these files again.

They show an invented person. Their heads were coarsened, or made up, to keep them small.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pypdfium2
import pytest

import lineament
from lineament.case.case import Case
from lineament.case.computing import calibration_in
from lineament.case.footage import add_single_frame, add_track
from lineament.case.integrity import check_case
from lineament.case.storage import FORMAT_VERSION
from lineament.errors import LineamentError
from lineament.recognition.calibration import read_calibration
from lineament.reconstruction.result import METHODS
from lineament.report.export import draft_pdf, export_report
from lineament.report.laboratory import Laboratory
from lineament.report.verification import verify_file
from lineament.video.reading import Reading

KEPT = Path(__file__).with_name("formats")


def test_a_case_is_kept_for_every_format():
    assert sorted(int(path.stem) for path in KEPT.glob("*.lineament")) == list(range(1, FORMAT_VERSION + 1))


def test_format_1_opens_whole_and_can_be_worked_on(tmp_path):
    with Case.open(Path(shutil.copyfile(KEPT / "1.lineament", tmp_path / "1.lineament"))) as case:
        released = case.head
        assert released.hash == "5d5c84573d18e6175ec6a98533946220e8bd2d7af0513be48e4716e8869cdeef"
        assert (case.details.examiner, case.details.notes) == ("Zoë Ødegård", "Ζωή, Пётр, محمد, 王小明")
        assert [(e.label, e.main) for e in case.exhibits()] == [("R1", "R1"), ("R2", "R1"), ("P1", "P1"), ("R3", "R3")]
        assert case.withdrawal("P2").summary == "Added twice"
        assert case.photograph("R1").pixels.shape == (400, 400, 3)
        assert case.chosen_face("P1").face.moved_landmarks == (33,)
        heads = case.reconstructions("R1")
        assert tuple(heads) == METHODS
        assert (heads["landmark"].vertices_mm.shape, len(heads["landmark"].cameras)) == ((2898, 3), 2)
        first, second = case.comparisons()
        assert (first.result.log10_lr, second.result.log10_lr) == (3.7, None)
        assert first.result.scores["fused"] == pytest.approx(0.654635, abs=1e-6)
        assert case.validation_of(first).people == 359
        assert calibration_in(case, second.calibration).log10_lr_bounds == first.result.log10_lr_bounds
        assert case.findings("R1", "P1").observations["Nose"].marks[0].exhibit == "P1"
        assert [found.conclusion.level for found in case.all_findings()] == [1, 0]
        assert case.scores_seen("C1") and not case.scores_seen("C2")
        assert case.capture_of("R3").frames[0].depth_mm.tolist() == [[700] * 8] * 6
        assert case.view_state("page") == "Scores"
        export_report(case, tmp_path / "report.pdf", laboratory=Laboratory())
    assert check_case(case.path, released).passed


def test_format_2_opens_whole_and_can_be_worked_on(tmp_path):
    with Case.open(Path(shutil.copyfile(KEPT / "2.lineament", tmp_path / "2.lineament"))) as case:
        released = case.head
        assert released.hash == "27448706db01bd21f832b4001f14e54b51e7df97d62502f8b0ef0d154444dfc1"
        assert [exhibit.label for exhibit in case.exhibits()] == ["R1", "R2", "V1", "P1", "P1.2", "P2"]
        assert [case.photograph(label).pixels.shape for label in ("R1", "R2")] == [(120, 120, 3), (28, 29, 3)]
        origin, search = case.exhibit("P1.2").origin, case.search_of("V1")
        assert (origin.video, origin.frame, origin.time_s, origin.track, origin.rank) == ("V1", 6, 0.6, 1, 2)
        assert origin.reading == search.reading == Reading("lower", 12 / 11)
        [track] = search.tracks
        assert (track.frames.tolist(), [look.frame for look in track.looks]) == (list(range(8)), [0, 6, 4, 2])
        [comparison] = case.comparisons()
        assert (comparison.result.frames, comparison.result.notes) == ((0, 6), ("A note on the file.",))
        assert case.current_comparison("R1", "P1") == comparison
        again = add_single_frame(case, "V1", 3, Reading())
        assert case.photograph(again.label).pixels == pytest.approx(case.photograph("P2").pixels.astype(float), abs=2)
        assert add_track(case, "V1", 1, track.looks[2:]).origin.frame == 4
        export_report(case, tmp_path / "report.pdf", laboratory=Laboratory())
    assert check_case(case.path, released).passed


def test_an_old_ratio_is_kept_and_superseded_and_never_heads_a_new_report(tmp_path):
    with Case.open(Path(shutil.copyfile(KEPT / "1.lineament", tmp_path / "1.lineament"))) as case:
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
