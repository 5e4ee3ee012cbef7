"""The JSON files that people edit."""

import json
import os

import pytest

from lineament.base.files import MAX_TEXT_BYTES
from lineament.base.laboratory import Laboratory, load_laboratory
from lineament.errors import LineamentError
from lineament.recognition.calibration import builtin_calibration, read_calibration
from lineament_app.preferences import Preferences, load_preferences, save_preferences


def test_notepad_s_mark_and_line_ends_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAMENT_CONFIG", str(tmp_path))
    for name, text in [
        ("laboratory", '{\r\n"name": "Unité", "comment": "ours"\r\n}\r\n'),
        ("window", '{"examiner": "Zoë"}\r\n'),
        ("city", builtin_calibration().to_json().decode()),
    ]:
        (tmp_path / f"{name}.json").write_bytes(text.encode("utf-8-sig"))
    assert load_laboratory() == Laboratory(name="Unité")
    assert load_preferences() == Preferences(examiner="Zoë")
    assert read_calibration(tmp_path / "city.json") == builtin_calibration()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"name": "x",\n}', r"trailing comma.*\(line 3\)"),
        (b'{"Scores need conclusions": true}', "Did you mean 'scores_need_conclusion'"),
        (b'{"blind": true}', "no setting 'blind'"),
        (b'{"scores_need_conclusion": "yes"}', "Expected `bool`.*scores_need_conclusion"),
        ('{"name": "é"}'.encode("cp1252"), "Save it as UTF-8"),
        (b"", "it is empty"),
        (b'{"a":' * 100_000, "is not a valid"),
    ],
    ids=["comma", "misspelt", "unknown", "type", "encoding", "empty", "deep"],
)
def test_a_slip_in_the_laboratory_s_settings_is_named(tmp_path, content, cause):
    (tmp_path / "lab.json").write_bytes(content)
    with pytest.raises(LineamentError, match=rf"lab\.json.*{cause}"):
        load_laboratory(tmp_path / "lab.json")


def test_damaged_preferences_are_set_aside_and_not_overwritten(tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAMENT_CONFIG", str(tmp_path))
    (tmp_path / "window.json").write_text(typed := '{"qualifications": "Twenty years of it",}')
    save_preferences(load_preferences())
    assert load_preferences() == Preferences()
    assert (tmp_path / "window, damaged.json").read_text() == typed


@pytest.mark.parametrize(
    "change",
    [
        {"fusion": {"rule": "perceptron"}},
        {"fusion": {"rule": "pcc", "weights": [0] * 5}},
        {"log10_lr_bounds": [0, 400]},
    ],
    ids=str,
)
def test_a_calibration_that_could_not_score_is_refused_by_name(tmp_path, change):
    (tmp_path / "city.json").write_text(json.dumps(builtin_calibration().to_dict() | change))
    with pytest.raises(LineamentError, match=r"city\.json: "):
        read_calibration(tmp_path / "city.json")


def test_a_huge_file_is_refused_unread(tmp_path):
    (tmp_path / "city.json").touch()
    os.truncate(tmp_path / "city.json", MAX_TEXT_BYTES + 1)
    with pytest.raises(LineamentError, match="limit of 64 MiB"):
        read_calibration(tmp_path / "city.json")
