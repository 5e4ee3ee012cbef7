import csv
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from lineament.case import storage
from lineament.case.audit import export_log
from lineament.case.case import Case
from lineament.case.contents import Details
from lineament.case.integrity import check_case
from lineament.case.worksheet import COMPONENTS, Findings, Mark, Observation, disagreements
from lineament.casework.examining import record_findings
from lineament.casework.standing import current_comparison
from lineament.errors import LineamentError
from lineament.face.finder import move_landmark


def test_a_case_reopens_as_it_was_left(case, made_up):
    face, head = move_landmark(made_up.face(), 33, (41.5, 40.25)), made_up.head("landmark")
    details = Details(examiner="Ζωή 王 \udce9", notes="'); DROP TABLE log; --\0")
    findings = Findings(
        "R1", "P1", observations={"Ears": Observation("different", "lobe", (Mark("P1", (1, 2, 3, 4)),))}
    )
    case.faces.choose("R1", face, 2, 3)
    case.heads.add(head, case.faces.entries("R1"), {})
    case.set_details(details)
    record_findings(case, findings)
    case.view_state.set("page", {"name": "Scores", "zoom": 2.5})
    comparisons, entries = case.comparisons(), case.log.entries
    case.close()

    with Case.open(case.path) as again:
        assert (again.details, again.comparisons(), again.log.entries) == (details, comparisons, entries)
        assert again.worksheets.latest("R1", "P1") == findings
        assert again.view_state.get("page") == {"name": "Scores", "zoom": 2.5}
        assert again.results.validation_of(comparisons[0]) == made_up.validation()
        assert again.content("R1") == (made_up.folder / "mugshot.png").read_bytes()
        chosen, stored = again.faces.chosen("R1"), again.heads.fitted_to(again.faces.entries("R1"))["landmark"]
        assert (chosen.number, chosen.faces_found, chosen.face.moved_landmarks) == (2, 3, (33,))
        assert np.array_equal(chosen.face.landmarks_px, face.landmarks_px)
        for name in ("vertices_mm", "triangles", "corner_uv", "texture", "photographed_mm"):
            np.testing.assert_array_equal(getattr(stored, name), getattr(head, name), strict=True)
        np.testing.assert_allclose(stored.seen, head.seen, atol=0.002)
    assert check_case(case.path).passed


def test_a_repeated_comparison_never_replaces_an_earlier_one(case, made_up):
    made_up.compare(case, log10_lr=-0.5)
    assert [(c.label, c.result.log10_lr) for c in case.comparisons()] == [("C1", 1.3), ("C2", -0.5)]
    assert current_comparison(case, "R1", "P1").label == "C2"


@pytest.mark.parametrize("change", ["landmark", "photograph"])
def test_results_are_current_only_for_the_faces_they_came_from(case, made_up, change):
    if change == "landmark":
        case.faces.choose("R1", made_up.face())
    else:
        assert made_up.exhibit(case, "reference", main="R1").main == "R1"
        assert [exhibit.label for exhibit in case.exhibits.references()] == ["R1"]
        assert len(case.faces.entries("R1")) == 2
    assert case.heads.fitted_to(case.faces.entries("R1")) == {}
    assert current_comparison(case, "R1", "P1") is None
    assert case.heads.at(case.comparisons()[0].head_entries["regressor"]).method == "regressor"


def test_a_withdrawn_exhibit_stays_in_the_file_and_keeps_its_label(case, made_up):
    case.exhibits.withdraw("P1", "Wrong camera")
    assert made_up.exhibit(case, "probe").label == "P2"
    assert [exhibit.label for exhibit in case.exhibits.all("probe")] == ["P2"]
    assert case.content("P1") == (made_up.folder / "frame.png").read_bytes()


def test_a_capture_is_one_entry_and_comes_back_whole(case, made_up):
    capture, entries = made_up.capture(), case.log.head.entries
    label = case.exhibits.add_capture(capture).label
    stored = case.exhibits.capture_of(label)
    assert (case.log.head.entries, case.content(label), case.exhibits.capture_of("R1")) == (
        entries + 1,
        capture.frames[0].colour,
        None,
    )
    assert [(f.sensor, f.colour) for f in stored.frames] == [(f.sensor, f.colour) for f in capture.frames]
    np.testing.assert_array_equal(stored.frames[1].depth_mm, capture.frames[1].depth_mm, strict=True)
    np.testing.assert_array_equal(stored.head.vertices_mm, capture.head.vertices_mm)
    with closing(sqlite3.connect(case.path)) as database, database:
        database.execute("DELETE FROM blobs WHERE content = ?", (capture.frames[1].colour,))
    assert "Exhibit R2 was removed" in check_case(case.path).faults[0]


def test_a_large_exhibit_is_stored_in_parts(case, made_up, monkeypatch):
    monkeypatch.setattr(storage, "PART_BYTES", 1000)
    assert case.content(made_up.exhibit(case, "probe").label) == (made_up.folder / "image.png").read_bytes()
    assert check_case(case.path).passed


def test_what_is_refused_leaves_no_entry(case, tmp_path):
    (tmp_path / "notes.jpg").write_text("not an image")
    before = case.log.head
    with pytest.raises(LineamentError, match=r"notes\.jpg"):
        case.exhibits.add(tmp_path / "notes.jpg", "probe")
    with pytest.raises(LineamentError, match="no exhibit P9"):
        record_findings(case, Findings("R1", "P9"))
    assert case.log.head == before


def test_threads_share_a_case(case, made_up):
    image = made_up.image()
    with ThreadPoolExecutor(4) as pool:
        labels = list(pool.map(lambda _: case.exhibits.add(image, "probe").label, range(12)))
    assert sorted(labels) == sorted(f"P{number}" for number in range(2, 14))
    assert check_case(case.path).passed


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_a_case_is_one_private_file(case, tmp_path):
    case.close()
    assert {path.name for path in tmp_path.iterdir()} == {"case.lineament", "mugshot.png", "frame.png"}
    assert case.path.stat().st_mode & 0o777 == 0o600


def test_a_second_instance_is_told_so_and_may_still_verify(case):
    opener = "import sys, pathlib, lineament.case.case as c; c.Case.open(pathlib.Path(sys.argv[1]))"
    second = subprocess.run([sys.executable, "-c", opener, case.path], capture_output=True, text=True)
    assert "open in another Lineament" in second.stderr
    with pytest.raises(LineamentError, match="open in another Lineament"):
        Case.open(case.path)
    case.log.add("note", "still writable")
    assert check_case(case.path).head == case.log.head


def test_other_files_are_refused_and_left_alone(case, made_up):
    case.close()
    with closing(sqlite3.connect(case.path)) as database:
        database.execute("PRAGMA user_version = 99")
    image = made_up.image()
    for path, opener, cause in [
        (case.path, Case.open, "a newer Lineament wrote this case"),
        (case.path, Case.create, "already exists"),
        (image, Case.open, "not a Lineament case"),
    ]:
        before = path.read_bytes()
        with pytest.raises(LineamentError, match=cause):
            opener(path)
        assert path.read_bytes() == before


def test_the_exported_log_holds_no_formula(case, tmp_path):
    case.log.add("note", '=HYPERLINK("x")')
    export_log(case.log.entries, tmp_path / "log.csv")
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines()))
    assert [row["hash"] for row in rows] == [entry.hash for entry in case.log.entries]
    assert rows[-1]["summary"] == '\'=HYPERLINK("x")'
    with pytest.raises(LineamentError, match="not overwritten"):
        export_log(case.log.entries, case.path)


def test_disagreements_are_only_points_that_both_answered():
    first = Findings("R1", "P1", observations={name: Observation("similar") for name in COMPONENTS}, level=2)
    second = replace(first, observations={"Nose": Observation("different"), "Ears": Observation("similar")}, level=0)
    assert len(COMPONENTS) == 19
    assert [point.split(":")[0] for point in disagreements(first, second)] == ["Nose", "Conclusion"]


def test_a_failed_transaction_leaves_nothing_in_the_file_or_in_memory(case, made_up):
    head = case.log.head
    with pytest.raises(ZeroDivisionError), case.log.transaction():
        case.exhibits.photograph(made_up.exhibit(case, "probe", "lost.png").label)
        _ = 1 / 0
    assert case.log.head == check_case(case.path).head == head
    assert made_up.exhibit(case, "probe", "kept.png").label == "P2"
    assert (case.exhibits.photographs_of("P2")[0].name, case.exhibits.photograph("P2").name) == ("kept.png",) * 2
