import csv
import shutil
from dataclasses import replace

from PySide6.QtCore import QPoint

from lineament.case.case import Case
from lineament.casework.sightings import note_scores_seen
from lineament.models import store
from lineament.report.verification import UNSEEN


def test_every_comparison_is_listed_and_an_earlier_one_can_be_opened(examiner):
    examiner.click(examiner.window.page.compare)
    page = examiner.go("Scores")
    examiner.click(page.tabs.buttons["list"])
    assert [row[0] for row in page.list.rows] == ["C1", "C2"]
    examiner.click_row(page.list, 0)
    examiner.click(page.tabs.buttons["result"])
    examiner.click(page.cover.reveal)
    assert page.subtitle.text().startswith("C1") and "earlier" in page.subtitle.text()
    assert [entry.subject for entry in examiner.logged("scores first seen")] == ["C1"]
    examiner.click(page.details.buttons[page.conditions])
    assert len(page.conditions.rows) == len(examiner.case.comparisons()[0].result.conditions) > 0


def test_the_log_is_read_filtered_exported_and_verified(examiner, tmp_path):
    page = examiner.go("Audit log")
    assert len(page.table.rows) == len(examiner.case.log.entries)
    examiner.type(page.filter, "EXHIBIT added")
    assert [row[4] for row in page.table.rows] == ["P1", "R1"]
    examiner.click(page.export)
    examiner.pick(tmp_path / "log.csv")
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        assert [row["hash"] for row in csv.DictReader(file)] == [entry.hash for entry in examiner.case.log.entries]
    examiner.click(page.verify)
    examiner.click(examiner.dialog.recompute, QPoint(8, 15))
    examiner.fill()
    assert examiner.dialog.verification.checks[-1].detail == UNSEEN
    note_scores_seen(examiner.case, "C1")
    examiner.fill()
    assert examiner.dialog.verification.passed
    assert any("reproduces" in check.name for check in examiner.dialog.verification.checks)


def test_a_draft_is_exported_and_a_file_is_not_replaced_unasked(examiner, tmp_path):
    page = examiner.go("Report")
    examiner.click(page.cover.reveal)
    examiner.click(page.draft)
    examiner.pick(draft := tmp_path / "draft.pdf")
    before = draft.read_bytes()
    assert before.startswith(b"%PDF")
    examiner.click(page.sign)
    assert "already exists" in examiner.fill(key_file=tmp_path / "none.p12", out=draft)
    assert "no such key file" in examiner.fill()
    assert draft.read_bytes() == before


def test_models_are_imported_from_a_folder(user, tmp_path, monkeypatch):
    (carried := tmp_path / "carried").mkdir()
    shutil.copy(store.model_file("detector"), carried)
    monkeypatch.setenv("LINEAMENT_CACHE", str(tmp_path / "cache"))
    user.click(user.window.rail.settings)
    settings = user.dialog
    user.click(settings.tabs.buttons[2])
    assert {row[3] for row in settings.models.rows} == {"Missing"}
    user.click(settings.take)
    user.pick(carried)
    assert [row[0] for row in settings.models.rows if row[3] == "Ready"] == ["Detector"]


def test_damaged_settings_do_not_stop_the_window(user, tmp_path):
    user.quit()
    for name in "window.json", "laboratory.json":
        (tmp_path / "config" / name).write_text("{")
    user.start()
    assert "laboratory.json" in user.window.banner.text


def test_the_sample_opens_compares_itself_and_shows_its_scores_at_once(user):
    user.click(user.window.page.sample)
    page = user.go("Scores")
    assert page.displayed is page.body
    assert user.case.comparisons()[0].result.log10_lr > 0


def test_a_superseded_result_says_why_and_is_made_again_with_one_click(user, compared_case):
    with Case.open(compared_case) as case:
        [made] = case.comparisons()
        old = replace(made.result, log10_lr=3.7, recogniser="builtin", scoring_version=1)
        inputs = made.reference_face_entries, made.probe_face_entries, made.head_entries
        case.results.add(old, *inputs, validation=None, calibration=None, models=made.models)
        note_scores_seen(case, "C2")
    user.open(compared_case)
    page = user.go("Scores")
    assert (page.ratio.text(), page.caveat.text) == ("Superseded", old.superseded)
    assert "Its ratio was 5,000" in page.meaning.text() and "dlib" in page.footnote.text()
    user.click(page.again)
    assert user.bench.session.comparison.label == "C3" and not user.bench.session.comparison.result.superseded
    assert user.case.comparisons()[1].result == old
