"""Report files: what may be replaced, and what the log says of them."""

import os
import shutil
from pathlib import Path

import pytest

from lineament.case.audit import export_log
from lineament.case.contents import Details
from lineament.casework.reports import signed_pdf
from lineament.errors import LineamentError
from lineament.head.export import export_head
from lineament.report.export import NOT_LOGGED, countersign, export_report
from lineament.report.results import attached_json


def test_only_a_draft_is_replaced_and_only_when_asked(case, own_key, tmp_path):
    export_report(case, draft := tmp_path / "draft.pdf")
    export_report(case, signed := tmp_path / "signed.pdf", own_key)
    (sheet := tmp_path / "custody sheet.pdf").write_bytes(b"%PDF-1.4 evidence")
    case.set_details(Details(notes="Changed"))
    before, head = {path: path.read_bytes() for path in (draft, signed, sheet)}, case.log.head
    for path, replace, cause in (
        (draft, False, "--replace"),
        (signed, True, "never replaced"),
        (sheet, True, "not a draft"),
    ):
        with pytest.raises(LineamentError, match=cause):
            export_report(case, path, replace=replace)
    assert {path: path.read_bytes() for path in before} == before and case.log.head == head
    export_report(case, draft, replace=True)
    assert attached_json(draft.read_bytes())["details"]["notes"] == "Changed"


def test_repeating_a_finished_command_changes_nothing(case, own_key, authority, tmp_path):
    report, twice, second = tmp_path / "report.pdf", tmp_path / "twice.pdf", authority.issue("Ben Okafor")
    states = []
    for _ in range(2):
        export_report(case, report, own_key)
        countersign(report, twice, second, case=case)
        states.append((report.read_bytes(), twice.read_bytes(), case.log.head))
    assert states[0] == states[1]
    with pytest.raises(LineamentError, match="never replaced"):
        export_report(case, report)


def test_a_countersignature_is_logged_in_the_case_beside_the_report(case, own_key, authority, tmp_path):
    export_report(case, report := tmp_path / "report.pdf", own_key)
    assert signed_pdf(case) == report.read_bytes()
    (away := tmp_path / "away").mkdir()
    second = authority.issue("Ben Okafor")
    assert countersign(Path(shutil.copy(report, away)), away / "twice.pdf", second) == [NOT_LOGGED]
    case.close()
    assert countersign(report, report, second) == []
    with type(case).open(case.path) as again:
        entry = again.log.latest("report countersigned")
        assert entry.actor.startswith("Ben Okafor") and "countersigned by Ben Okafor" in entry.summary
        assert signed_pdf(again) == report.read_bytes()
        again.set_details(Details(notes="Changed"))
        assert signed_pdf(again) is None


@pytest.mark.parametrize("full_for", ["report", "log"])
def test_a_full_disk_leaves_neither_a_report_nor_an_entry(case, tmp_path, monkeypatch, full_for):
    def full(*_):
        raise OSError(28, "No space left on device")

    before, head = set(tmp_path.iterdir()), case.log.head
    monkeypatch.setattr(*((os, "fsync") if full_for == "report" else (case._storage, "append")), full)
    with pytest.raises(LineamentError, match="No space left"):
        export_report(case, tmp_path / "report.pdf")
    assert (set(tmp_path.iterdir()), case.log.head) == (before, head)


def test_a_log_or_a_mesh_replaces_nothing_unasked(case, made_up, tmp_path):
    writers = {
        "log.csv": lambda path, **told: export_log(case.log.entries, path, **told),
        "head.ply": lambda path, **told: export_head(case.heads.at(7), path, **told),
    }
    for name, write in writers.items():
        (path := tmp_path / name).write_text("someone's work")
        with pytest.raises(LineamentError, match="already exists"):
            write(path)
        assert path.read_text() == "someone's work" and not (tmp_path / "head-texture.png").exists()
        write(path, replace=True)
        write(path)  # the same bytes again
        assert path.stat().st_size > 100
    made_up.image("other-texture.png")
    with pytest.raises(LineamentError, match="other-texture"):
        export_head(case.heads.at(7), tmp_path / "other.ply", replace=True)
