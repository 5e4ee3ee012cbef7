import json
import os
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

from lineament.case.case import Case
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.result import SCORE_NAMES
from lineament_app.cli import main


@pytest.fixture
def lineament(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        printed = capsys.readouterr()
        return status, printed.out, [line for line in printed.err.splitlines() if line[3:4] != "%"]

    return run


@pytest.fixture
def no_display(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux can lack a display")
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)


def heavy_modules_after(code):
    probe = (
        f"import sys\n{code}\nprint(*sorted({{'torch', 'PySide6', 'vtkmodules'}} & set(sys.modules)), file=sys.stderr)"
    )
    return subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stderr.split()


def test_help_and_verify_load_neither_torch_nor_qt(compared_case):
    run = "from lineament_app.cli import main\ntry: assert main({!r}) == 0\nexcept SystemExit: pass"
    assert heavy_modules_after(run.format(["--help"])) == []
    assert heavy_modules_after(run.format(["verify", str(compared_case)])) == []


def test_a_refusal_does_not_wait_for_torch(sample_images, two_faces):
    words = ["compare", str(sample_images[0]), str(two_faces)]
    assert "torch" not in heavy_modules_after(f"from lineament_app.cli import main\nassert main({words!r}) == 2")


def test_the_window_starts_without_torch_or_vtk():
    assert heavy_modules_after("import lineament_app.window") == ["PySide6"]


def test_compare_prints_json_and_records_the_same_figures_in_a_case(lineament, sample_images, compared_case):
    status, out, errors = lineament("compare", *sample_images, "--json")
    result = json.loads(out)
    assert (status, errors, set(result["scores"])) == (0, [], set(SCORE_NAMES))
    assert result["caveat"] == builtin_calibration().caveat and result["verbal_strength"] is None

    status, out, _ = lineament("compare", *sample_images, "--case", compared_case)
    assert status == 0 and builtin_calibration().caveat in out and "match" not in out.lower()
    with Case.open(compared_case) as case:
        assert case.comparisons()[1].result.log10_lr == pytest.approx(result["log10_lr"], abs=0.01)


def test_refusals_are_one_line_with_status_2(lineament, sample_images, two_faces, tmp_path):
    Image.new("RGB", (99, 99)).save(dark := tmp_path / "dark.png")
    mugshot, case = sample_images[0], tmp_path / "new.lineament"
    for words, cause in [
        (("compare", mugshot, tmp_path / "absent.jpg"), "absent.jpg"),
        (("compare", mugshot, tmp_path), tmp_path.name),
        (("compare", mugshot, dark, "--case", case), "dark.png: no face"),
        (("compare", mugshot, two_faces), "--face"),
        (("compare", two_faces, mugshot), "--reference-face"),
        (("compare", mugshot, two_faces, "--face", 3), "no face 3"),
        (("compair",), "compair: no such case file or command"),
        (("compair", "a.jpg", "b.jpg"), "compair: no such case file or command"),
        ((dark,), "dark.png: not a Lineament case"),
    ]:
        status, out, [error] = lineament(*words)
        assert (status, out) == (2, "") and cause in error
    assert not case.exists()


def test_without_a_display_the_window_is_refused_and_the_sample_runs_here(lineament, no_display, tmp_path, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")  # as servers have it: a window there would wait for ever
    status, _, [error] = lineament()
    assert status == 2 and "no display" in error
    status, out, _ = lineament("sample")
    assert status == 0 and builtin_calibration().caveat in out
    assert lineament("verify", tmp_path / "Lineament" / "Sample.pdf")[0] == 0
    assert sorted(path.name for path in (tmp_path / "Lineament").iterdir()) == ["Sample.lineament", "Sample.pdf"]


def test_a_display_that_does_not_answer_is_refused_and_does_not_crash(lineament, no_display, monkeypatch):
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setenv("QT_QPA_PLATFORM", "no-such-platform")
    status, _, [error] = lineament()
    assert status == 2 and "lineament doctor" in error


@pytest.mark.skipif(not os.environ.get("DISPLAY") and sys.platform != "darwin", reason="needs a display, and signals")
def test_the_window_opens_on_a_case_and_a_signal_closes_it_cleanly(compared_case, tmp_path):
    settings = tmp_path / "config" / "window.json"
    with subprocess.Popen([sys.executable, "-m", "lineament_app", compared_case], stderr=subprocess.PIPE) as window:
        while window.poll() is None and not settings.exists():
            time.sleep(0.05)
        window.send_signal(signal.SIGTERM)
        assert b"Traceback" not in window.communicate()[1]
    assert window.returncode == 0
    assert json.loads(settings.read_text())["recent"] == [str(compared_case)]


def test_doctor_reports_each_part(lineament, no_display):
    status, out, _ = lineament("doctor")
    assert status == 0
    assert "torch" in out and "there is no display" in out
