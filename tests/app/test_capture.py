import sys

import pytest
import trimesh

from lineament.case.case import Case
from lineament.rgbd.sources.feeds import Feed
from lineament.rgbd.sources.recording import Recorder
from lineament.simulation.depth_sensor import film_views
from lineament.simulation.people import invent_person
from lineament_app.cli import main


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    folder = tmp_path_factory.mktemp("take")
    for frame in film_views(invent_person(1), (-30, 30)):
        recorder = Recorder(folder / f"{frame.sensor.serial}.mkv", Feed(frame.sensor, iter))
        recorder.write(frame, 0)
        recorder.close()
    return folder


def test_fuse_writes_a_mesh_and_adds_to_a_case(take, tmp_path, capsys):
    out, case = tmp_path / "head.ply", tmp_path / "a.lineament"
    assert main(["fuse", str(take), "--out", str(out), "--case", str(case)]) == 0
    printed = capsys.readouterr()
    assert printed.out == f"{out}\n" and "Simulated" in printed.err
    assert len(trimesh.load(out).faces) > 10_000 and main(["verify", str(case)]) == 0
    with Case.open(case) as opened:
        assert opened.exhibits.capture_of("R1").simulated
    assert main(["fuse", str(take), "--out", str(out), "--method", "paper", "--replace"]) == 0
    for mesh in out, out.with_suffix(".obj"), out.with_suffix(".glb"):
        assert mesh.exists() or main(["fuse", str(take), "--out", str(mesh)]) == 0
        assert b"Simulated: the virtual rig" in mesh.read_bytes()


def test_fuse_refuses_in_one_line_and_writes_nothing(take, tmp_path, capsys):
    for words in [tmp_path], [tmp_path / "none"], [take, take], [take, "--at", "5"], [take, "--at", "nan"]:
        assert main(["fuse", *map(str, words), "--out", str(tmp_path / "head.ply")]) == 2
        assert len(capsys.readouterr().err.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_the_gallery_from_the_command_line(take, capsys):
    for words, expected in (
        (["enrol", "A 1", str(take)], "Enrolled A 1."),
        (["list"], "simulated"),
        (["identify", str(take)], "Most like A 1."),
        (["remove", "A 1"], "Removed A 1."),
    ):
        assert main(["gallery", *words]) == 0
        assert expected in capsys.readouterr().out
    assert main(["gallery", "identify", str(take)]) == 2


@pytest.fixture
def operator(examiner, monkeypatch):
    monkeypatch.setattr("lineament.simulation.virtual_rig.POSES", 2)
    return examiner


def test_a_missing_sdk_is_explained_and_the_page_stays_usable(user, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyk4a", None)
    page = user.go("Capture")
    user.click(page.kinects)
    assert "Azure Kinect SDK" in user.window.banner.text and page.virtual.isVisible()


def test_from_the_virtual_rig_to_the_gallery_the_case_and_a_replay(operator, tmp_path):
    user, page = operator, operator.go("Capture")
    user.click(page.virtual)
    assert "whole number" in user.fill(person="-2")
    assert not user.fill(person="2")
    user.until(lambda: page.stage.drawn > 2 and page.capture.isEnabled() and "good" in page.advice.text)
    assert "Simulated" in page.subtitle.text() and "simulated" in page.stage.view.title
    assert [bool(card.pictures.images) for card in page.cameras.cards] == [True] * 3

    user.click(page.record)
    user.pick(tmp_path)
    user.click(page.capture)
    user.until(page.people.enrol.isEnabled)
    user.click(page.record)
    user.click(page.people.enrol)
    assert "name or a number" in user.fill()
    assert not user.fill(name="<b>One</b>")
    user.click(page.add)
    assert not user.fill(handler="PC Rao")
    assert user.case.exhibits.capture_of("R2").simulated and user.case.faces.chosen("R2")

    user.click(page.stage.which.buttons["Live"])
    assert not page.people.verdict.text and not page.add.isEnabled()
    user.choose(page.source, "Folder of views")
    user.pick(next(tmp_path.glob("Simulated Recording*")))
    user.until(lambda: page.rig and page.rig.ended and page.capture.isEnabled())
    assert "Simulated" in page.subtitle.text() and not page.record.isVisible()
    user.click(page.capture)
    user.until(lambda: page.people.verdict.text == "Most like <b>One</b>.")

    user.window.set_dark(True)  # builds the page anew
    page = user.window.page
    user.until(lambda: page.people.table.headers[0] == "Rank" and page.stage.view.image)
    user.click_row(page.people.table, 0)
    user.click(page.people.remove)
    assert not user.fill()
    assert not page.people.table.rows and not list((tmp_path / "config/gallery").iterdir())
