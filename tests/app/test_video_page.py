import json

import pytest

from lineament.simulation.clips import write_recording
from lineament_app.cli import main


@pytest.fixture(scope="module")
def cut_short(tmp_path_factory, sample_images):
    """The sample's still, panned, in a file that ends too soon."""
    from lineament.evidence.images import read_photograph

    pixels, folder = read_photograph(sample_images[1]).pixels, tmp_path_factory.mktemp("recording")
    whole = write_recording(folder / "whole.avi", (pixels[40:220, 2 * n : 240 + 2 * n] for n in range(40)), 10, 8)
    (folder / "caméra <b>1.avi").write_bytes(whole.read_bytes()[: whole.stat().st_size * 4 // 5])
    return folder / "caméra <b>1.avi"


def test_compare_takes_a_recording_of_one_person_with_no_options(sample_images, cut_short, capsys):
    assert main(["compare", str(sample_images[0]), str(cut_short), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["log10_lr"] > 1
    assert len(result["frames"]) == 5
    assert "cut short" in result["notes"][0]
    assert main(["compare", str(sample_images[0]), str(cut_short), "--pixel-aspect", "9:1"]) == 2
    assert "The pixel aspect is 9" in capsys.readouterr().err


def test_a_recording_is_searched_again_for_another_reading_and_kept(examiner, cut_short):
    examiner.drop(page := examiner.go("Video"), cut_short)
    assert not examiner.fill()
    examiner.until(lambda: page.person == 1)
    assert "cut short" in page.viewer.notice.text
    assert page.people.use.isEnabled()

    examiner.select(page.viewer.field, "Lower field")
    assert not page.people.use.isEnabled()
    examiner.click(page.people.search)
    examiner.until(page.people.use.isEnabled)
    examiner.click(page.people.use)
    assert {frame.origin.reading.field for frame in examiner.case.exhibits.photographs_of("P2")} == {"lower"}
    assert [probe.label for probe in examiner.case.exhibits.probes()] == ["P1", "P2"]

    path = examiner.case.path
    examiner.menu("Close the case")
    examiner.open(path)
    page = examiner.go("Video")
    examiner.until(lambda: page.person == 1)
    assert page.viewer.field.value == "lower"
    assert len(examiner.logged("video searched")) == 2


def test_a_cancelled_search_leaves_the_recording_and_a_frame_can_be_used_alone(examiner, cut_short):
    bench = examiner.bench
    bench.jobs.changed.connect(
        lambda: [job.cancelled.set() for job in bench.jobs.running if job.title == "Searching V1"]
    )
    examiner.drop(page := examiner.go("Video"), cut_short)
    assert not examiner.fill()
    examiner.until(page.use_frame.isEnabled)
    assert (page.people.search.text(), page.people.search.isVisible()) == ("Search", True)
    examiner.press(page.viewer.timeline, "Right", "Right", "Right")
    examiner.click(page.use_frame)
    examiner.until(lambda: examiner.case.faces.chosen("P2"))
    assert (examiner.case.exhibits.get("P2").origin.frame, examiner.case.exhibits.get("P2").origin.track) == (3, None)


def test_a_file_that_is_no_recording_is_refused_by_name(examiner, tmp_path):
    (tmp_path / "export.dav").write_bytes(b"\x00\x01player only" * 300)
    examiner.drop(examiner.go("Video"), tmp_path / "export.dav")
    examiner.fill()
    assert "export.dav: not an image or a recording" in examiner.window.banner.text
    assert not examiner.case.exhibits.all("video")


def test_only_the_sample_offers_an_invented_recording(examiner, cut_short, monkeypatch):
    monkeypatch.setattr("lineament.simulation.sample.write_sample_recording", lambda *_: cut_short)  # it takes seconds
    assert not examiner.go("Video").sample.isVisible()
    examiner.bench.session.is_sample = True
    examiner.click((page := examiner.go("Video")).sample)
    examiner.until(lambda: page.person == 1)
    assert examiner.case.exhibits.get("V1").source == "Simulated by Lineament"
